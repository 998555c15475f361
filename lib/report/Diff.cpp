// Fixes as a unified diff that `git apply` and `patch -p1` accept.
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using llvm::ArrayRef;
using llvm::raw_ostream;
using llvm::StringRef;

namespace cujit::report {
namespace {

/// Replaces the old lines [Begin, End), counted from 0.
struct Change {
  size_t Begin;
  size_t End;
  std::vector<std::string> Lines;
};

} // namespace

constexpr size_t ContextLines = 3;

/// The lines with their ends. To patch, only a line feed ends a line.
static std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

/// Adds what turns the old lines [Begin, End) into \p Replacement, less the
/// lines that it keeps. Matching is greedy, which suits a fix's few lines.
static void addChanges(ArrayRef<StringRef> Old, size_t Begin, size_t End,
                       StringRef Replacement, std::vector<Change> &Changes) {
  std::vector<StringRef> Lines = splitLines(Replacement);
  ArrayRef<StringRef> New = Lines;
  for (; Begin < End && !New.empty() && Old[End - 1] == New.back(); --End)
    New = New.drop_back();
  auto Replace = [&](size_t Stop, ArrayRef<StringRef> Added) {
    if (Begin != Stop || !Added.empty())
      Changes.push_back({Begin, Stop, {Added.begin(), Added.end()}});
  };
  for (size_t Line = Begin; Line < End; ++Line) {
    const StringRef *Kept = llvm::find(New, Old[Line]);
    if (Kept == New.end())
      continue;
    Replace(Line, {New.begin(), Kept});
    Begin = Line + 1;
    New = {Kept + 1, New.end()};
  }
  Replace(End, New);
}

/// Widens sorted edits to whole lines, joining those on neighbouring lines.
static std::vector<Change> changedLines(StringRef Text, ArrayRef<StringRef> Old,
                                        ArrayRef<const Edit *> Edits) {
  auto LineAt = [&](size_t Offset) -> size_t {
    auto EndsBefore = [&](StringRef Line) {
      return Line.ends_with("\n") &&
             static_cast<size_t>(Line.end() - Text.begin()) <= Offset;
    };
    return llvm::partition_point(Old, EndsBefore) - Old.begin();
  };
  auto StartOf = [&](size_t Line) -> size_t {
    return Line < Old.size() ? Old[Line].begin() - Text.begin() : Text.size();
  };

  std::vector<Change> Changes;
  while (!Edits.empty()) {
    size_t Begin = LineAt(Edits.front()->Where.Begin);
    size_t End = Begin;
    size_t Copied = StartOf(Begin);
    std::string Replacement;
    for (; !Edits.empty() && LineAt(Edits.front()->Where.Begin) <= End;
         Edits = Edits.drop_front()) {
      const Edit &Next = *Edits.front();
      Replacement += Text.slice(Copied, Next.Where.Begin);
      Replacement += Next.Text;
      Copied = Next.Where.End;
      End = std::min(LineAt(Copied) + 1, Old.size());
    }
    Replacement += Text.slice(Copied, StartOf(End));
    addChanges(Old, Begin, End, Replacement, Changes);
  }
  return Changes;
}

/// A file name as Git writes it: quoted if odd, ended by a tab if spaced.
static std::string headerName(StringRef Side, StringRef Path) {
  std::string Name = (Path.starts_with("/") ? Path : Side + Path).str();
  if (printable(Name) == Name && Name.find_first_of("\"\\") == StringRef::npos)
    return Path.contains(' ') ? Name + "\t" : Name;
  std::string Quoted;
  llvm::raw_string_ostream(Quoted).write_escaped(Name);
  return '"' + Quoted + '"';
}

static void printLine(char Mark, StringRef Line, raw_ostream &OS) {
  bool HasEnd = Line.consume_back("\n");
  if (Mark != ' ')
    OS.changeColor(Mark == '+' ? raw_ostream::GREEN : raw_ostream::RED);
  // A patch needs the exact bytes, and a terminal must not obey them.
  OS << Mark
     << (OS.is_displayed() ? printableCode(Line.rtrim('\r')) : Line.str());
  OS.resetColor() << (HasEnd ? "\n" : "\n\\ No newline at end of file\n");
}

/// Prints a hunk that earlier ones have moved down by \p Shift lines, and adds
/// its own growth to that.
static void printHunk(ArrayRef<StringRef> Old, ArrayRef<Change> Changes,
                      ptrdiff_t &Shift, raw_ostream &OS) {
  size_t Line = std::max(Changes.front().Begin, ContextLines) - ContextLines;
  size_t End = std::min(Changes.back().End + ContextLines, Old.size());
  size_t OldCount = End - Line;
  size_t NewCount = OldCount;
  for (const Change &Next : Changes)
    NewCount += Next.Lines.size() - (Next.End - Next.Begin);

  // An empty range is numbered by the line before it.
  OS.changeColor(raw_ostream::CYAN)
      << "@@ -" << Line + (OldCount ? 1 : 0) << ',' << OldCount << " +"
      << Line + Shift + (NewCount ? 1 : 0) << ',' << NewCount << " @@";
  OS.resetColor() << '\n';
  Shift += static_cast<ptrdiff_t>(NewCount - OldCount);

  auto PrintOldUpTo = [&](size_t Stop, char Mark) {
    for (; Line < Stop; ++Line)
      printLine(Mark, Old[Line], OS);
  };
  for (const Change &Next : Changes) {
    PrintOldUpTo(Next.Begin, ' ');
    PrintOldUpTo(Next.End, '-');
    for (const std::string &Added : Next.Lines)
      printLine('+', Added, OS);
  }
  PrintOldUpTo(End, ' ');
}

static void printFileDiff(StringRef Path, StringRef Text,
                          ArrayRef<const Edit *> Edits, raw_ostream &OS) {
  std::vector<StringRef> Old = splitLines(Text);
  std::vector<Change> Changes = changedLines(Text, Old, Edits);
  if (Changes.empty())
    return;
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << "--- " << headerName("a/", Path) << "\n+++ " << headerName("b/", Path);
  OS.resetColor() << '\n';

  ptrdiff_t Shift = 0;
  for (ArrayRef<Change> Rest = Changes; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() &&
           Rest[Count].Begin - Rest[Count - 1].End <= 2 * ContextLines)
      ++Count;
    printHunk(Old, Rest.take_front(Count), Shift, OS);
    Rest = Rest.drop_front(Count);
  }
}

/// Drops a repeat, and keeps the order of insertions at one place.
static void addInOrder(std::vector<const Edit *> &Edits, const Edit &New) {
  auto [First, Last] = std::equal_range(
      Edits.begin(), Edits.end(), &New,
      [](const Edit *A, const Edit *B) { return A->Where < B->Where; });
  if (std::none_of(First, Last, [&](const Edit *Old) { return *Old == New; }))
    Edits.insert(Last, &New);
}

void printDiff(ArrayRef<const Fix *> Fixes, Sources &Files, raw_ostream &OS) {
  std::map<StringRef, std::vector<const Edit *>> EditsByPath;
  for (const Fix *Repair : Fixes)
    for (const Edit &Next : Repair->Edits)
      addInOrder(EditsByPath[Next.Where.Path], Next);
  for (const auto &[Path, Edits] : EditsByPath)
    printFileDiff(Files.displayPath(Path), Files.file(Path).text(), Edits, OS);
}

} // namespace cujit::report
