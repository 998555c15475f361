// A compile_commands.json.
#ifndef CUJIT_FLAGS_DATABASE_H
#define CUJIT_FLAGS_DATABASE_H

#include "lib/flags/Flags.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace cujit::flags {

struct Entry {
  std::string File; ///< Absolute, without dots.
  std::string Folder;
  Arguments Command;
};

class Database {
public:
  /// \p Path is the file or its folder. The error names the file.
  static llvm::Expected<Database> load(llvm::StringRef Path);

  /// Searches the folders above \p File, and their build folders.
  static std::optional<std::string> findFor(llvm::StringRef File);

  llvm::ArrayRef<Entry> entries() const { return Entries; }

  /// The entry of \p File, or else of the file most like it. Null if empty.
  const Entry *closestTo(llvm::StringRef File) const;

private:
  std::vector<Entry> Entries;
};

} // namespace cujit::flags

#endif
