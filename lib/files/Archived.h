// The members of archives, which stand beside the files on disk under paths
// such as /dist/name.whl/pkg/file.py.
//
// Like the disk, the table is one for the process. It is filled before the
// workers fork, and only read from then on.
#ifndef CUJIT_FILES_ARCHIVED_H
#define CUJIT_FILES_ARCHIVED_H

#include "lib/files/Footprint.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/iterator_range.h"
#include "llvm/Support/FileSystem.h"
#include <map>
#include <optional>

namespace cujit::files {

/// Paths are absolute and without dots.
class Archived {
public:
  void addArchive(llvm::StringRef Path) { Archives.insert(Path); }
  /// \p Text must last as long as the process.
  void addMember(std::string Path, llvm::StringRef Text) {
    Members.emplace(std::move(Path), Text);
  }

  bool empty() const { return Archives.empty(); }

  /// The archive that is or holds \p Path, among those that were read; or "".
  llvm::StringRef archiveOf(llvm::StringRef Path) const {
    for (; !empty() && Path.contains('/'); Path = Path.rsplit('/').first)
      if (Archives.contains(Path))
        return Path;
    return "";
  }

  std::optional<llvm::StringRef> textOf(llvm::StringRef Path) const {
    const auto Found = Members.find(Path);
    return Found == Members.end() ? std::nullopt : std::optional(Found->second);
  }

  /// The path and text of each member at any depth in \p Folder.
  auto below(llvm::StringRef Folder) const {
    // '0' is the character after '/'.
    return llvm::make_range(Members.lower_bound(Folder.str() + '/'),
                            Members.lower_bound(Folder.str() + '0'));
  }

private:
  llvm::StringSet<> Archives;
  std::map<std::string, llvm::StringRef, std::less<>> Members;
};

inline Archived &archived() {
  static Archived Table;
  return Table;
}

inline bool isArchived(llvm::StringRef Path) {
  return !archived().archiveOf(Path).empty();
}

enum class Type : uint8_t { Missing, File, Folder, Other };

/// What \p Path is on disk. A member of an archive is a file too.
inline Type typeOf(llvm::StringRef Path) {
  namespace fs = llvm::sys::fs;
  Type Result = Type::File;
  if (fs::file_status Info; !archived().textOf(Path)) {
    if (fs::status(Path, Info))
      Result = Type::Missing;
    else if (!fs::is_regular_file(Info))
      Result = fs::is_directory(Info) ? Type::Folder : Type::Other;
  }
  Footprint::note(Question::Type, Path, static_cast<uint64_t>(Result));
  return Result;
}

inline bool isFile(llvm::StringRef Path) { return typeOf(Path) == Type::File; }

/// Zero for what is not on disk.
inline uint64_t sizeOf(llvm::StringRef Path) {
  uint64_t Size = 0;
  (void)llvm::sys::fs::file_size(Path, Size);
  Footprint::note(Question::Size, Path, Size);
  return Size;
}

} // namespace cujit::files

#endif
