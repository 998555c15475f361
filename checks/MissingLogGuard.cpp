// A log that may be empty is fetched, and no test of its size covers it.
#include "checks/Check.h"
#include "llvm/ADT/MapVector.h"

namespace cujit::checks {

/// The handles whose log or its size has been asked for.
static constexpr PathSet LogFetched("log-fetched");

static Draft describe(const Write &W, PathView Here) {
  const int Empty = *W.Output->EmptySize;
  const Handle *H = handleOf(*W.Call, Here);
  const auto Buffer = destinationOf(W, Here);
  const bool AfterFailure = hasFailed(H, Here) || !Here.isOrdinary() ||
                            Here.isUnwinding() ||
                            compileOutcome(H, Here).OutOfView;
  Draft Found = warning(W.Call->At, Here,
                        "an empty log has size " + llvm::Twine(Empty) +
                            ", and this call fetches it as if it held a "
                            "message; fetch and use the log only if size > " +
                            llvm::Twine(Empty));
  if (Empty == 1 && !AfterFailure)
    Found.repair(fix::GuardLog{retrievalOf(W, Here), Buffer && Buffer->Zeroed,
                               Buffer && Buffer->HasOutputSize});
  return Found
      .note(H ? H->queryFor(W.Output) : nullptr,
            "the size is " + llvm::Twine(Empty) +
                " when the compile printed nothing")
      // What becomes of a caller's raw buffer is the caller's business.
      .strictIf(AfterFailure || !Buffer || Buffer->IsCallers || Empty == 0)
      .latentIf(true);
}

namespace {

class MissingLogGuard : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    if (Call.Fn->Fetches && Call.Fn->Fetches->isLog())
      LogFetched.insert(Here, Call.HandleValue.asSymbol());
  }

  void onWrite(const Write &W, PathView Here) override {
    const Symbol Size = W.Size.asSymbol();
    if (!W.Output || !W.Output->isLog() || Here.isOutOfView(Size) ||
        !Here.mayBe(Size, *W.Output->EmptySize))
      return;
    const Handle *H = handleOf(*W.Call, Here);
    Log &Known = Logs[Size];
    Known.Empty = *W.Output->EmptySize;
    Known.Program = H ? H->Id : NoSymbol;
    Known.OnlyInChecker &= H && !H->CompiledAt && testsArgument(Here);
    auto Same = llvm::find_if(Known.Drafts, [&](const Draft &Old) {
      return Old.At.At == W.Call->At.At;
    });
    if (Same == Known.Drafts.end())
      Known.Drafts.push_back(describe(W, Here));
    else if (Same->StrictOnly)
      *Same = describe(W, Here);
  }

  void onBranch(PathView Before, PathView After) override {
    for (auto &[Size, Known] : Logs)
      // A test comes too late for a log that was shown on the way to it.
      if (!Known.WasPrinted && !Known.TestedLater)
        Known.TestedLater = (After.isOutOfView(Size) && Known.WasUsed) ||
                            (Before.mayBe(Size, Known.Empty) &&
                             !After.mayBe(Size, Known.Empty));
  }

  void onUse(const Use &U, PathView Here) override {
    const auto Text = fetchedOutput(U, Here);
    if (!Text || !Logs.contains(Text->Size))
      return;
    Log &Known = Logs[Text->Size];
    Known.WasUsed = true;
    Known.UsedIfEmpty |= Here.mayBe(Text->Size, Known.Empty);
    Known.TestedLater |= isUnparsedTest(U);
    // What becomes of it after a failure does not excuse a clean compile's
    // fetch.
    const Fate Does =
        hasFailed(Text->From, Here) ? Fate::Read : fateOf(U, Here);
    Known.HandedBack |= Does == Fate::HandedOn;
    if ((Does == Fate::Shown || Does == Fate::Printed) && !Known.ShownAt) {
      Known.ShownAt = U.At.At;
      Known.WasPrinted = Does == Fate::Printed;
    }
  }

  void onExit(const Exit &E, PathView Here) override {
    if (E.How != Exit::Return)
      return;
    for (auto &[Size, Known] : Logs)
      Known.OnlyInChecker &= !LogFetched.contains(Here, Known.Program);
    for (const Value &V : E.Surviving)
      if (const auto Text = fetchedOutput(V, Here);
          Text && Logs.contains(Text->Size)) {
        Log &Known = Logs[Text->Size];
        (Text->staysEmpty() ? Known.HandedBack : Known.HandedBackWithNul) =
            true;
      }
  }

  void onEnd(bool Complete) override {
    for (auto &[Size, Known] : Logs) {
      // The test may have parted the paths before the fetch.
      const bool UsesAreGuarded = Known.WasUsed && !Known.UsedIfEmpty &&
                                  !Known.HandedBack && !Known.HandedBackWithNul;
      if (Known.TestedLater || UsesAreGuarded || !Complete)
        continue;
      const bool IsHarmless =
          Known.HandedBack && !Known.HandedBackWithNul && !Known.ShownAt;
      for (Draft &Found : Known.Drafts) {
        Found.LeftToCaller = Known.HandedBackWithNul && !Known.ShownAt;
        submit(Found.note(Known.ShownAt, "the log is used here, empty or not")
                   .strictIf(Known.OnlyInChecker || IsHarmless));
      }
    }
  }

private:
  /// What became of one log, on all paths together.
  struct Log {
    std::vector<Draft> Drafts;
    int Empty = 1;
    Symbol Program = NoSymbol;
    /// It is fetched on a test of the caller's argument, and the function then
    /// throws or ends the process.
    bool OnlyInChecker = true;
    const ir::Op *ShownAt = nullptr;
    bool WasUsed = false;
    bool UsedIfEmpty = false;
    bool WasPrinted = false;
    bool TestedLater = false;
    bool HandedBack = false;
    bool HandedBackWithNul = false;
  };

  llvm::MapVector<Symbol, Log> Logs; ///< By size.
};

} // namespace

std::unique_ptr<Check> makeMissingLogGuard(const Setup &Given) {
  return makeCheck<MissingLogGuard>(Given);
}

} // namespace cujit::checks
