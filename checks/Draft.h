// A finding as a check submits it, before the collector has settled it.
#ifndef CUJIT_CHECKS_DRAFT_H
#define CUJIT_CHECKS_DRAFT_H

#include "lib/analysis/Observer.h"
#include "lib/fix/Repair.h"
#include "lib/report/Finding.h"
#include "llvm/ADT/Twine.h"

namespace cujit::kernel {
struct Call;
} // namespace cujit::kernel

namespace cujit::checks {

using namespace analysis;

/// How sure a path must be for its drafts to count.
enum class Needs : uint8_t {
  AnyPath,
  /// One that rests on no guess, such as that an unknown call throws.
  SurePath,
  /// One within a single call, and not in a guessed order of methods.
  OneCall,
  SureCall, ///< Both.
};

/// What a draft's path rests on.
struct Footing {
  bool OnGuess = false;
  bool InGuessedOrder = false;
  bool AfterFailedDestroy = false;

  bool meets(Needs Wanted) const;
  bool operator==(const Footing &Other) const;
};

struct Draft {
  Draft(Severity Level, Place At, PathView Here, const llvm::Twine &Message);
  Draft(Severity Level, const kernel::Call &Made, const llvm::Twine &Message);

  Place At;
  /// In place of At, for a lookup or a launch.
  const kernel::Call *OfKernel = nullptr;
  Severity Level;
  /// For a rule whose impact is not the usual one of its check.
  std::optional<Impact> Stake;
  std::string Message;
  std::vector<std::pair<ir::Span, std::string>> Notes;
  /// The calls and branches that lead here, told after the notes.
  std::vector<std::pair<ir::Span, std::string>> Witness;
  /// All must succeed for there to be a fix.
  std::vector<fix::Repair> Repairs;
  std::string WhyNoFix;
  Footing RestsOn;
  /// For a rule that needs more than Checks.def asks of its check.
  Needs Wanted = Needs::AnyPath;
  bool StrictOnly = false;
  /// Rests on what the root's callers do; if they are in view, they decide.
  bool Latent = false;
  /// Even a caller that is too large to follow to its end may mend it.
  bool LeftToCaller = false;
  /// The call whose destination it is about, which makes that site faulty.
  std::optional<ApiCall> Condemns;

  Draft &note(const ir::Span *Where, const llvm::Twine &Text);
  Draft &note(const ir::Span &Where, const llvm::Twine &Text) {
    return note(&Where, Text);
  }
  Draft &note(const ir::Op *At, const llvm::Twine &Text) {
    return note(At ? &At->Where : nullptr, Text);
  }
  Draft &repair(fix::Repair Asked) {
    Repairs.push_back(std::move(Asked));
    return *this;
  }
  Draft &needs(Needs More) {
    Wanted = More;
    return *this;
  }
  Draft &impact(Impact AtStake) { return impactIf(true, AtStake); }
  Draft &impactIf(bool Applies, Impact AtStake) {
    if (Applies)
      Stake = AtStake;
    return *this;
  }
  Draft &strictIf(bool Doubtful) {
    StrictOnly |= Doubtful;
    return *this;
  }
  Draft &latentIf(bool CallersDecide) {
    Latent |= CallersDecide;
    return *this;
  }
  Draft &condemn(const ApiCall &Retrieval) {
    Condemns = Retrieval;
    return *this;
  }
};

inline Draft warning(Place At, PathView Here, const llvm::Twine &Message) {
  return {Severity::Warning, At, Here, Message};
}
inline Draft error(Place At, PathView Here, const llvm::Twine &Message) {
  return {Severity::Error, At, Here, Message};
}
inline Draft errorIf(bool IsGrave, Place At, PathView Here,
                     const llvm::Twine &Message) {
  return {IsGrave ? Severity::Error : Severity::Warning, At, Here, Message};
}

/// How a note on a branch starts, until the condition's own text is known.
inline constexpr llvm::StringRef AssumedCondition =
    "assuming that this condition";

} // namespace cujit::checks

#endif
