// A null, uninitialised or destroyed handle reaches the API.
#include "checks/Check.h"
#include "lib/api/Modules.h"

namespace cujit::checks {

/// The releases in which a null program crashes the calls about names.
static bool mayCrashOnNull(PathView Here) {
  return Here.mayBeRelease(11, 8) || Here.mayBeRelease(12, 0) ||
         Here.mayBeRelease(12, 1);
}

namespace {

class InvalidHandle : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    const Value &Passed = Call.HandleValue;
    const HandleVariable Variable = variableOf(Passed, Here);
    const std::string Name = nameOf(Here, Passed, "the handle");
    const Handle *H = handleOf(Call, Here);
    if (api::isAboutModules(*Call.Fn))
      checkUnloaded(Call, H, Here);
    else if (Passed.isNull())
      checkNull(Call, Name, Variable, Here);
    else if (Variable.UnsetSince)
      Misuses.push_back(
          {NoSymbol, Variable.UnsetSince,
           error(Call.At, Here,
                 Name + " is uninitialised on this path, so " + Call.Fn->Name +
                     " may crash; create it first, or start it as null and "
                     "test it")
               .note(Variable.UnsetSince, "it is declared here")});
    else if (H && H->DestroyedAt)
      checkDestroyed(Call, Name, *H, Here);
  }

  /// A test that compares the status with an error code expects that error.
  void onBranch(PathView, PathView After) override {
    llvm::erase_if(Misuses, [&](const Misuse &Each) {
      return Each.Refusal && After.valueOf(Each.Refusal).value_or(0) != 0;
    });
  }

  /// One cause makes one finding, and the later uses are its notes.
  void onEnd(bool) override {
    llvm::SmallVector<Misuse *> Firsts;
    for (Misuse &Each : Misuses) {
      auto *First = llvm::find_if(
          Firsts, [&](const Misuse *Earlier) { return Earlier->covers(Each); });
      const ir::Span &Use = Each.Found.At.At->place();
      if (First == Firsts.end())
        Firsts.push_back(&Each);
      else if (!llvm::is_contained(
                   llvm::make_first_range((*First)->Found.Notes), Use))
        (*First)->Found.note(&Use, "it is used again here");
    }
    for (const Misuse *Each : Firsts)
      submit(Each->Found);
  }

private:
  struct Misuse {
    /// The status of a call that only fails: no fault if the code expects that.
    Symbol Refusal;
    /// The destroy, the declaration, or the variable that is null.
    const void *Cause;
    Draft Found;

    bool covers(const Misuse &Later) const {
      return Cause && Cause == Later.Cause &&
             Found.At.At != Later.Found.At.At &&
             Found.Level == Later.Found.Level &&
             Found.RestsOn == Later.Found.RestsOn &&
             Found.StrictOnly == Later.Found.StrictOnly;
    }
  };

  void checkNull(const ApiCall &Call, llvm::StringRef Name,
                 const HandleVariable &Variable, PathView Here) {
    const bool Crashes = Call.Fn->CrashesOnNull;
    if (Crashes && Call.Fn->Lib == api::Library::Nvrtc) {
      if (mayCrashOnNull(Here))
        submit(error(Call.At, Here,
                     Name + " is null on this path, which crashes " +
                         Call.Fn->Name +
                         " before NVRTC 12.2; pass a live program or skip "
                         "those releases"));
      return;
    }
    Draft Found = errorIf(Crashes, Call.At, Here,
                          Name + " is null on this path, so " + Call.Fn->Name +
                              (Crashes ? " crashes" : " can only fail") +
                              "; pass a live handle");
    Found.impactIf(!Crashes, Impact::Breaks);
    // Error handling that tries the handle anyway only gets one more error.
    // A null member may go with calls that its object never makes.
    Found.strictIf(Here.followsOtherFailure() ||
                   (Variable.IsMember && Call.At.In->Caller));
    // Cleanup that destroys whatever there is, null or not, is harmless.
    if (Call.Fn->Does == api::Action::Destroy) {
      const Handle *Earlier =
          llvm::find_if(Here.handles(), [&](const Handle &H) {
            return H.Is == Handle::Builder && H.DestroyedAt &&
                   H.Lib == Call.Fn->Lib;
          });
      if (Earlier == Here.handles().end())
        return;
      Found
          .note(Earlier->DestroyedAt.At,
                "it was destroyed, and set to null, here")
          .strictIf(true);
    }
    if (!mayExpectErrors(root()))
      Misuses.push_back({Call.Status, Variable.Id, std::move(Found)});
  }

  void checkDestroyed(const ApiCall &Call, llvm::StringRef Name,
                      const Handle &H, PathView Here) {
    // The objects of these bindings are set to null in place.
    const bool Nulled = Call.Binding == ir::Convention::Tuple &&
                        Call.Fn->Lib == api::Library::Nvrtc;
    const bool Again = Call.Fn->Does == api::Action::Destroy;
    const bool Crashes = !Nulled || Call.Fn->CrashesOnNull;
    if (Nulled && (Crashes ? !mayCrashOnNull(Here) : mayExpectErrors(root())))
      return;
    Misuses.push_back(
        {Crashes ? NoSymbol : Call.Status, H.DestroyedAt.At,
         errorIf(Crashes, Call.At, Here,
                 Name + " is already destroyed, so " + Call.Fn->Name +
                     (Crashes ? " may crash" : " can only fail") +
                     (Again ? "; destroy it once"
                            : "; destroy it after its last use"))
             .note(H.DestroyedAt.At, "it is destroyed here")
             .impactIf(!Crashes, Impact::Breaks)
             .strictIf(Nulled && Again)});
  }

  void checkUnloaded(const ApiCall &Call, const Handle *H, PathView Here) {
    if (!H || H->Is != Handle::Module || !H->DestroyedAt ||
        mayExpectErrors(root()))
      return;
    const api::Function *Unload =
        H->Creator ? H->Creator : H->DestroyedAt.At->Api;
    const std::string Noun = api::moduleNoun(Unload ? *Unload : *Call.Fn).str();
    const std::string Name =
        Call.argument(api::Role::Kernel)
            ? "the kernel's " + Noun
            : nameOf(Here, Call.HandleValue, "the " + Noun);
    Misuses.push_back(
        {Call.Status, H->DestroyedAt.At,
         error(Call.At, Here,
               Name + " is already unloaded, so " + Call.Fn->Name +
                   " fails, or acts on code loaded since" +
                   (api::unloads(*Call.Fn) ? "; unload it once"
                                           : "; unload it after its last use"))
             .note(H->DestroyedAt.At, "it is unloaded here")
             .impact(Impact::Breaks)
             .strictIf(Here.followsOtherFailure())});
  }

  std::vector<Misuse> Misuses;
};

} // namespace

std::unique_ptr<Check> makeInvalidHandle(const Setup &Given) {
  return makeCheck<InvalidHandle>(Given);
}

} // namespace cujit::checks
