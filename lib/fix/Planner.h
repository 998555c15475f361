// Turns the repairs of one finding into edits.
#ifndef CUJIT_FIX_PLANNER_H
#define CUJIT_FIX_PLANNER_H

#include "lib/fix/Repair.h"
#include "lib/fix/Source.h"

namespace cujit::fix {

/// Gives \p Found a fix that makes all the repairs, or the reason why it has
/// none. The fix is a proposal, which only the mender may let out of the tool.
void propose(Source &Code, llvm::ArrayRef<Repair> Repairs, Finding &Found);

/// Where a fix comes among those of one function.
unsigned rankOf(const Fix &Proposal);

/// \p Reason, followed by what to do by hand in place of \p Withheld.
std::string withAdvice(llvm::StringRef Reason, const Fix &Withheld);

} // namespace cujit::fix

#endif
