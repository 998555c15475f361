// Carries findings over an edit, where a new check does not speak for them.
#ifndef CUJIT_LSP_CARRY_H
#define CUJIT_LSP_CARRY_H

#include "tools/audit/Checker.h"

namespace cujit::lsp {

/// A version of a file, and its check.
struct Checked {
  std::string Text;
  audit::BufferReport Result;
};

/// The one stretch that holds every difference between two texts.
struct Change {
  unsigned Begin;
  unsigned OldEnd;
  unsigned NewEnd;

  static Change between(llvm::StringRef Old, llvm::StringRef New);
};

/// Whether \p Now differs from \p Before by a few lines that do not parse.
bool isHalfTyped(const Checked &Before, const Checked &Now);

/// Adds to \p Now the findings of \p Before that rest on no changed text, moved
/// and without their fixes. Those that lie wholly in \p Replaced are left out.
void carry(llvm::StringRef Path, const Checked &Before, Checked &Now,
           llvm::ArrayRef<Location> Replaced);

} // namespace cujit::lsp

#endif
