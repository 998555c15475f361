// What the program says about itself, embedded at build time.
#ifndef CUJIT_PAGES_PAGES_H
#define CUJIT_PAGES_PAGES_H

#include "llvm/ADT/StringRef.h"

namespace cujit {

/// The Markdown of a check's page in docs/checks, or nothing if it has none.
/// The name's "cujit-" prefix is optional.
llvm::StringRef checkPage(llvm::StringRef Name);

llvm::StringRef version();

} // namespace cujit

#endif
