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

/// Whether a simple statement shares its line with the directive that leads it.
static bool leadsStatement(StringRef Masked, size_t Directive) {
  const StringRef Before = Masked.take_front(Directive).rtrim(" \t");
  const StringRef Rest = Masked.slice(Directive, endOfLine(Masked, Directive))
                             .split('#')
                             .first.trim();
  return (Before.empty() || isLineEnd(Before.back())) && !Rest.empty() &&
         !Rest.ends_with(":");
}

std::string maskTempita(StringRef Source) {
  std::string Text = Source.str();
  std::vector<size_t> OutsideBrackets;
  int Depth = 0;
  for (size_t At = 0; At < Source.size();) {
    if (Source[At] == '#') {
      At = endOfLine(Source, At);
    } else if (Source[At] == '"' || Source[At] == '\'') {
      At = endOfString(Source, At);
    } else if (Source.substr(At, 2) != "{{") {
      Depth += StringRef("([{").contains(Source[At]) -
               StringRef(")]}").contains(Source[At]);
      ++At;
    } else {
      const size_t Close = Source.find("}}", At);
      if (Close == StringRef::npos)
        break;
      char Fill = isDirective(Source.slice(At + 2, Close)) ? ' ' : '_';
      if (Fill == ' ' && Depth <= 0)
        OutsideBrackets.push_back(At);
      for (; At < Close + 2; ++At) {
        if (isLineEnd(Text[At]))
          Fill = ' ';
        else
          Text[At] = Fill;
      }
    }
  }
  // Blanks there would count as indentation.
  for (const size_t Directive : OutsideBrackets)
    if (leadsStatement(Text, Directive))
      Text.replace(Directive, 2, "0;");
  return Text;
}

} // namespace cujit::python
