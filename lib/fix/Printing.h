// What a call of one of the library's output functions prints.
#ifndef CUJIT_FIX_PRINTING_H
#define CUJIT_FIX_PRINTING_H

#include "lib/fix/Syntax.h"

namespace cujit::fix {

/// Constant text, or the value of an expression.
struct Piece {
  std::string Text;
  const Node *Value = nullptr;
};

struct Printout {
  std::vector<Piece> Pieces;
  bool ToStandardStream = false;
  /// It is a logger's record, which neither continues nor ends a line.
  bool IsRecord = false;

  /// Whether the line is known to be ended, given whether it was before.
  bool endsLine(bool WasEnded) const;
};

/// For an output call or a whole chain of `<<`; none for anything else.
std::optional<Printout> printoutOf(const Node &Expression);

/// Whether \p Call's format reads \p Argument as a C string.
bool isReadAsCString(const Node &Call, const Node &Argument);

/// Where the function points a standard stream at something else, if it does.
const Node *redirectionIn(const Node &Function);

} // namespace cujit::fix

#endif
