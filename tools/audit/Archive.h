// Reads wheels and source archives into memory.
#ifndef CUJIT_AUDIT_ARCHIVE_H
#define CUJIT_AUDIT_ARCHIVE_H

#include "lib/report/Finding.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace cujit::audit {

/// Judges by the extension.
bool isArchive(llvm::StringRef Path);
bool isWheel(llvm::StringRef Path);

struct ArchiveContents {
  /// Source files, what they may include, and metadata, by their whole path.
  std::map<std::string, std::string> Members;
  std::vector<FileError> Skipped;
  std::vector<FileError> Errors;
};

/// Fails if the archive as a whole is damaged or past a limit.
llvm::Expected<ArchiveContents> readArchive(const std::string &Path);

/// Enters the members in files::archived(). Not for two threads at once.
llvm::Error mount(llvm::StringRef Path, const ArchiveContents &Contents);

} // namespace cujit::audit

#endif
