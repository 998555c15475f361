// The standard C++ headers, precompiled once for all files and runs.
#ifndef CUJIT_CXX_PARSE_PRELUDE_H
#define CUJIT_CXX_PARSE_PRELUDE_H

#include "lib/cxx/parse/Parser.h"

namespace cujit::cxx {

/// The precompiled standard prelude that suits \p File's flags, built if it is
/// not yet in \p CacheFolder. Empty if it cannot be kept there.
std::string precompiledPrelude(const Input &File, llvm::StringRef CacheFolder);

} // namespace cujit::cxx

#endif
