// Patterns in the syntax of .gitignore.
#ifndef CUJIT_AUDIT_IGNORE_H
#define CUJIT_AUDIT_IGNORE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <string>
#include <vector>

namespace cujit::audit {

/// The patterns of one file, in front of those of the folders above it.
class IgnoreRules {
public:
  using Ref = std::shared_ptr<const IgnoreRules>;

  /// Adds the patterns in \p File, relative to \p Folder, if it can be read.
  static Ref extend(Ref Outer, llvm::StringRef Folder, const std::string &File);
  /// The patterns of the repository around \p Folder that come from above it.
  static Ref above(llvm::StringRef Folder);
  /// For --exclude, whose patterns match at any depth unless they start with
  /// `/` or `./`.
  static Ref exclusions(llvm::ArrayRef<std::string> Globs,
                        llvm::StringRef WorkingFolder);

  /// Tests \p Path itself, not the folders above it.
  bool matches(llvm::StringRef Path, bool IsFolder) const;

private:
  struct Pattern {
    std::vector<std::string> Parts; ///< Split at slashes.
    bool Negated = false;
    bool FoldersOnly = false;
    bool NameOnly = false;
  };

  void add(llvm::StringRef Line);

  Ref Outer;
  std::string Folder;
  std::vector<Pattern> Patterns;
};

bool isRepository(llvm::StringRef Folder);

} // namespace cujit::audit

#endif
