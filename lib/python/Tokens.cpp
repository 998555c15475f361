#include "lib/python/Tokens.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::python {

size_t endOfLine(StringRef Text, size_t Offset) {
  return std::min(Text.find_if(isLineEnd, Offset), Text.size());
}

size_t startOfNextLine(StringRef Text, size_t Offset) {
  const size_t End = endOfLine(Text, Offset);
  return std::min(End + (Text.substr(End, 2) == "\r\n" ? 2 : 1), Text.size());
}

size_t endOfString(StringRef Text, size_t Quote) {
  const StringRef Three = Text.substr(Quote, 3);
  const bool IsTriple = Three == "'''" || Three == R"(""")";
  const StringRef Closer = IsTriple ? Three : Three.take_front();
  for (size_t At = Quote + Closer.size(); At < Text.size(); ++At) {
    if (Text[At] == '\\')
      At += Text.substr(At + 1, 2) == "\r\n" ? 2 : 1;
    else if (Text.substr(At).starts_with(Closer))
      return At + Closer.size();
    else if (!IsTriple && isLineEnd(Text[At]))
      return At;
  }
  return Text.size();
}

bool precedesOperand(StringRef Word) {
  return llvm::is_contained<StringRef>(
      {"and",  "as",  "assert", "async",  "await", "del",  "elif",
       "else", "for", "from",   "if",     "in",    "is",   "lambda",
       "not",  "or",  "raise",  "return", "while", "with", "yield"},
      Word);
}

static bool isWordByte(char C) {
  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
}

static bool isQuote(char C) { return C == '"' || C == '\''; }

static Token readToken(StringRef Text, unsigned Begin) {
  const StringRef Rest = Text.substr(Begin);
  if (llvm::isDigit(Rest[0]))
    return {TokenKind::Number,
            Rest.take_while([](char C) { return isWordByte(C) || C == '.'; }),
            Begin};
  const StringRef Word = Rest.take_while(isWordByte);
  if (Word.size() <= 2 && Word.size() < Rest.size() &&
      isQuote(Rest[Word.size()]) && Word.ltrim("bcfrtuBCFRTU").empty())
    return {TokenKind::String, Rest.take_front(endOfString(Rest, Word.size())),
            Begin};
  if (!Word.empty())
    return {TokenKind::Name, Word, Begin};
  // Only these pairs matter: split, they would pass for a cast or a default.
  const bool IsPair = llvm::is_contained<StringRef>(
      {"<<", "<=", "==", "!=", ":=", "->"}, Rest.take_front(2));
  return {TokenKind::Operator, Rest.take_front(IsPair ? 2 : 1), Begin};
}

LogicalLine readLine(StringRef Text, unsigned &Offset,
                     llvm::function_ref<unsigned(unsigned)> EndOfString) {
  LogicalLine Line{Offset, 0, {}};
  llvm::SmallVector<unsigned> Open;
  while (Offset < Text.size()) {
    const char C = Text[Offset];
    if (isLineEnd(C)) {
      Offset = startOfNextLine(Text, Offset);
      if (Open.empty())
        break;
    } else if (C == '\\' && Offset + 1 < Text.size() &&
               isLineEnd(Text[Offset + 1])) {
      Offset = startOfNextLine(Text, Offset);
    } else if (C == '#') {
      Offset = endOfLine(Text, Offset);
    } else if (llvm::isSpace(C)) {
      ++Offset;
    } else {
      const unsigned Index = Line.Items.size();
      Token &Item = Line.Items.emplace_back(readToken(Text, Offset));
      if (Item.Kind == TokenKind::String && EndOfString && EndOfString(Offset))
        Item.Text = Text.slice(Offset, EndOfString(Offset));
      Offset = Item.end();
      if (StringRef("([{").contains(C)) {
        Open.push_back(Index);
      } else if (StringRef(")]}").contains(C) && !Open.empty()) {
        const unsigned Opener = Open.pop_back_val();
        Line.Items[Opener].Span = Index - Opener + 1;
      }
    }
  }
  if (!Line.Items.empty())
    Line.Indent = Line.Items.front().Begin - Line.Start;
  return Line;
}

size_t findOutsideBrackets(Tokens Items,
                           std::initializer_list<StringRef> Spellings) {
  size_t Index = 0;
  while (Index < Items.size() && !Items[Index].isAny(Spellings))
    Index += Items[Index].Span;
  return std::min(Index, Items.size());
}

std::vector<Tokens> splitOutsideBrackets(Tokens Items, StringRef Separator) {
  std::vector<Tokens> Parts;
  while (!Items.empty()) {
    const size_t Length = findOutsideBrackets(Items, {Separator});
    if (Length > 0)
      Parts.push_back(Items.take_front(Length));
    Items = Items.drop_front(std::min(Length + 1, Items.size()));
  }
  return Parts;
}

} // namespace cujit::python
