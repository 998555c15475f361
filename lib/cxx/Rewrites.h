// C and C++ rewrites.
#ifndef CUJIT_CXX_REWRITES_H
#define CUJIT_CXX_REWRITES_H

#include "lib/cxx/Places.h"
#include "lib/fix/Rewriter.h"

namespace clang {
class DeclaratorDecl;
} // namespace clang

namespace cujit::cxx {

/// What a rewrite may count on.
enum class Edition : uint8_t { C, Cxx11, Cxx17 };

/// Rewrites are confined to the given functions and globals.
std::shared_ptr<fix::Rewriter>
makeRewriter(Edition Standard, std::unique_ptr<Places> Source,
             std::vector<const clang::DeclaratorDecl *> Declarations);

} // namespace cujit::cxx

#endif
