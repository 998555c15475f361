#include "tools/lsp/Carry.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cujit::lsp {

Change Change::between(StringRef Old, StringRef New) {
  const size_t Begin =
      std::mismatch(Old.begin(), Old.end(), New.begin(), New.end()).first -
      Old.begin();
  const StringRef Left = Old.drop_front(Begin);
  const StringRef Right = New.drop_front(Begin);
  const size_t Tail =
      std::mismatch(Left.rbegin(), Left.rend(), Right.rbegin(), Right.rend())
          .first -
      Left.rbegin();
  Change Result{static_cast<unsigned>(Begin),
                static_cast<unsigned>(Old.size() - Tail),
                static_cast<unsigned>(New.size() - Tail)};
  // A new line may start like the one below it, which has not changed for that.
  Change Moved = Result;
  while (Moved.Begin > 0 && Old[Moved.Begin - 1] != '\n' &&
         Moved.Begin == std::min(Moved.OldEnd, Moved.NewEnd) &&
         Old[Moved.OldEnd - 1] == New[Moved.NewEnd - 1])
    Moved = {Moved.Begin - 1, Moved.OldEnd - 1, Moved.NewEnd - 1};
  return Moved.Begin == 0 || Old[Moved.Begin - 1] == '\n' ? Moved : Result;
}

static bool spansFewLines(StringRef Old, StringRef New) {
  static constexpr size_t MostLines = 5;
  const Change Edit = Change::between(Old, New);
  return Old.slice(Edit.Begin, Edit.OldEnd).count('\n') <= MostLines &&
         New.slice(Edit.Begin, Edit.NewEnd).count('\n') <= MostLines;
}

static bool hasNew(llvm::ArrayRef<std::string> Old,
                   llvm::ArrayRef<std::string> Now) {
  return !std::includes(Old.begin(), Old.end(), Now.begin(), Now.end());
}

/// Adds to \p Findings the \p Earlier ones that rest on no changed text, moved
/// and without their fixes. Those that lie wholly in \p Replaced are left out.
static void carry(StringRef Path, llvm::ArrayRef<Finding> Earlier, Change Edit,
                  llvm::ArrayRef<Location> Replaced,
                  std::vector<Finding> &Findings) {
  // False if the edit lies inside it.
  auto Move = [&](Location &Where) {
    if (Where.Path != Path || Where.End <= Edit.Begin)
      return true;
    const bool IsAfter = Where.Begin >= Edit.OldEnd;
    Where.Begin += Edit.NewEnd - Edit.OldEnd;
    Where.End += Edit.NewEnd - Edit.OldEnd;
    return IsAfter;
  };
  auto IsReplaced = [&](const auto &Item) {
    return llvm::any_of(Replaced, [&](const Location &Part) {
      return Part.Path == Item.Where.Path && Part.Begin <= Item.Where.Begin &&
             Item.Where.Begin < Part.End;
    });
  };
  for (Finding Old : Earlier) {
    Old.Repair.reset();
    if (!Move(Old.Where) ||
        !llvm::all_of(Old.Notes,
                      [&](Note &Step) { return Move(Step.Where); }) ||
        (IsReplaced(Old) && llvm::all_of(Old.Notes, IsReplaced)))
      continue;
    if (llvm::none_of(Findings, [&](const Finding &New) {
          return New.Check == Old.Check && New.Where == Old.Where;
        }))
      Findings.push_back(std::move(Old));
  }
}

Report History::next(StringRef Path, const std::string &Text,
                     audit::BufferReport Result, bool IsEarly) {
  Report &Now = Result.Found;
  // Without its headers, sound code has errors too, so only new ones count.
  const bool IsLocal =
      ShownText && SoundText != Text && spansFewLines(SoundText, Text);
  const bool IsMalformed =
      ShownText && hasNew(SyntaxErrors, Result.SyntaxErrors);
  const bool IsHalfTyped =
      IsLocal ? hasNew(Mistakes, Result.Mistakes)
              : IsMalformed && !IsSaved && spansFewLines(*ShownText, Text);
  // A bracket that is left open changes the meaning of what follows.
  if (IsHalfTyped && IsLocal && IsMalformed)
    Now.Findings.clear();
  if (IsHalfTyped) {
    Now.Skipped.clear();
    Result.Covered.clear();
  }
  if (ShownText && (IsHalfTyped || IsEarly))
    carry(Path, Shown, Change::between(*ShownText, Text), Result.Covered,
          Now.Findings);
  ShownText = Text;
  Shown = Now.Findings;
  if (!IsHalfTyped)
    SoundText = Text;
  if (!IsHalfTyped && !IsEarly) {
    Mistakes = std::move(Result.Mistakes);
    SyntaxErrors = std::move(Result.SyntaxErrors);
    IsSaved = false;
  }
  return std::move(Now);
}

} // namespace cujit::lsp
