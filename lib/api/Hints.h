// What an identifier's spelling suggests. A hint may decide whether to report;
// it never licenses an edit or a verdict of safe.
#ifndef CUJIT_API_HINTS_H
#define CUJIT_API_HINTS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace cujit::api {

enum class Hint : uint8_t {
  Allocates,
  AllocatesCleared,
  Assertion,
  Cache,
  Closes,
  Conditional, ///< Acts only if something holds, as THROW_IF does.
  Context,
  FatalMessage,
  GivesUp, ///< May well not return.
  HandlesFailure,
  HandleType,
  Imports,
  Lock,
  LocksMutex,
  Logs,
  Negation,
  NeverReturns,
  Requirement, ///< Goes on only if its argument holds.
  Stream,
  Test,
  UnlocksMutex,
  Version,
  WorkingFolder,
};

/// Whether a whole word of \p Name, in any case, is one of the hint's words.
bool hints(Hint Wanted, llvm::StringRef Name);
/// Whether \p Name is one of the hint's words and no more.
bool hintsAlone(Hint Wanted, llvm::StringRef Name);
/// For hints that count only at the end of a name.
llvm::StringRef lastWord(llvm::StringRef Name);

} // namespace cujit::api

#endif
