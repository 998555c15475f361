#include "lib/cxx/parse/Words.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace tok = clang::tok;

namespace cujit::cxx {

void splitAtDirectives(const std::string &Text,
                       llvm::function_ref<void(ArrayRef<Word>)> Directive,
                       llvm::function_ref<void(ArrayRef<Word>)> Code) {
  clang::LangOptions Dialect;
  Dialect.CPlusPlus = Dialect.CPlusPlus11 = Dialect.CPlusPlus14 = true;
  Dialect.LineComment = Dialect.RawStringLiterals = Dialect.CUDA = true;
  clang::Lexer Lexer({}, Dialect, Text.data(), Text.data(),
                     Text.data() + Text.size());
  std::vector<Word> Words;
  bool InDirective = false;
  clang::Token Next;
  do {
    Lexer.LexFromRawLexer(Next);
    if (Next.is(tok::eof) ||
        (Next.isAtStartOfLine() && (InDirective || Next.is(tok::hash)))) {
      (InDirective ? Directive : Code)(Words);
      Words.clear();
      InDirective = Next.is(tok::hash);
    }
    StringRef Spelling(Lexer.getBufferLocation() - Next.getLength(),
                       Next.getLength());
    // A token right after a continued line starts with the backslash.
    if (Next.needsCleaning())
      Spelling = Spelling.ltrim("\\\r\n");
    Words.push_back({Spelling, Next.getKind()});
  } while (Next.isNot(tok::eof));
}

StringRef includedName(ArrayRef<Word> Line) {
  if (Line.size() < 3 || Line[1].Text != "include" || Line[2].isName())
    return "";
  const StringRef Rest(Line[2].Text.begin(),
                       Line.back().Text.end() - Line[2].Text.begin());
  return Rest.substr(1).take_until([](char C) { return C == '"' || C == '>'; });
}

} // namespace cujit::cxx
