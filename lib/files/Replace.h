// Writes the files that the program keeps for itself.
#ifndef CUJIT_FILES_REPLACE_H
#define CUJIT_FILES_REPLACE_H

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace cujit::files {

/// Writes under another name and renames, so that no reader sees a part. Unlike
/// llvm::writeToOutput, it lives through a full disk.
inline bool replaceFile(const std::string &Path, llvm::StringRef Text) {
  auto Draft = llvm::expectedToOptional(
      llvm::sys::fs::TempFile::create(Path + "-%%%%%%"));
  if (!Draft)
    return false;
  llvm::raw_fd_ostream Disk(Draft->FD, /*shouldClose=*/false);
  (Disk << Text).flush();
  const bool Failed = Disk.has_error();
  Disk.clear_error();
  return !llvm::errorToBool(Failed ? Draft->discard() : Draft->keep(Path)) &&
         !Failed;
}

} // namespace cujit::files

#endif
