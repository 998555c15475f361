// Turns a build's compiler command into flags that are safe to parse with.
#ifndef CUJIT_FLAGS_FLAGS_H
#define CUJIT_FLAGS_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cujit::flags {

using Arguments = std::vector<std::string>;

/// Drops launchers such as ccache, so that the compiler comes first.
llvm::ArrayRef<std::string>
withoutLaunchers(llvm::ArrayRef<std::string> Command);

bool isNvcc(llvm::StringRef Compiler);

/// Replaces `@file` and nvcc's `--options-file` with what the files hold.
/// Files that cannot be read are left out, as in a tree not yet built.
Arguments expandResponseFiles(llvm::ArrayRef<std::string> Flags,
                              llvm::StringRef Folder);

/// Respells nvcc's flags for Clang, leaving out inputs, outputs and everything
/// that concerns only device code or linking.
Arguments translateNvcc(llvm::ArrayRef<std::string> Flags);

/// Respells the flags of Microsoft's cl that keepParsingFlags would keep.
Arguments translateMsvc(llvm::ArrayRef<std::string> Flags);

/// Keeps the flags that decide how source text is read: include folders, macros
/// and the dialect. None of them runs, loads or writes anything. Each flag in
/// the result is one argument, with its paths made absolute against \p Folder.
Arguments keepParsingFlags(llvm::ArrayRef<std::string> Flags,
                           llvm::StringRef Folder);

/// All of the above, for a \p Command that starts with its compiler.
Arguments parsingFlagsOf(llvm::ArrayRef<std::string> Command,
                         llvm::StringRef Folder);

} // namespace cujit::flags

#endif
