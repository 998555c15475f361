#include "checks/Collector.h"
#include "lib/fix/Planner.h"
#include "lib/kernel/Launch.h"
#include <algorithm>

using llvm::StringRef;

namespace cujit::checks {

static constexpr StringRef TooManySteps =
    "the function has more paths than the analysis explores";

Collector::Collector(const fix::Lowered &File, const Options &Settings)
    : Main(*File.Unit), Syntax(*File.Syntax), Settings(Settings) {
  OwnFiles.insert(Main.MainFile);
  for (const ir::Function &Fn : Main.functions())
    OwnFiles.insert(Fn.Where.Path);
  for (const ir::Mention &Each : Main.Mentions)
    OwnFiles.insert(Each.Where.Path);
}

void Collector::beginRoot(const Root &Start) {
  Current = Start;
  FirstEntryOfRoot = Entries.size();
  FirstOpinionOfRoot = Opinions.size();
}

Collector::Progress Collector::progress() const {
  return {llvm::ArrayRef(Entries).drop_front(FirstEntryOfRoot).vec(),
          llvm::ArrayRef(Opinions).drop_front(FirstOpinionOfRoot).vec()};
}

void Collector::resume(const Progress &Earlier) {
  llvm::append_range(Entries, Earlier.Entries);
  llvm::append_range(Opinions, Earlier.Opinions);
}

/// An object may be meant for one use, so a life that calls a method twice
/// gives no finding. It only takes back a `safe` that holds for the first call
/// alone.
void Collector::endRepetition() {
  Entries.erase(Entries.begin() + FirstEntryOfRoot, Entries.end());
  const std::vector<Opinion> Own = progress().Opinions;
  Opinions.resize(FirstOpinionOfRoot);
  for (const Opinion &Doubt : Own)
    if (Doubt.Result != Verdict::Safe &&
        llvm::any_of(Own,
                     [&](const Opinion &Each) { return Each.isSafeAt(Doubt); }))
      Opinions.push_back({Doubt.Api,
                          Doubt.Where,
                          Verdict::Unknown,
                          "it has room at first, but nothing in view shows "
                          "that it has when the object is used again",
                          {Current.front()}});
}

void Collector::endRoot(const llvm::DenseSet<const ir::Function *> &Entered,
                        bool Complete) {
  if (std::adjacent_find(Current.begin(), Current.end()) != Current.end())
    return endRepetition();
  if (Current.size() == 1)
    for (const ir::Function *Fn : Entered)
      if (Fn != Current.front())
        (Complete ? SeenFromCaller : PartlySeenFromCaller).push_back(Fn->Where);
  // Paths that are safe prove nothing while another awaits a caller, or while
  // another of the same life is not safe.
  auto Undoes = [&](const Opinion &Doubt) {
    return Current.size() > 1
               ? Doubt.Result != Verdict::Safe
               : Doubt.Result == Verdict::Unknown && Doubt.From.Latent &&
                     Current.front()->Where.contains(Doubt.Where);
  };
  const auto Own =
      llvm::MutableArrayRef(Opinions).drop_front(FirstOpinionOfRoot);
  for (const Opinion &Doubt : llvm::make_filter_range(Own, Undoes))
    for (Opinion &Each : Own)
      if (Each.isSafeAt(Doubt))
        Each = Doubt;
  if (Complete)
    return;
  RanOutOfSteps = true;
  // A path that was not explored may be the faulty one.
  for (Opinion &Each : llvm::drop_begin(Opinions, FirstOpinionOfRoot))
    if (Each.Result == Verdict::Safe &&
        Current.front()->Where.contains(Each.Where)) {
      Each.Result = Verdict::Unknown;
      Each.Reason = TooManySteps;
    }
}

void Collector::judge(const ApiCall &Retrieval, Verdict Result,
                      StringRef Reason, bool Latent) {
  for (const ir::Op *At : {Retrieval.At.At, Retrieval.NamedAt}) {
    if (!At || !OwnFiles.contains(At->place().Path))
      continue;
    const Opinion New{Retrieval.Fn,
                      At->place(),
                      Result,
                      Reason.str(),
                      {Current.front(), Latent, Current.size() > 1}};
    const bool IsRepeat =
        llvm::any_of(llvm::drop_begin(Opinions, FirstOpinionOfRoot),
                     [&](const Opinion &Old) {
                       return Old.Where == New.Where && Old.Api == New.Api &&
                              Old.Result == Result && Old.From.Latent == Latent;
                     });
    if (!IsRepeat)
      Opinions.push_back(New);
  }
}

/// A branch explains nothing if the same fault lies on both its sides.
static void dropIndifferentSteps(Draft &Told, const Draft &Other) {
  llvm::erase_if(Told.Witness, [&](const auto &Step) {
    return !llvm::is_contained(Other.Witness, Step) &&
           llvm::is_contained(llvm::make_first_range(Other.Witness),
                              Step.first);
  });
}

void Collector::submit(StringRef CheckName, Needs Wanted, Draft Found) {
  if (!Found.RestsOn.meets(Wanted) || !Found.RestsOn.meets(Found.Wanted))
    return;
  Found.StrictOnly |= Found.RestsOn.AfterFailedDestroy && !Found.Condemns;
  if (Found.StrictOnly && !Settings.Strict.contains(CheckName))
    return;
  if (const kernel::Call *Made = Found.OfKernel) {
    if (isOwn(Made->Where))
      Entries.push_back({CheckName,
                         Made->Where,
                         Made->Function,
                         std::move(Found),
                         {},
                         Made->Whole});
    return;
  }
  const bool AboutDestination = Found.Condemns.has_value();
  if (AboutDestination && Found.Condemns->Fn->Fetches && !Found.StrictOnly)
    judge(*Found.Condemns, Verdict::Faulty, CheckName, Found.Latent);
  // Callers in other files are here only to decide this file's destinations.
  if (Current.front()->Owner != &Main && !AboutDestination)
    return;

  // A fault in another file's helper is told at this file's call of it, unless
  // that file reports it when it is checked itself.
  Place At = Found.At;
  while (!OwnFiles.contains(At.At->place().Path)) {
    if (!At.In->Caller ||
        (At.At->Api && At.At->Api->Does == api::Action::Retrieve))
      return;
    Found.Repairs.clear();
    At = {At.In->CallSite, At.In->Caller};
  }
  if (At.At != Found.At.At)
    Found.note(Found.At.At, "it happens here");

  Entry New{CheckName,
            At.At->place(),
            At.In->Fn->Name,
            std::move(Found),
            {Current.front(), false, Current.size() > 1},
            At.At->Where};
  New.From.Latent = New.Found.Latent;
  for (Entry &Old : llvm::drop_begin(Entries, FirstEntryOfRoot))
    if (Old.Check == CheckName && Old.Where == New.Where &&
        Old.Found.Notes == New.Found.Notes)
      dropIndifferentSteps(Old.Found, New.Found);
  const bool IsRepeat = llvm::any_of(
      llvm::drop_begin(Entries, FirstEntryOfRoot), [&](const Entry &Old) {
        return Old.Check == CheckName && Old.Where == New.Where &&
               Old.Whole == New.Whole && Old.From.Latent == New.From.Latent &&
               Old.Found.Level == New.Found.Level &&
               Old.Found.Stake == New.Found.Stake &&
               Old.Found.Repairs == New.Found.Repairs;
      });
  if (!IsRepeat)
    Entries.push_back(std::move(New));
}

bool Collector::isOverruled(const Standing &From) const {
  return From.Latent && !From.FromLife &&
         llvm::is_contained(SeenFromCaller, From.Root->Where);
}

bool Collector::isShownSafe(const ir::Span &Where) const {
  return llvm::any_of(Opinions, [&](const Opinion &Each) {
    return Each.Where == Where && Each.Result == Verdict::Safe;
  });
}

std::vector<const ir::Function *> Collector::awaitingCallers() const {
  std::vector<const ir::Function *> Waiting;
  for (const Opinion &Each : Opinions)
    if (Each.Result == Verdict::Unknown && Each.From.Latent &&
        !Each.From.FromLife && !isOverruled(Each.From) &&
        !isShownSafe(Each.Where) &&
        !llvm::is_contained(Waiting, Each.From.Root))
      Waiting.push_back(Each.From.Root);
  return Waiting;
}

/// One entry for each check and place, with the repairs of all its paths.
std::vector<Collector::Entry> Collector::settleEntries() const {
  std::vector<Entry> Settled;
  for (const Entry &Each : Entries) {
    // One order of an object's methods that is safe may be the intended one.
    const bool Doubted =
        (Each.From.FromLife && Each.Found.Condemns &&
         isShownSafe(Each.Where)) ||
        (Each.Found.LeftToCaller &&
         llvm::is_contained(PartlySeenFromCaller, Each.From.Root->Where));
    if (isOverruled(Each.From) || Doubted)
      continue;
    auto Same = llvm::find_if(Settled, [&](const Entry &Old) {
      return Old.Check == Each.Check && Old.Where == Each.Where;
    });
    if (Same == Settled.end()) {
      Settled.push_back(Each);
      continue;
    }
    // The first root to see a fault is the function that has it, or is nearest.
    std::vector<fix::Repair> Repairs = Same->Found.Repairs;
    const Standing First = Same->From;
    if (Each.From.Root == First.Root && Each.From.FromLife == First.FromLife) {
      for (const fix::Repair &R : Each.Found.Repairs)
        if (!llvm::is_contained(Repairs, R))
          Repairs.push_back(R);
      if (Same->Found.Repairs.empty() || Each.Found.Repairs.empty())
        Repairs.clear();
    }
    if (std::tuple(!Each.Found.StrictOnly, Each.Found.Level, Each.Found.Stake) >
        std::tuple(!Same->Found.StrictOnly, Same->Found.Level,
                   Same->Found.Stake))
      *Same = Each;
    Same->From = First;
    Same->Found.Repairs = std::move(Repairs);
  }
  return Settled;
}

/// Where opinions on a site differ, a later one in this list prevails.
enum class Collector::Weight : uint8_t {
  NotReached,
  NeedsCaller,
  FaultyInOneLife,
  SafeForCaller,
  UnknownForCaller,
  SafeByItself,
  UnknownByItself,
  Faulty,
};

Collector::Weight Collector::weigh(const Opinion &Each) const {
  const bool ByItself =
      Each.From.Root->Where.contains(Each.Where) && !Each.From.FromLife;
  // A life's finding stands unless the site is shown to be safe.
  if (Each.Result == Verdict::Faulty)
    return Each.From.FromLife && isShownSafe(Each.Where)
               ? Weight::FaultyInOneLife
               : Weight::Faulty;
  if (Each.Result == Verdict::Safe)
    return ByItself ? Weight::SafeByItself : Weight::SafeForCaller;
  if (Each.From.Latent || Each.From.FromLife)
    return Weight::NeedsCaller;
  return ByItself ? Weight::UnknownByItself : Weight::UnknownForCaller;
}

std::vector<Site> Collector::settleSites() const {
  std::map<std::pair<Location, StringRef>, std::pair<Weight, Site>> Best;
  auto Offer = [&](const api::Function &Api, const ir::Span &Where, Weight Rank,
                   Verdict Result, StringRef Reason) {
    const Site New{Api.Name.str(), Syntax.locate(Where), Result, Reason.str(),
                   Rank <= Weight::NeedsCaller};
    auto [Slot, IsNew] = Best.try_emplace({New.Where, Api.Name}, Rank, New);
    if (!IsNew && Rank > Slot->second.first)
      Slot->second = {Rank, New};
  };
  const auto Counted =
      llvm::make_filter_range(Opinions, [&](const Opinion &Each) {
        return Each.Result == Verdict::Unknown || !isOverruled(Each.From);
      });
  auto IsJudgedAtHelper = [&](const ir::Mention &Use) {
    return Use.PassedIn.isValid() &&
           llvm::any_of(Counted, [&](const Opinion &Each) {
             return Each.Api == Use.Api && Use.PassedIn.contains(Each.Where);
           });
  };
  for (const ir::Mention &Each : Main.Mentions)
    if (!Each.IsNameOnly && !IsJudgedAtHelper(Each))
      Offer(*Each.Api, Each.Where, Weight::NotReached, Verdict::Unknown,
            RanOutOfSteps ? TooManySteps : "no path was found that reaches it");
  for (const Opinion &Each : Counted)
    Offer(*Each.Api, Each.Where, weigh(Each), Each.Result, Each.Reason);
  std::vector<Site> Sites;
  Sites.reserve(Best.size() + Main.BuiltNames.size());
  for (const ir::BuiltName &Each : Main.BuiltNames)
    Sites.push_back({Each.Pattern, Syntax.locate(Each.Where), Verdict::Unknown,
                     "it is looked up by name as the program runs",
                     /*Provisional=*/true});
  for (auto &[Key, Ranked] : Best)
    Sites.push_back(std::move(Ranked.second));
  for (const ir::Mention &Each : Main.Mentions)
    if (Each.IsNameOnly && llvm::none_of(Sites, [&](const Site &Listed) {
          return Listed.Api == Each.Api->Name;
        }))
      Sites.push_back({Each.Api->Name.str(), Syntax.locate(Each.Where),
                       Verdict::Unknown,
                       "it is named here, and no call of it was followed",
                       /*Provisional=*/true});
  return Sites;
}

/// Puts a short condition's own text into a note on a branch.
static std::string withCondition(StringRef Note, const ir::Span &Where,
                                 fix::Source &Syntax) {
  constexpr size_t MaxLength = 60;
  const fix::Outline *File =
      Note.starts_with(AssumedCondition) ? Syntax.outline(Where.Path) : nullptr;
  const fix::Node *Condition = File ? File->at(Where) : nullptr;
  if (!Condition || Condition->FromMacro || Condition->isStatement() ||
      Condition->text().size() > MaxLength || Condition->text().contains('\n'))
    return Note.str();
  return ("assuming that '" + Condition->text() + "'" +
          Note.drop_front(AssumedCondition.size()))
      .str();
}

Report Collector::finish() {
  Report Result;
  const std::vector<Entry> Settled = settleEntries();
  Result.Findings.reserve(Settled.size());
  for (const Entry &Each : Settled) {
    Finding &Found = Result.Findings.emplace_back();
    Found.Check = Each.Check.str();
    Found.Level = Each.Found.Level;
    Found.Stake = *Each.Found.Stake;
    Found.Where = Syntax.locate(Each.Where);
    Found.Message = Each.Found.Message;
    Found.Function = Each.Function;
    for (const auto &[Where, Text] :
         llvm::concat<const std::pair<ir::Span, std::string>>(
             Each.Found.Notes, Each.Found.Witness))
      Found.Notes.push_back(
          {Syntax.locate(Where), withCondition(Text, Where, Syntax)});
    auto IsExcused = [&](const Entry &Use) {
      return Use.Check != Each.Check || !(Use.Where == Each.Where) ||
             isOverruled(Use.From) || Settings.IsSuppressed(Found, Use.Whole);
    };
    Found.Suppressed =
        !Settings.Enabled.contains(Each.Check) ||
        (Settings.IsSuppressed && llvm::all_of(Entries, IsExcused));
    if (Each.Found.Repairs.empty())
      Found.WhyNoFix =
          Each.Found.WhyNoFix.empty()
              ? "the remedy depends on what the code is meant to do"
              : Each.Found.WhyNoFix;
    else if (!Found.Suppressed)
      fix::propose(Syntax, Each.Found.Repairs, Found);
  }
  llvm::stable_sort(Result.Findings, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Check) < std::tie(B.Where, B.Check);
  });
  Result.Sites = settleSites();
  return Result;
}

} // namespace cujit::checks
