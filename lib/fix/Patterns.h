// Questions that rewrites ask of an outline.
#ifndef CUJIT_FIX_PATTERNS_H
#define CUJIT_FIX_PATTERNS_H

#include "lib/api/Names.h"
#include "lib/fix/Editor.h"

namespace cujit::fix {

bool isNumber(const Editor &E, const Node *N, llvm::StringRef Digits);
llvm::ArrayRef<const Node *> argumentsOf(const Node &Call);
/// The object whose method \p Call calls.
const Node *receiverOf(const Node &Call);
/// The method or attribute that is applied to \p Object, or nothing.
llvm::StringRef memberUsedOn(const Node &Object);
/// The call that has \p Argument, casts aside, among its arguments.
const Node *callTaking(const Node &Argument);

/// The variable or field that a pointer such as `&log[0]` is taken from.
const Node *variableBehind(const Node *Pointer);
/// The variable or target that is given \p Value, casts and wrappers aside.
const Node *targetOf(const Node &Value);
const Node *declarationOf(const Node &Name);
/// The mentions of \p Variable in its function that start at \p From or later.
std::vector<const Node *> mentionsFrom(const Node &Variable, unsigned From = 0);
bool inSameFunction(const Node &A, const Node &B);
/// Whether every path to \p Later passes \p Earlier first.
bool dominates(const Node &Earlier, const Node &Later);
/// The statement of \p Inner, or the `with` blocks around it.
const Node *outerStatement(const Node &Inner);
/// Whether evaluating it twice, or not at all, makes no difference.
bool isPure(const Node &Expression);
/// Whether a call in the function, other than \p Fetch, also fills \p Buffer.
bool isFilledElsewhere(const Node &Buffer, const Node &Fetch);

/// The expression that gives an allocation its length.
const Node *lengthOperand(const Editor &E, const Node &Allocation);

/// Where the result of a size query is kept.
struct QueriedSize {
  const Node *Query = nullptr;
  const Node *Variable = nullptr;
  std::string Expression; ///< Such as `size`, `*size` or `size.value`.

  /// Whether the variable still has that result at \p Later.
  bool holdsAt(const Node &Later) const;
};
std::optional<QueriedSize> queriedSize(const Editor &E, const ir::Span &Query);

/// The callee of \p Call, changed to name \p Other of the same library.
std::optional<std::string> siblingCallee(const Editor &E, const Node &Call,
                                         const api::Function &Other);

} // namespace cujit::fix

#endif
