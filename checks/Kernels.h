// What the checks of lookups and launches work on. They run once, after every
// path, on the records of the executor and of the front end.
#ifndef CUJIT_CHECKS_KERNELS_H
#define CUJIT_CHECKS_KERNELS_H

#include "checks/Check.h"
#include "lib/kernel/Fit.h"
#include "lib/kernel/Wording.h"

namespace cujit::checks {

struct ResolvedLookup {
  const kernel::Lookup &Call;
  kernel::Resolution Found;
};

struct ResolvedLaunch {
  const kernel::Launch &Call;
  kernel::Resolution Found;
  /// Empty unless the kernel is found.
  kernel::Fit Arguments;

  const kernel::Signature *signature() const {
    return Found.Is == kernel::Resolution::Found ? &*Found.Kernel : nullptr;
  }
};

/// Keeps what the paths from one root look up and launch.
std::unique_ptr<Observer> makeKernelRecorder(kernel::Uses &Into);

struct ResolvedUses {
  explicit ResolvedUses(const kernel::Uses &All);

  /// One for each launch in the text, whatever the ways to it.
  std::vector<std::pair<ir::Span, LaunchSite>> verdicts() const;

  std::vector<ResolvedLookup> Lookups;
  std::vector<ResolvedLaunch> Launches;
};

/// Whether the call is in a test, which may want it to fail.
bool mayExpectErrors(const kernel::Call &Made);
using analysis::mayExpectErrors;

/// The draft must not outlive \p Where.
inline ir::Span spanOf(const std::optional<Location> &Where) {
  return Where ? ir::Span{Where->Path, Where->Begin, Where->End} : ir::Span();
}

} // namespace cujit::checks

#endif
