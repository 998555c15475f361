// What registers and variables hold.
#ifndef CUJIT_ANALYSIS_VALUE_H
#define CUJIT_ANALYSIS_VALUE_H

#include "lib/analysis/Term.h"

namespace cujit::analysis {

using ObjectId = uint32_t;
constexpr ObjectId NoObject = 0;

/// One call of a function, as the chain of calls that led to it.
struct Activation {
  const ir::Function *Fn = nullptr;
  const ir::Op *CallSite = nullptr;
  const Activation *Caller = nullptr;
  unsigned Depth = 0;

  const Activation *outermost() const {
    return Caller ? Caller->outermost() : this;
  }
};

struct Place {
  const ir::Op *At = nullptr;
  const Activation *In = nullptr;

  explicit operator bool() const { return At != nullptr; }
};

struct Value {
  enum Kind : uint8_t {
    Unset,
    None,
    /// An integer. A bare symbol also stands for any unknown value.
    Number,
    /// An object, or a place within it.
    Reference,
  };

  Kind Is = Unset;
  /// Points at the object's elements, as a `char *` into a string does.
  bool Raw = false;
  /// Its storage may have been moved or freed since it was taken.
  bool Stale = false;
  /// A pointer that is an object with an address of its own, as in ctypes.
  bool IsPointerObject = false;
  /// A number as it was written, and not the result of arithmetic.
  bool IsLiteral = false;
  /// A device allocator is known to have given it.
  bool IsOnDevice = false;
  /// In a list of a kernel's arguments, it has served a launch.
  bool WasLaunched = false;
  ObjectId Target = NoObject;
  /// The variable that it was read from.
  ObjectId Via = NoObject;
  Term Amount; ///< The number, or the offset in elements.
  /// The call, such as c_str(), that gave out the pointer for reading only.
  const ir::Op *ConstView = nullptr;
  /// The retrieval whose output this variable was meant to refer to.
  const ir::Op *Expects = nullptr;
  /// The conversion to `void *`, which tells what it points to.
  const ir::Op *TypedAt = nullptr;

  static Value none() {
    Value V;
    V.Is = None;
    return V;
  }
  static Value number(const Term &T) {
    Value V;
    V.Is = Number;
    V.Amount = T;
    return V;
  }
  static Value symbol(Symbol S) { return number(Term::of(S)); }
  static Value reference(ObjectId Id, bool Raw = false) {
    Value V;
    V.Is = Reference;
    V.Target = Id;
    V.Raw = Raw;
    return V;
  }

  bool isNumber() const { return Is == Number; }
  bool isReference() const { return Is == Reference; }
  bool isNull() const { return Is == None || (isNumber() && Amount == 0); }
  Symbol asSymbol() const { return isNumber() ? Amount.asSymbol() : NoSymbol; }
  std::optional<int64_t> asConstant() const {
    if (isNumber() && Amount.isConstant())
      return Amount.constant();
    return std::nullopt;
  }
  bool operator==(const Value &Other) const {
    return Is == Other.Is && Target == Other.Target && Amount == Other.Amount &&
           Raw == Other.Raw && ConstView == Other.ConstView;
  }
};

struct Item {
  Value Held;
  const ir::Span *Where = nullptr; ///< The expression that was stored.
};

} // namespace cujit::analysis

#endif
