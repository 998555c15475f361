#include "tools/lsp/PageFiles.h"
#include "checks/Checks.h"
#include "lib/files/Replace.h"
#include "lib/pages/Pages.h"
#include "tools/audit/Files.h"
#include "tools/lsp/Document.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace cujit::lsp {

/// Pages link to one another by these names.
static std::string fileIn(StringRef Folder, StringRef Check) {
  Check.consume_front("cujit-");
  return audit::joinPath(Folder, (Check + ".md").str());
}

static std::string writePages() {
  llvm::SmallString<128> Folder;
  if (!llvm::sys::path::cache_directory(Folder))
    return "";
  llvm::sys::path::append(Folder, "cujit-tidy", "checks");
  if (llvm::sys::fs::create_directories(Folder))
    return "";
  audit::Reader Disk;
  for (const checks::CheckInfo &Check : checks::all()) {
    const std::string File = fileIn(Folder, Check.Name);
    const StringRef Page = checkPage(Check.Name);
    if (llvm::expectedToOptional(Disk.read(File)) != Page &&
        !files::replaceFile(File, Page))
      return "";
  }
  return Folder.str().str();
}

std::string pageUri(StringRef Check) {
  static const std::string Folder = writePages();
  return Folder.empty() ? "" : uriOf(fileIn(Folder, Check));
}

} // namespace cujit::lsp
