#include "lib/analysis/Trace.h"
#include "lib/analysis/Print.h"
#include "lib/ir/Print.h"

namespace cujit::analysis {

static std::string Traced;

void traceFunction(llvm::StringRef Name) { Traced = Name.str(); }

void traceStep(const Activation &Call, ir::BlockId Block, const ir::Op &Done,
               llvm::ArrayRef<State> Paths) {
  if (Traced.empty() || (Call.Fn->Name != Traced && Call.Fn->Key != Traced))
    return;
  // Written at once, so that the steps of two workers do not mix.
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "step " << Call.Fn->Name;
  for (const Activation *By = Call.Caller; By; By = By->Caller)
    OS << " < " << By->Fn->Name;
  ir::print(OS << " b" << Block << ": ", *Call.Fn, Done);
  OS << '\n';
  for (const State &S : Paths)
    print(OS, S);
  llvm::errs() << Text;
}

} // namespace cujit::analysis
