// A program, linker or link state that does not escape is never destroyed.
#include "checks/Check.h"

namespace cujit::checks {

/// Whether the path's last choice hung on the result of a call out of view.
static bool leftOnUnknownResult(const State &S) {
  return S.Trace &&
         llvm::any_of(S.sourcesOf(Value::number(S.Trace->Condition)),
                      [&](Symbol Source) {
                        return S.info(Source).From == Origin::Result ||
                               S.info(Source).From == Origin::Unknown;
                      });
}

namespace {

class HandleLeak : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, const State &S) override {
    if (Call.Fn->Does == api::Action::Destroy && !S.OtherFailure && !S.Unsure &&
        !hasFailed(handleOf(Call, S), S))
      DestroyedOnSuccess.insert(Call.HandleValue.asSymbol());
  }

  void onExit(const Exit &E, const State &S) override {
    if (E.How == Exit::Halt || root().Purpose == ir::Function::Main || S.Unsure)
      return;
    llvm::SmallVector<Symbol, 2> &Leaked =
        Exits.emplace_back(E.Where, llvm::SmallVector<Symbol, 2>()).second;
    for (const Handle &H : S.Handles) {
      if (H.CreatedAt && S.failed(H.CreateStatus) && E.Where)
        Failures.emplace_back(H.CreatedAt.At, *E.Where);
      if (!H.CreatedAt || H.DestroyedAt || H.Escaped || H.Owned ||
          S.failed(H.CreateStatus) || E.keeps(H.Id))
        continue;
      Leaked.push_back(H.Id);
      const bool CompileFailed = S.failed(H.CompileStatus);
      const api::Function &Destroyer = api::destroyerOf(*H.Creator);
      llvm::StringRef When = "on this path";
      if (CompileFailed)
        When = "when the compile fails";
      Draft Found =
          draft(H.CreatedAt, S, Severity::Warning,
                "this handle is not destroyed " + When +
                    ", so its memory leaks on every such call; call " +
                    Destroyer.Name + " or let an owner do so");
      Found.note(E.Where, E.How == Exit::Throw
                              ? "an exception leaves the function here"
                              : "the function returns here");
      if (CompileFailed)
        Found.note(H.CompiledAt.At, "the compile that fails");
      Found.StrictOnly =
          S.OtherFailure || (E.How == Exit::Throw && !CompileFailed &&
                             root().Purpose != ir::Function::Constructor);
      Leaks.push_back({H.Id, E.Where, !CompileFailed && leftOnUnknownResult(S),
                       std::move(Found)});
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
      submit(std::move(Found));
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

std::unique_ptr<Check> makeHandleLeak(const Context &Given) {
  return std::make_unique<HandleLeak>(Given);
}

} // namespace cujit::checks
