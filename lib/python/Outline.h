// tree-sitter's tree as the outline that rewrites work on.
#ifndef CUJIT_PYTHON_OUTLINE_H
#define CUJIT_PYTHON_OUTLINE_H

#include "lib/fix/Syntax.h"
#include "lib/python/Tree.h"
#include "llvm/ADT/StringSet.h"

namespace cujit::python {

/// Names are told apart by their text, which \p Identities keeps.
void buildOutline(fix::Outline &Result, const Tree &Source,
                  llvm::StringSet<> &Identities);

} // namespace cujit::python

#endif
