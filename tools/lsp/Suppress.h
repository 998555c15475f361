// Writes the comment that suppresses findings on one line.
#ifndef CUJIT_LSP_SUPPRESS_H
#define CUJIT_LSP_SUPPRESS_H

#include "tools/lsp/Document.h"

namespace cujit::lsp {

struct Insertion {
  size_t Offset;
  std::string Text;
};

/// For the \p Checks, separated by commas, of a finding at \p Where in the
/// document. None if no comment can stand there.
std::optional<Insertion> suppression(const Document &Open,
                                     const Document::Place &Where,
                                     llvm::StringRef Checks);

} // namespace cujit::lsp

#endif
