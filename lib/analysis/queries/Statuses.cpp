#include "lib/analysis/queries/Statuses.h"
#include "lib/analysis/State.h"
#include "lib/analysis/queries/Decisions.h"
#include "lib/api/Hints.h"
#include "lib/ir/Reach.h"
#include "lib/ir/Results.h"
#include "llvm/Support/Path.h"

namespace cujit::analysis {

/// The runtimes keep their last error, as the driver does not.
static bool isAskedForLater(const ApiCall &Call) {
  if (Call.Fn->Lib != api::Library::HipRuntime &&
      Call.Fn->Lib != api::Library::CudaRuntime)
    return false;
  const ir::Function &Fn = *Call.At.In->Fn;
  bool Asked = false;
  Fn.forEachOp([&](const ir::Op &O) {
    Asked |= llvm::StringRef(O.Name).contains("LastError") &&
             ir::canFollow(Fn, *Call.At.At, O);
  });
  return Asked;
}

bool isStatusDropped(const ApiCall &Call) {
  using ir::Convention;
  // A call through a value may be of a wrapper that only has the name.
  return Call.At.At->Api && Call.Binding != Convention::Raises &&
         Call.Binding != Convention::MaybeChecked &&
         !ir::isResultRead(*Call.At.In->Fn, *Call.At.At,
                           Call.Binding == Convention::Tuple) &&
         !isAskedForLater(Call);
}

const ir::Op *makerOfNullTested(const Fact &Tested, PathView Here) {
  const Symbol Result = Tested.Subject.asSymbol();
  return Result && Here.state().findHandle(Result)
             ? Here.state().info(Result).MadeAt
             : nullptr;
}

bool isTestCode(const ir::Function &Fn) {
  return mayExpectErrors(Fn) ||
         api::hints(api::Hint::Test, llvm::sys::path::stem(Fn.Where.Path));
}

} // namespace cujit::analysis
