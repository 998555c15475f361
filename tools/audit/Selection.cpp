#include "tools/audit/Selection.h"
#include "lib/files/Archived.h"
#include "tools/audit/Git.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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
    Named.push_back(absolutePath(Path));
  for (const std::string &Path : Named)
    addNamed(Path);
  addLinks(FoundLinks);
  if (Paths.size() > 1) {
    llvm::sort(Files);
    Files.erase(llvm::unique(Files), Files.end());
  }
  Shared.setNamedFolders(Folders);
  screenFiles();
  addArchives();
  auto ByPath = [](const auto &Left, const auto &Right) {
    return Left.Path < Right.Path;
  };
  llvm::sort(Unsupported, ByPath);
  llvm::sort(Candidates, ByPath);
  // A file and a link to it may both have been named.
  std::set<std::string> Seen;
  llvm::erase_if(Candidates, [&](const Candidate &File) {
    return !files::isArchived(File.Path) &&
           !Seen.insert(realPath(File.Path)).second;
  });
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
    if (Found.Files.empty() && Found.Archives.empty() &&
        !Found.Ignored.empty()) {
      WalkOptions Everything = Options;
      Everything.UseIgnoreRules = false;
      Found = walk(Path, Everything);
    }
    addIgnored(Found.Ignored);
    Folders.push_back(Path);
    std::move(Found.Files.begin(), Found.Files.end(),
              std::back_inserter(Files));
    for (const std::string &Archive : Found.Archives)
      addFoundArchive(Archive);
    llvm::append_range(PackageMarks, Found.PackageMarks);
    llvm::append_range(FoundLinks, Found.Links);
    llvm::append_range(Skipped, Found.Skipped);
    llvm::append_range(Errors, Found.Errors);
  } else if (!fs::is_regular_file(Info)) {
    Errors.push_back({Path, "cannot read: not a regular file"});
  } else if (isArchive(Path)) {
    Archives.push_back(Path);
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

/// Notes what is wrong with \p Settings. False if they enable no check.
bool Selection::admit(const tidy::Settings &Settings) {
  if (!Settings.Problem.empty())
    Errors.push_back({Settings.Path, Settings.Problem});
  if (!Settings.Misspellings.empty())
    Misspelt.insert(&Settings);
  return !Settings.Enabled.empty();
}

void Selection::addScreened(const std::string &Path, StringRef Text,
                            llvm::Expected<Screening> Verdict) {
  if (!Verdict)
    Errors.push_back({Path, llvm::toString(Verdict.takeError())});
  else if (*Verdict == Screening::Binary)
    Unsupported.push_back({Path, "a binary file"});
  else if (*Verdict == Screening::Relevant)
    Candidates.push_back({Path, Text.str()});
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
    if (admit(*Settings))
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
      addScreened(Path, Text ? *Text : "", std::move(Verdict));
    }
  });
}

void Selection::addFoundArchive(const std::string &Path) {
  if (Options.ReadArchives)
    Archives.push_back(Path);
  else if (!llvm::is_contained(Named, Path))
    Skipped.push_back({Path, "an archive; --archives reads it"});
}

/// Notes the outermost part that is excluded. Members come in order.
bool Selection::excludesMember(StringRef Archive, StringRef Member) {
  for (StringRef Step = Archive; Options.Excluded;
       Step = Member.substr(0, Member.find('/', Step.size() + 1))) {
    if (Options.Excluded->matches(Step, /*IsFolder=*/Step != Member)) {
      if (Skipped.empty() || Skipped.back().Path != Step)
        Skipped.push_back({Step.str(), "excluded"});
      return true;
    }
    if (Step == Member)
      break;
  }
  return false;
}

void Selection::addArchive(const std::string &Path, std::mutex &Lock) {
  const api::Recognizer &Names = Shared.settingsFor(Path).Names;
  llvm::Expected<ArchiveContents> Contents = readArchive(Path);
  const std::lock_guard<std::mutex> Guard(Lock);
  if (!Contents) {
    Errors.push_back({Path, llvm::toString(Contents.takeError())});
    return;
  }
  auto IsExcluded = [&](const FileError &Note) {
    return excludesMember(Path, Note.Path);
  };
  llvm::erase_if(Contents->Skipped, IsExcluded);
  llvm::erase_if(Contents->Errors, IsExcluded);
  llvm::append_range(Skipped, Contents->Skipped);
  llvm::append_range(Errors, Contents->Errors);
  // As on disk, a file that failed still counts, and its package is not clean.
  for (const FileError &Failed : Contents->Errors)
    if (Failed.Path != Path && !Contents->Members.count(Failed.Path))
      Files.push_back(Failed.Path);

  const size_t CandidatesBefore = Candidates.size();
  bool HasSource = !Contents->Errors.empty();
  for (const auto &[Member, Text] : Contents->Members) {
    const StringRef Folder = path::parent_path(Member);
    if (isPackageMetadata(Member))
      PackageMarks.emplace_back(
          isPackageMark(path::filename(Folder)) ? Folder : StringRef(Member));
    const std::optional<Language> Kind = languageOf(Member);
    HasSource |= Kind.has_value();
    if (Kind && !excludesMember(Path, Member)) {
      Files.push_back(Member);
      addScreened(Member, Text, screen(Text, *Kind, Names));
    }
  }
  if (!HasSource)
    Skipped.push_back({Path, "an archive with no source file"});
  // With nothing to parse, no helper or header will be looked up.
  std::map<std::string, std::string> &Members = Contents->Members;
  if (Candidates.size() == CandidatesBefore)
    for (auto Next = Members.begin(); Next != Members.end();)
      Next = isPackageMetadata(Next->first) ? std::next(Next)
                                            : Members.erase(Next);
  if (llvm::Error Problem = mount(Path, *Contents))
    Errors.push_back({Path, llvm::toString(std::move(Problem))});
}

void Selection::addArchives() {
  llvm::sort(Archives);
  std::set<std::string> Seen;
  llvm::erase_if(Archives, [&](const std::string &Path) {
    return !Seen.insert(realPath(Path)).second ||
           !admit(Shared.settingsFor(Path));
  });
  HasChecks |= !Archives.empty();
  // Each may hold a gigabyte while it is read.
  static constexpr unsigned MostAtOnce = 8;
  std::mutex Lock;
  inParallel(
      Archives.size(), std::min(Options.Threads, MostAtOnce),
      [&](size_t At, Reader &) { addArchive(Archives[At], Lock); },
      /*WorthAThread=*/1);
  Index.reset();
}

void Selection::describePackages(report::RunInfo &Run) const {
  std::vector<std::string> Marks = packageMarksAbove(Named);
  llvm::append_range(Marks, PackageMarks);
  findPackages(std::move(Marks), Files, Run);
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
  if (files::isArchived(Path))
    return !isExcluded(Path, /*IsFolder=*/false);
  // A member of an archive that was not read may well be there still.
  const bool IsGone = fs::access(Path, fs::AccessMode::Exist) ==
                      std::errc::no_such_file_or_directory;
  return holds(Path) || (IsGone && !isExcluded(Path, false) &&
                         llvm::any_of(Folders, [&](StringRef Folder) {
                           return isWithin(Path, Folder);
                         }));
}

} // namespace cujit::audit
