// Checks the cells of a notebook that a magic makes files of their own.
#ifndef CUJIT_AUDIT_MAGICCELLS_H
#define CUJIT_AUDIT_MAGICCELLS_H

#include "lib/python/Notebook.h"
#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

/// Checks the file at a path, whose text starts at an offset of the script.
using CellChecker = llvm::function_ref<Report(const std::string &, unsigned)>;

/// Each such cell stands in for a file beside the notebook while it is checked.
/// The report is in terms of the notebook, and lists the cells left unread.
Report checkMagicCells(SharedInputs &Shared, const std::string &Path,
                       const python::Notebook &Book, CellChecker Check);

} // namespace cujit::audit

#endif
