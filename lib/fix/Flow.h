// Which parts of one function can run after which. It errs towards more paths.
#ifndef CUJIT_FIX_FLOW_H
#define CUJIT_FIX_FLOW_H

#include "lib/fix/Syntax.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"

namespace cujit::fix {

using Nodes = llvm::ArrayRef<const Node *>;

class Flow {
public:
  explicit Flow(const Node &Function);

  /// Whether a path leads from the end of \p From to the start of \p To
  /// without certainly running one of \p Avoid.
  bool reaches(const Node &From, const Node &To, Nodes Avoid = {}) const;
  /// Likewise from the function's entry.
  bool reaches(const Node &To, Nodes Avoid) const;
  /// Whether every path to \p Later, in every #if arm, runs \p Earlier first.
  bool dominates(const Node &Earlier, const Node &Later) const;
  /// Whether a path runs off the end of \p Statement.
  bool completes(const Node &Statement) const;

private:
  using Vertex = unsigned;
  static constexpr Vertex None = ~0U;
  struct Targets {
    Vertex Break = None;
    Vertex Continue = None;
    Vertex Cases = None;
    /// Where an exception leads, and where a jump must stop by.
    Vertex Catch = None;
    Vertex Finally = None;
  };

  Vertex addVertex(Vertex From);
  void link(Vertex From, Vertex To);
  Vertex add(const Node *Code, Vertex From);
  Vertex addStatement(const Node &Statement, Vertex Start);
  Vertex addLoop(const Node &Loop, Vertex Start);
  Vertex addTry(const Node &Try, Vertex Start);
  Vertex labelled(llvm::StringRef Name);

  /// The statement or condition that holds \p Inner.
  const Node *holderOf(const Node &Inner) const;
  bool search(llvm::ArrayRef<Vertex> Starts, const Node &To, Nodes Avoid) const;

  const Node &Function;
  std::vector<llvm::SmallVector<Vertex, 2>> Successors;
  /// Where each statement or condition starts and ends.
  llvm::DenseMap<const Node *, std::pair<Vertex, Vertex>> Places;
  llvm::StringMap<Vertex> Labels;
  /// The ends of the finally clauses that are open, innermost last.
  std::vector<Vertex> Detours;
  Targets Current;
};

/// Whether \p Inner runs whenever \p Outer does, short of an exception.
bool runsWith(const Node &Inner, const Node &Outer);

} // namespace cujit::fix

#endif
