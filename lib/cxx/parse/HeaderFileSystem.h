// The files that Clang sees.
#ifndef CUJIT_CXX_PARSE_HEADERFILESYSTEM_H
#define CUJIT_CXX_PARSE_HEADERFILESYSTEM_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <functional>

namespace cujit::cxx {

/// Holds the built-in headers.
inline constexpr llvm::StringRef BuiltinFolder = "/cujit-builtin";
/// Appears to hold each of the project's headers under any tail of its path.
inline constexpr llvm::StringRef InferredFolder = "/cujit-inferred";

/// Gives the path of the project's header for the name in an #include, or "".
using HeaderFinder = std::function<std::string(llvm::StringRef Name)>;

/// The disk, less its pipes and devices, plus archives, \p Unsaved and the two
/// folders above. \p Unsaved must outlive the result. All that is asked of it
/// enters the footprint, but for \p Prelude.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
makeHeaderFileSystem(const llvm::StringMap<std::string> &Unsaved,
                     HeaderFinder Find, std::string Prelude = "");

} // namespace cujit::cxx

#endif
