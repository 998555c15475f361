#include "tools/audit/Packages.h"
#include "lib/files/Archived.h"
#include "tools/audit/Archive.h"
#include "tools/audit/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <dirent.h>
#include <set>

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::audit {

static bool isInfoFolder(StringRef Path) {
  return Path.ends_with(".dist-info") || Path.ends_with(".egg-info");
}

bool isPackageMark(StringRef Name) {
  return Name == "PKG-INFO" || isInfoFolder(Name);
}

bool isPackageMetadata(StringRef Path) {
  static constexpr StringRef Names[] = {"METADATA", "RECORD", "SOURCES.txt",
                                        "installed-files.txt", "top_level.txt"};
  const StringRef Name = path::filename(Path);
  return Name == "PKG-INFO" || (isInfoFolder(path::parent_path(Path)) &&
                                llvm::is_contained(Names, Name));
}

std::vector<std::string> packageMarksAbove(llvm::ArrayRef<std::string> Paths) {
  std::vector<std::string> Marks;
  llvm::StringSet<> Seen;
  for (const StringRef Path : Paths) {
    for (StringRef Folder = path::parent_path(Path);
         !Folder.empty() && Seen.insert(Folder).second;
         Folder = path::parent_path(Folder)) {
      DIR *Stream = opendir(Folder.str().c_str());
      if (!Stream)
        continue;
      while (const dirent *Entry = readdir(Stream))
        if (isPackageMark(Entry->d_name))
          Marks.push_back(joinPath(Folder, Entry->d_name));
      closedir(Stream);
    }
  }
  return Marks;
}

/// Empty if the file cannot be read.
static std::string textOf(const std::string &Path) {
  Reader Files;
  return llvm::expectedToOptional(Files.read(Path)).value_or("").str();
}

/// How well a Project-URL's label says where to send a patch.
static int rankOf(StringRef Label) {
  static constexpr StringRef Rising[] = {
      "homepage", "github", "code", "source", "sourcecode", "repository"};
  std::string Letters = Label.lower();
  llvm::erase_if(Letters, [](char C) { return !llvm::isAlpha(C); });
  const auto *Found = llvm::find(Rising, Letters);
  return Found == std::end(Rising) ? 1 : 3 + static_cast<int>(Found - Rising);
}

static report::Package parseMetadata(StringRef Text) {
  static constexpr int HomePageRank = 2;
  report::Package Result;
  int Best = 0;
  for (const StringRef Line : llvm::split(Text, '\n')) {
    // The description follows the first empty line.
    if (Line.rtrim('\r').empty())
      break;
    const auto [Field, Rest] = Line.split(':');
    StringRef Value = Rest.trim();
    int Rank = 0;
    if (Field.equals_insensitive("Name")) {
      Result.Name = Value;
    } else if (Field.equals_insensitive("Version")) {
      Result.Version = Value;
    } else if (Field.equals_insensitive("Home-page")) {
      Rank = HomePageRank;
    } else if (Field.equals_insensitive("Project-URL")) {
      Rank = rankOf(Value.split(',').first);
      Value = Value.split(',').second.trim();
    }
    if (Rank > Best &&
        (Value.starts_with("https://") || Value.starts_with("http://"))) {
      Best = Rank;
      Result.Url = Value;
    }
  }
  return Result;
}

/// The first field of a line of CSV.
static std::string recordedPath(StringRef Line) {
  if (!Line.consume_front("\""))
    return Line.split(',').first.str();
  std::string Result;
  for (; !Line.empty(); Line = Line.drop_front()) {
    if (Line.consume_front("\"") && !Line.starts_with("\""))
      break;
    Result += Line.front();
  }
  return Result;
}

/// The files and folders that the package at \p Mark holds.
static std::vector<std::string> holdingsOf(StringRef Mark) {
  const StringRef Root = path::parent_path(Mark);
  if (!isInfoFolder(Mark) || (isWheel(Root) && files::isArchived(Root)))
    return {Root.str()};
  std::vector<std::string> Result;
  auto Add = [&](StringRef Base, StringRef Name) {
    llvm::SmallString<256> Path(path::is_absolute(Name) ? Name.str()
                                                        : joinPath(Base, Name));
    path::remove_dots(Path, /*remove_dot_dot=*/true);
    if (!isWithin(Root, Path))
      Result.emplace_back(Path);
  };
  auto ForEachLine = [&](StringRef File, auto Visit) {
    const std::string Text = textOf(joinPath(Mark, File));
    for (const StringRef Line : llvm::split(Text, '\n'))
      if (!Line.trim().empty())
        Visit(Line.trim());
  };
  ForEachLine("RECORD", [&](StringRef Line) { Add(Root, recordedPath(Line)); });
  ForEachLine("installed-files.txt", [&](StringRef Line) { Add(Mark, Line); });
  // A build leaves an .egg-info in the checkout, where nothing is installed.
  const bool IsCheckout = !Root.ends_with("-packages") &&
                          files::isFile(joinPath(Mark, "SOURCES.txt"));
  if (Result.empty() && !IsCheckout)
    ForEachLine("top_level.txt", [&](StringRef Line) {
      Add(Root, Line);
      Add(Root, Line.str() + ".py");
    });
  return Result;
}

static report::Package packageAt(const std::string &Mark) {
  report::Package Result = parseMetadata(textOf(
      !isInfoFolder(Mark)                    ? Mark
      : path::extension(Mark) == ".egg-info" ? joinPath(Mark, "PKG-INFO")
                                             : joinPath(Mark, "METADATA")));
  Result.Root = path::parent_path(Mark);
  Result.Path = files::archived().archiveOf(Mark);
  if (Result.Path.empty())
    Result.Path = isInfoFolder(Mark) ? Mark : Result.Root;
  return Result;
}

void findPackages(std::vector<std::string> Marks,
                  llvm::ArrayRef<std::string> Files, report::RunInfo &Run) {
  if (Marks.empty())
    return;
  // The outermost comes first, and so keeps the packages that it vendors.
  llvm::sort(Marks, [](StringRef Left, StringRef Right) {
    return std::make_tuple(Left.count('/'), isInfoFolder(Left), Left) <
           std::make_tuple(Right.count('/'), isInfoFolder(Right), Right);
  });
  Marks.erase(llvm::unique(Marks), Marks.end());
  std::set<StringRef> Unclaimed(Files.begin(), Files.end());
  std::vector<std::pair<report::Package, std::vector<StringRef>>> Found;
  for (const std::string &Mark : Marks) {
    if (Unclaimed.empty())
      break;
    report::Package Next = packageAt(Mark);
    if (Next.Name.empty())
      continue;
    const StringRef Archive = files::archived().archiveOf(Mark);
    std::vector<StringRef> Held;
    for (const std::string &Path : holdingsOf(Mark)) {
      auto File = Unclaimed.find(Path);
      if (File == Unclaimed.end())
        File = Unclaimed.lower_bound(Path + '/');
      while (File != Unclaimed.end() && isWithin(*File, Path)) {
        // What lies around an archive does not describe its members.
        if (files::archived().archiveOf(*File) != Archive) {
          ++File;
          continue;
        }
        Held.push_back(*File);
        File = Unclaimed.erase(File);
      }
    }
    if (!Held.empty())
      Found.emplace_back(std::move(Next), std::move(Held));
  }

  llvm::stable_sort(Found, [](const auto &Left, const auto &Right) {
    return StringRef(Left.first.Name).compare_insensitive(Right.first.Name) < 0;
  });
  for (auto &[Package, Held] : Found) {
    for (const StringRef File : Held)
      Run.PackageOfFile[File] = Run.Packages.size();
    Run.Packages.push_back(std::move(Package));
  }
}

} // namespace cujit::audit
