// The standard C++ headers, precompiled once for all files and runs.
#ifndef CUJIT_CXX_PARSE_PRELUDE_H
#define CUJIT_CXX_PARSE_PRELUDE_H

#include "lib/cxx/parse/Parser.h"

namespace cujit::cxx {

/// The precompiled standard prelude that suits \p File's flags, built if it is
/// not yet in \p CacheFolder. Empty if it is not to be had now, or not used.
std::string precompiledPrelude(const Input &File, llvm::StringRef CacheFolder);

/// Changes when \p Command would find other system headers than it did.
uint64_t digestOfSystemHeaders(const std::vector<std::string> &Command);

} // namespace cujit::cxx

#endif
