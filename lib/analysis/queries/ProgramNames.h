// Questions about the paths that name programs.
#ifndef CUJIT_ANALYSIS_QUERIES_PROGRAMNAMES_H
#define CUJIT_ANALYSIS_QUERIES_PROGRAMNAMES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

struct FileName {
  /// The unknown value whose text it has, the same for all its copies.
  Symbol Id = NoSymbol;
  bool IsArgument = false;
  /// An argument, or a field of what was made from one, as a checked copy of
  /// the caller's options is.
  bool IsCallers = false;
  /// A temporary path that the analysed code made.
  bool IsTemporary = false;
  const ir::Op *MadeAt = nullptr;
};
FileName fileNameOf(const Value &V, PathView Here);

/// Whether the option may put the working folder on the include path.
bool mayIncludeWorkingFolder(const Option &Each, PathView Here);

} // namespace cujit::analysis

#endif
