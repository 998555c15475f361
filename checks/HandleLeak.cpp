// A program, linker, link state or module that does not escape is never
// destroyed.
#include "checks/Check.h"
#include "lib/api/Modules.h"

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

static Draft describeModule(const Handle &H, ModuleFate Fate, const Exit &E,
                            PathView Here) {
  const std::string Noun = api::moduleNoun(*H.Creator).str();
  const std::string Unload = api::destroyerOf(*H.Creator).Name.str();
  std::string Message = "this " + Noun +
                        " is not unloaded on this path, so its memory leaks on "
                        "every such call; call " +
                        Unload + " after its last launch";
  if (Fate == ModuleFate::KernelsKept)
    Message =
        "only what is looked up in this " + Noun +
        " is kept, so it can never be unloaded; keep its handle too, for " +
        Unload;
  if (Fate == ModuleFate::InMember)
    Message =
        "the object that keeps this " + Noun +
        " never unloads it, so its memory leaks with every such object; call " +
        Unload + " when the object ends";
  Draft Found = warning(H.CreatedAt, Here, Message);
  if (Fate == ModuleFate::Lost)
    Found.note(E.Where, E.How == Exit::Throw
                            ? "an exception leaves the function here"
                            : "the function returns here");
  return Found;
}

/// Whether the end of \p Method's object is in view, and nothing unloads.
static bool neverUnloads(const ir::Function &Method) {
  bool HasEnd = ir::isPythonLike(Method.Owner->Lang);
  bool MayUnload = false;
  for (const ir::Function &Fn : Method.Owner->functions()) {
    HasEnd |=
        Fn.Class == Method.Class && Fn.Purpose == ir::Function::Destructor;
    Fn.forEachOp([&](const ir::Op &O) {
      MayUnload |=
          O.Api ? api::unloads(*O.Api)
                : llvm::StringRef(O.Name).contains_insensitive("unload") ||
                      api::endsContext(O.Name);
    });
  }
  return !Method.Class.empty() && HasEnd && !MayUnload;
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
      if (H.Is == Handle::Module)
        checkModule(H, E, Here);
      if (H.Is != Handle::Builder)
        continue;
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
      if (Each.IsModule)
        Found.WhyNoFix =
            "its kernels may be in use after the last mention of its handle";
      else if (Complete)
        Found.repair(repairOf(*Found.At.At));
      else
        Found.WhyNoFix =
            "the function has more paths than the analysis explores";
      submit(Found);
    }
  }

private:
  void checkModule(const Handle &H, const Exit &E, PathView Here) {
    const ModuleFate Fate = fateOf(H, E, Here);
    if (Fate == ModuleFate::Settled ||
        (Fate == ModuleFate::InMember &&
         !(Given.Strict && neverUnloads(root()))))
      return;
    // A helper that loses the module itself is judged as a root.
    const bool IsRare = Fate != ModuleFate::Lost || H.CreatedAt.In->Caller ||
                        E.How == Exit::Throw || Here.followsOtherFailure();
    Leaks.push_back({H.Id, E.Where, true,
                     describeModule(H, Fate, E, Here).strictIf(IsRare), true});
  }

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
    bool IsModule = false;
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
  return makeCheck<HandleLeak>(Given);
}

} // namespace cujit::checks
