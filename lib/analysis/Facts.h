// The conditions that hold on a path, and what follows from them.
#ifndef CUJIT_ANALYSIS_FACTS_H
#define CUJIT_ANALYSIS_FACTS_H

#include "lib/analysis/Term.h"
#include <deque>
#include <vector>

namespace cujit::analysis {

using SymbolTable = std::deque<SymbolInfo>;

/// One way of having come here: what held, and what merged symbols stood for.
struct Alternative {
  std::vector<Fact> Held;
  std::vector<std::pair<Symbol, Term>> Bindings;
};

/// Reasons with intervals, so it may fail to see a contradiction or a proof,
/// but what it proves is true.
class Facts {
public:
  explicit Facts(const SymbolTable &Symbols) : Symbols(&Symbols) {}

  /// False if that contradicts what is known; the facts are then of no use.
  bool assume(const Fact &F);
  bool allows(llvm::ArrayRef<Fact> All) const;
  bool proves(const Fact &F) const { return !allows(F.negated()); }
  Range bounds(const Term &T) const;
  /// The other symbols that some fact ties \p S to.
  SymbolSet relatedTo(Symbol S) const;

  /// Records that one of the alternatives holds. Merged paths keep their
  /// correlations this way: a later test that rules out all but one brings
  /// that one's facts back.
  void addChoice(std::vector<Alternative> Alternatives);

  /// Keeps what holds here or in \p Other. Each binding gives a new symbol and
  /// its value here and there.
  struct Binding {
    Symbol Merged;
    Term Here;
    Term There;
  };
  void merge(const Facts &Other, llvm::ArrayRef<Binding> Bindings);

  /// What is stored, for printing.
  llvm::ArrayRef<Fact> recorded() const {
    return Known ? llvm::ArrayRef(*Known) : llvm::ArrayRef<Fact>();
  }
  size_t choiceCount() const { return choices().size(); }
  llvm::ArrayRef<Alternative> choice(size_t I) const {
    return choices()[I]->Ways;
  }

private:
  struct Choice {
    std::vector<Alternative> Ways;
    std::vector<Symbol> About; ///< Sorted.
  };

  using SharedChoice = CopyOnWrite<Choice>;
  /// The symbols that an assumption has told something of.
  using News = llvm::SmallVector<Symbol, 16>;

  llvm::ArrayRef<SharedChoice> choices() const {
    return Choices ? llvm::ArrayRef(*Choices) : llvm::ArrayRef<SharedChoice>();
  }
  std::vector<Fact> &editKnown();
  Range directBounds(const Term &T) const;
  bool excludes(const Term &Subject, int64_t Point) const;
  bool record(const Fact &F, News &Learnt);
  bool record(const Alternative &Taken, News &Learnt);
  void refine(Alternative Side, const Facts &Other,
              std::vector<Alternative> &Ways) const;
  void forgetOldest();

  const SymbolTable *Symbols;
  CopyOnWrite<std::vector<Fact>> Known; ///< Normalised, oldest first.
  CopyOnWrite<std::vector<SharedChoice>> Choices;
};

} // namespace cujit::analysis

#endif
