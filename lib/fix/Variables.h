// Adding and removing variables, within each dialect's rules on declarations.
#ifndef CUJIT_FIX_VARIABLES_H
#define CUJIT_FIX_VARIABLES_H

#include "lib/fix/Editor.h"

namespace cujit::fix {

/// Whether this is C in which, as in C89, no declaration follows a statement.
bool declaresFirst(Editor &E);
/// Refuses if a jump could pass a variable that is declared at \p Statement.
bool canDeclareAt(Editor &E, const Node &Statement);
/// Declares a variable for lines that go before \p Statement: among them, or
/// where the dialect wants it. \p Value is computed among those lines.
bool declare(Editor &E, const Node &Statement, const llvm::Twine &Declarator,
             const llvm::Twine &Value, Lines &Added);
/// Takes a variable out of its declaration, which goes if it has no other.
bool removeVariable(Editor &E, const Node &Declared);
/// Removes what \p Dropped was the last to use. Refuses if something cannot go.
bool removeUnusedAfter(Editor &E, const Node &Dropped);

} // namespace cujit::fix

#endif
