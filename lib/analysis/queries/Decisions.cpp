#include "lib/analysis/queries/Decisions.h"
#include "lib/analysis/State.h"
#include "lib/api/Hints.h"
#include "lib/ir/Reach.h"

namespace cujit::analysis {

static bool restsOn(const Step &Made, const State &S,
                    llvm::ArrayRef<Origin> Origins) {
  return llvm::any_of(S.sourcesOf(Value::number(Made.Condition)),
                      [&](Symbol Source) {
                        return llvm::is_contained(Origins, S.info(Source).From);
                      });
}

static Symbol statusTestedBy(const Step &Made, const State &S) {
  for (const Symbol Tested : testedSymbols(S, Made.Condition))
    if (S.info(Tested).From == Origin::Status)
      return Tested;
  return NoSymbol;
}

static Decision describe(const Step &Made, const State &S) {
  const Symbol Status = statusTestedBy(Made, S);
  return {&Made, &Made.At->Where, Made.Taken,
          S.failed(Status) ? S.info(Status).Api : nullptr};
}

std::vector<Decision> decisionsOf(PathView Here) {
  std::vector<Decision> All;
  for (const Step *Each = Here.state().Trace; Each; Each = Each->Previous)
    All.push_back(describe(*Each, Here.state()));
  std::reverse(All.begin(), All.end());
  return All;
}

size_t sharedDecisions(llvm::ArrayRef<Decision> A, llvm::ArrayRef<Decision> B) {
  size_t Count = 0;
  while (Count < std::min(A.size(), B.size()) && A[Count].Id == B[Count].Id)
    ++Count;
  return Count;
}

/// Whether every path to \p At goes this way, so that it explains nothing.
static bool isOnlyWayTo(Place At, const Step &Made) {
  while (At.In && At.In != Made.In)
    At = {At.In->CallSite, At.In->Caller};
  auto Leads = [&](bool Way) {
    return ir::leadsTo(*At.In->Fn, Way ? Made.At->Then : Made.At->Else, *At.At);
  };
  return At.In && Leads(Made.Taken) && !Leads(!Made.Taken);
}

static bool explains(const Step &Made, Place At, const State &S) {
  if (const Symbol Status = statusTestedBy(Made, S))
    return S.failed(Status);
  if (Made.At->Loop != ir::NoBlock || Made.In->Caller)
    return false;
  return restsOn(Made, S, {Origin::OutputSize, Origin::Version}) ||
         !isOnlyWayTo(At, Made);
}

std::vector<Decision> decisionsBehind(Place At, PathView Here, size_t Limit) {
  const State &S = Here.state();
  std::vector<Decision> Told;
  for (const Step *Each = S.Trace; Each && Told.size() < Limit;
       Each = Each->Previous)
    if (explains(*Each, At, S))
      Told.insert(Told.begin(), describe(*Each, S));
  return Told;
}

bool variesByCall(const Decision &Made, PathView Here) {
  return restsOn(*Made.Id, Here.state(), {Origin::Argument, Origin::Member});
}

bool testsArgument(PathView Here) {
  for (const Step *Each = Here.state().Trace; Each; Each = Each->Previous)
    if (restsOn(*Each, Here.state(), Origin::Argument))
      return true;
  return false;
}

bool turnedOnUnseenResult(PathView Here) {
  const State &S = Here.state();
  return S.Trace && restsOn(*S.Trace, S, {Origin::Result, Origin::Unknown});
}

bool needsFailedDestroy(PathView Here) {
  const State &S = Here.state();
  for (const Step *Each = S.Trace; Each; Each = Each->Previous)
    for (const Symbol Tested : testedSymbols(S, Each->Condition))
      if (S.info(Tested).From == Origin::Status &&
          S.info(Tested).Api->Does == api::Action::Destroy && S.failed(Tested))
        return true;
  return false;
}

bool mayExpectErrors(const ir::Function &Fn) {
  return api::hints(api::Hint::Test, Fn.Name);
}

} // namespace cujit::analysis
