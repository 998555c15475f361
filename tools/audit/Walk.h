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
  bool ReadArchives = false; ///< They are listed either way.
  IgnoreRules::Ref Excluded;
  unsigned Threads = 1;
};

struct Listing {
  std::vector<std::string> Files; ///< A folder's files lie together.
  std::vector<std::string> Archives;
  std::vector<std::string> PackageMarks; ///< See isPackageMark.
  /// Symbolic links that lead to a folder or bear a source file's name.
  std::vector<std::string> Links;
  /// Files and folders that a pattern of git matches.
  std::vector<std::string> Ignored;
  std::vector<FileError> Skipped;
  std::vector<FileError> Errors;
};

/// \p Root is absolute. Links below it are listed and not followed. Rules that
/// would hide all of it do not apply, and none do in an environment.
Listing walk(llvm::StringRef Root, const WalkOptions &Options);

} // namespace cujit::audit

#endif
