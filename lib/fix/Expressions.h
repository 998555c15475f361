// Questions about single expressions and variables of an outline.
#ifndef CUJIT_FIX_EXPRESSIONS_H
#define CUJIT_FIX_EXPRESSIONS_H

#include "lib/fix/Flow.h"
#include "lib/models/Functions.h"

namespace cujit::fix {

/// `'code'`, shortened to a line, for a message.
std::string quoted(const Node &Code);
bool isNumber(const Node *N, int64_t Value);
/// The characters of a literal that has no fields.
std::optional<llvm::StringRef> literalText(const Node *N);

Nodes argumentsOf(const Node &Call);
/// The argument of an API call in that role, if its binding takes one.
const Node *argumentOf(const Node &Call, api::Role Wanted);
std::optional<api::Role> roleOf(const Node &Argument);
/// The object whose method \p Call calls.
const Node *receiverOf(const Node &Call);
/// The call of a method on \p Object, if that is how it is used.
const Node *methodCallOn(const Node &Object);
/// The call that has \p Argument, casts aside, among its arguments.
const Node *callTaking(const Node &Argument);
/// The model of a call that is known to be the library's.
const models::Function *modelOf(const Node &Call);
/// Likewise for a method, if its object is known to be bytes or text.
const models::Function *modelOnBytes(const Node &Call);
/// A modelled call's arguments as its roles count them.
llvm::SmallVector<const Node *, 4> operandsOf(const Node &Call);
const Node *operandOf(const Node &Call, const models::Function &Model,
                      models::Role Wanted);

/// The variable or field that a pointer such as `&log[0]` is taken from.
const Node *variableBehind(const Node *Pointer);
/// The variable or target that is given \p Value, casts and owners aside.
const Node *targetOf(const Node &Value);
const Node *declarationOf(const Node &Name);
/// Every name for \p Variable but its declaration.
std::vector<const Node *> mentionsOf(const Node &Variable);
/// Whether the occurrence gives its variable a value, and does not read it.
bool isDefinition(const Node &Occurrence);
std::vector<const Node *> definitionsOf(const Node &Variable);
/// Whether the occurrence may change its variable, now or through a pointer.
bool mayChange(const Node &Occurrence);
/// The value of a local variable that is set once and never changed.
const Node *soleValueOf(const Node &Variable);
/// Whether no code but the statements of its own function can see it.
bool isPrivate(const Node &Variable);
/// Whether the variable's name means that variable at \p Place.
bool isVisibleAt(const Node &Variable, const Node &Place);

/// Whether evaluating it twice, or not at all, makes no difference.
bool isPure(const Node &Expression);
/// Whether it is only tested for being null or true.
bool isTested(const Node &Expression);
/// The expression that gives an allocation its length.
const Node *lengthOperand(const Node &Allocation);

} // namespace cujit::fix

#endif
