// The names of retrievals that code puts together, by token pasting or from
// strings. In a pattern, `*` stands for what is not written out.
#ifndef CUJIT_API_NAMEPARTS_H
#define CUJIT_API_NAMEPARTS_H

#include "lib/api/Catalog.h"

namespace cujit::api {

bool fitsPattern(llvm::StringRef Name, llvm::StringRef Pattern);

/// One retrieval that \p Pattern may stand for. None if it has no `*`, or says
/// too little to point at these libraries.
const Function *retrievalFitting(llvm::StringRef Pattern);

/// A quick test of whether such a part starts at \p At: a name's head up to
/// "Get" or beyond, or a size query's tail from "Get" on, which is not called.
bool isNamePartAt(llvm::StringRef Text, size_t At);

} // namespace cujit::api

#endif
