// A name, image, option or buffer is used after its storage is gone.
#include "checks/Kernels.h"

namespace cujit::checks {

static Draft aboutLoan(const Dangling &Gone, Place At, const ir::Span *Exit,
                       PathView Here, llvm::StringRef Fate) {
  const api::Function *Compiler = Gone.Lender->Compiler;
  const bool IsImage = Compiler && Compiler->position(api::Role::BorrowedOut);
  Draft Found = error(
      At, Here,
      llvm::Twine(IsImage ? "the linked image " : "the lowered name ") + Fate +
          " after its " + (IsImage ? "link state" : "program") +
          " is destroyed, which frees it; copy it first or destroy later");
  Found.note(Gone.Since, "it is obtained here");
  if (At.At == Gone.Until)
    return Found.note(Exit, "the function returns here");
  if (!IsImage)
    Found.repair(fix::CopyName{spanOf(Gone.Since)});
  return Found.note(Gone.Until, "it is freed here");
}

static Draft aboutArgument(const Dangling &Gone, const Use &U, PathView Here) {
  const llvm::StringRef Reader = U.By->Fn->Name;
  if (Gone.Why == Dangling::Reassigned)
    return error(U.At, Here,
                 Reader + " reads a pointer into a string that has been "
                          "assigned to since, which can free its characters; "
                          "take the pointer after the assignment")
        .note(Gone.Since, "the pointer is taken here")
        .note(Gone.Until, "the string gets this value");
  // Only the driver's options are used by a call that does not name them.
  const bool Retained = U.How == Use::Peek && !U.Where;
  return error(U.At, Here,
               Reader + (Retained ? " writes to the option values and log "
                                    "buffers given to cuLinkCreate, which are "
                                    "gone by now; keep them as long as the "
                                    "link state"
                                  : " reads storage that is gone by now; keep "
                                    "it alive until after the call"))
      .note(U.Where, "the pointer is taken here")
      .note(Gone.Since, "the storage is made here")
      .note(Gone.Until, "its life ends here");
}

static Draft aboutDestination(const Dangling &Gone, const Write &W,
                              PathView Here) {
  return error(W.Call->At, Here,
               W.Call->Fn->Name + " writes to storage that is gone by now; "
                                  "keep it alive until after the call")
      .note(Gone.Since, "the storage is made here")
      .note(Gone.Until, "its life ends here")
      .condemn(*W.Call);
}

static Draft aboutLaunch(const kernel::Launch &Call, size_t Index,
                         bool InPython) {
  const kernel::HostValue &Gone = Call.Arguments[Index];
  const std::string Fact =
      Call.Through == kernel::Interface::Buffer
          ? "the launch reads its buffer"
          : "the launch reads argument " + std::to_string(Index + 1);
  if (InPython)
    return Draft(Severity::Error, Call,
                 Fact + " from an array that is freed by now; keep each array "
                        "in a variable until after the launch")
        .note(Gone.FreedAt, "nothing refers to the array after this");
  return Draft(Severity::Error, Call,
               Fact + " from storage that is gone by now; keep it alive until "
                      "after the launch")
      .note(Gone.Where, "its address is taken here")
      .note(Gone.FreedAt, "its life ends here");
}

namespace {

class DanglingPointer : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, PathView Here) override {
    if (const auto Gone = danglingLoan(U.Subject, Here))
      submit(aboutLoan(*Gone, U.At, U.Where, Here, "is used")
                 .needs(Needs::OneCall));
    if (const auto Gone = danglingArgument(U, Here))
      submit(aboutArgument(*Gone, U, Here));
  }

  void onWrite(const Write &W, PathView Here) override {
    if (const auto Gone =
            W.Output ? danglingDestination(W, Here) : std::nullopt)
      submit(aboutDestination(*Gone, W, Here).needs(Needs::OneCall));
  }

  void onExit(const Exit &E, PathView Here) override {
    if (E.How != Exit::Return || Here.followsOtherFailure() || isInMain())
      return;
    // What a closure leaves in a captured variable is judged where it is used.
    for (const Value &V : root().Captures ? E.Returned : E.Surviving)
      if (const auto Gone = danglingLoan(V, Here))
        submit(aboutLoan(*Gone, Gone->Lender->DestroyedAt, E.Where, Here,
                         "is left to the caller"));
  }

  void onKernels(const ResolvedUses &All) override {
    for (const ResolvedLaunch &Each : All.Launches) {
      const std::vector<kernel::HostValue> &Arguments = Each.Call.Arguments;
      const auto Gone =
          llvm::find_if(Arguments, [](const kernel::HostValue &V) {
            return V.FreedAt.isValid();
          });
      if (Gone != Arguments.end())
        submit(aboutLaunch(Each.Call, Gone - Arguments.begin(),
                           ir::isPythonLike(Given.Code.main().Lang)));
    }
  }
};

} // namespace

std::unique_ptr<Check> makeDanglingPointer(const Setup &Given) {
  return makeCheck<DanglingPointer>(Given);
}

} // namespace cujit::checks
