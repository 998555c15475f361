// The report on one version of an open document, in the protocol's terms.
#ifndef CUJIT_LSP_REVIEW_H
#define CUJIT_LSP_REVIEW_H

#include "tools/lsp/Document.h"
#include <map>

namespace cujit::lsp {

constexpr llvm::StringLiteral QuickFixKind = "quickfix";
constexpr llvm::StringLiteral FixAllKind = "source.fixAll.cujit-tidy";

/// The open documents, by their paths.
using Documents = std::map<std::string, Document>;

struct Action {
  std::string Title;
  llvm::StringRef Kind;
  bool IsPreferred = false;
  llvm::json::Array Mends = {}; ///< Diagnostics.
  /// TextEdits, by the URI of their buffer.
  std::map<std::string, llvm::json::Array> Edits = {};
};

/// Each method takes the URI of one of the document's buffers.
class Review {
public:
  Review(const Document &Open, const Documents &All, const Report &Result);

  llvm::json::Array diagnostics(llvm::StringRef Uri) const;
  /// For the diagnostics that share a line with \p Selection: their fixes, then
  /// their suppressions.
  std::vector<Action> quickFixes(llvm::StringRef Uri,
                                 const Range &Selection) const;
  /// None if nothing in the buffer has a fix.
  std::optional<Action> fixAll(llvm::StringRef Uri) const;
  /// Null unless there is a diagnostic at that place.
  llvm::json::Value hover(llvm::StringRef Uri, Position At) const;

  struct Problem {
    std::string Uri;
    Range Where;
    llvm::json::Value Diagnostic;
    std::string Explanation = {}; ///< In Markdown.
    std::vector<Action> Fixes = {};
    std::optional<Action> Suppression = {};
  };

private:
  std::vector<Problem> Problems;
};

} // namespace cujit::lsp

#endif
