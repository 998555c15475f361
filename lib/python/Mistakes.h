// Finds the lines that Python itself would refuse, and the text lost to each.
//
// tree-sitter reads on past a mistake with a guess at the structure, and some
// it does not notice. So the lost text is taken out before the parse that
// counts.
#ifndef CUJIT_PYTHON_MISTAKES_H
#define CUJIT_PYTHON_MISTAKES_H

#include "lib/python/Tree.h"

namespace cujit::python {

/// In order and apart. \p Source is a first parse of the whole text. \p Parses
/// tells whether the grammar takes a short text.
std::vector<Mistake>
findMistakes(const Tree &Source,
             llvm::function_ref<bool(llvm::StringRef)> Parses);

} // namespace cujit::python

#endif
