// The fixes as one patch for each package or repository.
#ifndef CUJIT_REPORT_PATCHES_H
#define CUJIT_REPORT_PATCHES_H

#include "lib/report/Areas.h"
#include "llvm/Support/Error.h"

namespace cujit::report {

/// A file's text before its fixes, and their edits.
struct PatchedFile {
  llvm::StringRef Original;
  Fix Changes;
};

/// Makes \p Folder if need be, and gives the number of patches.
llvm::Expected<unsigned> writePatches(llvm::StringRef Folder,
                                      llvm::ArrayRef<PatchedFile> Files,
                                      const Areas &Parts);

} // namespace cujit::report

#endif
