// A null, uninitialised or destroyed handle reaches the API.
#include "checks/Check.h"
#include "lib/api/Hints.h"

namespace cujit::checks {

/// The releases in which a null program crashes the calls about names.
static bool mayCrashOnNull(const State &S) {
  return S.mayBeRelease(11, 8) || S.mayBeRelease(12, 0) ||
         S.mayBeRelease(12, 1);
}

namespace {

class InvalidHandle : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, const State &S) override {
    const Value &Given = Call.HandleValue;
    if (Given.Is == Value::Unset)
      return;
    const Handle *H = handleOf(Call, S);
    if (Given.isNull())
      checkNull(Call, S);
    else if (S.info(Given.asSymbol()).From == Origin::Uninitialised)
      submit(std::move(
          draft(Call.At, S, Severity::Error,
                nameOf(S, Given, "the handle") +
                    " is uninitialised on this path, so " + Call.Fn->Name +
                    " may crash; create it first, or start it as null and test "
                    "it")
              .note(S.info(Given.asSymbol()).MadeAt, "it is declared here")));
    else if (H && H->DestroyedAt)
      checkDestroyed(Call, S, *H);
  }

  /// A test that compares the status with an error code expects that error.
  void onBranch(const State &, const State &After) override {
    llvm::erase_if(Misuses, [&](const Misuse &Each) {
      const Range Codes = After.Known.bounds(Term::of(Each.Refusal));
      return Each.Refusal && Codes.isPoint() && Codes.Low != 0;
    });
  }

  void onEnd(bool) override {
    // One cause makes one finding, and the later uses are its notes.
    llvm::SmallVector<Misuse *> Firsts;
    for (Misuse &Each : Misuses) {
      auto *First = llvm::find_if(Firsts, [&](const Misuse *Earlier) {
        return Each.Cause && Earlier->Cause == Each.Cause &&
               Earlier->Found.At.At != Each.Found.At.At &&
               Earlier->Found.Level == Each.Found.Level &&
               Earlier->Found.OnGuess == Each.Found.OnGuess &&
               Earlier->Found.AfterFailedDestroy ==
                   Each.Found.AfterFailedDestroy &&
               Earlier->Found.StrictOnly == Each.Found.StrictOnly;
      });
      const ir::Op *Use = Each.Found.At.At;
      if (First == Firsts.end())
        Firsts.push_back(&Each);
      else if (llvm::none_of((*First)->Found.Notes, [&](const auto &Note) {
                 return Note.first == Use->place();
               }))
        (*First)->Found.note(&Use->place(), "it is used again here");
    }
    for (Misuse *Each : Firsts)
      submit(std::move(Each->Found));
  }

private:
  void checkNull(const ApiCall &Call, const State &S) {
    const std::string Name = nameOf(S, Call.HandleValue, "the handle");
    const bool Crashes = Call.Fn->CrashesOnNull;
    if (Crashes && Call.Fn->Lib == api::Library::Nvrtc) {
      if (mayCrashOnNull(S))
        submit(draft(Call.At, S, Severity::Error,
                     Name + " is null on this path, which crashes " +
                         Call.Fn->Name +
                         " before NVRTC 12.2; pass a live program or skip "
                         "those releases"));
      return;
    }
    Draft Found = draft(
        Call.At, S, Crashes ? Severity::Error : Severity::Warning,
        Name + " is null on this path, so " + Call.Fn->Name +
            (Crashes ? " crashes" : " can only fail") + "; pass a live handle");
    // Error handling that tries the handle anyway only gets one more error.
    // A null member may go with calls that its object never makes.
    Found.StrictOnly =
        S.OtherFailure ||
        (S.world().identity(Call.HandleValue.Via).Parent && Call.At.In->Caller);
    // Cleanup that destroys whatever there is, null or not, is harmless.
    if (Call.Fn->Does == api::Action::Destroy) {
      const auto Earlier = llvm::find_if(S.Handles, [&](const Handle &H) {
        return H.DestroyedAt && H.Lib == Call.Fn->Lib;
      });
      if (Earlier == S.Handles.end())
        return;
      Found.note(Earlier->DestroyedAt.At,
                 "it was destroyed, and set to null, here");
      Found.StrictOnly = true;
    }
    refuse(Call,
           Call.HandleValue.Via ? &S.world().identity(Call.HandleValue.Via)
                                : nullptr,
           std::move(Found));
  }

  void checkDestroyed(const ApiCall &Call, const State &S, const Handle &H) {
    // The Python objects of these bindings are set to null in place.
    const bool Nulled = Call.Binding == ir::Convention::Tuple &&
                        Call.Fn->Lib == api::Library::Nvrtc;
    const bool Again = Call.Fn->Does == api::Action::Destroy;
    if (Nulled && Call.Fn->CrashesOnNull && !mayCrashOnNull(S))
      return;
    const bool Crashes = !Nulled || Call.Fn->CrashesOnNull;
    Draft Found = draft(
        Call.At, S, Crashes ? Severity::Error : Severity::Warning,
        nameOf(S, Call.HandleValue, "the handle") +
            " is already destroyed, so " + Call.Fn->Name +
            (Crashes ? " may crash" : " can only fail") +
            (Again ? "; destroy it once" : "; destroy it after its last use"));
    Found.note(H.DestroyedAt.At, "it is destroyed here");
    Found.StrictOnly = Nulled && Again;
    if (Crashes)
      Misuses.push_back({NoSymbol, H.DestroyedAt.At, std::move(Found)});
    else
      refuse(Call, H.DestroyedAt.At, std::move(Found));
  }

  void refuse(const ApiCall &Call, const void *Cause, Draft Found) {
    if (!api::hints(api::Hint::Test, root().Name))
      Misuses.push_back({Call.Status, Cause, std::move(Found)});
  }

  struct Misuse {
    /// The status of a call that only fails: no fault if the code expects that.
    Symbol Refusal;
    /// The destroy, or the variable that is null.
    const void *Cause;
    Draft Found;
  };
  std::vector<Misuse> Misuses;
};

} // namespace

std::unique_ptr<Check> makeInvalidHandle(const Context &Given) {
  return std::make_unique<InvalidHandle>(Given);
}

} // namespace cujit::checks
