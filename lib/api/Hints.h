// What an identifier's spelling suggests. A hint may decide whether to report;
// it never licenses an edit or a verdict of safe.
#ifndef CUJIT_API_HINTS_H
#define CUJIT_API_HINTS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace cujit::api {

enum class Hint : uint8_t {
  Assertion,
  Cache,
  Conditional, ///< Acts only if something holds, as THROW_IF does.
  GivesUp,     ///< May well not return.
  HandlesFailure,
  Lock,
  Logs,
  NeverReturns,
  Test,
  Version,
  WorkingFolder,
};

/// Whether a whole word of \p Name, in any case, is one of the hint's words.
bool hints(Hint Wanted, llvm::StringRef Name);

} // namespace cujit::api

#endif
