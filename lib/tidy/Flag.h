// Boolean options, spelled as clang-tidy accepts them.
#ifndef CUJIT_TIDY_FLAG_H
#define CUJIT_TIDY_FLAG_H

#include "llvm/Support/YAMLParser.h"

namespace cujit::tidy {

inline std::optional<bool> parseFlag(llvm::StringRef Value) {
  if (long long Number = 0; !Value.getAsInteger(10, Number))
    return Number != 0;
  return llvm::yaml::parseBool(Value);
}

} // namespace cujit::tidy

#endif
