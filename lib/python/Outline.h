// tree-sitter's tree as the outline that rewrites work on.
#ifndef CUJIT_PYTHON_OUTLINE_H
#define CUJIT_PYTHON_OUTLINE_H

#include "lib/fix/Source.h"
#include "lib/python/Module.h"

namespace cujit::python {

/// \p Names refers to \p Parsed.
std::unique_ptr<fix::Source> makeSource(std::unique_ptr<Tree> Parsed,
                                        std::unique_ptr<Module> Names);

} // namespace cujit::python

#endif
