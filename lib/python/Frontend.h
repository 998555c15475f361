// Python, Cython and notebooks to IR.
#ifndef CUJIT_PYTHON_FRONTEND_H
#define CUJIT_PYTHON_FRONTEND_H

#include "lib/api/Recognizer.h"
#include "lib/fix/Source.h"
#include <cstdint>
#include <memory>

namespace cujit::python {

enum class Dialect : uint8_t { Python, Cython, Notebook };

/// Lowers \p Text, the bytes of the file at \p Path. The syntax keeps a copy.
/// Fails for a notebook that is not valid. Without \p NeedsIr the unit has no
/// functions, and only launches can be found; if there can be none, the result
/// has no syntax either.
llvm::Expected<fix::Lowered> lower(llvm::StringRef Path, llvm::StringRef Text,
                                   Dialect Kind, const api::Recognizer &Names,
                                   bool NeedsIr = true);

std::vector<std::string> commentsIn(llvm::StringRef Text, Dialect Kind);

} // namespace cujit::python

#endif
