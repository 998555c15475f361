// The status of a load, a lookup or a launch is dropped.
#include "checks/Check.h"

namespace cujit::checks {

static bool decidesIfKernelRuns(const api::Function &Fn) {
  return Fn.Does == api::Action::LoadImage || Fn.Does == api::Action::Launch ||
         Fn.position(api::Role::KernelOut);
}

static Draft describe(const ApiCall &Call, PathView Here) {
  const bool Matters = decidesIfKernelRuns(*Call.Fn);
  Draft Found =
      warning(Call.At, Here,
              "the status of " + Call.Fn->Name + " is dropped, so " +
                  (Matters ? "a kernel that never ran" : "a failure") +
                  " looks like success; test it");
  Found.Witness.clear();
  return Found.strictIf(!Matters || isTestCode(*Call.At.In->Fn));
}

namespace {

class IgnoredStatus : public Check {
public:
  using Check::Check;

  /// Every function that calls the API is a root, and answers for itself.
  void onCall(const ApiCall &Call, PathView Here) override {
    if (!Call.At.In->Caller && Here.isOrdinary() &&
        (Given.Strict || decidesIfKernelRuns(*Call.Fn)) &&
        Seen.insert(Call.At.At).second && isStatusDropped(Call))
      Dropped.push_back(describe(Call, Here));
  }

  /// A module or a kernel that stays null shows the failure too.
  void onCompare(Place, const Fact &Tested, PathView Here) override {
    const ir::Op *Maker = makerOfNullTested(Tested, Here);
    llvm::erase_if(Dropped,
                   [&](const Draft &Each) { return Each.At.At == Maker; });
  }

  void onEnd(bool) override {
    if (Dropped.empty())
      return;
    llvm::sort(Dropped, [](const Draft &A, const Draft &B) {
      return std::pair(A.StrictOnly, A.At.At->Where.Begin) <
             std::pair(B.StrictOnly, B.At.At->Where.Begin);
    });
    for (const Draft &Other : llvm::drop_begin(Dropped))
      Dropped.front().note(Other.At.At->place(), "this status is dropped too");
    submit(Dropped.front());
  }

private:
  llvm::DenseSet<const ir::Op *> Seen;
  std::vector<Draft> Dropped;
};

} // namespace

std::unique_ptr<Check> makeIgnoredStatus(const Setup &Given) {
  return makeCheck<IgnoredStatus>(Given);
}

} // namespace cujit::checks
