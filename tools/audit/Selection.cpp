#include "tools/audit/Selection.h"
#include "tools/audit/Files.h"
#include "tools/audit/Git.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <mutex>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cujit::audit {

static std::string realPath(StringRef Path) {
  llvm::SmallString<256> Result;
  return fs::real_path(Path, Result) ? "" : Result.str().str();
}

Selection::Selection(SharedInputs &Shared, llvm::ArrayRef<std::string> Paths,
                     const WalkOptions &Options)
    : Shared(Shared), Options(Options), WorkingFolder(absolutePath(".")) {
  for (const std::string &Path : Paths)
    addNamed(absolutePath(Path));
  addLinks(FoundLinks);
  if (Paths.size() > 1) {
    llvm::sort(Files);
    Files.erase(llvm::unique(Files), Files.end());
  }
  Shared.setNamedFolders(Folders);
  screenFiles();
}

/// The folders that lead to the working folder are not the user's concern.
bool Selection::isExcluded(StringRef Path, bool IsFolder) const {
  for (; Options.Excluded && !isWithin(WorkingFolder, Path);
       Path = path::parent_path(Path), IsFolder = true)
    if (Options.Excluded->matches(Path, IsFolder))
      return true;
  return false;
}

void Selection::addNamed(const std::string &Path) {
  fs::file_status Info;
  const std::error_code Problem = fs::status(Path, Info);
  const bool IsFolder = fs::is_directory(Info);
  HasChecks |= !Shared.settingsFor(IsFolder ? joinPath(Path, "file") : Path)
                    .Enabled.empty();
  if (isExcluded(Path, IsFolder)) {
    Skipped.push_back({Path, "excluded"});
  } else if (Problem) {
    Errors.push_back({Path, "cannot read: " + Problem.message()});
  } else if (IsFolder) {
    Listing Found = walk(Path, Options);
    // Whoever names a folder of ignored files means those.
    if (Found.Files.empty() && !Found.Ignored.empty()) {
      WalkOptions Everything = Options;
      Everything.UseIgnoreRules = false;
      Found = walk(Path, Everything);
    }
    addIgnored(Found.Ignored);
    Folders.push_back(Path);
    std::move(Found.Files.begin(), Found.Files.end(),
              std::back_inserter(Files));
    llvm::append_range(FoundLinks, Found.Links);
    llvm::append_range(Skipped, Found.Skipped);
    llvm::append_range(Errors, Found.Errors);
  } else if (!fs::is_regular_file(Info)) {
    Errors.push_back({Path, "cannot read: not a regular file"});
  } else if (languageOf(Path) ||
             languageOf(
                 Path,
                 llvm::expectedToOptional(Shared.read(Path)).value_or(""))) {
    Files.push_back(Path);
  } else {
    Unsupported.push_back({Path, "not in a supported language"});
  }
}

/// A pattern does not hide a file that git tracks.
void Selection::addIgnored(llvm::ArrayRef<std::string> Ignored) {
  llvm::StringMap<std::vector<std::string>> Tracked;
  for (const std::string &Path : Ignored) {
    StringRef Repository = path::parent_path(Path);
    while (!Repository.empty() && !isRepository(Repository))
      Repository = path::parent_path(Repository);
    const auto [Slot, IsNew] = Tracked.try_emplace(Repository);
    if (IsNew && !Repository.empty())
      Slot->second = trackedFiles(Repository);
    const size_t Before = Files.size();
    for (auto File = llvm::lower_bound(Slot->second, Path);
         File != Slot->second.end() && StringRef(*File).starts_with(Path);
         ++File)
      if (isWithin(*File, Path) && languageOf(*File) &&
          !isExcluded(*File, /*IsFolder=*/false) &&
          fs::get_file_type(*File, /*Follow=*/false) ==
              fs::file_type::regular_file)
        Files.push_back(*File);
    if (Files.size() == Before)
      Skipped.push_back({Path, "ignored by git; --no-ignore reads it"});
    else if (Files.back() != Path)
      Skipped.push_back(
          {Path, "ignored by git but for tracked files; --no-ignore reads it"});
  }
}

