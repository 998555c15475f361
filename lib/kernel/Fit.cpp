#include "lib/kernel/Fit.h"
#include "llvm/Support/MathExtras.h"

namespace cujit::kernel {
namespace {

/// What comes of one argument.
struct Outcome {
  enum Grade : uint8_t { Fits, Unknown, MayWork, Fails };
  Grade Is = Fits;
  Misfit::Kind Why = Misfit::Misread;
};

/// Where each of a list of values begins, and last where they end. It stops at
/// the first that is not known.
using Layout = std::vector<uint64_t>;

} // namespace

static Outcome fails(Misfit::Kind Why, bool MayWork = false) {
  return {MayWork ? Outcome::MayWork : Outcome::Fails, Why};
}

static Layout layOut(llvm::ArrayRef<Type> Types) {
  Layout Offsets;
  uint64_t End = 0;
  for (const Type &Each : Types) {
    if (!Each.Size || !Each.Alignment)
      return Offsets;
    Offsets.push_back(llvm::alignTo(End, Each.Alignment));
    End = Offsets.back() + Each.Size;
  }
  Offsets.push_back(End);
  return Offsets;
}

/// Signedness does not count: the bits arrive.
static bool holds(const Type &Integer, int64_t Value) {
  if (Integer.Is == Type::Bool)
    return Value == 0 || (Value & 0xFF) != 0;
  return llvm::isIntN(8 * Integer.Size, Value) ||
         llvm::isUIntN(8 * Integer.Size, Value);
}

static Outcome judgeElements(const HostValue &Given, const Type &Wanted) {
  // Such memory has no type of its own, and may be put to another use.
  const bool IsUntyped =
      Given.Is == HostValue::Stored || Given.Is == HostValue::DeviceMemory;
  const Type &Held = IsUntyped ? Given.Pointee : Given.Of;
  const bool TakesAny = Wanted.Is == Type::Void || Wanted.Is == Type::Record ||
                        (Wanted.Is != Type::Bool && Wanted.laneSize() == 1);
  if (TakesAny || (IsUntyped && (!Held.isNumber() || Held.laneSize() == 1)) ||
      Given.Is == HostValue::Ctypes)
    return {};
  if (!Held.isNumber() || !Wanted.isKnown())
    return {Outcome::Unknown};
  const bool Floats = Wanted.Is == Type::Floating;
  if (Held.laneSize() == Wanted.laneSize() &&
      (Held.Is == Type::Floating) == Floats)
    return {};
  // Kernels move narrow data in wide words, and 16-bit floats travel as
  // integers where NumPy has no type for them.
  const bool IsWord = Wanted.Lanes > 1
                          ? Held.laneSize() < Wanted.laneSize() || !Floats
                          : !Floats && !Wanted.IsSigned && Held.Size == 1;
  const bool IsBits = Held.Size == 2 && Wanted.laneSize() == 2;
  return fails(Misfit::OtherElements, IsUntyped || IsWord || IsBits);
}

static Outcome judgeIntegers(const HostValue &Given, const Passed &Sent,
                             const Type &Wanted) {
  const bool IsZero = Given.Is == HostValue::None;
  if (Sent.As.Size >= Wanted.Size) {
    if (Sent.As.Size == Wanted.Size || IsZero)
      return {};
    if (Given.IsAddress)
      return fails(Misfit::PointerForNumber);
    if (Given.Integer)
      return holds(Wanted, *Given.Integer) ? Outcome() : fails(Misfit::TooWide);
    return Given.Is == HostValue::PythonInt
               ? Outcome()
               : fails(Misfit::TooWide, /*MayWork=*/true);
  }
  if (Sent.After == Beyond::Garbage)
    return fails(Misfit::TooNarrow);
  if (!Sent.As.IsSigned || Given.IsNotNegative || Given.Integer >= 0)
    return {};
  return fails(Misfit::TooNarrow, /*MayWork=*/!Given.Integer);
}

static Outcome judgeNumbers(const HostValue &Given, const Passed &Sent,
                            const Type &Wanted) {
  const Type &As = Sent.As;
  const bool Floats = Wanted.Is == Type::Floating;
  if (As.Is != Type::Floating && !Floats && Wanted.Lanes == 1 && As.Lanes == 1)
    return judgeIntegers(Given, Sent, Wanted);
  if ((As.Is == Type::Floating) == Floats && As.Size == Wanted.Size &&
      (As.Lanes == Wanted.Lanes || !Floats))
    return {};
  // Zero has the same bits in every type.
  const bool IsZero = (Given.Integer == 0 || Given.Is == HostValue::None) &&
                      (As.Size >= Wanted.Size || Sent.After == Beyond::Zeros);
  const bool IsBits = As.Size == Wanted.Size &&
                      Given.Is != HostValue::PythonInt &&
                      Given.Is != HostValue::PythonFloat &&
                      (As.Size == 2 || As.Lanes != Wanted.Lanes);
  return fails(Misfit::Misread, IsZero || IsBits);
}

static Outcome judge(const HostValue &Given, const Passed &Sent,
                     const Parameter &Wanted) {
  const Type &Own = Wanted.Own;
  if (Given.Is == HostValue::NotItsAddress)
    return fails(Misfit::NotItsAddress);
  if (Sent.Is == Passed::Refused)
    return fails(Misfit::Refused);
  // An array of one address is a way to pass a pointer.
  const bool MayBeAddress =
      !Sent.As.isKnown() || (Sent.As.Is == Type::Integer && Sent.As.Size == 8);
  if (Given.Is == HostValue::HostArray && Sent.Is != Passed::Unknown &&
      Own.Is == Type::Pointer && (!MayBeAddress || Given.Elements > 1))
    return fails(Misfit::HostArray);
  if (Sent.Is != Passed::Value || !Own.isKnown())
    return {Outcome::Unknown};
  if (Own.Is == Type::Record || Sent.As.Is == Type::Record) {
    if (!Own.Size || !Sent.As.Size || Sent.As.Size > Own.Size ||
        Sent.After == Beyond::Packed)
      return {Own.Size && Own.Size == Sent.As.Size ? Outcome::Fits
                                                   : Outcome::Unknown};
    return Sent.As.Size == Own.Size
               ? Outcome()
               : fails(Misfit::TooNarrow, Sent.After == Beyond::Zeros);
  }
  if (Sent.As.Is == Type::Pointer && Own.Is == Type::Pointer)
    return judgeElements(Given, Wanted.Pointee);
  // A kernel may take an address as an integer.
  if (Sent.As.Is == Type::Pointer)
    return Own.Is == Type::Integer && Own.Size == 8 && Own.Lanes == 1
               ? Outcome()
               : fails(Misfit::PointerForNumber, Given.Integer == 0);
  return judgeNumbers(Given, Sent,
                      Own.Is == Type::Pointer ? Type::integer(8, false) : Own);
}

/// In a packed buffer, an argument of the wrong size is harmless only if what
/// follows still lies in its place.
static Outcome judgePlace(Outcome Alone, size_t Index, const Layout &Sent,
                          const Layout &Wanted, bool SameSize) {
  const bool IsPlaced = Index < Sent.size() && Index < Wanted.size();
  if (Alone.Is == Outcome::Fails)
    return Alone;
  if (IsPlaced && Sent[Index] != Wanted[Index])
    return fails(Misfit::Misplaced);
  if (SameSize)
    return Alone;
  if (Index + 1 >= Sent.size() || Index + 1 >= Wanted.size())
    return Alone.Is == Outcome::Fits ? Outcome{Outcome::Unknown} : Alone;
  if (Sent[Index + 1] == Wanted[Index + 1])
    return Alone;
  return fails(Sent[Index + 1] < Wanted[Index + 1] ? Misfit::TooNarrow
                                                   : Misfit::TooWide);
}

static void record(Fit &Result, const Outcome &Found, size_t Argument,
                   size_t Index, const Signature &Kernel) {
  const Parameter &Wanted = Kernel.Parameters[Index];
  if (Found.Is >= Outcome::MayWork)
    Result.Misfits.push_back(
        {Found.Why, Argument, Index, Found.Is == Outcome::MayWork});
  else if (Found.Is == Outcome::Unknown && Result.WhyUnknown.empty())
    Result.WhyUnknown =
        Wanted.Own.isKnown() &&
                (Wanted.Own.Is != Type::Pointer || Wanted.Pointee.isKnown())
            ? "the type of argument " + std::to_string(Argument + 1) +
                  " is not known"
            : "the type of '" + Wanted.Spelling + "' is not known";
}

/// The fields of a buffer need not be one for each parameter.
static void fitBuffer(const Launch &Call, const Signature &Kernel,
                      const Layout &Wanted, Fit &Result) {
  for (size_t Index = 0; Index < Kernel.Parameters.size(); ++Index) {
    const Parameter &Each = Kernel.Parameters[Index];
    const auto Field = llvm::find_if(Call.Arguments, [&](const HostValue &V) {
      return Index < Wanted.size() && V.Offset &&
             *V.Offset + V.Of.Size > Wanted[Index];
    });
    const size_t Argument = Field - Call.Arguments.begin();
    Outcome Found{Outcome::Unknown};
    if (Field != Call.Arguments.end() && Field->Of.Is != Type::Record &&
        Each.Own.Is != Type::Record && Each.Own.Lanes == 1) {
      Passed Sent = marshal(Call.Through, *Field);
      Sent.After = Beyond::Garbage;
      Found = *Field->Offset == Wanted[Index] ? judge(*Field, Sent, Each)
                                              : fails(Misfit::Misplaced);
    }
    record(Result, Found, Argument, Index, Kernel);
    if (Found.Is == Outcome::Fails)
      return;
  }
  if (!Result.Bytes || !Call.BufferSize)
    Result.WhyUnknown =
        "the length of the buffer cannot be held against the parameters";
  // Only NVIDIA's driver is known to refuse a longer one.
  else if (Call.BufferSize < Result.Bytes ||
           (Call.BufferSize > Result.Bytes && !Call.IsHip))
    Result.Misfits.assign(
        {{Call.BufferSize < Result.Bytes ? Misfit::BufferTooShort
                                         : Misfit::BufferTooLong}});
}

static void fitEach(const Launch &Call, const Signature &Kernel,
                    const Layout &Wanted, Fit &Result) {
  std::vector<Passed> Sent;
  std::vector<Type> Types;
  for (const HostValue &Each : Call.Arguments) {
    Sent.push_back(marshal(Call.Through, Each));
    // PyCUDA does not align what it takes from an array.
    Types.push_back(Sent.back().Is == Passed::Value &&
                            Each.Is != HostValue::HostArray
                        ? Sent.back().As
                        : Type());
  }
  if (Call.Through == Interface::HipTuple)
    for (Type &Each : Types)
      Each.Alignment = std::min(Each.Size, 8U);
  Layout Offsets = layOut(Types);
  // Only NVIDIA's driver is known to refuse a longer buffer.
  if (Call.IsHip && Offsets.size() > Types.size() && Result.Bytes)
    Offsets.back() = std::min<uint64_t>(Offsets.back(), *Result.Bytes);
  bool IsInStep = packs(Call.Through);
  for (size_t I = 0; I < std::min(Sent.size(), Kernel.Parameters.size()); ++I) {
    const Parameter &Each = Kernel.Parameters[I];
    Outcome Found = judge(Call.Arguments[I], Sent[I], Each);
    if (IsInStep && Types[I].Size && Each.Own.Size)
      Found =
          judgePlace(Found, I, Offsets, Wanted, Types[I].Size == Each.Own.Size);
    IsInStep &= Found.Is != Outcome::Fails;
    record(Result, Found, I, I, Kernel);
  }
}

Fit fitOf(const Launch &Call, const Signature &Kernel) {
  Fit Result;
  std::vector<Type> Types;
  Types.reserve(Kernel.Parameters.size());
  for (const Parameter &Each : Kernel.Parameters)
    Types.push_back(Each.Own);
  Layout Wanted = layOut(Types);
  const bool IsComplete = Kernel.WhyIncomplete.empty();
  if (Wanted.size() > Types.size() && IsComplete)
    Result.Bytes = Wanted.back();
  else
    Wanted.resize(std::min(Wanted.size(), Types.size()));

  const size_t Given = Call.Arguments.size();
  // The bytes of a host array may stand for several parameters.
  const bool MaySpread =
      packs(Call.Through) &&
      llvm::any_of(llvm::zip(Call.Arguments, Types), [](const auto &Pair) {
        const auto &[Value, Own] = Pair;
        return Own.Is != Type::Pointer && (Value.Is == HostValue::HostArray ||
                                           Value.Of.Is == Type::Record);
      });
  if (Call.Through == Interface::Buffer)
    fitBuffer(Call, Kernel, Wanted, Result);
  else if (Call.HasAllArguments && Given < Types.size() && !MaySpread)
    Result.Misfits.push_back({Misfit::TooFew, Given, Given});
  else if (IsComplete && Given > Types.size())
    Result.Misfits.push_back({Misfit::TooMany, Types.size(), Types.size()});
  else if (MaySpread && Given != Types.size())
    Result.WhyUnknown = "one argument may hold several parameters";
  else
    fitEach(Call, Kernel, Wanted, Result);

  if (!IsComplete)
    Result.WhyUnknown = Kernel.WhyIncomplete;
  else if (!Call.HasAllArguments && Call.Through != Interface::Buffer)
    Result.WhyUnknown = "the list of arguments is not all in view";
  return Result;
}

} // namespace cujit::kernel
