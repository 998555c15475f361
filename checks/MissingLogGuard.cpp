// A log that may be empty is fetched, and no test of its size covers it.
#include "checks/Check.h"
#include "llvm/ADT/MapVector.h"

namespace cujit::checks {

/// Whether a C++ string goes to a declared function that may change it.
static bool editsInPlace(const Use &U) {
  const ir::Op &Call = *U.At.At;
  if (U.Subject.Raw || U.Used->Kind != ir::Storage::String ||
      Call.Code != ir::Opcode::Call || Call.has(ir::Unparsed) ||
      Call.has(ir::Indirect) || isPython(U.At))
    return false;
  return llvm::any_of(llvm::enumerate(Call.ArgSpans), [&](const auto &Arg) {
    return &Arg.value() == U.Where && Arg.index() < 64 &&
           !(Call.ReadOnlyArgs >> Arg.index() & 1);
  });
}

/// Whether the result of the call at \p At is printed in the same expression.
static bool isPrinted(Place At) {
  llvm::SmallVector<ir::Reg> Carriers{At.At->Result};
  bool Printed = false;
  At.In->Fn->forEachOp([&](const ir::Op &O) {
    if (O.Code == ir::Opcode::Call || llvm::none_of(O.Args, [&](ir::Reg R) {
          return llvm::is_contained(Carriers, R);
        }))
      return;
    Printed |= O.Which == ir::Builtin::Write;
    if (O.Result != ir::NoReg)
      Carriers.push_back(O.Result);
  });
  return Printed;
}

/// Whether the path has branched on something that the caller passed.
static bool testsArgument(const State &S) {
  for (const Step *Taken = S.Trace; Taken; Taken = Taken->Previous)
    for (const Symbol Source : S.sourcesOf(Value::number(Taken->Condition)))
      if (S.info(Source).From == Origin::Argument)
        return true;
  return false;
}

namespace {

class MissingLogGuard : public Check {
public:
  using Check::Check;

  void onWrite(const Write &W, const State &S) override {
    if (!W.Output || !W.Output->isLog() || followsObject())
      return;
    const int Empty = *W.Output->EmptySize;
    const Symbol Size = W.Size.asSymbol();
    if (S.isObscured(Size) || !S.Known.allows(Fact::equal(W.Size, Empty)))
      return;
    const Handle *H = handleOf(*W.Call, S);
    const Object *Buffer = S.objectOf(W.Destination.Held);
    // What becomes of a caller's raw buffer is the caller's business.
    const bool CallersBuffer = !Buffer || (Buffer->External && !Buffer->Length);
    const bool AfterFailure = hasFailed(H, S) || S.OtherFailure || S.Unsure ||
                              !S.Exception.empty() ||
                              (H && S.isObscured(H->CompileStatus));

    Draft Found = draft(W.Call->At, S, Severity::Warning,
                        "an empty log has size " + llvm::Twine(Empty) +
                            ", and this call fetches it as if it held a "
                            "message; fetch and use the log only if size > " +
                            llvm::Twine(Empty));
    const ir::Op *Query = H ? H->queryFor(W.Output) : nullptr;
    Found.note(Query, "the size is " + llvm::Twine(Empty) +
                          " when the compile printed nothing");
    Found.Latent = true;
    Found.StrictOnly = AfterFailure || CallersBuffer || Empty == 0;
    if (Empty == 1 && !AfterFailure)
      Found.repair(fix::GuardLog{retrievalOf(W, S), Buffer && Buffer->Zeroed,
                                 Buffer && Buffer->Length == W.Size});
    Fetch &Known = Fetches[Size];
    Known.Empty = Empty;
    Known.Program = H ? H->Id : NoSymbol;
    Known.OnlyInChecker &= H && !H->CompiledAt && testsArgument(S);
    auto Same = llvm::find_if(Known.Drafts, [&](const Draft &Old) {
      return Old.At.At == Found.At.At;
    });
    if (Same == Known.Drafts.end())
      Known.Drafts.push_back(std::move(Found));
    else if (Same->StrictOnly)
      *Same = std::move(Found);
  }

