// What rewrites of a count of bytes must know of the code that depends on it.
#ifndef CUJIT_FIX_EXTENTS_H
#define CUJIT_FIX_EXTENTS_H

#include "lib/fix/Editor.h"

namespace cujit::fix {

/// The buffer of \p Fetch, if \p Use sees only what that call wrote there.
const Node *soleSourceOf(Editor &E, const Retrieval &Fetch, const Node &Use);

/// The operand that says how many bytes a copy or a write takes, if the copy
/// makes its own room.
const Node *countOperand(const Node &Copy);

/// Refuses unless \p Write is the last that its file gets, and nothing looks at
/// how much it wrote or records that beside it. The file is the function's own,
/// unless it \p MayBeCallers.
bool isSoleWrite(Editor &E, const Node &Write, bool MayBeCallers);

/// Refuses if the function computes \p Count again, for what may depend on it.
bool isComputedOnce(Editor &E, const Node &Count);

} // namespace cujit::fix

#endif
