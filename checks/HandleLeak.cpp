// A program, linker or link state that does not escape is never destroyed.
#include "checks/Check.h"

namespace cujit::checks {

static Draft describe(const Handle &H, const Exit &E, bool CompileFailed,
                      PathView Here) {
  return warning(H.CreatedAt, Here,
                 "this handle is not destroyed " +
                     llvm::Twine(CompileFailed ? "when the compile fails"
                                               : "on this path") +
                     ", so its memory leaks on every such call; call " +
                     api::destroyerOf(*H.Creator).Name +
                     " or let an owner do so")
      .note(E.Where, E.How == Exit::Throw
                         ? "an exception leaves the function here"
                         : "the function returns here")
      .note(CompileFailed ? H.CompiledAt.At : nullptr,
            "the compile that fails");
}

namespace {

class HandleLeak : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    if (Call.Fn->Does == api::Action::Destroy && Here.isOrdinary() &&
        !hasFailed(handleOf(Call, Here), Here))
      DestroyedOnSuccess.insert(Call.HandleValue.asSymbol());
  }

  void onExit(const Exit &E, PathView Here) override {
    // An exit that may not exist must not shape the fix either.
    if (E.How == Exit::Halt || isInMain() || Here.restsOnGuess())
      return;
    llvm::SmallVector<Symbol, 2> &Leaked =
        Exits.emplace_back(E.Where, llvm::SmallVector<Symbol, 2>()).second;
    for (const Handle &H : Here.handles()) {
      if (H.CreatedAt && Here.outcomeOf(H.CreateStatus).Failed && E.Where)
        Failures.emplace_back(H.CreatedAt.At, *E.Where);
      if (!isAbandoned(H, E, Here))
        continue;
      Leaked.push_back(H.Id);
      const bool Failed = compileOutcome(&H, Here).Failed;
      const bool IsRare = Here.followsOtherFailure() ||
                          (E.How == Exit::Throw && !Failed &&
                           root().Purpose != ir::Function::Constructor);
      Leaks.push_back({H.Id, E.Where, !Failed && turnedOnUnseenResult(Here),
                       describe(H, E, Failed, Here).strictIf(IsRare)});
    }
  }

  void onEnd(bool Complete) override {
    for (Leak &Each : Leaks)
      Each.Found.StrictOnly |=
          Each.MayBeOtherFailure && DestroyedOnSuccess.contains(Each.Id);
    for (const Leak &Each : Leaks) {
      Draft Found = Each.Found;
      if (Complete)
        Found.repair(repairOf(*Found.At.At));
      else
        Found.WhyNoFix =
            "the function has more paths than the analysis explores";
      submit(Found);
    }
  }

private:
  fix::DestroyHandle repairOf(const ir::Op &Create) const {
    fix::DestroyHandle Wanted{Create.Where, {}, {}, false};
    for (const Leak &Each : Leaks) {
      if (Each.Found.At.At != &Create ||
          (Each.Found.StrictOnly && !Given.Strict))
        continue;
      if (!llvm::is_contained(Wanted.Leaks, spanOf(Each.Where)))
        Wanted.Leaks.push_back(spanOf(Each.Where));
      Wanted.SharesExit |= llvm::any_of(Exits, [&](const auto &Way) {
        return Way.first == Each.Where &&
               !llvm::is_contained(Way.second, Each.Id);
      });
    }
    for (const auto &[Failed, Exit] : Failures)
      if (Failed == &Create && !llvm::is_contained(Wanted.Failures, Exit))
        Wanted.Failures.push_back(Exit);
    return Wanted;
  }

  struct Leak {
    Symbol Id;
    const ir::Span *Where;
    bool MayBeOtherFailure;
    Draft Found;
  };
  std::vector<Leak> Leaks;
  /// For each path out, where it leaves and the handles that it leaks.
  std::vector<std::pair<const ir::Span *, llvm::SmallVector<Symbol, 2>>> Exits;
  /// Each creation that fails, and where its path then leaves.
  std::vector<std::pair<const ir::Op *, ir::Span>> Failures;
  llvm::DenseSet<Symbol> DestroyedOnSuccess;
};

} // namespace

std::unique_ptr<Check> makeHandleLeak(const Setup &Given) {
  return std::make_unique<HandleLeak>(Given);
}

} // namespace cujit::checks
