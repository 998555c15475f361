// A name, image or option is used after its storage is gone.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class DanglingPointer : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, const State &S) override {
    if (S.Unsure)
      return;
    if (U.Used->Lender && !followsObject())
      checkBorrowed(U.At, U.Subject, U.Where, S, "is used");
    if (!U.Used->DiedAt || !U.By)
      return;
    // Only the driver's options are used by a call that does not name them.
    const bool Retained = U.How == Use::Peek && !U.Where;
    Draft Found = draft(
        U.At, S, Severity::Error,
        Retained
            ? U.By->Fn->Name +
                  " writes to the option values and log buffers given to "
                  "cuLinkCreate, "
                  "which are gone by now; keep them as long as the link state"
            : U.By->Fn->Name + " reads storage that is gone by now; keep it "
                               "alive until after the call");
    Found.note(U.Where, "the pointer is taken here")
        .note(U.Used->MadeAt, "the storage is made here")
        .note(U.Used->DiedAt, "its life ends here");
    submit(std::move(Found));
  }

  void onExit(const Exit &E, const State &S) override {
    if (E.How != Exit::Return || S.Unsure || S.OtherFailure)
      return;
    // What a closure leaves in a captured variable is judged where it is used.
    for (const Value &V : root().Captures ? E.Returned : E.Surviving)
      if (const Object *O = S.find(V.Target); O && O->Lender)
        if (const Handle *H = S.findHandle(O->Lender); H && H->DestroyedAt)
          checkBorrowed(H->DestroyedAt, V, E.Where, S, "is left to the caller");
  }

private:
  void checkBorrowed(Place At, const Value &V, const ir::Span *Where,
                     const State &S, llvm::StringRef Fate) const {
    const Object &Borrowed = *S.find(V.Target);
    const Handle *H = S.findHandle(Borrowed.Lender);
    if (!H || !H->DestroyedAt)
      return;
    const bool IsImage = H->Lib == api::Library::Driver;
    Draft Found = draft(
        At, S, Severity::Error,
        llvm::Twine(IsImage ? "the linked image " : "the lowered name ") +
            Fate + " after its " + (IsImage ? "link state" : "program") +
            " is destroyed, which frees it; copy it first or destroy later");
    Found.note(Borrowed.MadeAt, "it is obtained here");
    if (At.At == H->DestroyedAt.At)
      Found.note(Where, "the function returns here");
    else
      Found.note(H->DestroyedAt.At, "it is freed here");
    if (!IsImage && At.At != H->DestroyedAt.At)
      Found.repair(fix::CopyName{spanOf(Borrowed.MadeAt)});
    submit(std::move(Found));
  }
};

} // namespace

std::unique_ptr<Check> makeDanglingPointer(const Context &Given) {
  return std::make_unique<DanglingPointer>(Given);
}

} // namespace cujit::checks