void Selection::addLinks(llvm::ArrayRef<std::string> Links) {
  const auto RealFolders = llvm::map_to_vector(Folders, realPath);
  for (const std::string &Link : Links) {
    const std::string Target = realPath(Link);
    if (languageOf(Target).has_value() != fs::is_directory(Target) &&
        llvm::any_of(RealFolders, [&](StringRef Folder) {
          return isWithin(Target, Folder);
        }))
      continue; // It is found under its own name.
    if (Target.empty()) {
      Skipped.push_back({Link, "a link that leads nowhere"});
    } else if (fs::is_directory(Target)) {
      Skipped.push_back({Link, "a link to a folder"});
    } else if (!fs::is_regular_file(Target)) {
      Skipped.push_back({Link, "not a regular file"});
    } else if (!holds(Link)) {
      ReadOnly.insert(Link);
    }
  }
  Index.reset();
  llvm::append_range(Files, ReadOnly);
}

void Selection::screenFiles() {
  // Each batch lies in one folder, and so has one set of settings.
  static constexpr size_t LargestBatch = 8;
  std::vector<std::pair<llvm::ArrayRef<std::string>, const tidy::Settings *>>
      Batches;
  StringRef LastFolder;
  const tidy::Settings *Settings = nullptr;
  for (llvm::ArrayRef<std::string> Rest = Files; !Rest.empty();) {
    auto FolderOf = [](StringRef File) { return File.rsplit('/').first; };
    if (!Settings || FolderOf(Rest.front()) != LastFolder)
      Settings = &Shared.settingsFor(Rest.front());
    LastFolder = FolderOf(Rest.front());
    const auto Batch =
        Rest.take_front(LargestBatch).take_while([&](StringRef File) {
          return FolderOf(File) == LastFolder;
        });
    Rest = Rest.drop_front(Batch.size());
    if (!Settings->Problem.empty())
      Errors.push_back({Settings->Path, Settings->Problem});
    if (!Settings->Misspellings.empty())
      Misspelt.insert(Settings);
    if (!Settings->Enabled.empty())
      Batches.emplace_back(Batch, Settings);
  }
  HasChecks |= !Batches.empty();

  std::mutex Lock;
  inParallel(Batches.size(), Options.Threads, [&](size_t At, Reader &Disk) {
    for (const std::string &Path : Batches[At].first) {
      llvm::Expected<StringRef> Text = Disk.read(Path);
      llvm::Expected<Screening> Verdict =
          Text ? screen(*Text, languageOf(Path).value_or(Language::Python),
                        Batches[At].second->Names)
               : Text.takeError();
      if (Verdict && *Verdict == Screening::Irrelevant)
        continue;
      const std::lock_guard<std::mutex> Guard(Lock);
      if (!Verdict)
        Errors.push_back({Path, llvm::toString(Verdict.takeError())});
      else if (*Verdict == Screening::Binary)
        Unsupported.push_back({Path, "a binary file"});
      else
        Candidates.push_back({Path, Text->str()});
    }
  });

  auto ByPath = [](const auto &Left, const auto &Right) {
    return Left.Path < Right.Path;
  };
  llvm::sort(Unsupported, ByPath);
  llvm::sort(Candidates, ByPath);
  // A file and a link to it may both have been named.
  std::set<std::string> Seen;
  llvm::erase_if(Candidates, [&](const Candidate &File) {
    return !Seen.insert(realPath(File.Path)).second;
  });
}

bool Selection::holds(StringRef Path) const {
  if (!Index)
    Index.emplace(Files.begin(), Files.end());
  return Index->contains(Path);
}

bool Selection::mayWrite(StringRef Path) const {
  return holds(Path) && !ReadOnly.count(Path.str());
}

bool Selection::wouldHold(StringRef Path) const {
  return holds(Path) || (!fs::exists(Path) && !isExcluded(Path, false) &&
                         llvm::any_of(Folders, [&](StringRef Folder) {
                           return isWithin(Path, Folder);
                         }));
}

} // namespace cujit::audit
