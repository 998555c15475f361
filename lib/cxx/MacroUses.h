// The macros through which a token came to be where it is.
#ifndef CUJIT_CXX_MACROUSES_H
#define CUJIT_CXX_MACROUSES_H

#include "lib/fix/Source.h"

namespace cujit::cxx {

/// Where clang-tidy looks for a suppression of the token at \p Token, as it is
/// expanded within \p Whole: the use of each macro that holds or wraps it.
/// \p Syntax must be that of C or C++.
std::vector<Location> macroUsesOf(fix::Source &Syntax, const Location &Token,
                                  const ir::Span &Whole);

} // namespace cujit::cxx

#endif
