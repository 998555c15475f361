#include "lib/fix/Mender.h"
#include "lib/fix/Apply.h"
#include "lib/fix/Planner.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using llvm::ArrayRef;

namespace cujit::fix {
namespace {
/// The code after some rewrites.
struct Version {
  std::map<std::string, EditedFile> Edited;
  std::vector<Finding> Findings;
  /// For each finding, the one of the original code that it is.
  std::vector<size_t> Origins;
};

/// One rewrite that passed.
struct Step {
  size_t Asked;
  Fix Made;
  /// The original findings that it ended.
  std::vector<size_t> Mended;
  /// What it changed, in the original text.
  std::vector<Location> Places;
};

class Mender {
public:
  Mender(std::vector<Finding> &Original, Rereader &Host);
  void run();

private:
  std::vector<size_t> choose() const;
  llvm::Expected<Version> attempt(ArrayRef<size_t> Chosen);
  llvm::Error trace(Version &Next) const;
  llvm::Error compare(const Version &Next,
                      std::vector<std::string> Diagnostics);
  void accept(ArrayRef<size_t> Chosen, Version Next);
  bool standsAlone(const Step &Later, const Step &Earlier) const;
  void attachFixes();

  std::vector<Finding> &Original;
  Rereader &Host;
  Version Now;
  std::vector<Step> Steps;
  std::map<size_t, std::string> RolledBack;
};
} // namespace

static auto functionOf(const Finding &Found) {
  return std::tie(Found.Where.Path, Found.Function);
}

static bool touch(const Location &A, const Location &B) {
  return A.Path == B.Path && A.Begin <= B.End && B.Begin <= A.End;
}

static Location originOf(const Version &Code, const Location &Where) {
  const auto File = Code.Edited.find(Where.Path);
  return File == Code.Edited.end() ? Where : File->second.originOf(Where);
}

Mender::Mender(std::vector<Finding> &Original, Rereader &Host)
    : Original(Original), Host(Host), Now{{}, Original, {}} {
  llvm::append_range(Now.Origins, llvm::seq(Original.size()));
}

/// Two rewrites of one function may each rest on what the other changes.
std::vector<size_t> Mender::choose() const {
  std::vector<size_t> Waiting;
  for (const auto &[Index, Found] : llvm::enumerate(Now.Findings))
    if (Found.Repair && !Found.Suppressed &&
        !RolledBack.count(Now.Origins[Index]))
      Waiting.push_back(Index);
  llvm::stable_sort(Waiting, [&](size_t A, size_t B) {
    return rankOf(*Now.Findings[A].Repair) < rankOf(*Now.Findings[B].Repair);
  });
  std::set<std::tuple<std::string, std::string>> Functions;
  std::map<Location, std::string> Taken;
  auto Collides = [&](const Edit &Change) {
    const auto Next = Taken.lower_bound(Change.Where);
    if (Next != Taken.end() && Next->first == Change.Where)
      return Next->second != Change.Text;
    return (Next != Taken.end() && touch(Next->first, Change.Where)) ||
           (Next != Taken.begin() &&
            touch(std::prev(Next)->first, Change.Where));
  };
  llvm::erase_if(Waiting, [&](size_t Index) {
    const Finding &Found = Now.Findings[Index];
    if (!Functions.insert(functionOf(Found)).second ||
        llvm::any_of(Found.Repair->Edits, Collides))
      return true;
    for (const Edit &Change : Found.Repair->Edits)
      Taken.emplace(Change.Where, Change.Text);
    return false;
  });
  return Waiting;
}

/// Matches each finding of \p Next with one that there was before.
llvm::Error Mender::trace(Version &Next) const {
  std::multimap<std::tuple<std::string, std::string, unsigned>, size_t> Left;
  for (const size_t Index : Now.Origins)
    Left.emplace(std::tie(Original[Index].Check, Original[Index].Where.Path,
                          Original[Index].Where.Begin),
                 Index);
  for (const Finding &Found : Next.Findings) {
    const Location &Where = Found.Where;
    const Location Was = originOf(Next, {Where.Path, Where.Begin, Where.Begin});
    const auto Same = Left.lower_bound({Found.Check, Was.Path, Was.Begin});
    if (Same == Left.upper_bound({Found.Check, Was.Path, Was.End}) ||
        (Original[Same->second].Suppressed && !Found.Suppressed))
      return llvm::createStringError("it adds a finding of " + Found.Check);
    Next.Origins.push_back(Same->second);
    Left.erase(Same);
  }
  return llvm::Error::success();
}

/// The first of \p Some that \p Others does not have as often.
static std::optional<std::string> firstExtra(std::vector<std::string> Some,
                                             std::vector<std::string> Others) {
  llvm::sort(Some);
  llvm::sort(Others);
  std::vector<std::string> Extra;
  std::set_difference(Some.begin(), Some.end(), Others.begin(), Others.end(),
                      std::back_inserter(Extra));
  return Extra.empty() ? std::nullopt : std::optional(Extra[0]);
}

llvm::Error Mender::compare(const Version &Next,
                            std::vector<std::string> Diagnostics) {
  if (!Diagnostics.empty())
    if (const auto New = firstExtra(std::move(Diagnostics), Host.diagnostics()))
      return llvm::createStringError("it makes the parser say: " + *New);
  for (const auto &[Path, File] : Next.Edited)
    if (firstExtra(Host.commentsIn(Path, File.original()),
                   Host.commentsIn(Path, File.text())))
      return llvm::createStringError("it loses a comment");
  return llvm::Error::success();
}

llvm::Expected<Version> Mender::attempt(ArrayRef<size_t> Chosen) {
  std::map<std::string, std::vector<Edit>> Edits;
  for (const size_t Index : Chosen)
    for (const Edit &Change : Now.Findings[Index].Repair->Edits)
      Edits[Change.Where.Path].push_back(Change);
  Version Next{Now.Edited, {}, {}};
  for (auto &[Path, Changes] : Edits)
    if (llvm::Error Problem =
            Next.Edited.try_emplace(Path, Path, Host.textOf(Path))
                .first->second.apply(std::move(Changes)))
      return Problem;
  Texts Changed;
  for (const auto &[Path, File] : Next.Edited)
    Changed[Path] = File.text();
  llvm::Expected<Reading> After = Host.reread(Changed);
  if (!After)
    return After.takeError();
  Next.Findings = std::move(After->Findings);
  if (llvm::Error Problem = compare(Next, std::move(After->Diagnostics)))
    return Problem;
  if (llvm::Error Problem = trace(Next))
    return Problem;
  const std::set<size_t> Left(Next.Origins.begin(), Next.Origins.end());
  if (llvm::any_of(Chosen,
                   [&](size_t I) { return Left.count(Now.Origins[I]); }))
    return llvm::createStringError("the finding is still there after it");
  return Next;
}

void Mender::accept(ArrayRef<size_t> Chosen, Version Next) {
  const size_t First = Steps.size();
  for (const size_t Index : Chosen) {
    Step &Added = Steps.emplace_back(
        Step{Now.Origins[Index], *Now.Findings[Index].Repair, {}, {}});
    for (const Edit &Change : Added.Made.Edits)
      Added.Places.push_back(originOf(Now, Change.Where));
  }
  const std::set<size_t> Left(Next.Origins.begin(), Next.Origins.end());
  for (const size_t Gone : Now.Origins) {
    if (Left.count(Gone))
      continue;
    const auto Round = llvm::MutableArrayRef(Steps).drop_front(First);
    auto *Own = llvm::find_if(Round, [&](const Step &Each) {
      return functionOf(Original[Each.Asked]) == functionOf(Original[Gone]);
    });
    (Own == Round.end() ? Round.front() : *Own).Mended.push_back(Gone);
  }
  Now = std::move(Next);
}

/// Whether \p Later was proposed just so before \p Earlier was made, and lies
/// clear of it.
bool Mender::standsAlone(const Step &Later, const Step &Earlier) const {
  const std::optional<Fix> &First = Original[Later.Asked].Repair;
  auto Hull = [](const Step &Whole) {
    return Location{Whole.Places.front().Path, Whole.Places.front().Begin,
                    Whole.Places.back().End};
  };
  return First && !touch(Hull(Later), Hull(Earlier)) &&
         std::equal(
             First->Edits.begin(), First->Edits.end(), Later.Made.Edits.begin(),
             Later.Made.Edits.end(),
             [](const Edit &A, const Edit &B) { return A.Text == B.Text; });
}

static void absorb(Fix &Whole, const Fix &Part) {
  if (llvm::is_contained(Whole.Kinds, Part.Kinds[0]))
    return;
  Whole.Kinds.push_back(Part.Kinds[0]);
  Whole.Title += Whole.Title.empty()
                     ? Part.Title
                     : ", and " + std::string(1, llvm::toLower(Part.Title[0])) +
                           Part.Title.substr(1);
}

/// Steps that share text, or of which one builds on another, become one fix.
void Mender::attachFixes() {
  llvm::IntEqClasses Groups(Steps.size());
  std::map<const Edit *, unsigned> Owners;
  std::map<std::tuple<std::string, std::string>, std::vector<unsigned>> Earlier;
  for (const auto &[Index, Each] : llvm::enumerate(Steps)) {
    for (const Location &Place : Each.Places) {
      const std::vector<Edit> &All = Now.Edited.at(Place.Path).edits();
      for (auto At = llvm::partition_point(
               All, [&](const Edit &E) { return E.Where.End < Place.Begin; });
           At != All.end() && touch(At->Where, Place); ++At)
        Groups.join(Index, Owners.try_emplace(&*At, Index).first->second);
    }
    auto &Before = Earlier[functionOf(Original[Each.Asked])];
    for (const unsigned Other : Before)
      if (!standsAlone(Each, Steps[Other]))
        Groups.join(Index, Other);
    Before.push_back(Index);
  }
  std::map<unsigned, Fix> Fixes;
  for (const auto &[Path, File] : Now.Edited)
    for (const Edit &Change : File.edits())
      Fixes[Groups.findLeader(Owners.at(&Change))].Edits.push_back(Change);
  for (const auto &[Index, Each] : llvm::enumerate(Steps))
    absorb(Fixes[Groups.findLeader(Index)], Each.Made);

  for (Finding &Found : Original)
    Found.Repair.reset();
  for (const auto &[Index, Each] : llvm::enumerate(Steps))
    for (const size_t Mended : Each.Mended) {
      Original[Mended].WhyNoFix.clear();
      if (!Original[Mended].Suppressed)
        Original[Mended].Repair = Fixes[Groups.findLeader(Index)];
    }
}

void Mender::run() {
  for (std::vector<size_t> Chosen; !(Chosen = choose()).empty();) {
    llvm::Expected<Version> Next = attempt(Chosen);
    // Halving finds the rewrite at fault; the others get another turn.
    while (!Next && Chosen.size() > 1) {
      llvm::consumeError(Next.takeError());
      Chosen.resize(Chosen.size() / 2);
      Next = attempt(Chosen);
    }
    if (Next)
      accept(Chosen, std::move(*Next));
    else
      RolledBack[Now.Origins[Chosen[0]]] =
          withAdvice("its fix was rolled back, because " +
                         llvm::toString(Next.takeError()),
                     *Now.Findings[Chosen[0]].Repair);
  }
  attachFixes();
  for (const auto &[Found, Index] : llvm::zip(Now.Findings, Now.Origins))
    Original[Index].WhyNoFix =
        RolledBack.count(Index) ? RolledBack[Index] : Found.WhyNoFix;
}

void mend(std::vector<Finding> &Findings, Rereader &Host) {
  if (llvm::any_of(Findings, [](const Finding &F) { return F.Repair; }))
    Mender(Findings, Host).run();
}

} // namespace cujit::fix
