// Questions about storage that is gone.
#ifndef CUJIT_ANALYSIS_QUERIES_LIFETIMES_H
#define CUJIT_ANALYSIS_QUERIES_LIFETIMES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

struct Dangling {
  enum Cause : uint8_t {
    Ended,        ///< Its scope or its owner ended.
    Reassigned,   ///< Its string got a new value.
    LenderIsGone, ///< It belongs to a handle that has been destroyed.
  };
  Cause Why = Ended;
  /// Where the storage was made or, if it was reassigned, the pointer taken.
  const ir::Op *Since = nullptr;
  const ir::Op *Until = nullptr;
  const Handle *Lender = nullptr;
};

/// Why \p V points to nothing, if its handle is the cause.
std::optional<Dangling> danglingLoan(const Value &V, PathView Here);
/// Why the destination points to nothing.
std::optional<Dangling> danglingDestination(const Write &W, PathView Here);
/// Why the subject points to nothing, if an API call reads it.
std::optional<Dangling> danglingArgument(const Use &U, PathView Here);

} // namespace cujit::analysis

#endif
