#include "lib/cxx/parse/Preamble.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Config/llvm-config.h"

using namespace clang;

namespace cujit::cxx {
namespace {

class Builder final : public PreambleCallbacks {
public:
  Builder(const Pins &Macros, Preamble &Result)
      : Macros(Macros), Result(Result) {}

  void BeforeExecute(CompilerInstance &Instance) override {
    PP = &Instance.getPreprocessor();
    // Otherwise every later parse would do the headers' instantiations again.
    Instance.getLangOpts().PCHInstantiateTemplates = true;
    Instance.getDiagnostics().setFatalsAsError(true);
  }
  std::unique_ptr<PPCallbacks> createPPCallbacks() override {
    return watchPreprocessor(*PP, Macros, Seen);
  }
  // No filter: a preamble must not depend on the rest of the file.
  bool shouldSkipFunctionBody(Decl *D) override {
    return canSkipBody(*D, nullptr);
  }
  void HandleTopLevelDecl(DeclGroupRef Group) override {
    collectUserDecls(Group, Decls);
  }
  void AfterPCHEmitted(ASTWriter &Writer) override {
    for (const Decl *D : Decls)
      if (!D->isInvalidDecl())
        Result.UserDecls.push_back(Writer.getDeclID(D));
  }

private:
  const Pins &Macros;
  Preamble &Result;
  Preprocessor *PP = nullptr;
  Coverage Seen;
  std::vector<Decl *> Decls;
};

} // namespace

KeptPreambles::KeptPreambles() : Self(std::make_unique<State>()) {}
KeptPreambles::~KeptPreambles() = default;

const Preamble *KeptPreambles::State::get(const Input &File,
                                          const CompilerInvocation &Invocation,
                                          const llvm::MemoryBuffer &Text,
                                          const FileSystemRef &Files) {
  static constexpr size_t MostKept = 16;
  if (ByCommand.size() > MostKept)
    ByCommand.clear();
  Preamble &Kept = ByCommand[{commandFor(File), File.UsePrelude}];
  const PreambleBounds Bounds =
      ComputePreambleBounds(Invocation.getLangOpts(), Text, /*MaxLines=*/0);
  if (Kept.Compiled &&
      Kept.Compiled->CanReuse(Invocation, Text, Bounds, *Files))
    return &Kept;

  Kept = {};
  Builder Callbacks(File.Macros, Kept);
  IgnoringDiagConsumer Quiet;
  const auto Reporter = makeInstance(
      std::make_shared<CompilerInvocation>(Invocation), Files, Quiet);
#if LLVM_VERSION_MAJOR >= 22
  auto *Diagnostics = &Reporter->getDiagnostics();
#else
  auto &Diagnostics = Reporter->getDiagnostics();
#endif
  auto Built =
      PrecompiledPreamble::Build(Invocation, &Text, Bounds, Diagnostics, Files,
                                 std::make_shared<PCHContainerOperations>(),
                                 /*StoreInMemory=*/true, "", Callbacks);
  if (!Built)
    return nullptr;
  Kept.Compiled = std::move(*Built);
  return &Kept;
}

} // namespace cujit::cxx
