// What the functions of the languages' own libraries do with their arguments.
// A function that is not listed may do anything.
#ifndef CUJIT_MODELS_FUNCTIONS_H
#define CUJIT_MODELS_FUNCTIONS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace cujit::models {

/// What a call does besides giving a result.
enum class Effect : uint8_t {
  None,
  Allocates,
  Releases,
  ChangesFirst, ///< Changes its first argument, or the object of a method.
  Prints,
  PrintsLine, ///< Prints, then ends the line.
  Logs,       ///< Makes a whole record of its own, whatever was printed before.
  Other,
};

/// What a call does with one argument. It keeps none of them.
enum class Role : char {
  Value = '.',   ///< No buffer belongs there.
  CString = 's', ///< Reads up to a terminator.
  Bytes = 'b',   ///< Reads as many bytes as the Count says.
  Count = 'n',
  Unit = 'u',    ///< A factor of the Count.
  Whole = 'a',   ///< Sees all of a container, or its length.
  Alike = 'A',   ///< As Whole, with one result for bytes and bytearray.
  Trimmed = 't', ///< As Alike; drops the characters in the next argument.
  Pointer = 'p', ///< Gives a pointer to its start.
  Written = 'w',
  Sized = 'z', ///< Gives it a new length.
  Freed = 'x',
  Format = 'f', ///< Says what becomes of the arguments after it.
  Stream = 'o',
};

/// How the result stands to the first argument.
enum class Yield : uint8_t {
  Unrelated,
  Inner,    ///< Points into it.
  SameType, ///< Bytes for bytes, and a bytearray for a bytearray; or a list.
  Copy,     ///< Has the same characters.
};

struct Function {
  Effect Does = Effect::Other;
  /// A Role for each argument, a method's object first. The last one repeats.
  llvm::StringRef Roles;
  Yield Gives = Yield::Unrelated;

  Role role(size_t Position) const {
    return static_cast<Role>(Roles[std::min(Position, Roles.size() - 1)]);
  }
};

/// C and C++ names have no namespace, as in "puts" and "string::c_str".
/// Python's have their module, as in "builtins.print" and "bytes::decode".
const Function *findFunction(llvm::StringRef Name);

} // namespace cujit::models

#endif
