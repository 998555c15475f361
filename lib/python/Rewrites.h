// Python and Cython rewrites.
#ifndef CUJIT_PYTHON_REWRITES_H
#define CUJIT_PYTHON_REWRITES_H

#include "lib/fix/Rewriter.h"
#include "lib/python/Tree.h"

namespace cujit::python {

std::shared_ptr<fix::Rewriter> makeRewriter(std::unique_ptr<Tree> Source,
                                            llvm::StringRef Path);

} // namespace cujit::python

#endif
