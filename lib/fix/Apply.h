// Applies edits to a file's text, and replaces the file without risk of loss.
#ifndef CUJIT_FIX_APPLY_H
#define CUJIT_FIX_APPLY_H

#include "lib/report/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cujit::fix {

/// A file's text through several rounds of edits.
class EditedFile {
public:
  EditedFile(std::string Path, const std::string &Text)
      : Path(std::move(Path)), Original(Text), Current(Text) {}

  /// Applies edits of text(), equal ones once, and insertions at one place in
  /// the order given. Changes nothing if any overlap or lie outside the text.
  llvm::Error apply(std::vector<Edit> Edits);

  const std::string &path() const { return Path; }
  const std::string &original() const { return Original; }
  const std::string &text() const { return Current; }
  /// The disjoint edits, in order, that turn original() into text().
  const std::vector<Edit> &edits() const { return Total; }

  /// The least part of original() that \p Where in text() may have come from.
  Location originOf(const Location &Where) const;

private:
  void applyOne(const Edit &Change);

  std::string Path;
  std::string Original;
  std::string Current;
  std::vector<Edit> Total;
};

/// Replaces each file atomically, through links and with its permissions.
/// Replaces none if one cannot be written or has changed since it was read.
std::optional<FileError> save(llvm::ArrayRef<const EditedFile *> Files);

} // namespace cujit::fix

#endif
