// Tells the mistakes in a file from what only the parser stumbles on.
#ifndef CUJIT_PYTHON_SYNTAXERRORS_H
#define CUJIT_PYTHON_SYNTAXERRORS_H

#include "lib/python/Frontend.h"

namespace cujit::python {

/// The offset of the first error worth telling; in a notebook, in its script.
/// That is one in the code itself, or one that hides the name of an API.
std::optional<unsigned> findSyntaxError(llvm::StringRef Text, Dialect Kind,
                                        const api::Recognizer &Names);

} // namespace cujit::python

#endif
