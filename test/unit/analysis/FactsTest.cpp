// Terms, facts and joins against brute force. Each test draws small problems
// from a fixed seed, and tries every assignment of their symbols.
#include "lib/analysis/Executor.h"
#include "lib/analysis/Merge.h"
#include "lib/analysis/Print.h"
#include "gtest/gtest.h"
#include <random>

using namespace cujit::analysis;

/// A value for each symbol, indexed by it.
using Model = std::vector<int64_t>;

static int64_t evaluate(const Term &T, const Model &M) {
  int64_t Sum = T.constant();
  for (const auto &[S, Factor] : T.parts())
    Sum += Factor * M[S];
  return Sum;
}

static bool isWithin(int64_t N, Range R) { return R.Low <= N && N <= R.High; }

static bool holds(const Fact &F, const Model &M) {
  return isWithin(evaluate(F.Subject, M), F.Within) != F.Outside;
}

template <typename T> static std::string show(const T &Thing) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << Thing;
  return Text;
}

static std::string show(const State &S) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  print(OS, S);
  return Text;
}

namespace {

/// One way to run: the symbols' values, and what each register then holds.
struct Execution {
  Model Values;
  std::vector<int64_t> Registers;
};

/// A state, and the executions that it must stand for.
struct Path {
  State Abstract;
  std::vector<Execution> Concrete;
};

/// Three numbers, and a symbol that tests a fact about them.
class Problem {
public:
  static constexpr unsigned Registers = 2;
  static constexpr cujit::ir::Reg FirstRegister = 2;

  explicit Problem(unsigned Seed) : Random(Seed) {
    for (const Range Bounds : {Range(), Range::atLeast(0), Range{-2, 2}}) {
      SymbolInfo Info;
      Info.Bounds = Bounds;
      Symbols.push_back(Shared.freshSymbol(Info));
    }
    Fact Tested = fact();
    while (Tested.Subject.isConstant())
      Tested = fact();
    const Symbol Test = Shared.testOf(Tested);
    Model M(Shared.symbols().size());
    for (M[Symbols[0]] = -3; M[Symbols[0]] <= 3; ++M[Symbols[0]])
      for (M[Symbols[1]] = 0; M[Symbols[1]] <= 3; ++M[Symbols[1]])
        for (M[Symbols[2]] = -2; M[Symbols[2]] <= 2; ++M[Symbols[2]]) {
          M[Test] = holds(Tested, M);
          Models.push_back(M);
        }
    Symbols.push_back(Test);
  }

  // The standard's distributions differ between libraries; its engines do not.
  int64_t between(int64_t Low, int64_t High) {
    return Low + static_cast<int64_t>(Random() % (High - Low + 1));
  }

  Term term() {
    Term Sum = between(-3, 3);
    for (int64_t Parts = between(0, 3); Parts > 0; --Parts) {
      const int64_t Factor = between(0, 1) ? 1 : between(-3, 3);
      Sum = Sum + Term::of(Symbols[Random() % Symbols.size()]) * Factor;
    }
    return Sum;
  }

  Fact factAbout(const Term &Subject) {
    const auto Forms = {Fact::equal, Fact::differs, Fact::atLeast,
                        Fact::atMost};
    const auto Form = Forms.begin()[Random() % Forms.size()];
    return Form(Subject, between(-3, 3));
  }
  Fact fact() { return factAbout(term()); }

  Path start() {
    Path All{State(Shared), {}};
    for (const Model &M : Models)
      All.Concrete.push_back({M, std::vector<int64_t>(Registers)});
    for (unsigned R = 0; R < Registers; ++R)
      writeRegister(All.Abstract, 0, FirstRegister + R, Value::number(0));
    return All;
  }

  static Term read(const Path &P, unsigned R) {
    return readRegister(P.Abstract, 0, FirstRegister + R).Amount;
  }

  /// Tests a register plus a term. False if no execution is left.
  bool narrow(Path &P) {
    const unsigned R = Random() % Registers;
    const int64_t Weight = between(0, 1);
    const Fact Plain = Weight && between(0, 1) ? factAbout(0) : fact();
    Fact Whole = Plain;
    Whole.Subject = Plain.Subject + read(P, R) * Weight;
    llvm::erase_if(P.Concrete, [&](const Execution &E) {
      return !holds({Plain.Subject + E.Registers[R] * Weight, Plain.Within,
                     Plain.Outside},
                    E.Values);
    });
    if (P.Concrete.empty())
      return false;
    const State Before = P.Abstract;
    const bool Possible = P.Abstract.Known.assume(Whole);
    EXPECT_TRUE(Possible) << show(Whole) << " was denied on\n" << show(Before);
    return Possible;
  }

  void assign(Path &P) {
    const unsigned R = Random() % Registers;
    const Term New = term();
    P.Abstract.Registers[R].Held = Value::number(New);
    for (Execution &E : P.Concrete)
      E.Registers[R] = evaluate(New, E.Values);
  }

  /// Runs the two arms of a branch, which may branch again, and joins them.
  void fork(Path &P, unsigned Depth) {
    std::vector<State> Joined;
    std::vector<Execution> Both;
    for (Path Arm : {P, P}) {
      if (!narrow(Arm))
        continue;
      for (int64_t Count = between(0, 2); Count > 0; --Count)
        assign(Arm);
      if (Depth && between(0, 1))
        fork(Arm, Depth - 1);
      addPath(Joined, State(Arm.Abstract));
      llvm::append_range(Both, Arm.Concrete);
    }
    ASSERT_LE(Joined.size(), 1U);
    if (!Joined.empty())
      P = {Joined[0], Both};
  }