  void onBranch(const State &Before, const State &After) override {
    for (auto &[Size, Known] : Fetches) {
      // A test comes too late for a log that was shown on the way to it.
      if (Known.WasPrinted)
        continue;
      const Fact IsEmpty = Fact::equal(Term::of(Size), Known.Empty);
      Known.TestedLater =
          Known.TestedLater || (After.isObscured(Size) && Known.WasUsed) ||
          (Before.Known.allows(IsEmpty) && !After.Known.allows(IsEmpty));
    }
  }

  void onUse(const Use &U, const State &S) override {
    Fetch *Known = fetchOf(U.Used);
    if (!Known)
      return;
    Known->WasUsed = true;
    // Text that did not parse may be the very test.
    Known->TestedLater |= U.At.At->has(ir::Unparsed) &&
                          llvm::StringRef(U.At.At->Name).starts_with("if ");
    // An assertion shows its message only when it fails.
    if (U.How == Use::Escape &&
        llvm::StringRef(U.At.At->Name).starts_with("assert")) {
      Known->HandedBack = true;
      return;
    }
    // A call whose result is used may only be converting the text.
    const bool Converts = U.How == Use::Escape &&
                          (!U.At.At->has(ir::Discarded) || editsInPlace(U)) &&
                          !isPrinted(U.At);
    // What becomes of it after a failure does not excuse a clean compile's
    // fetch.
    const bool Failed =
        hasFailed(S.findHandle(S.info(U.Used->Holds->Size).Handle), S);
    Known->HandedBack |= Converts && !Failed;
    const bool Shows = U.How == Use::Stream || U.How == Use::File ||
                       (U.How == Use::Escape && !Converts) ||
                       U.How == Use::Extend;
    if (Shows && !Known->ShownAt && !Failed) {
      Known->ShownAt = U.At.At;
      Known->WasPrinted = U.How == Use::Stream;
    }
  }

  void onExit(const Exit &E, const State &S) override {
    for (auto &[Size, Known] : Fetches)
      if (const Handle *H = S.findHandle(Known.Program);
          H && H->LogWasAskedFor && E.How == Exit::Return)
        Known.OnlyInChecker = false;
    for (const Value &V : E.Surviving) {
      const Object *Text = S.find(V.Target);
      Fetch *Known = fetchOf(Text);
      if (!Known || E.How != Exit::Return)
        continue;
      const Term Size = Term::of(Text->Holds->Size);
      const bool ReadAsCString = V.Raw || Text->Kind == ir::Storage::CBuffer ||
                                 Text->Kind == ir::Storage::Vector;
      const bool StaysEmpty =
          ReadAsCString || !Text->Holds->Terminated || !Text->Length ||
          !S.Known.proves(
              Fact::atLeast(*Text->Length - Text->Holds->Start - Size, 0));
      (StaysEmpty ? Known->HandedBack : Known->HandedBackWithNul) = true;
    }
  }

  void onEnd(bool Complete) override {
    for (auto &[Size, Known] : Fetches) {
      if (Known.TestedLater || !Complete)
        continue;
      for (Draft &Found : Known.Drafts) {
        Found.StrictOnly |= Known.OnlyInChecker;
        Found.StrictOnly |=
            Known.HandedBack && !Known.HandedBackWithNul && !Known.ShownAt;
        Found.LeftToCaller = Known.HandedBackWithNul && !Known.ShownAt;
        submit(std::move(
            Found.note(Known.ShownAt, "the log is used here, empty or not")));
      }
    }
  }

private:
  /// What became of one log, on all paths together.
  struct Fetch {
    std::vector<Draft> Drafts;
    int Empty = 1;
    Symbol Program = NoSymbol;
    /// It is fetched on a test of the caller's argument, and the function then
    /// throws or ends the process.
    bool OnlyInChecker = true;
    const ir::Op *ShownAt = nullptr;
    bool WasUsed = false;
    bool WasPrinted = false;
    bool TestedLater = false;
    bool HandedBack = false;
    bool HandedBackWithNul = false;
  };

  Fetch *fetchOf(const Object *Text) {
    auto *Found =
        Fetches.find(Text && Text->Holds ? Text->Holds->Size : NoSymbol);
    return Found == Fetches.end() ? nullptr : &Found->second;
  }

  llvm::MapVector<Symbol, Fetch> Fetches;
};

} // namespace

std::unique_ptr<Check> makeMissingLogGuard(const Context &Given) {
  return std::make_unique<MissingLogGuard>(Given);
}

} // namespace cujit::checks
