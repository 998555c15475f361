// Models of strings and byte buffers: copying, joining, cutting and comparing.
#ifndef CUJIT_ANALYSIS_TEXTS_H
#define CUJIT_ANALYSIS_TEXTS_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

Value makeLiteral(Operation &Now);

/// What reading \p Source gives: \p Count elements, or else all of a container
/// and a pointer's text up to its terminator.
Object readText(Operation &Now, const Argument &Source,
                const std::optional<Term> &Count, ir::Storage Into);
Object readCString(Operation &Now, const Argument &Source, ir::Storage Into);

/// Puts \p Tail at the end of the text \p Target.
void appendText(Operation &Now, const Argument &Target, const Object &Tail);
Value concatenate(Operation &Now, llvm::ArrayRef<Argument> Parts,
                  ir::Storage Into);
Value format(Operation &Now, ir::Storage Into);
/// Python's `sequence * count`, given the positions of the two arguments.
Value repeat(Operation &Now, size_t Sequence, size_t Count);
Value join(Operation &Now);
Value strip(Operation &Now);
Value pad(Operation &Now);
Value copyBytes(Operation &Now);

/// A term that is zero exactly when the two texts are equal, if there is one.
std::optional<Term> textDifference(const State &S, const Value &A,
                                   const Value &B);

/// The unknown value, such as a parameter, whose text \p V has.
Symbol textIdentity(const State &S, const Value &V);

/// Whether the first \p Extent elements of \p O take in its output's
/// terminator.
bool keepsTerminator(const State &S, const Object &O, const Term &Extent);

} // namespace cujit::analysis

#endif
