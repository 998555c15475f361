#include "lib/report/Patches.h"
#include "lib/report/Formats.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace cujit::report {

/// Metadata may hold any text, and must not choose the folder.
static std::string asFileName(StringRef Text) {
  std::string Name;
  for (const char C : Text.ltrim(".-").take_front(100))
    Name += llvm::isAlnum(C) || StringRef("._-+").contains(C) ? C : '_';
  return Name.empty() ? "fixes" : Name;
}

static std::string unusedName(const Package *Released, StringRef Root,
                              llvm::StringSet<> &Used) {
  std::string Stem = asFileName(Released ? StringRef(Released->Name)
                                         : llvm::sys::path::filename(Root));
  if (Released && Used.contains(Stem))
    Stem += "-" + asFileName(Released->Version);
  std::string Name = Stem;
  for (unsigned Number = 2; !Used.insert(Name).second; ++Number)
    Name = Stem + "-" + llvm::utostr(Number);
  return Name + ".patch";
}

llvm::Expected<unsigned> writePatches(StringRef Folder,
                                      llvm::ArrayRef<PatchedFile> Files,
                                      const Areas &Parts) {
  if (const std::error_code Problem = llvm::sys::fs::create_directories(Folder))
    return llvm::createFileError(Folder, Problem);
  llvm::MapVector<std::pair<const Package *, StringRef>, std::string> Patches;
  for (const PatchedFile &File : Files) {
    if (File.Changes.Edits.empty())
      continue;
    const StringRef Path = File.Changes.Edits.front().Where.Path;
    const Area Part = Parts.of(Path);
    Sources FromRoot(Part.Root);
    FromRoot.add(Path, File.Original.str());
    llvm::raw_string_ostream OS(Patches[{Part.Released, Part.Root}]);
    printDiff(&File.Changes, FromRoot, OS);
  }
  llvm::StringSet<> Used;
  for (const auto &Patch : Patches) {
    const auto [Released, Root] = Patch.first;
    if (llvm::Error Problem = llvm::writeToOutput(
            (Folder + "/" + unusedName(Released, Root, Used)).str(),
            [&](llvm::raw_ostream &OS) {
              OS << Patch.second;
              return llvm::Error::success();
            }))
      return Problem;
  }
  return Patches.size();
}

} // namespace cujit::report
