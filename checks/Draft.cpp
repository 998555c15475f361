#include "checks/Draft.h"
#include "lib/analysis/Queries.h"
#include "lib/kernel/Launch.h"

namespace cujit::checks {

static constexpr size_t MaxBranchNotes = 3;

bool Footing::meets(Needs Wanted) const {
  const bool Both = Wanted == Needs::SureCall;
  return !(OnGuess && (Both || Wanted == Needs::SurePath)) &&
         !(InGuessedOrder && (Both || Wanted == Needs::OneCall));
}

bool Footing::operator==(const Footing &Other) const {
  return OnGuess == Other.OnGuess && InGuessedOrder == Other.InGuessedOrder &&
         AfterFailedDestroy == Other.AfterFailedDestroy;
}

static std::string describe(const Decision &Made) {
  if (Made.Failure)
    return ("assuming that " + Made.Failure->Name + " fails").str();
  return (AssumedCondition + (Made.Taken ? " is true" : " is false")).str();
}

Draft::Draft(Severity Level, Place At, PathView Here,
             const llvm::Twine &Message)
    : At(At), Level(Level), Message(Message.str()),
      RestsOn{Here.restsOnGuess(), Here.guessesOrder(),
              needsFailedDestroy(Here)} {
  for (const Decision &Made : decisionsBehind(At, Here, MaxBranchNotes))
    Witness.emplace_back(*Made.Condition, describe(Made));
  for (const Activation *In = At.In; In->Caller; In = In->Caller)
    Witness.emplace_back(In->CallSite->Where,
                         "'" + In->Fn->Name + "' is called here");
}

Draft::Draft(Severity Level, const kernel::Call &Made,
             const llvm::Twine &Message)
    : OfKernel(&Made), Level(Level), Message(Message.str()) {
  for (const ir::Span &Caller : Made.Callers)
    Witness.emplace_back(Caller, "this call leads there");
}

Draft &Draft::note(const ir::Span *Where, const llvm::Twine &Text) {
  if (Where && Where->isValid())
    Notes.emplace_back(*Where, Text.str());
  return *this;
}

} // namespace cujit::checks
