// Removes the template syntax of a `.pyx.in` file at equal length.
#ifndef CUJIT_PYTHON_TEMPITA_H
#define CUJIT_PYTHON_TEMPITA_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cujit::python {

/// Blanks directives, so that every arm of an `{{if}}` stays, and turns each
/// substitution into a name made of underscores.
std::string maskTempita(llvm::StringRef Source);

} // namespace cujit::python

#endif
