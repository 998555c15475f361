// Python's operations on strings, for texts with holes and origins.
#ifndef CUJIT_PYTHON_LAUNCH_TEXTS_H
#define CUJIT_PYTHON_LAUNCH_TEXTS_H

#include "lib/python/launch/Value.h"

namespace cujit::python::launch {

void append(kernel::Text &To, const kernel::Text &From, size_t Begin = 0,
            size_t End = StringRef::npos);
/// Adds what `str` makes of \p Shown, or a hole.
void appendShown(kernel::Text &To, const Value &Shown);
/// Adds the characters that \p Content, a part of \p Literal, stands for.
void appendContent(kernel::Text &To, Ast Literal, Ast Content, StringRef Path);

Value shown(const Value &Shown);
/// A text that either of two may be.
Value eitherText(const Value &Left, const Value &Right);
Value percentFormat(const kernel::Text &Format, const Value &Given);
Value dedent(const kernel::Text &Lines);
/// Calls a method of a string or a Template.
Value callTextMethod(const Value &Self, StringRef Name, const Arguments &Given);

} // namespace cujit::python::launch

#endif
