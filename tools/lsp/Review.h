// The report on one version of an open document, in the protocol's terms.
#ifndef CUJIT_LSP_REVIEW_H
#define CUJIT_LSP_REVIEW_H

#include "lib/report/Finding.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cujit::lsp {

constexpr llvm::StringLiteral QuickFixKind = "quickfix";
constexpr llvm::StringLiteral FixAllKind = "source.fixAll.cujit-tidy";

struct Action {
  std::string Title;
  llvm::StringRef Kind;
  llvm::json::Array Mends; ///< Diagnostics.
  std::vector<llvm::lsp::TextEdit> Edits;
};

class Review {
public:
  Review(const llvm::lsp::URIForFile &Uri, llvm::StringRef Text,
         const Report &Result);

  llvm::json::Array diagnostics() const;
  /// The quick fixes for diagnostics that share a line with \p Selection.
  std::vector<Action> quickFixes(const llvm::lsp::Range &Selection) const;
  /// None if nothing in the document has a fix.
  std::optional<Action> fixAll() const;

private:
  struct Problem {
    llvm::lsp::Range Where;
    llvm::json::Value Diagnostic;
    std::vector<Action> Fixes;
  };
  std::vector<Problem> Problems;
};

} // namespace cujit::lsp

#endif
