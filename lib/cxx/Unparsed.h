// The text of a C or C++ file that its AST does not account for.
#ifndef CUJIT_CXX_UNPARSED_H
#define CUJIT_CXX_UNPARSED_H

#include "lib/fix/Syntax.h"
#include "llvm/ADT/DenseSet.h"

namespace cujit::cxx {

/// Adds the comments, the #if arms and the Hidden nodes. \p Named holds the
/// offsets of the names that have a node already.
void addUnparsedText(fix::Outline &Tree, const llvm::DenseSet<unsigned> &Named);

std::vector<std::string> commentsIn(const std::string &Text);

} // namespace cujit::cxx

#endif
