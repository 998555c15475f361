// Python, Cython and notebooks to IR.
#ifndef CUJIT_PYTHON_FRONTEND_H
#define CUJIT_PYTHON_FRONTEND_H

#include "lib/api/Recognizer.h"
#include "lib/ir/Unit.h"
#include <cstdint>
#include <memory>

namespace cujit::python {

enum class Dialect : uint8_t { Python, Cython, Notebook };

/// Lowers \p Text, the bytes of the file at \p Path. The unit keeps a copy.
/// Fails for a notebook that is not valid.
llvm::Expected<std::unique_ptr<ir::Unit>> lower(llvm::StringRef Path,
                                                llvm::StringRef Text,
                                                Dialect Kind,
                                                const api::Recognizer &Names);

} // namespace cujit::python

#endif
