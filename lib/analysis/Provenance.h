// Follows CUDA source from a program, through its code and a module, to a
// kernel. Only C and C++ need it: Python's launches are read from the syntax.
#ifndef CUJIT_ANALYSIS_PROVENANCE_H
#define CUJIT_ANALYSIS_PROVENANCE_H

#include "lib/analysis/Operation.h"
#include "lib/kernel/Launch.h"

namespace cujit::analysis {

struct Provenance {
  /// One for a program, and one for each known input of a linker.
  std::vector<std::shared_ptr<const kernel::Source>> Sources;
  bool HasUnknownInputs = false;
  /// If there are no sources.
  std::string WhyUnknown;
  /// For a kernel.
  std::optional<kernel::Lookup> Found;
};

/// Records what \p Call tells of the source behind
/// handle \p Id: the one that it made, or else the one that it was given.
void followSource(Operation &Now, const ApiCall &Call, Symbol Id);

/// The text of a lowered name. It is unknown but to a lookup, which finds the
/// expression in it however the name has been copied.
std::string loweredNameText(const State &S, const ApiCall &Call);

bool sameProvenance(const Handle &X, const Handle &Y);
/// Leaves in \p Both what holds of it and of \p Theirs.
void joinProvenance(Handle &Both, const Handle &Theirs);

kernel::Call describeCall(const ApiCall &Call);

} // namespace cujit::analysis

#endif
