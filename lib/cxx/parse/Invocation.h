// Sets Clang up for a file. The differences between its releases end here.
#ifndef CUJIT_CXX_PARSE_INVOCATION_H
#define CUJIT_CXX_PARSE_INVOCATION_H

#include "lib/cxx/parse/Parser.h"
#include "clang/Frontend/CompilerInstance.h"

namespace cujit::cxx {

using FileSystemRef = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;
using InvocationRef = std::shared_ptr<clang::CompilerInvocation>;

/// Clang's command line for \p File, without the standard prelude.
std::vector<std::string> commandFor(const Input &File);

llvm::Expected<InvocationRef>
makeInvocation(llvm::ArrayRef<std::string> Command);

/// An instance with its files and diagnostics, which no error stops.
std::unique_ptr<clang::CompilerInstance>
makeInstance(InvocationRef Invocation, FileSystemRef Files,
             clang::DiagnosticConsumer &Listener);

/// The folders that are searched for system headers, built-in ones included.
std::vector<std::string> systemFolders(const clang::CompilerInvocation &);

} // namespace cujit::cxx

#endif
