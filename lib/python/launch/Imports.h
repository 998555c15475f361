// Which modules a file imports, and whether a kernel can come from them.
#ifndef CUJIT_PYTHON_LAUNCH_IMPORTS_H
#define CUJIT_PYTHON_LAUNCH_IMPORTS_H

#include "lib/ir/Workspace.h"
#include "llvm/ADT/StringMap.h"

namespace cujit::python::launch {

/// Remembers what it saw on disk, so it serves for the check of one file.
class ModuleFinder {
public:
  /// The project's file that the one at \p From imports as \p Dotted, or empty.
  std::string find(llvm::StringRef From, llvm::StringRef Dotted);

private:
  llvm::StringMap<std::vector<llvm::StringRef>> Folders;
  llvm::StringMap<std::vector<std::string>> Matches;
};

/// False if no call in the Python \p Code has the form of a launch. Nothing is
/// parsed.
bool mayHaveLaunchForm(llvm::StringRef Code);

/// False if the names in \p Code, and in all that it imports, rule out that it
/// looks up or launches a kernel. Nothing is parsed. \p Files may be null.
bool mayReachKernel(llvm::StringRef Path, llvm::StringRef Code,
                    ir::Workspace *Files, ModuleFinder &Finder);

} // namespace cujit::python::launch

#endif
