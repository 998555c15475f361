#include "lib/cxx/Instance.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Config/llvm-config.h"

namespace cujit::cxx {

std::unique_ptr<clang::CompilerInstance>
makeInstance(InvocationRef Invocation, FileSystemRef Files,
             clang::DiagnosticConsumer &Listener) {
#if LLVM_VERSION_MAJOR >= 21
  auto Instance =
      std::make_unique<clang::CompilerInstance>(std::move(Invocation));
#else
  auto Instance = std::make_unique<clang::CompilerInstance>();
  Instance->setInvocation(std::move(Invocation));
#endif
#if LLVM_VERSION_MAJOR >= 22
  Instance->setVirtualFileSystem(std::move(Files));
  Instance->createDiagnostics(&Listener, /*ShouldOwnClient=*/false);
  Instance->createFileManager();
#elif LLVM_VERSION_MAJOR >= 20
  Instance->createDiagnostics(*Files, &Listener, /*ShouldOwnClient=*/false);
  Instance->createFileManager(std::move(Files));
#else
  Instance->createDiagnostics(&Listener, /*ShouldOwnClient=*/false);
  Instance->createFileManager(std::move(Files));
#endif
  Instance->getDiagnostics().setFatalsAsError(true);
  return Instance;
}

void DiagnosticListener::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                          const clang::Diagnostic &Info) {
  const clang::SourceLocation Place = Info.getLocation();
  if (Level < clang::DiagnosticsEngine::Warning || Place.isInvalid() ||
      Info.getSourceManager().isInSystemHeader(Place))
    return;
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (Level >= clang::DiagnosticsEngine::Error) {
    Places.push_back(Place);
    Messages.push_back(Message.str().str());
  }
  const bool IsUndeclared = llvm::is_contained<unsigned>(
      {clang::diag::err_undeclared_var_use, clang::diag::err_unknown_typename,
       clang::diag::ext_implicit_function_decl_c99},
      Info.getID());
  if (!IsUndeclared || !llvm::is_contained(Diagnostics, Message.str()))
    Diagnostics.push_back(Message.str().str());
}

} // namespace cujit::cxx
