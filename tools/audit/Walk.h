// Lists the source files below a folder.
#ifndef CUJIT_AUDIT_WALK_H
#define CUJIT_AUDIT_WALK_H

#include "lib/report/Finding.h"
#include "tools/audit/Ignore.h"

namespace cujit::audit {

struct WalkOptions {
  /// Leave out what .gitignore names, and Python's virtual environments.
  bool UseIgnoreRules = true;
  bool Recursive = true;
  IgnoreRules::Ref Excluded;
  unsigned Threads = 1;
};

struct Listing {
  std::vector<std::string> Files; ///< A folder's files lie together.
  /// Symbolic links that lead to a folder or bear a source file's name.
  std::vector<std::string> Links;
  std::vector<FileError> Skipped;
  std::vector<FileError> Errors;
};

/// \p Root is absolute. Links below it are listed and not followed.
Listing walk(llvm::StringRef Root, const WalkOptions &Options);

} // namespace cujit::audit

#endif
