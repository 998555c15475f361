// The pages of the checks as files, for an editor to open.
#ifndef CUJIT_LSP_PAGEFILES_H
#define CUJIT_LSP_PAGEFILES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cujit::lsp {

/// The URI of a check's page in the user's cache folder, where all pages are
/// written on first use. Empty if they cannot be.
std::string pageUri(llvm::StringRef Check);

} // namespace cujit::lsp

#endif
