// Merges the repairs of all enabled checks into edits that do not collide.
#ifndef CUJIT_FIX_PLANNER_H
#define CUJIT_FIX_PLANNER_H

#include "lib/fix/Rewriter.h"

namespace cujit::fix {

struct Request {
  Finding *Target;
  std::vector<Repair> Repairs;
};

/// Gives each request's finding a fix, or the reason why it has none.
void plan(Rewriter &Language, llvm::ArrayRef<Request> Requests);

} // namespace cujit::fix

#endif