  void expectCovered(const Path &P) {
    for (unsigned R = 0; R < Registers; ++R) {
      const Term Added = term();
      const Range Bounds = P.Abstract.Known.bounds(read(P, R) + Added);
      for (const Execution &E : P.Concrete)
        ASSERT_TRUE(
            isWithin(E.Registers[R] + evaluate(Added, E.Values), Bounds))
            << show(read(P, R) + Added) << " is not in " << show(Bounds)
            << " on\n"
            << show(P.Abstract);
    }
    const Execution &E = P.Concrete[Random() % P.Concrete.size()];
    std::vector<Fact> Exactly;
    Exactly.reserve(Registers + Symbols.size());
    for (unsigned R = 0; R < Registers; ++R)
      Exactly.push_back(Fact::equal(read(P, R), E.Registers[R]));
    for (const Symbol S : Symbols)
      Exactly.push_back(Fact::equal(Term::of(S), E.Values[S]));
    ASSERT_TRUE(P.Abstract.Known.allows(Exactly)) << show(P.Abstract);
  }

  std::vector<Model> Models;

private:
  std::mt19937 Random;
  World Shared;
  std::vector<Symbol> Symbols;
};

} // namespace

static void forEachProblem(unsigned Count, void (*Check)(Problem &)) {
  for (unsigned Seed = 0; Seed < Count && !testing::Test::HasFailure();
       ++Seed) {
    SCOPED_TRACE(Seed);
    Problem Drawn(Seed);
    Check(Drawn);
  }
}

TEST(Terms, ComputeAsIntegersDo) {
  forEachProblem(200, [](Problem &P) {
    const Term A = P.term();
    const Term B = P.term();
    const int64_t Factor = P.between(-3, 3);
    const Term Mixed = (A + B) * Factor - B;
    for (const Model &M : P.Models)
      ASSERT_EQ(evaluate(Mixed, M),
                (evaluate(A, M) + evaluate(B, M)) * Factor - evaluate(B, M));
    EXPECT_TRUE(A + B == B + A && A + B - B == A) << show(A) << ", " << show(B);
  });
}

TEST(Terms, AreNotTameAfterOverflow) {
  EXPECT_FALSE((Term::of(1) * (Unbounded - 1) * (Unbounded - 1)).isTame());
  EXPECT_FALSE((Term(Unbounded - 1) + 1).isTame());
}

TEST(Ranges, HoldEverySumAndProduct) {
  forEachProblem(300, [](Problem &P) {
    const Range A = P.fact().Within.hull(P.fact().Within);
    const Range B = P.fact().Within;
    const int64_t Factor = P.between(-3, 3);
    for (int64_t X = -5; X <= 5; ++X) {
      ASSERT_EQ(isWithin(X, A.intersect(B)), isWithin(X, A) && isWithin(X, B));
      for (int64_t Y = -5; Y <= 5; ++Y)
        if (isWithin(X, A) && isWithin(Y, B))
          ASSERT_TRUE(isWithin(X * Factor + Y, A * Factor + B) &&
                      isWithin(X, A.hull(B)) && isWithin(Y, A.hull(B)));
    }
  });
}

TEST(Facts, KeepTheirMeaningWhenRewritten) {
  forEachProblem(300, [](Problem &P) {
    const Fact F = P.fact();
    const Fact Normal = F.normalised();
    const Fact Opposite = F.negated();
    for (const Model &M : P.Models)
      ASSERT_TRUE(holds(F, M) == holds(Normal, M) &&
                  holds(F, M) != holds(Opposite, M))
          << show(F);
  });
}

TEST(Facts, ProveOnlyWhatIsTrue) {
  forEachProblem(1000, [](Problem &P) {
    Path Here = P.start();
    for (int Step = 0; Step < 6 && P.narrow(Here); ++Step) {
      P.expectCovered(Here);
      const Fact Claim = P.fact();
      if (Here.Abstract.Known.proves(Claim))
        for (const Execution &E : Here.Concrete)
          ASSERT_TRUE(holds(Claim, E.Values)) << show(Claim) << " on\n"
                                              << show(Here.Abstract);
    }
  });
}

TEST(Joins, LoseNoExecution) {
  forEachProblem(500, [](Problem &P) {
    Path Here = P.start();
    for (int Step = 0; Step < 3; ++Step) {
      P.fork(Here, 2);
      P.expectCovered(Here);
      if (!P.narrow(Here))
        break;
      P.expectCovered(Here);
    }
  });
}

TEST(Joins, KeepAValueCorrelatedWithItsCondition) {
  World Shared;
  const Term Flag = Term::of(Shared.freshSymbol());
  std::vector<State> Paths;
  for (const int64_t Set : {0, 1}) {
    State Arm(Shared);
    ASSERT_TRUE(Arm.Known.assume(Fact::equal(Flag, Set)));
    writeRegister(Arm, 0, 2, Value::number(10 + 5 * Set));
    addPath(Paths, State(Arm));
  }
  ASSERT_EQ(Paths.size(), 1U);
  const Term Merged = readRegister(Paths[0], 0, 2).Amount;
  EXPECT_EQ(show(Paths[0].Known.bounds(Merged)), "[10..15]");
  ASSERT_TRUE(Paths[0].Known.assume(Fact::equal(Flag, 1)));
  EXPECT_TRUE(Paths[0].Known.proves(Fact::equal(Merged, 15)));
}
