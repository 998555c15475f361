// Everything that a function does with a buffer, through its aliases and the
// helpers in view. What is not known to be one of the harmless uses is Unknown.
#ifndef CUJIT_FIX_USES_H
#define CUJIT_FIX_USES_H

#include "lib/fix/Source.h"

namespace cujit::fix {

struct Use {
  enum Kind : uint8_t {
    Sizing, ///< Gives the variable a buffer, or the buffer a length.
    Fill,   ///< An API function writes its output there.
    NullTest,
    Release,
    CString,   ///< Reads no further than a terminator or the image's own end.
    Trimmed,   ///< Reads all of it but the zeros at its end.
    FirstByte, ///< Reads the first byte, or clears it.
    Counted,   ///< Reads Count bytes from the start.
    Element,   ///< Reads or writes at the index Count.
    Written,   ///< A library function writes Count bytes, or any number.
    Whole,     ///< Sees the length, or all the contents.
    /// Code out of view gets a pointer, and may keep it, but no length.
    Pointer,
    Unknown,
  };

  Kind How = Unknown;
  /// The name in the asking function through which the buffer is reached.
  const Node *Mention = nullptr;
  /// The call or expression that uses it.
  const Node *By = nullptr;
  const Node *Count = nullptr;

  /// Whether the buffer may be used again after the statement, by other names.
  bool mayKeep() const { return How == Pointer || How == Unknown; }
};

/// One more use, which is Unknown, if other functions can see the variable.
std::vector<Use> usesOf(Source &Code, const Node &Variable);

/// The parameter of \p Function that receives \p Argument of a call of it.
const Node *parameterFor(const Node &Function, const Node &Argument);

} // namespace cujit::fix

#endif
