#include "tools/audit/Walk.h"
#include "tools/audit/Archive.h"
#include "tools/audit/Files.h"
#include "tools/audit/Packages.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <dirent.h>
#include <sys/stat.h>

using llvm::StringRef;

namespace cujit::audit {
namespace {

struct Folder {
  std::string Path;
  IgnoreRules::Ref Ignored;
};

struct Contents {
  Listing Found;
  std::vector<Folder> Subfolders;
};

} // namespace

static bool isBookkeeping(StringRef Name) {
  return Name == "." || Name == ".." || Name == ".git" || Name == ".hg" ||
         Name == ".svn" || Name == ".ipynb_checkpoints";
}

static unsigned char typeOf(const dirent &Entry, StringRef Folder) {
  struct stat Info = {};
  if (Entry.d_type == DT_UNKNOWN &&
      lstat(joinPath(Folder, Entry.d_name).c_str(), &Info) == 0)
    return IFTODT(Info.st_mode);
  return Entry.d_type;
}

/// Null in place of rules that match whatever the folder may hold.
static IgnoreRules::Ref unlessTotal(IgnoreRules::Ref Rules, StringRef Folder) {
  const bool IsTotal =
      Rules && Rules->matches(joinPath(Folder, "\x01"), /*IsFolder=*/false);
  return IsTotal ? nullptr : std::move(Rules);
}

static Contents readFolder(const Folder &Here, bool IsRoot,
                           const WalkOptions &Options) {
  Contents Result;
  DIR *Stream = opendir(Here.Path.c_str());
  if (!Stream) {
    Result.Found.Errors.push_back(
        {Here.Path, "cannot read: " + llvm::sys::StrError()});
    return Result;
  }
  std::vector<std::pair<std::string, unsigned char>> Entries;
  bool HasRules = false;
  bool IsEnvironment = false;
  IgnoreRules::Ref Ignored = Here.Ignored;
  while (const dirent *Entry = readdir(Stream)) {
    const StringRef Name = Entry->d_name;
    const unsigned char Type = typeOf(*Entry, Here.Path);
    HasRules |= Name == ".gitignore";
    IsEnvironment |= Name == "pyvenv.cfg" || Name == "conda-meta";
    // An outer repository's rules stop at an inner one.
    if (Name == ".git" && Options.UseIgnoreRules)
      Ignored = IgnoreRules::above(Here.Path);
    if (isPackageMark(Name))
      Result.Found.PackageMarks.push_back(joinPath(Here.Path, Name));
    if (Type == DT_DIR ? !isBookkeeping(Name)
                       : Type == DT_LNK || languageOf(Name) || isArchive(Name))
      Entries.emplace_back(joinPath(Here.Path, Name), Type);
  }
  closedir(Stream);
  if (Options.UseIgnoreRules && IsEnvironment && !IsRoot) {
    Result.Found.Skipped.push_back(
        {Here.Path, "a virtual environment; --no-ignore reads it"});
    return Result;
  }
  if (Options.UseIgnoreRules && HasRules)
    Ignored = IgnoreRules::extend(Ignored, Here.Path,
                                  joinPath(Here.Path, ".gitignore"));
  if (IsRoot)
    Ignored = unlessTotal(Ignored, Here.Path);

  for (auto &[Path, Type] : Entries) {
    if (Options.Excluded && Options.Excluded->matches(Path, Type == DT_DIR))
      Result.Found.Skipped.push_back({Path, "excluded"});
    else if (Ignored && Ignored->matches(Path, Type == DT_DIR))
      Result.Found.Ignored.push_back(std::move(Path));
    else if (Type == DT_DIR)
      Result.Subfolders.push_back({std::move(Path), Ignored});
    else if (isArchive(Path) && llvm::sys::fs::is_regular_file(Path))
      Result.Found.Archives.push_back(std::move(Path));
    else if (Type == DT_REG)
      Result.Found.Files.push_back(std::move(Path));
    else if (Type != DT_LNK)
      Result.Found.Skipped.push_back({Path, "not a regular file"});
    else if (languageOf(Path) || isArchive(Path) ||
             llvm::sys::fs::is_directory(Path))
      Result.Found.Links.push_back(std::move(Path));
  }
  return Result;
}

template <typename T>
static void moveAll(std::vector<T> &From, std::vector<T> &To) {
  std::move(From.begin(), From.end(), std::back_inserter(To));
}

Listing walk(StringRef Root, const WalkOptions &Given) {
  WalkOptions Options = Given;
  for (const StringRef Mark : {"pyvenv.cfg", "conda-meta"})
    Options.UseIgnoreRules &= !llvm::sys::fs::exists(joinPath(Root, Mark));
  Listing Result;
  std::vector<Folder> Level = {{Root.str(), Options.UseIgnoreRules
                                                ? IgnoreRules::above(Root)
                                                : nullptr}};
  while (!Level.empty()) {
    std::vector<Contents> Read(Level.size());
    inParallel(Level.size(), Options.Threads, [&](size_t Index, Reader &) {
      Read[Index] =
          readFolder(Level[Index], Level[Index].Path == Root, Options);
    });
    Level.clear();
    for (Contents &Next : Read) {
      moveAll(Next.Found.Files, Result.Files);
      moveAll(Next.Found.Ignored, Result.Ignored);
      moveAll(Next.Found.Archives, Result.Archives);
      moveAll(Next.Found.PackageMarks, Result.PackageMarks);
      moveAll(Next.Found.Links, Result.Links);
      moveAll(Next.Found.Skipped, Result.Skipped);
      moveAll(Next.Found.Errors, Result.Errors);
      if (Options.Recursive)
        moveAll(Next.Subfolders, Level);
    }
  }
  return Result;
}

} // namespace cujit::audit
