// What the analysis may ask about a language, in place of which one it is.
#ifndef CUJIT_IR_SEMANTICS_H
#define CUJIT_IR_SEMANTICS_H

#include "lib/ir/Unit.h"

namespace cujit::ir {

struct Semantics {
  /// Code works with addresses: it compares them, adds to them, and can write
  /// through any that it is given.
  bool HasPointers = false;
  /// A string or container ends with its variable, and assignment copies it.
  bool VariablesOwnObjects = false;
  /// A library's numbers and handles travel in objects, as with ctypes.
  bool BoxesScalars = false;
  /// What an operation does depends on the value that it meets.
  bool HasDynamicTypes = false;
  /// Operators join, repeat and format sequences.
  bool HasSequenceOperators = false;
  bool EmptyIsFalse = false;
  /// Calling a class makes the object that its constructor gets.
  bool ClassesAreCallable = false;
  /// Functions report failure by raising, as a rule.
  bool FailuresRaise = false;
  /// A name from another file says which file; no linker matches names.
  bool ImportsNames = false;
  /// A name alone identifies a function, even one that is not declared.
  bool LinksByBareName = false;
};

inline Semantics semanticsOf(const Unit &Code) {
  Semantics Rules;
  if (isPythonLike(Code.Lang))
    Rules.BoxesScalars = Rules.HasDynamicTypes = Rules.HasSequenceOperators =
        Rules.EmptyIsFalse = Rules.ClassesAreCallable = Rules.FailuresRaise =
            Rules.ImportsNames = true;
  else
    Rules.HasPointers = Rules.VariablesOwnObjects = true;
  Rules.LinksByBareName = Code.Lang == Language::C;
  return Rules;
}

} // namespace cujit::ir

#endif
