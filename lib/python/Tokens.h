// Splits Python-like text into tokens, for masking what Python lacks.
#ifndef CUJIT_PYTHON_TOKENS_H
#define CUJIT_PYTHON_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <vector>

namespace cujit::python {

enum class TokenKind : uint8_t { Name, Number, String, Operator };

struct Token {
  TokenKind Kind;
  llvm::StringRef Text;
  unsigned Begin;
  /// The tokens from an opening bracket to its partner, both included; 1 for
  /// anything else.
  unsigned Span = 1;

  unsigned end() const { return Begin + Text.size(); }
  bool isName() const { return Kind == TokenKind::Name; }
  bool is(llvm::StringRef Spelling) const { return Text == Spelling; }
  bool isAny(std::initializer_list<llvm::StringRef> Spellings) const {
    return llvm::is_contained(Spellings, Text);
  }
};

using Tokens = llvm::ArrayRef<Token>;

struct LogicalLine {
  unsigned Start; ///< Of its first physical line.
  unsigned Indent;
  std::vector<Token> Items;
};

/// Reads the logical line at \p Offset and moves past it. Any bytes will do.
/// The line is empty if it is blank or a comment. \p EndOfString may know where
/// the string at an offset ends, and otherwise gives 0.
LogicalLine readLine(llvm::StringRef Text, unsigned &Offset,
                     llvm::function_ref<unsigned(unsigned)> EndOfString = {});

/// The index of the first token outside brackets that is one of \p Spellings,
/// or the number of tokens.
size_t findOutsideBrackets(Tokens Items,
                           std::initializer_list<llvm::StringRef> Spellings);
std::vector<Tokens> splitOutsideBrackets(Tokens Items,
                                         llvm::StringRef Separator);

/// The offset past the string literal whose opening quote is at \p Quote.
size_t endOfString(llvm::StringRef Text, size_t Quote);
/// The offset of the line end at or after \p Offset, or the text's size.
size_t endOfLine(llvm::StringRef Text, size_t Offset);
/// The offset at which the line after the one at \p Offset starts.
size_t startOfNextLine(llvm::StringRef Text, size_t Offset);

inline bool isLineEnd(char C) { return C == '\n' || C == '\r'; }
/// Whether \p Word is a keyword that an operand may follow.
bool precedesOperand(llvm::StringRef Word);

} // namespace cujit::python

#endif
