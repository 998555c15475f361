// The identities that all paths of one run share. Naming symbols and objects by
// where they arise lets paths that did the same thing be merged.
#ifndef CUJIT_ANALYSIS_WORLD_H
#define CUJIT_ANALYSIS_WORLD_H

#include "lib/analysis/Facts.h"
#include "lib/analysis/Handle.h"
#include "lib/analysis/Object.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace cujit::analysis {

class World {
public:
  /// Two pointers and two numbers that together name a thing.
  using Key = std::tuple<const void *, const void *, uint64_t, uint64_t>;

  /// What nvrtcVersion reports.
  static constexpr Symbol MajorVersion = 1;
  static constexpr Symbol MinorVersion = 2;

  World();

  const SymbolInfo &info(Symbol S) const { return Symbols[S]; }
  SymbolInfo &editInfo(Symbol S);
  const SymbolTable &symbols() const { return Symbols; }
  Symbol freshSymbol(SymbolInfo Info = {});
  /// The symbol called \p Name; \p Info describes it if it is new.
  Symbol symbol(const Key &Name, const SymbolInfo &Info);
  /// The symbol that is 1 where \p F holds and 0 elsewhere.
  Symbol testOf(const Fact &F);
  /// The result of a pure call, the same for the same callee and arguments.
  Symbol &pureResult(llvm::StringRef Call) { return PureResults[Call]; }

  ObjectId freshObject();
  /// \p Label is the variable's name, for messages.
  ObjectId object(const Key &Name, llvm::StringRef Label = "");
  /// What an unknown pointer points to.
  ObjectId pointee(Symbol Pointer);
  /// Likewise, if any path has looked there.
  ObjectId knownPointee(Symbol Pointer) const {
    return Pointees.lookup(Pointer);
  }
  ObjectId field(ObjectId Parent, int64_t Element, llvm::StringRef Name);
  ObjectId global(llvm::StringRef Name);

  struct Identity {
    /// For objects that exist before any path touches them, how they start.
    CopyOnWrite<Object> Initial;
    /// Where the unknown values that it holds come from.
    Origin From = Origin::Unknown;
    Symbol Pointer = NoSymbol;
    ObjectId Parent = NoObject;
    int64_t Element = 0;
    llvm::StringRef Name;
    llvm::SmallVector<ObjectId, 0> Fields;
  };
  const Identity &identity(ObjectId Id) const { return Identities[Id]; }

  const Activation *activation(const Activation *Caller, const ir::Op *CallSite,
                               unsigned Tick, const ir::Function &Fn);

  /// How much the world held at some time.
  struct Age {
    size_t Symbols = 0;
    size_t Objects = 0;
    size_t Written = 0;
    size_t Edits = 0;
  };
  Age mark();
  /// Undoes all since \p Then. Later marks, and paths made since, become void.
  void rewind(const Age &Then);

  /// Every object written so far, in order; loops widen what they wrote.
  std::vector<ObjectId> Written;
  /// The root is a guess at the order in which methods are called.
  bool GuessesOrder = false;

private:
  ObjectId addLazy(Identity Added, bool External);

  SymbolTable Symbols;
  std::deque<Identity> Identities;
  llvm::DenseMap<Key, Symbol> SymbolNames;
  llvm::DenseMap<Key, ObjectId> ObjectNames;
  llvm::DenseMap<Symbol, ObjectId> Pointees;
  llvm::StringMap<ObjectId> Globals;
  llvm::StringMap<Symbol> PureResults;
  std::map<Fact, Symbol> Tests;
  std::map<Key, Activation> Activations;
  /// What the first MarkedSymbols symbols were before each edit.
  std::vector<std::pair<Symbol, SymbolInfo>> Edits;
  size_t MarkedSymbols = 0;
};

} // namespace cujit::analysis

#endif
