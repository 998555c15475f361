#include "lib/analysis/Facts.h"
#include "llvm/ADT/STLExtras.h"
#include <cassert>

namespace cujit::analysis {

// These bound the cost of a step, so that time grows with the code's length.
static constexpr size_t MaxFacts = 48;
static constexpr size_t MaxChoices = 24;
static constexpr size_t MaxBindings = 8;
/// Room for the facts that are likely to be added to a new list.
static constexpr size_t SpareFacts = 8;

std::vector<Fact> &Facts::editKnown() {
  if (!Known.isOwn()) {
    std::vector<Fact> Own;
    Own.reserve(recorded().size() + SpareFacts);
    llvm::append_range(Own, recorded());
    Known = CopyOnWrite(std::move(Own));
  }
  return Known.edit();
}

/// Bounds from the symbols' own ranges and from a fact about this very term.
Range Facts::directBounds(const Term &T) const {
  Range Sum = Range::exactly(T.constant());
  for (const auto &[S, Factor] : T.parts()) {
    Range Own = (*Symbols)[S].Bounds;
    for (const Fact &F : recorded())
      if (F.Subject.asSymbol() == S && !F.Outside)
        Own = Own.intersect(F.Within);
    Sum = Sum + Own * Factor;
  }
  if (!T.hasSeveralParts())
    return Sum;
  const int64_t Sign = T.parts()[0].second < 0 ? -1 : 1;
  auto IsSame = [&](const Term::Part &Mine, const Term::Part &Theirs) {
    return Mine.first == Theirs.first && Mine.second * Sign == Theirs.second;
  };
  for (const Fact &F : recorded())
    if (F.Subject.hasSeveralParts() && !F.Outside &&
        std::equal(T.parts().begin(), T.parts().end(),
                   F.Subject.parts().begin(), F.Subject.parts().end(), IsSame))
      Sum = Sum.intersect(F.Within * Sign + Range::exactly(T.constant()));
  return Sum;
}

Range Facts::bounds(const Term &T) const {
  Range Best = directBounds(T);
  if (T.isConstant())
    return Best;
  // Write T as a multiple of a known relation plus a remainder.
  for (const Fact &F : recorded()) {
    if (!F.Subject.hasSeveralParts() || F.Outside)
      continue;
    for (const auto &[S, Factor] : F.Subject.parts())
      if (const int64_t Mine = T.coefficient(S); Mine && Mine % Factor == 0)
        Best =
            Best.intersect(F.Within * (Mine / Factor) +
                           directBounds(T.plus(F.Subject, -(Mine / Factor))));
  }
  return Best;
}

SymbolSet Facts::relatedTo(Symbol S) const {
  SymbolSet Others;
  for (const Fact &F : recorded())
    for (const Term::Part &P : F.Subject.parts())
      if (P.first != S && F.Subject.coefficient(S))
        Others.push_back(P.first);
  return Others;
}

bool Facts::excludes(const Term &Subject, int64_t Point) const {
  return llvm::is_contained(recorded(), Fact::differs(Subject, Point));
}

/// Divides out the factor of a single symbol, rounding the range inwards.
static Fact withUnitFactor(Fact F) {
  if (F.Subject.parts().size() != 1 || F.Outside)
    return F;
  const auto [S, Factor] = F.Subject.parts()[0];
  assert(Factor > 0 && "the fact is not normalised");
  if (Factor == 1)
    return F;
  auto Floor = [By = Factor](int64_t N) { return N / By - (N % By < 0); };
  if (F.Within.Low != -Unbounded)
    F.Within.Low = -Floor(-F.Within.Low);
  if (F.Within.High != Unbounded)
    F.Within.High = Floor(F.Within.High);
  F.Subject = Term::of(S);
  return F;
}

bool Facts::record(const Fact &Given, News &Learnt) {
  const Fact F = withUnitFactor(Given.normalised());
  const Range Before = bounds(F.Subject);
  Range After = F.Outside ? Before : Before.intersect(F.Within);
  if (F.Outside && Before.contains(F.Within) &&
      !llvm::is_contained(recorded(), F)) {
    editKnown().push_back(F);
    llvm::append_range(Learnt, llvm::make_first_range(F.Subject.parts()));
  }
  const bool HasGaps = llvm::any_of(recorded(), [&](const Fact &Old) {
    return Old.Subject == F.Subject && Old.Outside;
  });
  while (HasGaps && !After.isEmpty() && excludes(F.Subject, After.Low))
    ++After.Low;
  while (HasGaps && !After.isEmpty() && excludes(F.Subject, After.High))
    --After.High;
  if (After.isEmpty())
    return false;
  if (After == Before)
    return true;

  std::vector<Fact> &All = editKnown();
  llvm::erase_if(All, [&](const Fact &Old) {
    return Old.Subject == F.Subject &&
           (!Old.Outside || !After.contains(Old.Within));
  });
  All.push_back({F.Subject, After, false});
  llvm::append_range(Learnt, llvm::make_first_range(F.Subject.parts()));

  const Symbol S = F.Subject.asSymbol();
  if (!S)
    return true;
  if (const auto &Test = (*Symbols)[S].Test; Test && After.isPoint())
    return record(After.Low ? *Test : Test->negated(), Learnt);
  return llvm::none_of(All, [&](const Fact &Other) {
    if (!Other.Subject.hasSeveralParts() || !Other.Subject.coefficient(S))
      return false;
    const Range Now = directBounds(Other.Subject);
    return Other.Outside ? Now == Other.Within : Now.isEmpty();
  });
}

bool Facts::record(const Alternative &Taken, News &Learnt) {
  for (const Fact &F : Taken.Held)
    if (!record(F, Learnt))
      return false;
  for (const auto &[Merged, Value] : Taken.Bindings) {
    const Term Subject = Term::of(Merged);
    if (!record(Fact{Value, bounds(Subject), false}, Learnt) ||
        (excludes(Subject, 0) && !record(Fact::differs(Value, 0), Learnt)) ||
        !record(Fact::equal(Subject - Value, 0), Learnt))
      return false;
  }
  return true;
}

bool Facts::assume(const Fact &F) {
  News Learnt;
  if (!record(F, Learnt))
    return false;
  // Only a choice that mentions something newly learnt can have been settled.
  for (size_t I = 0; !Learnt.empty() && I < choices().size();) {
    const Choice &Current = *choices()[I++];
    if (llvm::none_of(Learnt, [&](Symbol S) {
          return llvm::binary_search(Current.About, S);
        }))
      continue;
    unsigned Possible = 0;
    Facts Outcome(*Symbols);
    News Implied;
    for (const Alternative &A : Current.Ways) {
      Facts Trial(*Symbols);
      Trial.Known = Known;
      News Added;
      if (!Trial.record(A, Added))
        continue;
      if (++Possible > 1)
        break;
      Outcome = std::move(Trial);
      Implied = std::move(Added);
    }
    if (Possible == 0)
      return false;
    if (Possible == 1) {
      Known = std::move(Outcome.Known);
      llvm::append_range(Learnt, Implied);
      std::vector<SharedChoice> &Open = Choices.edit();
      Open.erase(Open.begin() + static_cast<ptrdiff_t>(I - 1));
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
  while (recorded().size() > MaxFacts) {
    std::vector<Fact> &All = Known.edit();
    auto Least = llvm::find_if(
        All, [&](const Fact &F) { return !IsAboutApi(F) && !IsFlag(F); });
    if (Least == All.end())
      Least = std::min_element(
          All.begin(), All.end(),
          [&](const Fact &A, const Fact &B) { return Worth(A) < Worth(B); });
    All.erase(Least);
  }
  if (choices().size() > MaxChoices) {
    std::vector<SharedChoice> &Open = Choices.edit();
    Open.erase(Open.begin(), Open.end() - MaxChoices);
  }
}

void Facts::addChoice(std::vector<Alternative> Alternatives) {
  assert(!Alternatives.empty() && "a path came here somehow");
  llvm::SmallVector<Symbol, 64> About;
  for (const Alternative &Way : Alternatives) {
    for (const Fact &F : Way.Held)
      llvm::append_range(About, llvm::make_first_range(F.Subject.parts()));
    for (const auto &[Merged, Value] : Way.Bindings) {
      About.push_back(Merged);
      llvm::append_range(About, llvm::make_first_range(Value.parts()));
    }
  }
  std::sort(About.begin(), About.end());
  Choices.edit().emplace_back(
      Choice{std::move(Alternatives),
             {About.begin(), std::unique(About.begin(), About.end())}});
  forgetOldest();
}

namespace {

/// Searches a list for things that mostly come in the list's own order.
template <typename T> class Finder {
public:
  explicit Finder(llvm::ArrayRef<T> List) : List(List) {}

  bool has(const T &Wanted) {
    for (size_t Tried = 0; Tried < List.size(); ++Tried) {
      if (Next == List.size())
        Next = 0;
      if (List[Next++] == Wanted)
        return true;
    }
    return false;
  }

private:
  llvm::ArrayRef<T> List;
  size_t Next = 0;
};

} // namespace

/// Leaves out the outcomes of tests, which repeat the facts that they test.
static std::vector<Fact> onlyIn(llvm::ArrayRef<Fact> Mine,
                                llvm::ArrayRef<Fact> Common,
                                const SymbolTable &Symbols) {
  llvm::SmallVector<Fact, 16> Result;
  Finder<Fact> Shared(Common);
  for (const Fact &F : Mine)
    if (!Shared.has(F) && !Symbols[F.Subject.asSymbol()].Test)
      Result.push_back(F);
  return {Result.begin(), Result.end()};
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
  Common.reserve(recorded().size() + SpareFacts);
  Finder<Fact> Theirs(Other.recorded());
  for (const Fact &F : recorded()) {
    if (Theirs.has(F)) {
      Common.push_back(F);
    } else if (F.Outside) {
      if (!Other.bounds(F.Subject).contains(F.Within))
        Common.push_back(F);
    } else if (const Range Both = F.Within.hull(Other.bounds(F.Subject));
               !Both.contains(Facts(*Symbols).directBounds(F.Subject))) {
      Common.push_back({F.Subject, Both, false});
    }
  }

  Alternative Here{onlyIn(recorded(), Common, *Symbols), {}};
  Alternative There{onlyIn(Other.recorded(), Common, *Symbols), {}};
  for (const Binding &B : Bindings.take_front(MaxBindings)) {
    Here.Bindings.emplace_back(B.Merged, B.Here);
    There.Bindings.emplace_back(B.Merged, B.There);
    const Range Both = bounds(B.Here).hull(Other.bounds(B.There));
    if (!(Both == Range()))
      Common.push_back({Term::of(B.Merged), Both, false});
  }

  const bool Informative = !Bindings.empty() || !coverEverything(Here, There);
  std::vector<Alternative> Ways;
  Ways.reserve(2);
  refine(std::move(Here), Other, Ways);
  Other.refine(std::move(There), *this, Ways);
  if (Choices && !(Choices == Other.Choices)) {
    Finder<SharedChoice> Open(Other.choices());
    llvm::erase_if(Choices.edit(), [&](const auto &C) { return !Open.has(C); });
  }
  Known = CopyOnWrite(std::move(Common));
  const bool Binds = llvm::any_of(
      Ways, [](const Alternative &A) { return !A.Bindings.empty(); });
  if (Informative || Binds)
    addChoice(std::move(Ways));
}

template <typename T>
static std::vector<T> joined(const std::vector<T> &A, const std::vector<T> &B) {
  std::vector<T> Both;
  Both.reserve(A.size() + B.size());
  llvm::append_range(Both, A);
  llvm::append_range(Both, B);
  return Both;
}

/// A choice that only this side has cannot be kept as it is, so the newest one
/// is multiplied into this side's alternative.
void Facts::refine(Alternative Side, const Facts &Other,
                   std::vector<Alternative> &Ways) const {
  constexpr size_t MaxAlternatives = 6;
  Finder<SharedChoice> Theirs(Other.choices());
  const SharedChoice *Newest = nullptr;
  for (const SharedChoice &C : choices())
    if (!Theirs.has(C) && C->Ways.size() <= MaxAlternatives)
      Newest = &C;
  if (!Newest)
    return Ways.push_back(std::move(Side));
  for (const Alternative &Inner : (*Newest)->Ways)
    Ways.push_back(
        {joined(Side.Held, Inner.Held), joined(Side.Bindings, Inner.Bindings)});
}

} // namespace cujit::analysis
