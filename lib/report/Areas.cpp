#include "lib/report/Areas.h"
#include "lib/files/Archived.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using llvm::StringRef;
using llvm::sys::path::parent_path;

namespace cujit::report {

unsigned Area::count(llvm::function_ref<bool(const Finding &)> Wanted) const {
  unsigned Count = 0;
  for (const Group &Call : Calls)
    for (const Finding *Each : Call.Findings)
      Count += Wanted(*Each);
  return Count;
}

static bool isBelow(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && Path.starts_with("/");
}

static StringRef commonFolder(const Report &Result, const RunInfo &Run) {
  std::optional<StringRef> Folder;
  auto Include = [&](StringRef Path) {
    if (Run.packageOf(Path))
      return;
    Folder = Folder.value_or(parent_path(Path));
    while (!Folder->empty() && !isBelow(Path, *Folder))
      Folder = parent_path(*Folder);
  };
  for (const Finding &F : Result.Findings)
    Include(F.Where.Path);
  for (const Site &S : Result.Sites)
    Include(S.Where.Path);
  for (const LaunchSite &S : Result.Launches)
    Include(S.Where.Path);
  return Folder.value_or("");
}

Area Areas::of(StringRef Path) const {
  Area Part;
  Part.Released = Run.packageOf(Path);
  // An installed script lies outside the folder of its package.
  if (Part.Released && !isBelow(Path, Part.Released->Root))
    Part.Released = nullptr;
  Part.Root = Part.Released ? StringRef(Part.Released->Root)
                            : files::archived().archiveOf(Path);
  Part.Folder = Part.Root;
  if (!Part.Root.empty())
    return Part;
  Part.Folder = parent_path(Path);
  for (StringRef Step = Part.Folder; !Step.empty() && Part.Root.empty();
       Step = parent_path(Step)) {
    if (llvm::sys::fs::exists(Step + "/.git"))
      Part.Root = Step;
    if (isBelow(Step, Common) && !Common.empty())
      Part.Folder = Step;
  }
  if (Part.Root.empty())
    Part.Root = Part.Folder;
  return Part;
}

static auto gravity(const Group &Call) {
  return std::pair(Call.impact(), Call.worst().Level);
}

static bool comesFirst(const Area &A, const Area &B) {
  auto Weight = [](const Area &Part) {
    const auto Worst = Part.Calls.empty()
                           ? std::nullopt
                           : std::optional(gravity(Part.Calls.front()));
    return std::tuple(Worst,
                      llvm::count_if(Part.Calls,
                                     [&](const Group &Call) {
                                       return gravity(Call) == Worst;
                                     }),
                      Part.Calls.size());
  };
  return Weight(A) > Weight(B);
}

Areas::Areas(const Report &Result, const RunInfo &Run)
    : Run(Run), Common(commonFolder(Result, Run)) {
  std::map<std::pair<const Package *, StringRef>, Area> Parts;
  auto PartOf = [&](const Area &Empty) -> Area & {
    return Parts.try_emplace({Empty.Released, Empty.Folder}, Empty)
        .first->second;
  };
  for (const Package &Each : Run.Packages)
    PartOf({&Each, Each.Root, Each.Root, {}});
  for (Group &Call : shownGroups(Result))
    PartOf(of(Call.worst().Where.Path)).Calls.push_back(std::move(Call));
  auto Count = [&](const auto &Call) {
    Area &Part = PartOf(of(Call.Where.Path));
    ++Part.Sites;
    Part.Undecided += Call.Result == Verdict::Unknown;
  };
  llvm::for_each(Result.Sites, Count);
  llvm::for_each(Result.Launches, Count);
  for (const FileError &Each :
       llvm::concat<const FileError>(Result.Errors, Result.Skipped))
    if (Run.packageOf(Each.Path))
      ++PartOf(of(Each.Path)).Undecided;

  for (Area &Part : llvm::make_second_range(Parts)) {
    llvm::stable_sort(Part.Calls, [](const Group &A, const Group &B) {
      return gravity(A) > gravity(B);
    });
    All.push_back(std::move(Part));
  }
  llvm::stable_sort(All, comesFirst);
}

} // namespace cujit::report
