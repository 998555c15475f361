// The events that checks observe. Each comes with the path as it was just
// before the event took effect.
#ifndef CUJIT_ANALYSIS_OBSERVER_H
#define CUJIT_ANALYSIS_OBSERVER_H

#include "lib/analysis/queries/PathView.h"

namespace cujit::kernel {
struct Launch;
struct Lookup;
} // namespace cujit::kernel

namespace cujit::analysis {

struct Argument {
  Value Held;
  const ir::Span *Where = nullptr;
};

struct ApiCall {
  const api::Function *Fn = nullptr;
  Place At;
  ir::Convention Binding = ir::Convention::C;
  /// In the order of the C parameters; unset where a binding has none.
  llvm::SmallVector<Argument, 4> Args;
  /// Where the function was named, if it was called through a value.
  const ir::Op *NamedAt = nullptr;
  Value HandleValue;
  Symbol Status = NoSymbol;
  std::shared_ptr<const OptionList> Options;

  const Argument *argument(api::Role R) const {
    const auto Position = Fn->position(R);
    return Position && Args[*Position].Held.Is != Value::Unset
               ? &Args[*Position]
               : nullptr;
  }
};

/// One of the driver's key and value pairs.
struct JitOption {
  int64_t Key = 0;
  Argument Given;
};

inline const Argument *valueOf(int64_t Key, llvm::ArrayRef<JitOption> Options) {
  for (const JitOption &Each : Options)
    if (Each.Key == Key)
      return &Each.Given;
  return nullptr;
}

/// A library writes a log or code into the user's buffer.
struct Write {
  const ApiCall *Call = nullptr;
  /// Null for a log that the driver writes to a buffer given as an option.
  const api::Output *Output = nullptr;
  Argument Destination;
  /// The output's size, or the size that the driver was told.
  Term Size;
  const ir::Span *SizeAt = nullptr;
  bool Binary = false;
};

/// Something looks at the contents of an object.
struct Use {
  enum Kind : uint8_t {
    CString, ///< Reads up to a terminator.
    Copy,    ///< Keeps Extent bytes, in a copy or by shrinking in place.
    Extend,  ///< Puts more text after those Extent bytes.
    Stream,  ///< Prints Extent bytes, or writes them to an unknown stream.
    File,    ///< Writes Extent bytes to a file.
    Image,   ///< Loads or links it; PTX is read up to a terminator.
    Escape,  ///< Hands it to code out of view.
    Peek,    ///< Reads some of it.
  };
  Kind How = Peek;
  Place At;
  Value Subject;
  const ir::Span *Where = nullptr; ///< The expression that gives the object.
  /// Counted from the subject's own offset.
  std::optional<Term> Extent;
  /// For a copy, the kind of storage that receives it.
  ir::Storage Into = ir::Storage::Unknown;
  const ApiCall *By = nullptr;
};

struct Exit {
  enum Kind : uint8_t { Return, Throw, Halt };
  Kind How = Return;
  const ir::Span *Where = nullptr;
  /// Every value that outlives the call: its result, and what the caller's
  /// objects and globals refer to.
  std::vector<Value> Surviving;
  std::vector<Value> Returned;

  bool keeps(Symbol HandleId) const {
    return llvm::any_of(
        Surviving, [&](const Value &V) { return V.asSymbol() == HandleId; });
  }
};

struct Keep;
struct TupleUse;

class Observer {
public:
  virtual ~Observer() = default;

  virtual void onCall(const ApiCall &, PathView) {}
  virtual void onJitOptions(const ApiCall &, llvm::ArrayRef<JitOption>,
                            PathView) {}
  virtual void onWrite(const Write &, PathView) {}
  virtual void onLookup(const kernel::Lookup &, PathView) {}
  virtual void onLaunch(const kernel::Launch &, PathView) {}
  virtual void onUse(const Use &, PathView) {}
  /// A variable that held \p Old is given \p New, a temporary path.
  virtual void onReplace(const Value & /*Old*/, const Value & /*New*/,
                         const ir::Op &, PathView) {}
  /// A test with two possible outcomes took \p Before to \p After.
  virtual void onBranch(PathView /*Before*/, PathView /*After*/) {}
  /// Two numbers are compared; the result is whether \p Tested holds.
  virtual void onCompare(Place, const Fact & /*Tested*/, PathView) {}
  /// A number that is not constant is used on a list or a table, so it may
  /// choose one of the items.
  virtual void onSelect(const Term & /*Key*/, PathView) {}
  /// A value is put into a table or a file; see queries/Caches.h.
  virtual void onKeep(const Keep &, PathView) {}
  /// A binding's result is used whole; see queries/Bindings.h.
  virtual void onTupleUse(const TupleUse &, PathView) {}
  virtual void onDelete(Place, const Argument & /*Path*/, PathView) {}
  virtual void onExit(const Exit &, PathView) {}
  /// \p Complete is false if the step budget ran out first.
  virtual void onEnd(bool /*Complete*/) {}
};

} // namespace cujit::analysis

#endif
