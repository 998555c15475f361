// Carries findings over an edit, where a new check does not speak for them.
#ifndef CUJIT_LSP_CARRY_H
#define CUJIT_LSP_CARRY_H

#include "tools/audit/Checker.h"

namespace cujit::lsp {

/// The one stretch that holds every difference between two texts.
struct Change {
  unsigned Begin;
  unsigned OldEnd;
  unsigned NewEnd;

  static Change between(llvm::StringRef Old, llvm::StringRef New);
};

/// What has been shown for one file.
class History {
public:
  /// What to show for \p Text, given its check. One that \p IsEarly speaks only
  /// for the text that it covers.
  Report next(llvm::StringRef Path, const std::string &Text,
              audit::BufferReport Result, bool IsEarly);

  /// The text of the last call of next(), if there was one.
  const std::optional<std::string> &lastText() const { return ShownText; }

  /// An error that is saved may be meant to stay.
  void noteSaved() { IsSaved = true; }

private:
  std::optional<std::string> ShownText;
  std::vector<Finding> Shown;
  /// The last version that was not half-typed, and its errors.
  std::string SoundText;
  std::vector<std::string> Mistakes;
  std::vector<std::string> SyntaxErrors;
  bool IsSaved = false;
};

} // namespace cujit::lsp

#endif
