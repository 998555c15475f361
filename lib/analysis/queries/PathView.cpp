#include "lib/analysis/queries/PathView.h"
#include "lib/analysis/State.h"
#include "llvm/ADT/Twine.h"

using llvm::StringRef;

namespace cujit::analysis {

bool PathView::restsOnGuess() const { return S.Unsure; }

bool PathView::guessesOrder() const { return S.world().GuessesOrder; }

bool PathView::followsFailureSinceFetch() const { return S.FailureSinceFetch; }
bool PathView::followsOtherFailure() const { return S.OtherFailure; }

bool PathView::isUnwinding() const { return !S.Exception.empty(); }

Outcome PathView::outcomeOf(Symbol Status) const {
  return {S.succeeded(Status), S.failed(Status), S.isObscured(Status)};
}

bool PathView::isOutOfView(Symbol Number) const { return S.isObscured(Number); }

bool PathView::mayBe(Symbol Number, int64_t Wanted) const {
  return S.Known.allows(Fact::equal(Term::of(Number), Wanted));
}

std::optional<int64_t> PathView::valueOf(Symbol Number) const {
  const Range Values = S.Known.bounds(Term::of(Number));
  return Values.isPoint() ? std::optional(Values.Low) : std::nullopt;
}

bool PathView::mayBeRelease(int Major, int Minor) const {
  return S.mayBeRelease(Major, Minor);
}

llvm::ArrayRef<Handle> PathView::handles() const { return S.Handles; }

const Handle *PathView::handle(Symbol Id) const { return S.findHandle(Id); }

void PathSet::insert(PathView Here, Symbol Added) const {
  if (!contains(Here, Added))
    Here.state().Marks.emplace_back(Name, Added);
}

void PathSet::erase(PathView Here, Symbol Removed) const {
  llvm::erase(Here.state().Marks, State::Mark(Name, Removed));
}

bool PathSet::contains(PathView Here, Symbol Wanted) const {
  return llvm::is_contained(Here.state().Marks, State::Mark(Name, Wanted));
}

std::string nameOf(PathView Here, const Value &V, StringRef Otherwise) {
  const StringRef Name = Here.state().world().identity(V.Via).Name;
  // Globals are named after their file or scope.
  const StringRef Short = Name.substr(Name.rfind(':') + 1);
  return Short.empty() ? Otherwise.str() : ("'" + Short + "'").str();
}

StringRef calleeOf(const ir::Op &Call) {
  return StringRef(Call.Name).split('#').first.split('/').first;
}

SymbolSet sourcesOfNumber(PathView Here, const Value &V) {
  return V.isNumber() ? Here.state().sourcesOf(V) : SymbolSet();
}

bool isYesOrNo(PathView Here, const Value &V) {
  return V.isNumber() &&
         Range{-1, 1}.contains(Here.state().Known.bounds(V.Amount));
}

} // namespace cujit::analysis
