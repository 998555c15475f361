// What variables hold, and the objects and handles that they refer to.
#ifndef CUJIT_ANALYSIS_VALUE_H
#define CUJIT_ANALYSIS_VALUE_H

#include "lib/analysis/Term.h"
#include <memory>

namespace cujit::analysis {

using ObjectId = uint32_t;
constexpr ObjectId NoObject = 0;

/// One call of a function, as the chain of calls that led to it.
struct Activation {
  const ir::Function *Fn = nullptr;
  const ir::Op *CallSite = nullptr;
  const Activation *Caller = nullptr;
  unsigned Depth = 0;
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
  /// A number as it was written, and not the result of arithmetic.
  bool IsLiteral = false;
  ObjectId Target = NoObject;
  /// The variable that it was read from.
  ObjectId Via = NoObject;
  Term Amount; ///< The number, or the offset in elements.
  /// The call, such as c_str(), that gave out the pointer for reading only.
  const ir::Op *ConstView = nullptr;
  /// The retrieval whose output this variable was meant to refer to.
  const ir::Op *Expects = nullptr;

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

/// A retrieved output, or as much of one as an object holds.
struct Content {
  const api::Output *Output = nullptr;
  Place FetchedAt;
  Symbol Size = NoSymbol;
  Term Start; ///< Where in the object it begins.
  bool Binary = false;
  /// Whether its last byte is a terminator; none once that is unclear.
  std::optional<bool> Terminated;
  bool WasRead = false;
  /// The retrieval whose unread output this one overwrote.
  const ir::Op *Overwrote = nullptr;

  bool operator==(const Content &Other) const {
    return FetchedAt.At == Other.FetchedAt.At && Size == Other.Size &&
           Start == Other.Start && Terminated == Other.Terminated;
  }
};

enum class Sharing : uint8_t {
  Unshared,
  IfOneByte, ///< CPython has one object for each one-byte value.
  Constant,  ///< Folded into the code object.
  CopyOnWrite,
};

struct Object {
  ir::Storage Kind = ir::Storage::Unknown;
  Sharing Shares = Sharing::Unshared;
  /// Came from outside the analysed code, where others may see it.
  bool External = false;
  /// Its storage has a new owner, so it outlives its variable.
  bool Moved = false;
  bool Static = false;
  bool PerThread = false;
  bool ReadOnly = false;
  bool Zeroed = false;
  /// It may have items besides those listed.
  bool Open = false;
  /// Some listed items are there on only some of the merged paths.
  bool Loose = false;
  /// Holds a temporary path that the analysed code made.
  bool Temporary = false;
  /// Holds text that is known not to end in a terminator.
  bool Unterminated = false;
  /// Has room for that terminator, but nothing was put there.
  bool HasUnsetByte = false;
  /// Is, or was read from, a file whose name ends in ".ptx".
  bool IsPtxFile = false;
  int ElementSize = 1;
  /// Changes whenever unknown code may have written to it.
  Symbol Epoch = NoSymbol;
  /// The unknown value whose text it has.
  Symbol SameAs = NoSymbol;
  /// The handle that it dies with.
  Symbol Lender = NoSymbol;
  SymbolSet Sources;

  std::optional<Term> Length; ///< In elements.
  std::optional<Term> Reserved;
  llvm::SmallVector<Item, 1> Items;
  /// Its text, with ir::Hole for the parts that are unknown.
  std::string Text = std::string(1, ir::Hole);
  std::optional<Content> Holds;

  llvm::StringRef Class;
  const ir::Unit *Home = nullptr; ///< The unit that knows its class.
  /// For a function value, which holds its captured cells as items.
  const ir::Op *Callable = nullptr;

  const ir::Op *MadeAt = nullptr;
  const ir::Op *SizedAt = nullptr;
  const ir::Op *DiedAt = nullptr;

  bool hasExactText() const { return Text.find(ir::Hole) == std::string::npos; }
  bool isPythonText() const {
    return Kind == ir::Storage::Bytes || Kind == ir::Storage::Str;
  }
  bool isGrowable() const {
    return Kind == ir::Storage::List || Kind == ir::Storage::Tuple ||
           Kind == ir::Storage::Dict || Kind == ir::Storage::Vector;
  }
  /// Whether it is a sequence of characters or bytes, as far as is known.
  bool isText() const {
    return ElementSize == 1 && Kind != ir::Storage::List &&
           Kind != ir::Storage::Tuple && Kind != ir::Storage::Dict &&
           Kind != ir::Storage::Record && Kind != ir::Storage::Cell &&
           Kind != ir::Storage::Box && Kind != ir::Storage::File;
  }
};

struct Option {
  std::string Text; ///< With ir::Hole for unknown parts.
  const ir::Op *MadeAt = nullptr;
  SymbolSet Sources;
};

/// The options of a compile, as far as they are known.
struct OptionList {
  std::vector<Option> Known;
  bool Complete = false; ///< There are no others, and none starts unknown.
};

struct Handle {
  Symbol Id = NoSymbol;
  api::Library Lib = api::Library::Nvrtc;
  Place CreatedAt; ///< Unset if it came from elsewhere.
  Place CompiledAt;
  Place DestroyedAt;
  const api::Function *Creator = nullptr;
  const api::Function *Compiler = nullptr;
  Symbol CreateStatus = NoSymbol;
  Symbol CompileStatus = NoSymbol;
  SymbolSet InputStatuses;
  std::shared_ptr<const OptionList> Options;
  /// Unknown code got it, and may have done anything with it.
  bool Escaped = false;
  /// Something out of view will destroy it.
  bool Owned = false;
  bool LogWasAskedFor = false;
  Value Name;
  bool MayInclude = true;
  /// What the driver goes on using until the handle is destroyed.
  llvm::SmallVector<Value, 0> Retained;
  /// The latest query for each output.
  llvm::SmallVector<std::pair<const api::Output *, const ir::Op *>, 2> Queries;

  const ir::Op *queryFor(const api::Output *Wanted) const {
    for (const auto &[Output, At] : Queries)
      if (Output == Wanted)
        return At;
    return nullptr;
  }
};

} // namespace cujit::analysis

#endif
