#include "tools/audit/SharedInputs.h"
#include "checks/Checks.h"
#include "lib/files/Footprint.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using cujit::files::Footprint;
using cujit::files::Question;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::audit {

llvm::Expected<std::unique_ptr<SharedInputs>>
SharedInputs::create(CheckerOptions Options) {
  auto Result = std::make_unique<SharedInputs>();
  Result->Options = std::move(Options);
  Result->refresh();
  if (const std::optional<std::string> Glob =
          Result->Settings->misspelledGlob())
    return llvm::createStringError("'" + *Glob +
                                   "' matches no check; see --list-checks");
  if (const std::string &Path = Result->Options.Database; !Path.empty()) {
    llvm::Expected<flags::Database> Loaded = flags::Database::load(Path);
    if (Loaded)
      Result->Databases[Path] = std::move(*Loaded);
    else
      Result->DatabaseError =
          FileError{absolutePath(Path), llvm::toString(Loaded.takeError())};
  }
  llvm::SmallString<128> Cache;
  if (Result->Options.UseCache && path::cache_directory(Cache))
    Result->Environment.CacheFolder = joinPath(Cache, "cujit-tidy");
  return Result;
}

const tidy::Settings &SharedInputs::settingsFor(StringRef File) {
  const tidy::Settings &Result = Settings->forFolder(path::parent_path(File));
  Footprint::note(Question::Settings, File, Result.Digest);
  return Result;
}

const flags::Database *SharedInputs::namedDatabase() const {
  const auto Found = Databases.find(Options.Database);
  return Found != Databases.end() && Found->second ? &*Found->second : nullptr;
}

const flags::Database *SharedInputs::databaseFor(StringRef File) {
  std::string Path = Options.Database;
  if (Path.empty() && Options.FindDatabase)
    Path = flags::Database::findFor(File).value_or("");
  if (Path.empty())
    return nullptr;
  const auto [Slot, IsNew] = Databases.try_emplace(Path);
  // One that is being rewritten must not silence an editor.
  if (IsNew)
    Slot->second = llvm::expectedToOptional(flags::Database::load(Path));
  return Slot->second ? &*Slot->second : nullptr;
}

void SharedInputs::setNamedFolders(std::vector<std::string> Folders) {
  NamedFolders = std::move(Folders);
}

const std::string &SharedInputs::rootOf(StringRef File) {
  const StringRef Folder = path::parent_path(File);
  std::string &Root = Roots[Folder];
  if (Root.empty())
    Root = projectRoot(Folder, NamedFolders);
  Footprint::note(Question::Root, File, files::digestOf(Root));
  return Root;
}

Project &SharedInputs::projectAt(StringRef Root) {
  return Projects.try_emplace(Root, Root, Environment.Unsaved, Options.Threads)
      .first->second;
}

llvm::Expected<StringRef> SharedInputs::view(const std::string &Path) const {
  if (const auto Found = Environment.Unsaved.find(Path);
      Found != Environment.Unsaved.end())
    return Found->second;
  return Disk.read(Path);
}

uint64_t SharedInputs::digestOfText(const std::string &Path) const {
  const std::optional<StringRef> Text = llvm::expectedToOptional(view(Path));
  return Text ? files::digestOf(*Text) : files::Unreadable;
}

llvm::Expected<std::string> SharedInputs::read(const std::string &Path) const {
  llvm::Expected<StringRef> Text = view(Path);
  Footprint::note(Question::Text, {Path},
                  Text ? files::digestOf(*Text) : files::Unreadable);
  if (!Text)
    return Text.takeError();
  return Text->str();
}

void SharedInputs::setUnsaved(StringRef Path, std::string Text) {
  Footprint::noteDerived(Path);
  Consulted.forget(Path);
  Environment.Unsaved[Path] = std::move(Text);
}

void SharedInputs::dropUnsaved(StringRef Path) {
  Environment.Unsaved.erase(Path);
  Consulted.forget(Path);
}

void SharedInputs::refresh() {
  std::vector<std::string> Known;
  for (const checks::CheckInfo &Check : checks::all())
    Known.push_back(Check.Name.str());
  Settings = std::make_unique<tidy::SettingsFinder>(
      std::move(Known), Options.Checks, Options.Strict, Options.ConfigFile);
  Databases.clear();
  Roots.clear();
  Projects.clear();
  Consulted.clear();
}

} // namespace cujit::audit
