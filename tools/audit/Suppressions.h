// Which findings the comments of the checked files suppress.
#ifndef CUJIT_AUDIT_SUPPRESSIONS_H
#define CUJIT_AUDIT_SUPPRESSIONS_H

#include "lib/fix/Source.h"
#include "lib/python/Notebook.h"
#include "lib/tidy/NoLint.h"
#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

class Suppressions {
public:
  explicit Suppressions(const SharedInputs &Shared) : Shared(Shared) {}

  /// \p Whole is the call that \p Found is about, or the macro use that has it.
  bool covers(fix::Source &Syntax, const Finding &Found, const ir::Span &Whole);
  /// The unmatched block comments that covers() came across.
  std::vector<FileError> problems() const;
  /// Forgets the comments, after files have changed.
  void clear() { Files.clear(); }

private:
  struct File {
    File(llvm::StringRef Path, llvm::StringRef Text);

    std::optional<python::Notebook> Cells;
    tidy::NoLintComments Comments;
  };

  File &fileAt(const std::string &Path);

  const SharedInputs &Shared;
  llvm::StringMap<File> Files;
};

} // namespace cujit::audit

#endif
