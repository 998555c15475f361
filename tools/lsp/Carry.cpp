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

bool isHalfTyped(const Checked &Before, const Checked &Now) {
  static constexpr size_t MostLines = 5;
  const std::vector<std::string> &Old = Before.Result.Mistakes;
  const std::vector<std::string> &New = Now.Result.Mistakes;
  const Change Edit = Change::between(Before.Text, Now.Text);
  return Before.Text != Now.Text &&
         !std::includes(Old.begin(), Old.end(), New.begin(), New.end()) &&
         StringRef(Before.Text).slice(Edit.Begin, Edit.OldEnd).count('\n') <=
             MostLines &&
         StringRef(Now.Text).slice(Edit.Begin, Edit.NewEnd).count('\n') <=
             MostLines;
}

void carry(StringRef Path, const Checked &Before, Checked &Now,
           llvm::ArrayRef<Location> Replaced) {
  const Change Edit = Change::between(Before.Text, Now.Text);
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
  std::vector<Finding> &Findings = Now.Result.Found.Findings;
  for (Finding Old : Before.Result.Found.Findings) {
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

} // namespace cujit::lsp
