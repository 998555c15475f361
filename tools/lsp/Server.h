// The language server behind `cujit-tidy --lsp`.
#ifndef CUJIT_LSP_SERVER_H
#define CUJIT_LSP_SERVER_H

#include "tools/audit/Checker.h"
#include <chrono>

namespace cujit::lsp {

/// Talks to an editor over standard input and output until it leaves, giving
/// each check up to \p Limit. Fails if it leaves without a shutdown.
llvm::Error serve(audit::CheckerOptions &&Options, std::chrono::seconds Limit);

} // namespace cujit::lsp

#endif
