// Clang, set up to read text that is in memory and to print nothing.
#ifndef CUJIT_KERNEL_INSTANCE_H
#define CUJIT_KERNEL_INSTANCE_H

#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cujit::kernel {

/// Runs no front-end action, which would wake the host's plugins.
class Instance final : private clang::DiagnosticConsumer {
public:
  struct Error {
    clang::SourceLocation Place;
    unsigned Id = 0;
  };

  Instance();

  /// \p Code, like \p Main below, must outlive this and is not copied.
  void addHeader(llvm::StringRef Name, const std::string &Code);
  clang::Preprocessor &start(const std::string &Main);

  clang::CompilerInstance *operator->() { return Clang.get(); }

  std::vector<Error> Errors;

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Files;
  std::unique_ptr<clang::CompilerInstance> Clang;
};

} // namespace cujit::kernel

#endif
