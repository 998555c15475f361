// Matching the names of functions and operators.
#ifndef CUJIT_API_NAMES_H
#define CUJIT_API_NAMES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cujit {

inline bool isOneOf(llvm::StringRef Name,
                    std::initializer_list<llvm::StringRef> Names) {
  return llvm::is_contained(Names, Name);
}

} // namespace cujit

#endif
