#include "tools/audit/Merge.h"
#include "llvm/ADT/STLExtras.h"

namespace cujit::audit {

bool Merger::overlapsEarlier(const Edit &Change) const {
  const Location &Where = Change.Where;
  const auto [First, Last] = Edits.equal_range(Where);
  if (First != Last)
    return std::none_of(First, Last,
                        [&](auto &Same) { return Same.second == Change.Text; });
  auto Touches = [&](const Location &Other) {
    return Other.Path == Where.Path && Other.Begin <= Where.End &&
           Where.Begin <= Other.End;
  };
  return (Last != Edits.end() && Touches(Last->first)) ||
         (First != Edits.begin() && Touches(std::prev(First)->first));
}

void Merger::add(Report Next) {
  const size_t Known = Result.Findings.size();
  for (Finding &Found : Next.Findings) {
    const auto [Slot, IsNew] = Findings.try_emplace({Found.Where, Found.Check},
                                                    Result.Findings.size());
    if (!IsNew) {
      Finding &First = Result.Findings[Slot->second];
      if (First.Suppressed && !Found.Suppressed) {
        First = std::move(Found);
        if (std::exchange(First.Repair, std::nullopt))
          First.WhyNoFix = "it is suppressed at another use of its macro";
      }
      continue;
    }
    if (Found.Repair && llvm::any_of(Found.Repair->Edits, [&](const Edit &E) {
          return overlapsEarlier(E);
        })) {
      Found.Repair.reset();
      Found.WhyNoFix = "it overlaps another fix, which has to come first";
    }
    Result.Findings.push_back(std::move(Found));
  }
  for (const Finding &Found : llvm::drop_begin(Result.Findings, Known))
    if (Found.Repair)
      for (const Edit &Change : Found.Repair->Edits)
        Edits.emplace(Change.Where, Change.Text);

  auto Rank = [](const Site &S) { return std::pair(!S.Provisional, S.Result); };
  for (Site &Call : Next.Sites) {
    const auto [Slot, IsNew] = Sites.try_emplace(
        {Call.Where.Path, Call.Where.Begin}, Result.Sites.size());
    if (IsNew)
      Result.Sites.push_back(std::move(Call));
    else if (Rank(Call) > Rank(Result.Sites[Slot->second]))
      Result.Sites[Slot->second] = std::move(Call);
  }
  // One parse may see the kernel where another does not.
  auto Knows = [](const LaunchSite &S) {
    return std::pair(!S.Kernel.empty() || S.Result == Verdict::Faulty,
                     S.Result);
  };
  for (LaunchSite &Call : Next.Launches) {
    const auto [Slot, IsNew] =
        Launches.try_emplace(Call.Where, Result.Launches.size());
    if (IsNew)
      Result.Launches.push_back(std::move(Call));
    else if (Knows(Call) > Knows(Result.Launches[Slot->second]))
      Result.Launches[Slot->second] = std::move(Call);
  }
  for (FileError &Problem : Next.Errors)
    if (Errors.emplace(Problem.Path, Problem.Message).second)
      Result.Errors.push_back(std::move(Problem));
  for (FileError &Left : Next.Skipped)
    if (Skipped.emplace(Left.Path, Left.Message).second)
      Result.Skipped.push_back(std::move(Left));
}

} // namespace cujit::audit
