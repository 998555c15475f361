// Runs the checks on one file.
#ifndef CUJIT_AUDIT_CHECKFILE_H
#define CUJIT_AUDIT_CHECKFILE_H

#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

/// The report may hold findings in other files, and suppressed ones.
Report checkFile(SharedInputs &Shared, const std::string &Path);

} // namespace cujit::audit

#endif
