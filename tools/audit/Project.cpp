#include "tools/audit/Project.h"
#include "lib/files/Archived.h"
#include "tools/audit/Archive.h"
#include "tools/audit/Files.h"
#include "tools/audit/Walk.h"
#include "tools/audit/WordSearch.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::audit {

/// Such a folder holds many unrelated things, and is never searched in depth.
/// The top of a wheel is what site-packages will be.
static bool isBroad(StringRef Folder) {
  llvm::SmallString<128> Home;
  llvm::SmallString<128> Temporary;
  path::home_directory(Home);
  path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  const StringRef Name = path::filename(Folder);
  return isWithin(Home, Folder) || isWithin(Temporary, Folder) ||
         Folder == "/tmp" || isWithin("/usr/local", Folder) ||
         Name == "site-packages" || Name == "dist-packages" ||
         (isWheel(Name) && files::isArchived(Folder));
}

static bool hasBuildFile(StringRef Folder) {
  static constexpr StringRef Names[] = {
      "CMakeLists.txt", "pyproject.toml", "setup.py",  "meson.build",
      "Makefile",       "MODULE.bazel",   "WORKSPACE", ".cujit-tidy"};
  return llvm::any_of(Names, [&](StringRef Name) {
    return files::isFile(joinPath(Folder, Name));
  });
}

/// What a repository ignores, such as a fetched dependency, stands apart.
static StringRef outermostIgnored(StringRef Repository, StringRef Folder) {
  IgnoreRules::Ref Rules = IgnoreRules::above(Repository);
  for (StringRef Step = Repository; Step.size() < Folder.size();) {
    Rules = IgnoreRules::extend(Rules, Step, joinPath(Step, ".gitignore"));
    Step = Folder.substr(0, Folder.find('/', Step.size() + 1));
    if (Rules && Rules->matches(Step, /*IsFolder=*/true))
      return Step;
  }
  return "";
}

std::string projectRoot(StringRef Folder, llvm::ArrayRef<std::string> Named) {
  const std::string Working = absolutePath(".");
  const StringRef Archive = files::archived().archiveOf(Folder);
  StringRef Marked;
  StringRef Guess = Folder;
  for (StringRef Step = Folder; !Step.empty() && !isBroad(Step);
       Step = path::parent_path(Step)) {
    if (isRepository(Step)) {
      const StringRef Ignored = outermostIgnored(Step, Folder);
      return (Ignored.empty() ? Step : Ignored).str();
    }
    if (Step == Working || hasBuildFile(Step))
      Marked = Step;
    const StringRef Name = path::filename(Guess);
    const bool GuessIsPart = Name == "src" || Name == "include" ||
                             files::isFile(joinPath(Guess, "__init__.py"));
    if (llvm::is_contained(Named, Step) ||
        (GuessIsPart && Step == path::parent_path(Guess)))
      Guess = Step;
    if (Step == Archive)
      return (Marked.empty() ? Archive : Marked).str();
  }
  return (Marked.empty() ? Guess : Marked).str();
}

static std::vector<std::string> sourcesIn(StringRef Root, unsigned Threads) {
  WalkOptions Options;
  Options.Recursive = !isBroad(Root);
  Options.Threads = Threads;
  if (!files::isArchived(Root))
    return walk(Root, Options).Files;
  std::vector<std::string> Members;
  for (const auto &[Path, Text] : files::archived().below(Root))
    if (languageOf(Path) &&
        (Options.Recursive || path::parent_path(Path) == Root))
      Members.push_back(Path);
  return Members;
}

Project::Project(StringRef Root, const llvm::StringMap<std::string> &Unsaved,
                 unsigned Threads)
    : Root(Root), Unsaved(Unsaved), Threads(Threads) {
  std::vector<std::string> Sources = sourcesIn(Root, Threads);
  llvm::sort(Sources);
  for (std::string &Path : Sources)
    (isPythonFamily(*languageOf(Path)) ? Python : Cxx)
        .Files.push_back(std::move(Path));
  for (const StringRef Path : Cxx.Files)
    HeadersByName[path::filename(Path)].push_back(Path);
}

/// Orders paths by the folders that they share with \p From, then by depth.
static auto nearestTo(StringRef From) {
  return [From](StringRef Left, StringRef Right) {
    auto Distance = [&](StringRef Path) {
      const auto Ends =
          std::mismatch(Path.begin(), Path.end(), From.begin(), From.end());
      const size_t Shared = Ends.first - Path.begin();
      return std::make_tuple(From.substr(Shared).count('/'),
                             Path.substr(Shared).count('/'), Path != From,
                             Path);
    };
    return Distance(Left) < Distance(Right);
  };
}

std::string Project::findHeader(StringRef Name, StringRef From) const {
  llvm::SmallString<128> Tail("/");
  Tail += Name;
  path::remove_dots(Tail, /*remove_dot_dot=*/true);
  StringRef Best;
  if (const auto Namesakes = HeadersByName.find(path::filename(Tail));
      Namesakes != HeadersByName.end())
    for (const StringRef Path : Namesakes->second)
      if (Path.ends_with(Tail) && (Best.empty() || nearestTo(From)(Path, Best)))
        Best = Path;
  files::Footprint::note(files::Question::Header, {Root, Name, From},
                         files::digestOf(Best));
  return Best.str();
}

void Project::search(llvm::ArrayRef<StringRef> Words, bool InPython) {
  Family &Searched = InPython ? Python : Cxx;
  std::vector<StringRef> New;
  for (const StringRef Word : Words)
    if (Searched.Naming.try_emplace(Word).second)
      New.push_back(Word);
  if (New.empty())
    return;
  const WordSearch Search(New);
  std::vector<llvm::SmallBitVector> Held(Searched.Files.size());
  inParallel(Held.size(), Threads, [&](size_t Index, Reader &Files) {
    Held[Index] =
        Search.in(llvm::expectedToOptional(Files.read(Searched.Files[Index]))
                      .value_or(""));
  });
  for (const auto &[Path, Found] : llvm::zip(Searched.Files, Held))
    for (const unsigned Word : Found.set_bits())
      Searched.Naming[New[Word]].push_back(Path);
}

std::vector<std::string> Project::sortedNaming(StringRef Word, bool InPython) {
  search(Word, InPython);
  const Family &Searched = InPython ? Python : Cxx;
  std::vector<std::string> Result = Searched.Naming.lookup(Word);
  // Unsaved texts change, so only what is on disk is remembered.
  llvm::erase_if(Result,
                 [&](StringRef Path) { return Unsaved.contains(Path); });
  for (const auto &[Path, Text] : Unsaved)
    if (llvm::binary_search(Searched.Files, Path) && holdsWord(Text, Word))
      Result.push_back(Path.str());
  llvm::sort(Result);
  return Result;
}

uint64_t Project::digestOfNaming(StringRef Word, bool InPython) {
  return files::digestOfAll(sortedNaming(Word, InPython));
}

std::vector<std::string> Project::filesNaming(StringRef Word, StringRef From,
                                              bool InPython) {
  std::vector<std::string> Result = sortedNaming(Word, InPython);
  files::Footprint::note(files::Question::Naming,
                         {Root, InPython ? PythonFamily : "C++", Word},
                         files::digestOfAll(Result));
  llvm::sort(Result, nearestTo(From));
  return Result;
}

} // namespace cujit::audit
