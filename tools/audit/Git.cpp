#include "tools/audit/Git.h"
#include "tools/audit/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using llvm::StringRef;

namespace cujit::audit {

/// What git prints, if it succeeds.
static std::optional<std::string> git(StringRef Folder,
                                      llvm::ArrayRef<StringRef> Arguments) {
  const auto Program = llvm::sys::findProgramByName("git");
  llvm::SmallString<128> Output;
  if (!Program ||
      llvm::sys::fs::createTemporaryFile("cujit-tidy", "txt", Output))
    return std::nullopt;
  const llvm::FileRemover Remover(Output);
  // A repository's own settings may name a monitor for git to run.
  llvm::SmallVector<StringRef> Command = {
      *Program, "-C", Folder, "--literal-pathspecs", "-c", "core.fsmonitor="};
  llvm::append_range(Command, Arguments);
  if (llvm::sys::ExecuteAndWait(*Program, Command, std::nullopt,
                                {StringRef(), Output.str(), StringRef()}) != 0)
    return std::nullopt;
  const auto Text = llvm::MemoryBuffer::getFile(Output);
  return Text ? std::optional((*Text)->getBuffer().str()) : std::nullopt;
}

std::vector<std::string> trackedFiles(StringRef Repository) {
  const std::string Names = git(Repository, {"ls-files", "-z"}).value_or("");
  std::vector<std::string> Paths;
  for (const StringRef Name : llvm::split(Names, '\0'))
    if (!Name.empty())
      Paths.push_back(joinPath(Repository, Name));
  llvm::sort(Paths);
  return Paths;
}

llvm::Expected<ChangedLines> ChangedLines::since(StringRef Revision) {
  const std::string Wanted = (Revision + "^{commit}").str();
  const auto Found = Revision.starts_with("-")
                         ? std::nullopt
                         : git(".", {"rev-parse", "--verify", Wanted});
  if (!Found)
    return llvm::createStringError(
        "git finds no commit '" + Revision +
        "' in the working folder's repository; a shallow clone may lack it");
  ChangedLines Result;
  Result.Commit = StringRef(*Found).trim();
  return Result;
}

/// Both names are relative to \p Top. Empty unless the file has been moved.
std::string ChangedLines::nameBeforeMove(StringRef Top, StringRef Name) {
  const auto [Slot, IsNew] = MovesByRepository.try_emplace(Top);
  if (IsNew) {
    const std::string Moves =
        git(Top, {"diff", "--no-ext-diff", "--find-renames", "--name-status",
                  "--diff-filter=R", "-z", Commit, "--"})
            .value_or("");
    llvm::SmallVector<StringRef> Fields;
    StringRef(Moves).split(Fields, '\0');
    for (size_t At = 0; At + 2 < Fields.size(); At += 3)
      Slot->second[Fields[At + 2]] = Fields[At + 1];
  }
  return Slot->second.lookup(Name);
}

/// None if the revision lacks the file.
std::optional<std::string> ChangedLines::diffOf(StringRef Path) {
  auto Diff = [&](StringRef Folder, StringRef Old, StringRef New) {
    return git(Folder, {"diff", "--no-ext-diff", "--no-textconv", "--no-color",
                        "--text", "--unified=0", "--inter-hunk-context=0",
                        "--find-renames", Commit, "--", Old, New});
  };
  const StringRef Folder = llvm::sys::path::parent_path(Path);
  const StringRef Name = llvm::sys::path::filename(Path);
  if (git(Folder, {"cat-file", "-e", (Commit + ":./" + Name).str()}))
    return Diff(Folder, Name, Name);
  const auto Place =
      git(Folder, {"rev-parse", "--show-toplevel", "--show-prefix"});
  if (!Place)
    return std::nullopt;
  const auto [Top, Prefix] = StringRef(*Place).split('\n');
  const std::string New = (Prefix.rtrim('\n') + Name).str();
  const std::string Old = nameBeforeMove(Top, New);
  return Old.empty() ? std::nullopt : Diff(Top, Old, New);
}

ChangedLines::Ranges ChangedLines::read(StringRef Path) {
  const std::optional<std::string> Diff = diffOf(Path);
  if (!Diff)
    return {{1, ~0U}};
  Ranges Changed;
  for (const StringRef Line : llvm::split(*Diff, '\n')) {
    // As in "@@ -3,2 +3,4 @@", where a count of one is left out.
    StringRef New = Line.split('+').second;
    unsigned First = 0;
    unsigned Count = 1;
    if (Line.starts_with("@@ ") && !New.consumeInteger(10, First) &&
        !(New.consume_front(",") && New.consumeInteger(10, Count)))
      Changed.emplace_back(First, First + Count);
  }
  return Changed;
}

bool ChangedLines::holds(StringRef Path, unsigned Line) {
  const auto [Slot, IsNew] = ByFile.try_emplace(Path);
  if (IsNew)
    Slot->second = read(Path);
  return llvm::any_of(Slot->second, [&](const auto &Range) {
    return Range.first <= Line && Line < Range.second;
  });
}

} // namespace cujit::audit
