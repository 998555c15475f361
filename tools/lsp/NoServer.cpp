// Takes the server's place where LLVM has no LSP transport.
#include "tools/lsp/Server.h"

llvm::Error cujit::lsp::serve(audit::CheckerOptions &&, std::chrono::seconds) {
  return llvm::createStringError("--lsp needs a build against LLVM 22");
}
