#include "lib/python/Tempita.h"
#include "lib/python/Tokens.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::python {

static bool isDirective(StringRef Body) {
  Body = Body.ltrim();
  const StringRef Word =
      Body.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  return Body.starts_with("#") || Body.starts_with("py:") ||
         llvm::is_contained<StringRef>({"if", "elif", "else", "endif", "for",
                                        "endfor", "default", "def", "enddef",
                                        "continue", "break"},
                                       Word);
}

std::string maskTempita(StringRef Source) {
  std::string Text = Source.str();
  for (size_t At = 0; At < Source.size();) {
    if (Source[At] == '#') {
      At = endOfLine(Source, At);
    } else if (Source[At] == '"' || Source[At] == '\'') {
      At = endOfString(Source, At);
    } else if (Source.substr(At, 2) != "{{") {
      ++At;
    } else {
      const size_t Close = Source.find("}}", At);
      if (Close == StringRef::npos)
        break;
      char Fill = isDirective(Source.slice(At + 2, Close)) ? ' ' : '_';
      for (; At < Close + 2; ++At) {
        if (isLineEnd(Text[At]))
          Fill = ' ';
        else
          Text[At] = Fill;
      }
    }
  }
  return Text;
}

} // namespace cujit::python
