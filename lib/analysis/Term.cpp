#include "lib/analysis/Term.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cujit::analysis {

static bool isInfinite(int64_t N) { return N <= -Unbounded || N >= Unbounded; }

static int64_t saturate(int64_t N) {
  return std::clamp(N, -Unbounded, Unbounded);
}

static int64_t multiply(int64_t A, int64_t B) {
  int64_t Product = 0;
  if (llvm::MulOverflow(A, B, Product))
    return (A < 0) == (B < 0) ? Unbounded : -Unbounded;
  return saturate(Product);
}

Range Range::intersect(Range Other) const {
  return {std::max(Low, Other.Low), std::min(High, Other.High)};
}

Range Range::hull(Range Other) const {
  return {std::min(Low, Other.Low), std::max(High, Other.High)};
}

Range Range::operator+(Range Other) const {
  auto Add = [](int64_t A, int64_t B, int64_t Infinity) {
    return isInfinite(A) || isInfinite(B) ? Infinity : saturate(A + B);
  };
  return {Add(Low, Other.Low, -Unbounded), Add(High, Other.High, Unbounded)};
}

Range Range::operator*(int64_t Factor) const {
  const int64_t A = multiply(Low, Factor);
  const int64_t B = multiply(High, Factor);
  return {std::min(A, B), std::max(A, B)};
}

Term Term::of(Symbol S) {
  Term Result;
  Result.Parts.emplace_back(S, 1);
  return Result;
}

Symbol Term::asSymbol() const {
  return Constant == 0 && Parts.size() == 1 && Parts[0].second == 1
             ? Parts[0].first
             : NoSymbol;
}

int64_t Term::coefficient(Symbol S) const {
  for (const auto &[Which, Factor] : Parts)
    if (Which == S)
      return Factor;
  return 0;
}

bool Term::isTame() const {
  constexpr size_t MaxParts = 8;
  return !isInfinite(Constant) && Parts.size() <= MaxParts &&
         llvm::none_of(Parts,
                       [](const Part &P) { return isInfinite(P.second); });
}

Term Term::operator+(const Term &Other) const {
  Term Sum = *this;
  Sum.Constant = saturate(Constant + Other.Constant);
  for (const auto &[S, Factor] : Other.Parts) {
    auto *At = llvm::lower_bound(Sum.Parts, Part(S, INT64_MIN));
    if (At == Sum.Parts.end() || At->first != S) {
      Sum.Parts.insert(At, {S, Factor});
      continue;
    }
    At->second = saturate(At->second + Factor);
    if (At->second == 0)
      Sum.Parts.erase(At);
  }
  return Sum;
}

Term Term::operator*(int64_t Factor) const {
  if (Factor == 0)
    return 0;
  Term Product = *this;
  Product.Constant = multiply(Constant, Factor);
  for (Part &P : Product.Parts)
    P.second = multiply(P.second, Factor);
  return Product;
}

Fact Fact::negated() const {
  if (Within.isPoint())
    return {Subject, Within, !Outside};
  return Within.High == Unbounded ? atMost(Subject, Within.Low - 1)
                                  : atLeast(Subject, Within.High + 1);
}

Fact Fact::normalised() const {
  Fact Result{Subject - Subject.constant(),
              Within + Range::exactly(-Subject.constant()), Outside};
  if (!Subject.isConstant() && Subject.parts()[0].second < 0) {
    Result.Subject = Result.Subject * -1;
    Result.Within = Result.Within * -1;
  }
  return Result;
}

} // namespace cujit::analysis
