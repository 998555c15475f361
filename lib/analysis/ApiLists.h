// The arrays that a call of an API function reads.
#ifndef CUJIT_ANALYSIS_APILISTS_H
#define CUJIT_ANALYSIS_APILISTS_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

/// The known elements of \p List. Either argument may be null.
llvm::SmallVector<Item> elements(const State &Path, const Argument *List,
                                 const Argument *Count);
/// Null if the function takes no options.
std::shared_ptr<const OptionList> readOptions(Operation &Now,
                                              const ApiCall &Call);

} // namespace cujit::analysis

#endif
