// One operation applied to one path, with the means that its models share.
#ifndef CUJIT_ANALYSIS_OPERATION_H
#define CUJIT_ANALYSIS_OPERATION_H

#include "lib/analysis/Executor.h"

namespace cujit::analysis {

class Operation {
public:
  Operation(Executor &Engine, Frame &Scope, const ir::Op &Op, State &Path,
            Outcomes &Next);

  /// Applies the operation to the path, and passes on any others that result.
  /// False if the path itself goes no further.
  bool run();

  /// Passes on another path, whose operation gave \p Result.
  void fork(State Other, Value Result);
  void forkThrow(State Other, llvm::StringRef ClassName = "");
  /// This path goes no further; returns a value for the model to give back.
  Value abandon();

  Value arg(size_t Index) const {
    return Index < Args.size() ? Args[Index] : Value();
  }
  Argument argument(size_t Index) const {
    return {arg(Index),
            Index < Op.ArgSpans.size() ? &Op.ArgSpans[Index] : nullptr};
  }
  Place place() const { return {&Op, Scope.Call}; }
  const ir::Unit &unit() const { return *Scope.function().Owner; }
  ir::Semantics language() const { return ir::semanticsOf(unit()); }

  /// A symbol or an object that every path gets from this operation.
  Symbol newSymbol(const SymbolInfo &Info);
  Value make(Object Made);
  Value unknown(llvm::ArrayRef<Value> MadeFrom = {},
                Origin From = Origin::Unknown);
  Value test(const Fact &F);
  /// The value as an integer, which is unknown if it is not one.
  Term numberOf(const Value &V);

  Value load(const Value &Pointer);
  void store(const Value &Pointer, const Argument &Stored);
  /// What a ctypes scalar holds; any other value as it is.
  Value unbox(const Value &V);
  void use(Use::Kind How, const Argument &Subject,
           std::optional<Term> Extent = std::nullopt,
           ir::Storage Into = ir::Storage::Unknown,
           const ApiCall *By = nullptr);
  /// Forgets what unknown code may have changed through \p V.
  void invalidate(const Value &V);
  /// The object's storage may move or go: the pointers into it become stale.
  void relocate(ObjectId Id);
  /// Unknown code gets \p V and may keep it.
  void escape(const Value &V);

  Executor &Engine;
  Frame &Scope;
  const ir::Op &Op;
  State &Path;
  llvm::SmallVector<Value, 4> Args;

private:
  Value evaluate();
  void conclude(State &S, Value Result) const;
  World::Key nextKey(uint64_t Kind);

  Outcomes &Next;
  unsigned Made = 0;
  bool Abandoned = false;
};

/// A term that is non-zero exactly when \p V counts as true.
Term truthOf(const State &S, const Value &V, bool EmptyIsFalse);

/// Spells \p V for a key of World::pureResult.
void addToKey(llvm::raw_ostream &Key, const Value &V);
/// An unknown value that is the same whenever \p Call has the same arguments.
/// Unless it is \p Revealing, testing it says nothing about the arguments.
Value pureResult(Operation &Now, std::string Call, bool Revealing = true);

Value applyBinary(Operation &Now);
Value applyCall(Operation &Now);
Value applyBuiltin(Operation &Now);
Value applyUnknown(Operation &Now);
/// Calls the API function with the arguments from \p First on. None if they do
/// not fit its parameters.
std::optional<Value> applyApi(Operation &Now, const ir::Op &Named,
                              size_t First);
/// Runs \p Callee and forks each of its paths; a set \p Result replaces its
/// own.
Value applyFunction(Operation &Now, const ir::Function &Callee,
                    llvm::ArrayRef<Value> Args,
                    llvm::ArrayRef<ObjectId> Captured = {},
                    const Value &Result = {});
bool isWorthEntering(const Operation &Now, const ir::Function &Callee);

} // namespace cujit::analysis

#endif
