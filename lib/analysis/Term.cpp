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

Term::Term(PartList Parts, int64_t Constant) : Constant(Constant) {
  if (!Parts.empty())
    First = Parts.front();
  if (Parts.size() > 1)
    Several = CopyOnWrite<PartList>(std::move(Parts));
}

bool Term::isTame() const {
  constexpr size_t MaxParts = 8;
  return !isInfinite(Constant) && parts().size() <= MaxParts &&
         llvm::none_of(parts(),
                       [](const Part &P) { return isInfinite(P.second); });
}

Term Term::plus(const Term &Other, int64_t Factor) const {
  const int64_t Total = saturate(Constant + multiply(Other.Constant, Factor));
  if (Other.isConstant() || Factor == 0) {
    Term Sum = *this;
    Sum.Constant = Total;
    return Sum;
  }
  PartList Sum;
  llvm::ArrayRef<Part> Mine = parts();
  for (const auto &[S, Theirs] : Other.parts()) {
    for (; !Mine.empty() && Mine[0].first < S; Mine = Mine.drop_front())
      Sum.push_back(Mine[0]);
    int64_t Both = multiply(Theirs, Factor);
    if (!Mine.empty() && Mine[0].first == S) {
      Both = saturate(Both + Mine[0].second);
      Mine = Mine.drop_front();
    }
    if (Both != 0)
      Sum.emplace_back(S, Both);
  }
  llvm::append_range(Sum, Mine);
  return {std::move(Sum), Total};
}

Term Term::operator*(int64_t Factor) const {
  return Term().plus(*this, Factor);
}

bool Term::operator<(const Term &Other) const {
  if (hasPartsOf(Other))
    return Constant < Other.Constant;
  const llvm::ArrayRef<Part> Mine = parts();
  const llvm::ArrayRef<Part> Theirs = Other.parts();
  return std::lexicographical_compare(Mine.begin(), Mine.end(), Theirs.begin(),
                                      Theirs.end());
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
