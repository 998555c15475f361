// A compiler instance, and a listener for what it says, for either host.
#ifndef CUJIT_CXX_INSTANCE_H
#define CUJIT_CXX_INSTANCE_H

#include "clang/Frontend/CompilerInstance.h"

namespace cujit::cxx {

using InvocationRef = std::shared_ptr<clang::CompilerInvocation>;
using FileSystemRef = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// The warnings that no fix may add, as names after -W. Skipped bodies would
/// make functions and constants look unused.
inline constexpr const char *WatchedWarnings[] = {
    "no-everything",
    "all",
    "extra",
    "shadow",
    "array-bounds",
    "dangling",
    "incompatible-pointer-types",
    "int-conversion",
    "pointer-sign",
    "writable-strings",
    "int-conversion",
    "incompatible-pointer-types",
    "mismatched-new-delete",
    "no-unused-const-variable",
    "no-unused-function",
    "no-unneeded-internal-declaration"};

/// Hides the differences between LLVM's versions. No error is fatal.
std::unique_ptr<clang::CompilerInstance>
makeInstance(InvocationRef Invocation, FileSystemRef Files,
             clang::DiagnosticConsumer &Listener);

/// Records the errors and warnings outside system headers.
class DiagnosticListener : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Of the errors.
  std::vector<clang::SourceLocation> Places;
  std::vector<std::string> Messages;
  /// Errors and warnings. A name that is not declared counts once.
  std::vector<std::string> Diagnostics;
};

} // namespace cujit::cxx

#endif
