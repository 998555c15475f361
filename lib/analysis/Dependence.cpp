#include "lib/analysis/Dependence.h"
#include "lib/analysis/Queries.h"
#include "lib/api/Hints.h"
#include "lib/api/Names.h"
#include "lib/ir/Reach.h"

using cujit::api::Hint;
using llvm::StringRef;

namespace cujit::analysis {

void inheritDecisions(State &S, const Step *Entry, const Value &Result) {
  SymbolSet Deciders;
  const Step *Start = commonStep(S.Trace, Entry);
  for (const Step *Each = S.Trace; Each != Start; Each = Each->Previous)
    for (const Symbol Tested : testedSymbols(S, Each->Condition))
      if (S.info(Tested).From == Origin::Status &&
          S.isTracked(Term::of(Tested)))
        Deciders.push_back(Tested);
  if (Deciders.empty())
    return;
  const Symbol Unknown = Result.asSymbol();
  SymbolSet *Sources = nullptr;
  if (Unknown && (S.info(Unknown).From == Origin::Result ||
                  S.info(Unknown).From == Origin::Unknown))
    Sources = &S.world().editInfo(Unknown).Sources;
  else if (const Object *Made = S.find(Result.Target); Made && !Made->Holds)
    Sources = &S.edit(Result.Target).Sources;
  for (const Symbol Each : Deciders)
    if (Sources && !llvm::is_contained(*Sources, Each))
      Sources->push_back(Each);
}

/// Whether only the failing side of a comparison with success leads to \p At.
static bool liesOnFailingSide(const Place &At) {
  const ir::Function &Fn = *At.In->Fn;
  return llvm::any_of(Fn.Blocks, [&](const ir::Block &Code) {
    if (Code.End.Does != ir::Terminator::Branch || Code.Ops.empty())
      return false;
    const ir::Op &Test = Code.Ops.back();
    if (!Test.has(ir::OfStatus) || Test.Result != Code.End.Condition)
      return false;
    const bool ThenFails = Test.Oper != ir::Operator::Equal;
    return leadsTo(Fn, Code.End.Then, *At.At) == ThenFails &&
           leadsTo(Fn, Code.End.Else, *At.At) != ThenFails;
  });
}

/// Whether the operation lies on the failing side alone of a test of \p Status.
static bool runsOnlyAfterFailure(const Operation &Now, Symbol Status) {
  bool HasTest = false;
  for (const Step *Each = Now.Path.Trace; Each; Each = Each->Previous) {
    if (!llvm::is_contained(testedSymbols(Now.Path, Each->Condition), Status))
      continue;
    HasTest = true;
    Place At = Now.place();
    while (At.In && At.In != Each->In)
      At = {At.In->CallSite, At.In->Caller};
    if (At.In &&
        !leadsTo(*At.In->Fn, Each->Taken ? Each->At->Else : Each->At->Then,
                 *At.At))
      return true;
  }
  // Paths that merge forget the tests since they parted, even those that agree.
  for (Place At = Now.place(); !HasTest && At.At;
       At = {At.In->CallSite, At.In->Caller})
    if (liesOnFailingSide(At))
      return true;
  return false;
}

/// A method counts as its object does: logger.error returns, parser.error not.
static bool soundsLikeLogging(const Operation &Now) {
  const bool StreamsText =
      Now.Op.has(ir::Unparsed) && Now.Op.Kind == ir::Storage::String;
  return StreamsText || api::hints(Hint::Logs, Now.Op.Name) ||
         (Now.Op.has(ir::Method) &&
          api::hints(Hint::Logs, nameOf(Now.Path, Now.arg(0), "")));
}

void doubtReturn(Operation &Now) {
  const StringRef Name = calleeOf(Now.Op);
  if (Now.Op.has(ir::System) && !isOneOf(Name, {"error", "error_at_line"}))
    return;
  const bool GivesUp = api::hints(Hint::GivesUp, Name);
  if (!GivesUp && soundsLikeLogging(Now))
    return;
  const bool MayHandle = GivesUp ||
                         (Now.Op.has(ir::Unparsed) && !Name.empty()) ||
                         api::hints(Hint::HandlesFailure, Name);
  const bool HasCondition = api::hints(Hint::Conditional, Name) ||
                            llvm::any_of(Now.Args, [&](const Value &Arg) {
                              return Arg.isNumber() && !Arg.Amount.isConstant();
                            });
  // A `throw` that did not parse is followed as such.
  if (!HasCondition && Name.split(' ').first != "throw" &&
      api::hints(Hint::NeverReturns, Name))
    Now.Path.Unsure = true;
  const bool IsStatement =
      Now.Op.has(ir::Discarded) && !Now.Op.has(ir::Pure) && !Name.empty();
  for (const Handle &H : Now.Path.Handles) {
    if (!Now.Path.failed(H.CompileStatus))
      continue;
    const bool OnlyThen = (IsStatement || MayHandle) &&
                          runsOnlyAfterFailure(Now, H.CompileStatus);
    if (!H.DestroyedAt && (MayHandle || OnlyThen))
      Now.Path.obscure(H.CompileStatus);
    Now.Path.Unsure |= H.DestroyedAt && OnlyThen;
  }
}

} // namespace cujit::analysis
