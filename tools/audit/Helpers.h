// Keeps the other files that checks have consulted, lowered.
#ifndef CUJIT_AUDIT_HELPERS_H
#define CUJIT_AUDIT_HELPERS_H

#include "lib/files/Footprint.h"
#include "lib/ir/Unit.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <list>

namespace cujit::audit {

class Helpers {
public:
  using Lowered = std::shared_ptr<const ir::Unit>;

  /// What \p Lower gave for \p Key, which is called unless that is still known.
  /// Either way, all that it rests on enters the footprint of the check.
  Lowered get(const std::string &Key, llvm::function_ref<Lowered()> Lower);

  /// Drops those that rest on the file at \p Path.
  void forget(llvm::StringRef Path);
  void clear() { Kept.clear(); }

private:
  struct Entry {
    std::string Key;
    Lowered Unit;
    size_t Size;
    llvm::StringMap<uint64_t> Answers;
  };

  std::list<Entry> Kept; ///< The most lately used first.
};

} // namespace cujit::audit

#endif
