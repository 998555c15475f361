// A name, image or option is used after its storage is gone.
#include "checks/Check.h"

namespace cujit::checks {

/// Whether the function runs \p First, \p Second and \p Third in that order
/// only: no loop leads back to the first.
static bool runInOrder(const ir::Function &Fn, const ir::Op *First,
                       const ir::Op *Second, const ir::Op *Third) {
  const ir::Op *const Wanted[] = {First, Second, Third, nullptr};
  const ir::Op *const *Next = Wanted;
  ir::BlockId Start = 0;
  for (const auto &[Id, B] : llvm::enumerate(Fn.Blocks)) {
    if (Next == Wanted)
      Start = static_cast<ir::BlockId>(Id);
    for (const ir::Op &O : B.Ops)
      if (&O == *Next)
        ++Next;
    if (Next != Wanted && std::min(B.End.Then, B.End.Else) <= Start)
      return false;
  }
  return Next == &Wanted[3];
}

namespace {

class DanglingPointer : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, const State &S) override {
    if (S.Unsure)
      return;
    if (U.Used->Lender && !followsObject())
      checkBorrowed(U.At, U.Subject, U.Where, S, "is used");
    if (U.By && !U.Used->DiedAt)
      checkReassigned(U, S);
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
    if (E.How != Exit::Return || S.Unsure || S.OtherFailure ||
        root().Purpose == ir::Function::Main)
      return;
    // What a closure leaves in a captured variable is judged where it is used.
    for (const Value &V : root().Captures ? E.Returned : E.Surviving)
      if (const Object *O = S.find(V.Target); O && O->Lender)
        if (const Handle *H = S.findHandle(O->Lender); H && H->DestroyedAt)
          checkBorrowed(H->DestroyedAt, V, E.Where, S, "is left to the caller");
  }

private:
  void checkReassigned(const Use &U, const State &S) const {
    const ir::Op *Taken = U.Subject.ConstView;
    // A helper is judged by itself, where it is known to run once.
    if (!Taken || U.Used->Kind != ir::Storage::String || U.At.In->Caller ||
        followsObject() || !runInOrder(root(), Taken, U.Used->MadeAt, U.At.At))
      return;
    Draft Found = draft(U.At, S, Severity::Error,
                        U.By->Fn->Name +
                            " reads a pointer into a string that has been "
                            "assigned to since, which can free its characters; "
                            "take the pointer after the assignment");
    Found.note(Taken, "the pointer is taken here")
        .note(U.Used->MadeAt, "the string gets this value");
    submit(std::move(Found));
  }

  void checkBorrowed(Place At, const Value &V, const ir::Span *Where,
                     const State &S, llvm::StringRef Fate) const {
    const Object &Borrowed = *S.find(V.Target);
    const Handle *H = S.findHandle(Borrowed.Lender);
    if (!H || !H->DestroyedAt)
      return;
    const bool IsImage =
        H->Compiler && H->Compiler->position(api::Role::BorrowedOut);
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
