// Integers as linear terms over symbols, and what is known of each symbol.
#ifndef CUJIT_ANALYSIS_TERM_H
#define CUJIT_ANALYSIS_TERM_H

#include "lib/analysis/CopyOnWrite.h"
#include "lib/ir/IR.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <algorithm>
#include <cstdint>
#include <optional>

namespace cujit::analysis {

using Symbol = uint32_t;
constexpr Symbol NoSymbol = 0;
using SymbolSet = llvm::SmallVector<Symbol, 2>;

/// Stands for infinity. Constants stay below it, so sums cannot overflow.
constexpr int64_t Unbounded = int64_t{1} << 50;

struct Range {
  int64_t Low = -Unbounded;
  int64_t High = Unbounded;

  static Range exactly(int64_t N) { return {N, N}; }
  static Range atLeast(int64_t N) { return {N, Unbounded}; }
  static Range atMost(int64_t N) { return {-Unbounded, N}; }

  bool isEmpty() const { return Low > High; }
  bool isPoint() const { return Low == High; }
  bool contains(Range Inner) const {
    return Low <= Inner.Low && Inner.High <= High;
  }
  bool operator==(Range Other) const {
    return Low == Other.Low && High == Other.High;
  }
  Range intersect(Range Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  Range hull(Range Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  Range operator+(Range Other) const;
  Range operator*(int64_t Factor) const;
};

class Term {
public:
  using Part = std::pair<Symbol, int64_t>;

  using PartList = llvm::SmallVector<Part, 3>;

  Term(int64_t Constant = 0) : Constant(Constant) {}
  static Term of(Symbol S) {
    Term Result;
    Result.First = {S, 1};
    return Result;
  }

  int64_t constant() const { return Constant; }
  /// Sorted by symbol.
  llvm::ArrayRef<Part> parts() const {
    if (Several)
      return *Several;
    return {&First, static_cast<size_t>(First.second != 0)};
  }
  bool isConstant() const { return First.second == 0; }
  bool hasSeveralParts() const { return static_cast<bool>(Several); }
  /// The symbol, if the term is nothing but that.
  Symbol asSymbol() const {
    return First.second == 1 && Constant == 0 && !Several ? First.first
                                                          : NoSymbol;
  }
  int64_t coefficient(Symbol S) const {
    for (const auto &[Which, Factor] : parts())
      if (Which == S)
        return Factor;
    return 0;
  }
  /// Whether every number in it is small enough to compute with.
  bool isTame() const;
  /// Whether the two differ in their constants at most.
  bool hasPartsOf(const Term &Other) const {
    return First == Other.First &&
           (Several == Other.Several ||
            (Several && Other.Several && *Several == *Other.Several));
  }

  Term operator+(const Term &Other) const { return plus(Other, 1); }
  Term operator-(const Term &Other) const { return plus(Other, -1); }
  Term operator*(int64_t Factor) const;
  /// Adds \p Other times \p Factor.
  Term plus(const Term &Other, int64_t Factor) const;
  bool operator==(const Term &Other) const {
    return hasPartsOf(Other) && Constant == Other.Constant;
  }
  bool operator!=(const Term &Other) const { return !(*this == Other); }
  bool operator<(const Term &Other) const;

private:
  Term(PartList Parts, int64_t Constant);

  Part First{NoSymbol, 0}; ///< Its factor is zero in a constant.
  /// All the parts, if there is more than one.
  CopyOnWrite<PartList> Several;
  int64_t Constant;
};

/// A term lies within a range or, if Outside is set, differs from a point.
struct Fact {
  Term Subject;
  Range Within;
  bool Outside = false;

  static Fact equal(const Term &T, int64_t N) {
    return {T, Range::exactly(N), false};
  }
  static Fact differs(const Term &T, int64_t N) {
    return {T, Range::exactly(N), true};
  }
  static Fact atLeast(const Term &T, int64_t N) {
    return {T, Range::atLeast(N), false};
  }
  static Fact atMost(const Term &T, int64_t N) {
    return {T, Range::atMost(N), false};
  }

  /// Only for a point or a range that is open at one end.
  Fact negated() const;
  /// Moves the constant into the range and makes the first factor positive.
  Fact normalised() const;
  auto key() const {
    return std::tie(Subject, Outside, Within.Low, Within.High);
  }
  bool operator==(const Fact &Other) const {
    return Subject == Other.Subject && Within == Other.Within &&
           Outside == Other.Outside;
  }
  bool operator<(const Fact &Other) const { return key() < Other.key(); }
};

enum class Origin : uint8_t {
  Unknown,
  Argument, ///< Passed by the caller, or read from something it passed.
  Member,   ///< Read from the object whose method is analysed.
  Global,   ///< The same throughout the process.
  Result,   ///< Returned by a call that is out of view.
  Merged,   ///< One of several known numbers, depending on the path.
  Test,     ///< 1 if a fact holds, else 0.
  Uninitialised,
  OutputSize,
  Status,
  Handle,
  UsedLength,  ///< Left in a size option's slot by the driver.
  Version,     ///< From nvrtcVersion.
  OtherVersion ///< Named like a version, in a form that is not understood.
};

struct SymbolInfo {
  Origin From = Origin::Unknown;
  Range Bounds;
  std::optional<Fact> Test;
  /// The symbols it was computed from in a way that is not modelled.
  SymbolSet Sources;
  const ir::Op *MadeAt = nullptr;
  /// For a size or a status, the function that gives it and that call's handle.
  const api::Function *Api = nullptr;
  Symbol Handle = NoSymbol;
  /// For a size, the status of the compile that it belongs to.
  Symbol Generation = NoSymbol;
  /// The code takes it for the status of a call that is out of view.
  bool IsOtherStatus = false;
};

} // namespace cujit::analysis

#endif
