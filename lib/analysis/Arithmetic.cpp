// Binary operators and truth.
#include "lib/analysis/Operation.h"
#include "lib/analysis/Sequences.h"
#include "lib/analysis/Texts.h"
#include "lib/analysis/Versions.h"
#include "lib/api/Hints.h"

using cujit::ir::Operator;
using cujit::ir::Storage;

namespace cujit::analysis {

Term truthOf(const State &S, const Value &V, bool EmptyIsFalse) {
  if (V.Is == Value::Unset)
    return Term::of(S.world().freshSymbol());
  if (!V.isReference())
    return V.Amount;
  const Object *O = S.find(V.Target);
  if (!EmptyIsFalse || V.Raw || !O || O->Kind == Storage::Record ||
      O->Kind == Storage::File || O->Kind == Storage::Cell || O->Temporary)
    return 1;
  if (O->Kind == Storage::Box && !O->Items.empty())
    return truthOf(S, O->Items[0].Held, /*EmptyIsFalse=*/false);
  // A copy of an unknown text is empty exactly when that text is false.
  return O->SameAs ? Term::of(O->SameAs) : S.lengthOf(V.Target);
}

static bool isComparison(Operator Oper) {
  return Oper >= Operator::Equal && Oper <= Operator::GreaterEqual;
}

static Fact relation(Operator Oper, const Term &Difference) {
  switch (Oper) {
  case Operator::Equal:
    return Fact::equal(Difference, 0);
  case Operator::NotEqual:
    return Fact::differs(Difference, 0);
  case Operator::Less:
    return Fact::atMost(Difference, -1);
  case Operator::LessEqual:
    return Fact::atMost(Difference, 0);
  case Operator::Greater:
    return Fact::atLeast(Difference, 1);
  default:
    return Fact::atLeast(Difference, 0);
  }
}

/// Orders a pair such as (major, minor) as one number.
static std::optional<Term> pairRank(const State &S, const Value &V) {
  const Object *O = V.isReference() ? S.find(V.Target) : nullptr;
  if (!O || O->Kind != Storage::Tuple || O->Items.empty() ||
      O->Items.size() > 2)
    return std::nullopt;
  Term Rank;
  int64_t Weight = 1000;
  for (const Item &Part : O->Items) {
    if (!Part.Held.isNumber())
      return std::nullopt;
    Rank = Rank + Part.Held.Amount * std::exchange(Weight, 1);
  }
  return Rank;
}

/// A term with the sign of A - B, if the two can be compared.
static std::optional<Term> difference(Operation &Now, const Value &A,
                                      const Value &B) {
  const State &S = Now.Path;
  if (A.Is == Value::None || B.Is == Value::None) {
    const Value &Other = A.Is == Value::None ? B : A;
    const Symbol Unknown = Other.asSymbol();
    const bool IsKnownNumber =
        Other.isNumber() &&
        (!Unknown || S.info(Unknown).From == Origin::Status ||
         S.info(Unknown).From == Origin::OutputSize);
    return Other.isReference() || IsKnownNumber ? Term(1) : Other.Amount;
  }
  if (A.isNumber() && B.isNumber())
    return A.Amount - B.Amount;
  if (A.isNull() || B.isNull())
    return A.isNull() ? truthOf(S, B, Now.language().EmptyIsFalse) * -1
                      : truthOf(S, A, Now.language().EmptyIsFalse);
  if (A.isReference() && A.Target == B.Target)
    return A.Amount - B.Amount;
  if (Now.language().HasPointers && A.isReference() && B.isReference()) {
    auto IsOwn = [&](const Value &V) {
      return !S.world().identity(V.Target).Pointer;
    };
    return IsOwn(A) && IsOwn(B) ? std::optional(Term(1)) : std::nullopt;
  }
  if (auto First = pairRank(S, A), Second = pairRank(S, B); First && Second) {
    // A binding's (status,) is compared as the status itself.
    const auto &Left = S.find(A.Target)->Items;
    const auto &Right = S.find(B.Target)->Items;
    return Left.size() == 1 && Right.size() == 1
               ? Left[0].Held.Amount - Right[0].Held.Amount
               : *First - *Second;
  }
  if (Now.Op.Oper == Operator::Equal || Now.Op.Oper == Operator::NotEqual)
    return textDifference(S, A, B);
  return std::nullopt;
}

/// The quotient by a positive constant, tied to the dividend by a fact.
static Value divide(Operation &Now, const Term &Dividend, int64_t Divisor) {
  if (Dividend.isConstant() && Dividend.constant() >= 0)
    return Value::number(Dividend.constant() / Divisor);
  if (Divisor == 1)
    return Value::number(Dividend);
  const bool OfSizes = llvm::all_of(Dividend.parts(), [&](const Term::Part &P) {
    return Now.Path.info(P.first).From == Origin::OutputSize;
  });
  Value Quotient =
      OfSizes ? Now.unknown({}, Origin::Merged) : Now.unknown(Now.Args);
  if (Now.Path.isTracked(Dividend) &&
      !Now.Path.Known.assume(
          {Dividend - Quotient.Amount * Divisor, {0, Divisor - 1}, false}))
    return Now.abandon();
  return Quotient;
}

static std::optional<Value> arithmetic(Operation &Now, const Term &A,
                                       const Term &B) {
  if (const bool Divides = Now.Op.Oper == Operator::Divide;
      (Divides || Now.Op.Oper == Operator::Modulo) && B.isConstant())
    if (const auto Parts = divideVersion(Now.Path.world(), A, B.constant()))
      return Value::number(Divides ? Parts->Quotient : Parts->Remainder);
  switch (Now.Op.Oper) {
  case Operator::Add:
    return Value::number(A + B);
  case Operator::Subtract:
    return Value::number(A - B);
  case Operator::Multiply:
    if (A.isConstant() || B.isConstant())
      return Value::number(A.isConstant() ? B * A.constant()
                                          : A * B.constant());
    return std::nullopt;
  case Operator::Divide:
    if (B.isConstant() && B.constant() > 0)
      return divide(Now, A, B.constant());
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

static std::optional<Value> onObjects(Operation &Now, const Value &A,
                                      const Value &B) {
  const Operator Oper = Now.Op.Oper;
  if (A.Raw && A.Target == B.Target && Oper == Operator::Subtract)
    return Value::number(A.Amount - B.Amount);
  if ((A.Raw || Now.language().HasPointers) && A.isReference() &&
      B.isNumber() && (Oper == Operator::Add || Oper == Operator::Subtract)) {
    Value Moved = A;
    Moved.TypedAt = nullptr;
    Moved.Amount =
        Oper == Operator::Add ? A.Amount + B.Amount : A.Amount - B.Amount;
    return Moved;
  }
  const Object *Sequence = Now.Path.find(A.isReference() ? A.Target : B.Target);
  if (!Now.language().HasSequenceOperators || !Sequence ||
      (!Sequence->isText() && !Sequence->isGrowable()))
    return std::nullopt;
  // What an operator does with a foreign array depends on its library.
  if (Sequence->Kind == Storage::CBuffer && Oper != Operator::Multiply)
    return std::nullopt;
  if (Oper == Operator::Multiply)
    return A.isReference() ? repeat(Now, 0, 1) : repeat(Now, 1, 0);
  if (Oper == Operator::Modulo && A.isReference())
    return format(Now, Sequence->Kind);
  // The left one decides between bytes and a bytearray.
  const bool IsOpen = !A.isReference() && Sequence->Kind != Storage::Str;
  // Path objects are joined with a slash.
  if (Sequence->isText() && (Oper == Operator::Add || Oper == Operator::Divide))
    return concatenate(Now, {Now.argument(0), Now.argument(1)},
                       IsOpen ? Storage::Unknown : Sequence->Kind);
  if (Oper == Operator::Add)
    return joinLists(Now);
  return std::nullopt;
}

/// `+=` and `*=` change a bytearray for everyone who holds it.
static Value inPlace(Operation &Now, const Value &Result) {
  const Object *Left = Now.Path.find(Now.Args[0].Target);
  if (!Now.Op.has(ir::Shared) || Now.Args[0].Raw || !Left ||
      Left->Kind != Storage::ByteArray || !Result.isReference())
    return Result;
  Now.Args[1] = Result;
  return assign(Now);
}

Value applyBinary(Operation &Now) {
  const Value &A = Now.Args[0];
  const Value &B = Now.Args[1];
  std::optional<Value> Result;
  if (A.Is == Value::Unset || B.Is == Value::Unset)
    return Now.unknown();
  if (const Symbol Compared = (A.isNull() ? B : A).asSymbol();
      Compared && Now.Op.has(ir::OfStatus) &&
      Now.Path.info(Compared).From != Origin::Status)
    Now.Path.world().editInfo(Compared).IsOtherStatus = true;
  if (isComparison(Now.Op.Oper)) {
    if (const auto Difference = difference(Now, A, B);
        Difference && Difference->isTame()) {
      const Fact Tested = relation(Now.Op.Oper, *Difference);
      if (!Difference->isConstant())
        Now.Engine.notify(&Observer::onCompare, Now.place(), Tested, Now.Path);
      Result = Now.test(Tested);
    }
  } else if (A.isNumber() && B.isNumber()) {
    Result = arithmetic(Now, A.Amount, B.Amount);
  } else {
    Result = onObjects(Now, A, B);
  }
  if (Result && Result->Amount.isTame())
    return inPlace(Now, *Result);
  return pureResult(Now, std::to_string(static_cast<int>(Now.Op.Oper)) +
                             Now.Op.Name);
}

void addToKey(llvm::raw_ostream &Key, const Value &V) {
  Key << ',' << V.Target << ':' << V.Amount.constant();
  for (const auto &[S, Factor] : V.Amount.parts())
    Key << '+' << S << '*' << Factor;
}

Value pureResult(Operation &Now, std::string Call, bool Revealing) {
  llvm::raw_string_ostream Key(Call);
  for (const Value &Arg : Now.Args) {
    const Object *O = Now.Path.objectOf(Arg);
    if (O && Arg.isReference() && O->hasExactText() && !O->Text.empty()) {
      Key << '"' << O->Text;
      continue;
    }
    // Two copies of one unknown text are the same argument.
    if (O && Arg.isReference() && O->Kind == Storage::String && O->SameAs &&
        !O->Epoch) {
      Key << '=' << O->SameAs;
      continue;
    }
    addToKey(Key, Arg);
    if (!O)
      continue;
    Key << '@' << O->Epoch << '#' << O->Items.size();
    if (O->Length && O->Length->isConstant())
      Key << '/' << O->Length->constant();
  }
  Symbol &Known = Now.Path.world().pureResult(Call);
  if (!Known) {
    SymbolInfo Info =
        Now.Path.info(Now.unknown(Now.Args, Origin::Result).asSymbol());
    if (!Revealing)
      Info.Sources.clear();
    if (api::hints(api::Hint::Version, Now.Op.Name))
      Info.From = Origin::OtherVersion;
    Known = Now.Path.world().freshSymbol(std::move(Info));
  }
  return Value::symbol(Known);
}

} // namespace cujit::analysis
