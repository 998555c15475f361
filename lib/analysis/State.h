// Everything that is known at one point of a path. Copies are cheap.
#ifndef CUJIT_ANALYSIS_STATE_H
#define CUJIT_ANALYSIS_STATE_H

#include "lib/analysis/ObjectTable.h"
#include "lib/analysis/World.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cujit::analysis {

/// A branch that a path took when both ways were open.
struct Step {
  const Step *Previous = nullptr;
  const ir::Terminator *At = nullptr;
  const Activation *In = nullptr;
  Term Condition;
  bool Taken = false;
  unsigned Depth = 0;
};

/// The last step that two paths share.
const Step *commonStep(const Step *A, const Step *B);

class State {
public:
  explicit State(World &Shared) : Known(Shared.symbols()), Shared(&Shared) {}

  World &world() const { return *Shared; }
  const SymbolInfo &info(Symbol S) const { return Shared->info(S); }

  /// Null only for an object that this path never made.
  const Object *find(ObjectId Id) const {
    const Object *Own = Objects.find(Id);
    return Own ? Own : Shared->identity(Id).Initial.get();
  }
  /// The object that \p V refers to, which for an unknown value is external.
  ObjectId idOf(const Value &V) const;
  const Object *objectOf(const Value &V) const { return find(idOf(V)); }
  Object &edit(ObjectId Id);
  void put(ObjectId Id, Object Made) {
    Objects.slot(Id) = CopyOnWrite(std::move(Made));
  }

  const Handle *findHandle(Symbol Id) const;
  Handle *findHandle(Symbol Id);

  bool succeeded(Symbol Status) const;
  bool failed(Symbol Status) const;
  /// Whether code out of view has tested \p S or something made from it.
  bool isObscured(Symbol S) const { return llvm::is_contained(Obscured, S); }
  void obscure(Symbol S);

  /// The symbols that \p V is made from, directly or not.
  SymbolSet sourcesOf(const Value &V) const;
  /// Whether \p V bears on a check, so that paths that differ in it stay apart.
  bool isTracked(const Value &V) const;
  bool isTracked(const Term &T) const;
  bool isTracked(const Object &O) const;
  /// Visits the objects that may differ from those of \p Other in something
  /// tracked or in a module, until \p Visit returns false.
  bool forEachNotableDifference(const State &Other,
                                ObjectTable::Visitor Visit) const;
  /// Visits every value that can be reached from \p From, itself included.
  void forEachReachable(llvm::ArrayRef<Value> From,
                        llvm::function_ref<void(const Value &)> Visit) const;
  /// The number of elements; a symbol that lasts until it may have changed.
  Term lengthOf(ObjectId Id) const;
  /// The number of bytes that may be written at \p Pointer, if known.
  std::optional<Term> roomAt(const Value &Pointer) const;

  /// Whether the running NVRTC may be that release, as far as tests have shown.
  bool mayBeRelease(int Major, int Minor) const;

  struct Register {
    unsigned Depth;
    ir::Reg Number;
    Value Held;
  };

  ObjectTable Objects;
  Facts Known;
  std::vector<Register> Registers;
  std::vector<Handle> Handles;
  llvm::SmallVector<Symbol, 4> Obscured;
  const Step *Trace = nullptr;
  /// The class of the exception in flight; empty if it is not known.
  llvm::StringRef Exception;
  /// Where the root last returned or threw.
  const ir::Span *LeftAt = nullptr;
  /// The path rests on a guess, such as that an unknown call throws.
  bool Unsure = false;
  /// An API call other than a compile has failed.
  bool OtherFailure = false;
  /// Any API call has failed since code was last fetched.
  bool FailureSinceFetch = false;
  bool HoldsLock = false;
  /// The epoch that a merge gave this path, if it has not run since. Nothing
  /// has been read under it, so it serves the next merge too.
  Symbol UnreadEpoch = NoSymbol;
  /// The members of each PathSet: all that an observer may change.
  using Mark = std::pair<llvm::StringRef, Symbol>;
  mutable llvm::SmallVector<Mark, 0> Marks;

private:
  World *Shared;
};

/// The symbols that a condition compares, looking through nested tests.
SymbolSet testedSymbols(const State &S, const Term &Condition);

} // namespace cujit::analysis

#endif
