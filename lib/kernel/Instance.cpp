#include "lib/kernel/Instance.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Config/llvm-config.h"

using namespace clang;

namespace cujit::kernel {

/// Deep, so that names which begin with `..` stay apart.
static constexpr const char *Folder = "/-/-/-/-/-/-";

Instance::Instance()
    : Files(llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>()),
      Clang(std::make_unique<CompilerInstance>()) {
  (void)Files->setCurrentWorkingDirectory(Folder);
  // A folder exists only while it holds a file.
  Files->addFile("-", 0, llvm::MemoryBuffer::getMemBuffer(""));
#if LLVM_VERSION_MAJOR >= 22
  Clang->setVirtualFileSystem(Files);
  Clang->createDiagnostics(this, /*ShouldOwnClient=*/false);
  Clang->createFileManager();
  Clang->createSourceManager();
#else
#if LLVM_VERSION_MAJOR >= 20
  Clang->createDiagnostics(*Files, this, /*ShouldOwnClient=*/false);
#else
  Clang->createDiagnostics(this, /*ShouldOwnClient=*/false);
#endif
  Clang->createSourceManager(*Clang->createFileManager(Files));
#endif
  DiagnosticsEngine &Reporter = Clang->getDiagnostics();
  CompilerInvocation::CreateFromArgs(
      Clang->getInvocation(),
      {"-triple", "x86_64-unknown-linux-gnu", "-xc++", "-std=c++20", "-undef",
       "-nostdsysteminc", "-nobuiltininc", "-fno-spell-checking",
       "-fdollars-in-identifiers", "-ftemplate-depth=64",
       "-fconstexpr-steps=10000", "-I", Folder},
      Reporter);
  Reporter.setFatalsAsError(true);
  Reporter.setIgnoreAllWarnings(true);
  Clang->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  Clang->createTarget();
}

void Instance::addHeader(StringRef Name, const std::string &Code) {
  if (!llvm::is_contained({"", ".", ".."}, Name.substr(Name.rfind('/') + 1)))
    Files->addFile(Name, 0, llvm::MemoryBuffer::getMemBuffer(Code));
}

Preprocessor &Instance::start(const std::string &Main) {
  SourceManager &Sources = Clang->getSourceManager();
  Sources.setMainFileID(
      Sources.createFileID(llvm::MemoryBuffer::getMemBuffer(Main)));
  Clang->createPreprocessor(TU_Complete);
  return Clang->getPreprocessor();
}

void Instance::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  if (Level >= DiagnosticsEngine::Error)
    Errors.push_back({Info.getLocation(), Info.getID()});
}

} // namespace cujit::kernel
