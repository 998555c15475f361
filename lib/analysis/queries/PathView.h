// A path as an observer sees it.
#ifndef CUJIT_ANALYSIS_QUERIES_PATHVIEW_H
#define CUJIT_ANALYSIS_QUERIES_PATHVIEW_H

#include "lib/analysis/Handle.h"

namespace cujit::analysis {

class State;

/// What a path has learnt of a status.
struct Outcome {
  bool Succeeded = false;
  bool Failed = false;
  /// Code that the analysis does not follow may have tested it.
  bool OutOfView = false;

  bool isUntested() const { return !Succeeded && !Failed && !OutOfView; }
  bool mayBeUnnoticedFailure() const { return !Succeeded && !OutOfView; }
};

/// Valid during the event that it comes with.
class PathView {
public:
  PathView(const State &S) : S(S) {}
  /// For the queries. Checks know State by name only.
  const State &state() const { return S; }

  /// The path may not exist: it takes an unknown call to throw, for example.
  bool restsOnGuess() const;
  /// The root is a guess at the order in which an object's methods are called.
  bool guessesOrder() const;
  /// An API call other than a compile has failed.
  bool followsOtherFailure() const;
  /// Any API call has failed since code was last fetched.
  bool followsFailureSinceFetch() const;
  bool isOrdinary() const { return !restsOnGuess() && !followsOtherFailure(); }
  bool isUnwinding() const;

  Outcome outcomeOf(Symbol Status) const;
  bool isOutOfView(Symbol Number) const;
  bool mayBe(Symbol Number, int64_t Wanted) const;
  std::optional<int64_t> valueOf(Symbol Number) const;
  /// Whether the running NVRTC may be that release, as far as tests have shown.
  bool mayBeRelease(int Major, int Minor) const;

  llvm::ArrayRef<Handle> handles() const;
  const Handle *handle(Symbol Id) const;

private:
  const State &S;
};

/// State that a check keeps for each path. Where paths merge, a symbol stays if
/// either had it. --trace shows it under \p Name, which no other set has.
class PathSet {
public:
  explicit constexpr PathSet(llvm::StringRef Name) : Name(Name) {}

  void insert(PathView Here, Symbol Added) const;
  void erase(PathView Here, Symbol Removed) const;
  bool contains(PathView Here, Symbol Wanted) const;

private:
  llvm::StringRef Name;
};

/// `'log'` if the value was read from a variable, else \p Otherwise.
std::string nameOf(PathView Here, const Value &V,
                   llvm::StringRef Otherwise = "the buffer");
/// The callee's name as the source has it.
llvm::StringRef calleeOf(const ir::Op &Call);
/// The symbols that a number was computed from, itself included.
SymbolSet sourcesOfNumber(PathView Here, const Value &V);
/// Whether \p V is a number from -1 to 1.
bool isYesOrNo(PathView Here, const Value &V);

} // namespace cujit::analysis

#endif
