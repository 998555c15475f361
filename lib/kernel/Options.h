// What a compile's options and the toolkit give a source before its first line.
#ifndef CUJIT_KERNEL_OPTIONS_H
#define CUJIT_KERNEL_OPTIONS_H

#include "lib/kernel/Source.h"
#include "llvm/ADT/StringRef.h"

namespace cujit::kernel {

struct Predefined {
  /// Each as -D takes it, or with true, as -U does.
  std::vector<std::pair<std::string, bool>> Macros;
  std::vector<std::string> Includes;
  /// An option that is not known may define others.
  bool IsComplete = true;
};

Predefined predefinedFor(const Source &From);

/// It comes with the compiler or a library, and holds none of the user's code.
bool isToolkitHeader(llvm::StringRef Name);

/// The compiler or one of its headers may define it.
bool mayBeToolkitMacro(llvm::StringRef Name);

} // namespace cujit::kernel

#endif
