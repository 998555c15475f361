#include "lib/analysis/Facts.h"
#include "llvm/ADT/STLExtras.h"
#include <cassert>

namespace cujit::analysis {

// These bound the cost of a step, so that time grows with the code's length.
static constexpr size_t MaxFacts = 48;
static constexpr size_t MaxChoices = 24;
static constexpr size_t MaxBindings = 8;

/// Bounds from the symbols' own ranges and from a fact about this very term.
Range Facts::directBounds(const Term &T) const {
  Range Sum = Range::exactly(T.constant());
  for (const auto &[S, Factor] : T.parts()) {
    Range Own = (*Symbols)[S].Bounds;
    for (const Fact &F : Known)
      if (!F.Outside && F.Subject.asSymbol() == S)
        Own = Own.intersect(F.Within);
    Sum = Sum + Own * Factor;
  }
  if (T.parts().size() < 2)
    return Sum;
  const int64_t Sign = T.parts()[0].second < 0 ? -1 : 1;
  const Term Subject = (T - T.constant()) * Sign;
  for (const Fact &F : Known)
    if (!F.Outside && F.Subject == Subject)
      Sum = Sum.intersect(F.Within * Sign + Range::exactly(T.constant()));
  return Sum;
}

Range Facts::bounds(const Term &T) const {
  Range Best = directBounds(T);
  // Write T as a multiple of a known relation plus a remainder.
  for (const Fact &F : Known) {
    if (F.Outside || F.Subject.parts().size() < 2)
      continue;
    for (const auto &[S, Factor] : F.Subject.parts())
      if (const int64_t Mine = T.coefficient(S); Mine && Mine % Factor == 0)
        Best = Best.intersect(F.Within * (Mine / Factor) +
                              directBounds(T - F.Subject * (Mine / Factor)));
  }
  return Best;
}

SymbolSet Facts::relatedTo(Symbol S) const {
  SymbolSet Others;
  for (const Fact &F : Known)
    for (const Term::Part &P : F.Subject.parts())
      if (P.first != S && F.Subject.coefficient(S))
        Others.push_back(P.first);
  return Others;
}

bool Facts::excludes(const Term &Subject, int64_t Point) const {
  return llvm::is_contained(Known, Fact::differs(Subject, Point));
}

/// Divides out the factor of a single symbol, rounding the range inwards.
static Fact withUnitFactor(Fact F) {
  if (F.Subject.parts().size() != 1 || F.Outside)
    return F;
  const auto [S, Factor] = F.Subject.parts()[0];
  assert(Factor > 0 && "the fact is not normalised");
  auto Floor = [By = Factor](int64_t N) { return N / By - (N % By < 0); };
  if (F.Within.Low != -Unbounded)
    F.Within.Low = -Floor(-F.Within.Low);
  if (F.Within.High != Unbounded)
    F.Within.High = Floor(F.Within.High);
  F.Subject = Term::of(S);
  return F;
}

bool Facts::record(const Fact &Given) {
  const Fact F = withUnitFactor(Given.normalised());
  const Range Before = bounds(F.Subject);
  Range After = F.Outside ? Before : Before.intersect(F.Within);
  if (F.Outside && Before.contains(F.Within) && !llvm::is_contained(Known, F)) {
    Known.push_back(F);
    llvm::append_range(Learnt, llvm::make_first_range(F.Subject.parts()));
  }
  while (!After.isEmpty() && excludes(F.Subject, After.Low))
    ++After.Low;
  while (!After.isEmpty() && excludes(F.Subject, After.High))
    --After.High;
  if (After.isEmpty())
    return false;
  if (After == Before)
    return true;

  llvm::erase_if(Known, [&](const Fact &Old) {
    return Old.Subject == F.Subject &&
           (!Old.Outside || !After.contains(Old.Within));
  });
  Known.push_back({F.Subject, After, false});
  llvm::append_range(Learnt, llvm::make_first_range(F.Subject.parts()));

  const Symbol S = F.Subject.asSymbol();
  if (!S)
    return true;
  if (const auto &Test = (*Symbols)[S].Test; Test && After.isPoint())
    return record(After.Low ? *Test : Test->negated());
  return llvm::none_of(Known, [&](const Fact &Other) {
    if (Other.Subject.parts().size() < 2 || !Other.Subject.coefficient(S))
      return false;
    const Range Now = directBounds(Other.Subject);
    return Other.Outside ? Now == Other.Within : Now.isEmpty();
  });
}

bool Facts::record(const Alternative &Taken) {
  for (const Fact &F : Taken.Held)
    if (!record(F))
      return false;
  for (const auto &[Merged, Value] : Taken.Bindings) {
    const Term Subject = Term::of(Merged);
    if (!record(Fact{Value, bounds(Subject), false}) ||
        (excludes(Subject, 0) && !record(Fact::differs(Value, 0))) ||
        !record(Fact::equal(Subject - Value, 0)))
      return false;
  }
  return true;
}

bool Facts::assume(const Fact &F) {
  Learnt.clear();
  if (!record(F))
    return false;
  // Only a choice that mentions something newly learnt can have been settled.
  for (size_t I = 0; I < Choices.size();) {
    const Choice &Current = *Choices[I++];
    if (llvm::none_of(Learnt, [&](Symbol S) {
          return llvm::binary_search(Current.About, S);
        }))
      continue;
    llvm::SmallVector<Facts, 2> Outcomes;
    for (const Alternative &A : Current.Ways) {
      Facts Trial(*Symbols);
      Trial.Known = Known;
      if (Trial.record(A))
        Outcomes.push_back(std::move(Trial));
      if (Outcomes.size() > 1)
        break;
    }
    if (Outcomes.empty())
      return false;
    if (Outcomes.size() == 1) {
      Known = std::move(Outcomes[0].Known);
      llvm::append_range(Learnt, Outcomes[0].Learnt);
      Choices.erase(Choices.begin() + static_cast<ptrdiff_t>(I - 1));
      I = 0;
    }
  }
  forgetOldest();
  return true;
}

bool Facts::allows(llvm::ArrayRef<Fact> All) const {
  if (llvm::all_of(All, [](const Fact &F) { return F.Subject.isConstant(); }))
    return llvm::all_of(All, [](const Fact &F) {
      return F.Within.contains(Range::exactly(F.Subject.constant())) !=
             F.Outside;
    });
  // Most questions are settled by bounds alone, without a copy.
  if (All.size() == 1) {
    const Range Now = bounds(All[0].Subject);
    if (All[0].Within.contains(Now))
      return !All[0].Outside;
    if (All[0].Within.intersect(Now).isEmpty())
      return All[0].Outside;
  }
  Facts Trial = *this;
  return llvm::all_of(All, [&](const Fact &F) { return Trial.assume(F); });
}

void Facts::forgetOldest() {
  auto IsAboutApi = [&](const Fact &F) {
    return llvm::any_of(F.Subject.parts(), [&](const Term::Part &P) {
      const SymbolInfo &Info = (*Symbols)[P.first];
      return Info.From == Origin::OutputSize || Info.From == Origin::Version ||
             (Info.From == Origin::Status && Info.Handle != NoSymbol);
    });
  };
  // A flag that the function computed is likely to be tested again.
  auto IsFlag = [&](const Fact &F) {
    return F.Within.isPoint() &&
           (*Symbols)[F.Subject.asSymbol()].From == Origin::Merged;
  };
  auto Worth = [&](const Fact &F) {
    return std::pair(IsAboutApi(F), IsFlag(F));
  };
  while (Known.size() > MaxFacts)
    Known.erase(std::min_element(
        Known.begin(), Known.end(),
        [&](const Fact &A, const Fact &B) { return Worth(A) < Worth(B); }));
  if (Choices.size() > MaxChoices)
    Choices.erase(Choices.begin(), Choices.end() - MaxChoices);
}

void Facts::addChoice(std::vector<Alternative> Alternatives) {
  assert(!Alternatives.empty() && "a path came here somehow");
  Choice Added{std::move(Alternatives), {}};
  for (const Alternative &Way : Added.Ways) {
    for (const Fact &F : Way.Held)
      llvm::append_range(Added.About,
                         llvm::make_first_range(F.Subject.parts()));
    for (const auto &[Merged, Value] : Way.Bindings) {
      Added.About.push_back(Merged);
      llvm::append_range(Added.About, llvm::make_first_range(Value.parts()));
    }
  }
  llvm::sort(Added.About);
  Choices.push_back(std::make_shared<const Choice>(std::move(Added)));
  forgetOldest();
}

/// Leaves out the outcomes of tests, which repeat the facts that they test.
static std::vector<Fact> onlyIn(const std::vector<Fact> &Mine,
                                const std::vector<Fact> &Common,
                                const SymbolTable &Symbols) {
  std::vector<Fact> Result;
  for (const Fact &F : Mine)
    if (!llvm::is_contained(Common, F) && !Symbols[F.Subject.asSymbol()].Test)
      Result.push_back(F);
  return Result;
}

static bool coverEverything(const Alternative &A, const Alternative &B) {
  if (A.Held.empty() || B.Held.empty())
    return true;
  if (A.Held.size() != 1 || B.Held.size() != 1 ||
      A.Held[0].Subject != B.Held[0].Subject)
    return false;
  const Fact &X = A.Held[0];
  const Fact &Y = B.Held[0];
  if (X.Outside || Y.Outside)
    return X.Within == Y.Within;
  return X.Within.High + 1 >= Y.Within.Low && Y.Within.High + 1 >= X.Within.Low;
}

void Facts::merge(const Facts &Other, llvm::ArrayRef<Binding> Bindings) {
  std::vector<Fact> Common;
  for (const Fact &F : Known) {
    if (llvm::is_contained(Other.Known, F)) {
      Common.push_back(F);
    } else if (F.Outside) {
      if (!Other.bounds(F.Subject).contains(F.Within))
        Common.push_back(F);
    } else if (const Range Both = F.Within.hull(Other.bounds(F.Subject));
               !Both.contains(Facts(*Symbols).directBounds(F.Subject))) {
      Common.push_back({F.Subject, Both, false});
    }
  }

  Alternative Here{onlyIn(Known, Common, *Symbols), {}};
  Alternative There{onlyIn(Other.Known, Common, *Symbols), {}};
  for (const Binding &B : Bindings.take_front(MaxBindings)) {
    Here.Bindings.emplace_back(B.Merged, B.Here);
    There.Bindings.emplace_back(B.Merged, B.There);
    const Range Both = bounds(B.Here).hull(Other.bounds(B.There));
    if (!(Both == Range()))
      Common.push_back({Term::of(B.Merged), Both, false});
  }

  const bool Informative = !Bindings.empty() || !coverEverything(Here, There);
  std::vector<Alternative> Ways = refine(Here, Other);
  llvm::append_range(Ways, Other.refine(There, *this));
  llvm::erase_if(Choices, [&](const auto &C) {
    return !llvm::is_contained(Other.Choices, C);
  });
  Known = std::move(Common);
  const bool Binds = llvm::any_of(
      Ways, [](const Alternative &A) { return !A.Bindings.empty(); });
  if (Informative || Binds)
    addChoice(std::move(Ways));
}

/// A choice that only this side has cannot be kept as it is, so the newest one
/// is multiplied into this side's alternative.
std::vector<Alternative> Facts::refine(const Alternative &Side,
                                       const Facts &Other) const {
  constexpr size_t MaxAlternatives = 6;
  for (const auto &C : llvm::reverse(Choices)) {
    if (llvm::is_contained(Other.Choices, C) ||
        C->Ways.size() > MaxAlternatives)
      continue;
    std::vector<Alternative> Ways(C->Ways.size(), Side);
    for (auto [Way, Inner] : llvm::zip(Ways, C->Ways)) {
      llvm::append_range(Way.Held, Inner.Held);
      llvm::append_range(Way.Bindings, Inner.Bindings);
    }
    return Ways;
  }
  return {Side};
}

} // namespace cujit::analysis
