#include "lib/report/View.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

using llvm::StringRef;

namespace cujit::report {

StringRef name(Severity Level) {
  return Level == Severity::Error ? "error" : "warning";
}

/// In the order of Impact.
static constexpr std::pair<StringRef, StringRef> Impacts[] = {
    {"cosmetic", "a blank line or a stray NUL"},
    {"fragile", "it works today by accident"},
    {"hides", "a failure loses its diagnostics"},
    {"leaks", "memory grows with each call"},
    {"breaks", "the call cannot succeed"},
    {"corrupts",
     "memory, a file or a result is silently wrong, or the process crashes"}};

StringRef name(Impact Stake) {
  return Impacts[static_cast<size_t>(Stake)].first;
}

StringRef meaning(Impact Stake) {
  return Impacts[static_cast<size_t>(Stake)].second;
}

StringRef name(Verdict Result) {
  switch (Result) {
  case Verdict::Safe:
    return "safe";
  case Verdict::Unknown:
    return "unknown";
  case Verdict::Faulty:
    return "faulty";
  }
  llvm_unreachable("every verdict is named");
}

std::string subjectOf(const LaunchSite &Launch) {
  return Launch.Kernel.empty() ? "the launch"
                               : "the launch of '" + Launch.Kernel + "'";
}

std::string plural(size_t Count, StringRef Noun) {
  return (llvm::Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

template <typename T, typename KeyFunction>
static std::vector<const T *> sortedBy(llvm::ArrayRef<T> Items,
                                       KeyFunction Key) {
  std::vector<const T *> Sorted;
  for (const T &Item : Items)
    Sorted.push_back(&Item);
  llvm::sort(Sorted, [&](const T *A, const T *B) { return Key(*A) < Key(*B); });
  return Sorted;
}

static std::vector<const Finding *> sortedFindings(const Report &Result,
                                                   bool Suppressed) {
  auto Sorted = sortedBy<Finding>(Result.Findings, [](const Finding &F) {
    return std::tuple(StringRef(F.Where.Path), F.Where.Begin,
                      F.Level != Severity::Error, StringRef(F.Check),
                      StringRef(F.Message));
  });
  llvm::erase_if(Sorted,
                 [&](const Finding *F) { return F->Suppressed != Suppressed; });
  return Sorted;
}

std::vector<const Finding *> shownFindings(const Report &Result) {
  return sortedFindings(Result, /*Suppressed=*/false);
}

std::vector<const Finding *> suppressedFindings(const Report &Result) {
  return sortedFindings(Result, /*Suppressed=*/true);
}

std::vector<const Site *> sortedSites(const Report &Result) {
  return sortedBy<Site>(Result.Sites, [](const Site &S) {
    return std::tie(S.Where, S.Api, S.Result, S.Reason);
  });
}

std::vector<const LaunchSite *> sortedLaunches(const Report &Result) {
  return sortedBy<LaunchSite>(
      Result.Launches, [](const LaunchSite &S) { return std::tie(S.Where); });
}

std::vector<const FileError *> sortedErrors(llvm::ArrayRef<FileError> Errors) {
  return sortedBy(
      Errors, [](const FileError &E) { return std::tie(E.Path, E.Message); });
}

Impact Group::impact() const {
  Impact Worst = Impact::Cosmetic;
  for (const Finding *F : Findings)
    Worst = std::max(Worst, F->Stake);
  return Worst;
}

std::vector<StringRef> Group::checks() const {
  std::vector<StringRef> Checks;
  for (const Finding *F : Findings)
    if (!llvm::is_contained(Checks, F->Check))
      Checks.emplace_back(F->Check);
  return Checks;
}

std::vector<const Note *> Group::notes() const {
  std::vector<const Note *> Notes;
  for (const Finding *F : Findings)
    for (const Note &New : F->Notes)
      if (llvm::none_of(Notes, [&](const Note *Old) {
            return Old->Where == New.Where && Old->Message == New.Message;
          }))
        Notes.push_back(&New);
  return Notes;
}

std::vector<const Fix *> Group::fixes() const {
  std::vector<const Fix *> Fixes;
  for (const Finding *F : Findings) {
    if (!F->Repair)
      continue;
    const Fix &New = *F->Repair;
    if (llvm::none_of(Fixes,
                      [&](const Fix *Old) { return Old->Edits == New.Edits; }))
      Fixes.push_back(&New);
  }
  return Fixes;
}

std::vector<StringRef> Group::reasonsForNoFix() const {
  std::vector<StringRef> Reasons;
  for (const Finding *F : Findings)
    if (!F->Repair && !F->WhyNoFix.empty() &&
        !llvm::is_contained(Reasons, F->WhyNoFix))
      Reasons.emplace_back(F->WhyNoFix);
  return Reasons;
}

std::vector<Group> shownGroups(const Report &Result) {
  auto SameCall = [](const Finding &A, const Finding &B) {
    return A.Where.Path == B.Where.Path && A.Where.Begin == B.Where.Begin;
  };
  std::vector<Group> Groups;
  for (const Finding *F : shownFindings(Result)) {
    if (Groups.empty() || !SameCall(Groups.back().worst(), *F))
      Groups.emplace_back();
    Groups.back().Findings.push_back(F);
  }
  return Groups;
}

} // namespace cujit::report
