// Runs the checks on one file.
#ifndef CUJIT_AUDIT_CHECKFILE_H
#define CUJIT_AUDIT_CHECKFILE_H

#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

/// What the checks of a file that is being edited hand on.
struct Editing {
  /// An offset. If given, only the function around it is checked, in the first
  /// of the parses that reaches it, and no finding has a fix.
  std::optional<unsigned> Focus;
  /// Those of the last whole check.
  std::vector<cxx::Input> Parses;
  BufferReport Learnt;
};

/// The report may hold findings in other files, and suppressed ones.
Report checkFile(SharedInputs &Shared, const std::string &Path,
                 Editing *Editor = nullptr);

} // namespace cujit::audit

#endif
