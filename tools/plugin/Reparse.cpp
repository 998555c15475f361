#include "tools/plugin/Reparse.h"
#include "lib/cxx/Instance.h"
#include "lib/cxx/Unparsed.h"
#include "lib/cxx/parse/DeviceCode.h"
#include "lib/fix/Mender.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cujit::plugin {

/// A check is not told how its unit is compiled, but a front-end plugin is.
static thread_local std::shared_ptr<CompilerInvocation> LatestInvocation;

namespace {
class InvocationWatcher final : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &Instance,
                 const std::vector<std::string> &) override {
    LatestInvocation = std::make_shared<CompilerInvocation>(
        const_cast<CompilerInstance &>(Instance).getInvocation());
    return false;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return nullptr;
  }
};

class UnitConsumer final : public ASTConsumer {
public:
  explicit UnitConsumer(llvm::function_ref<void(ASTContext &)> Parsed)
      : Parsed(Parsed) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    return cxx::isDeviceCode(*D) ||
           D->getASTContext().getSourceManager().isInSystemHeader(
               D->getLocation());
  }
  void HandleTranslationUnit(ASTContext &Context) override { Parsed(Context); }

private:
  llvm::function_ref<void(ASTContext &)> Parsed;
};

class ReparseAction final : public ASTFrontendAction {
public:
  explicit ReparseAction(llvm::function_ref<void(ASTContext &)> Parsed)
      : Parsed(Parsed) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<UnitConsumer>(Parsed);
  }

private:
  llvm::function_ref<void(ASTContext &)> Parsed;
};

class UnitRereader final : public fix::Rereader {
public:
  UnitRereader(const SourceManager &Sources, Analyser Analyse)
      : Sources(Sources), Analyse(Analyse), Original(LatestInvocation) {}

  std::string textOf(const std::string &Path) override {
    return plugin::textOf(Sources, Path).str();
  }
  std::vector<std::string> commentsIn(const std::string &,
                                      const std::string &Text) override {
    return cxx::commentsIn(Text);
  }
  std::vector<std::string> diagnostics() override;
  llvm::Expected<fix::Reading> reread(const fix::Texts &Changed) override;

private:
  const SourceManager &Sources;
  Analyser Analyse;
  std::shared_ptr<CompilerInvocation> Original;
  std::optional<std::vector<std::string>> FirstDiagnostics;
};
} // namespace

static const FrontendPluginRegistry::Add<InvocationWatcher>
    Registration("cujit-invocation", "Notes how the unit is compiled.");

FileID fileAt(const SourceManager &Sources, StringRef Path) {
  const OptionalFileEntryRef Entry =
      Sources.getFileManager().getOptionalFileRef(Path);
  return Entry ? Sources.translateFile(*Entry) : FileID();
}

StringRef textOf(const SourceManager &Sources, StringRef Path) {
  const FileID File = fileAt(Sources, Path);
  return File.isValid() ? Sources.getBufferData(File) : "";
}

/// clang-tidy's own parse had other warnings on, so this takes one more.
std::vector<std::string> UnitRereader::diagnostics() {
  if (!FirstDiagnostics)
    FirstDiagnostics = llvm::expectedToOptional(reread({}))
                           .value_or(fix::Reading())
                           .Diagnostics;
  return *FirstDiagnostics;
}

llvm::Expected<fix::Reading> UnitRereader::reread(const fix::Texts &Changed) {
  if (!Original)
    return llvm::createStringError("this host does not let it be verified");
  auto Invocation = std::make_shared<CompilerInvocation>(*Original);
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDependencyOutputOpts() = {};
  DiagnosticOptions &Reporting = Invocation->getDiagnosticOpts();
  Reporting.Warnings.assign(std::begin(cxx::WatchedWarnings),
                            std::end(cxx::WatchedWarnings));
  Reporting.IgnoreWarnings = Reporting.ShowCarets = false;
  Reporting.PedanticErrors = false;
  Reporting.ErrorLimit = 0;
  for (const auto &[Path, Text] : Changed)
    Invocation->getPreprocessorOpts().addRemappedFile(
        Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());

  cxx::DiagnosticListener Listener;
  const auto Instance = cxx::makeInstance(
      std::move(Invocation), &Sources.getFileManager().getVirtualFileSystem(),
      Listener);
  std::optional<fix::Reading> Result;
  auto Parsed = [&](ASTContext &Context) {
    Result = {Analyse(Context, Listener.Places), Listener.Diagnostics};
  };
  ReparseAction Action(Parsed);
  Instance->ExecuteAction(Action);
  if (!Result)
    return llvm::createStringError("Clang could not parse the result");
  return std::move(*Result);
}

void verifyFixes(std::vector<Finding> &Findings, const SourceManager &Sources,
                 Analyser Analyse) {
  UnitRereader Host(Sources, Analyse);
  fix::mend(Findings, Host);
}

} // namespace cujit::plugin
