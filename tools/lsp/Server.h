// The language server behind `cujit-tidy --lsp`.
#ifndef CUJIT_LSP_SERVER_H
#define CUJIT_LSP_SERVER_H

#include "tools/audit/Checker.h"

namespace cujit::lsp {

enum class Ending : uint8_t { Orderly, WithoutShutdown };

/// Talks to an editor over standard input and output until it says `exit`.
/// Fails if the input ends before a shutdown.
llvm::Expected<Ending> serve(audit::CheckerOptions &&Options);

} // namespace cujit::lsp

#endif
