#include "lib/python/Mistakes.h"
#include "lib/python/Tokens.h"
#include "llvm/ADT/DenseMap.h"

using llvm::StringRef;

namespace cujit::python {
namespace {

struct Line {
  unsigned Begin;
  unsigned End;
  unsigned Width; ///< Of its indentation.
  StringRef Keyword;
  bool OpensBlock;
  bool IsWrong = false;

  bool isClause() const {
    return llvm::is_contained({"elif", "else", "except", "finally"}, Keyword);
  }
};

/// Splits a text into its logical lines, and tries each that is in doubt alone.
class LineReader {
public:
  LineReader(const Tree &Source, llvm::function_ref<bool(StringRef)> Parses);
  std::vector<Line> read() const;

private:
  bool isSound(Tokens Items) const;
  Tokens withoutLaterLines(Tokens Items, unsigned Width) const;

  StringRef Text;
  llvm::function_ref<bool(StringRef)> Parses;
  std::vector<Ast> Errors;
  /// For the start of each sound statement, how far its first line must reach.
  llvm::DenseMap<unsigned, unsigned> Statements;
  /// The ends of strings with fields, in which any text may nest.
  llvm::DenseMap<unsigned, unsigned> Formats;
};

} // namespace

/// The column of \p Offset, if only indentation stands before it.
static std::optional<unsigned> widthAt(StringRef Text, unsigned Offset) {
  const StringRef Before = Text.take_front(Offset);
  const StringRef Rest = Before.rtrim(" \t\f");
  if (!Rest.empty() && !isLineEnd(Rest.back()) && Rest != "\xEF\xBB\xBF")
    return std::nullopt;
  unsigned Width = 0;
  for (const char Blank : Before.drop_front(Rest.size()))
    Width = Blank == '\f' ? 0 : Blank == '\t' ? (Width | 7) + 1 : Width + 1;
  return Width;
}

/// A line without the valid forms that the grammar lacks: lines in brackets
/// that are indented less than their block, the fields of strings, type
/// parameters, `*` in a subscript or annotation, and lazy imports.
static std::string plainly(Tokens Items) {
  if (Items.size() > 2 && Items[0].is("lazy") &&
      Items[1].isAny({"import", "from"}))
    Items = Items.drop_front();
  std::string Plain;
  for (size_t Index = 0; Index < Items.size(); ++Index) {
    const Token &Item = Items[Index];
    if (Index > 0 && Items[Index - 1].end() < Item.Begin)
      Plain += ' ';
    if (Item.is("[") && Index >= 2 && Items[Index - 1].isName() &&
        Items[Index - 2].isAny({"def", "class", "type"}))
      Index += Item.Span - 1;
    else if (Item.Kind == TokenKind::String &&
             Item.Text.find_first_of("'\"") + 1 < Item.Text.size() &&
             Item.Text.back() == Item.Text[Item.Text.find_first_of("'\"")])
      Plain += "''";
    else if (!Item.is("*") || Index == 0 || Index + 1 == Items.size() ||
             !Items[Index - 1].isAny({"[", ":", "return", "yield", "in"}))
      Plain += Item.Text;
  }
  return Plain;
}

/// \p Code with the least around it that makes it a program.
static std::string inContext(std::string Code, Tokens Items) {
  const Token &First = Items.front();
  const bool OpensBlock = Items.back().is(":");
  if (First.is("match") && OpensBlock)
    return Code + "\n case 0: pass\n";
  Code += OpensBlock ? " pass\n" : "\n";
  if (First.is("case") && findOutsideBrackets(Items, {":"}) < Items.size() &&
      !Items[1].isAny({":", "=", "."}))
    return "match 0:\n " + Code;
  if (First.isAny({"elif", "else"}))
    return "if 0: pass\n" + Code;
  if (First.isAny({"except", "finally"}))
    return "try: pass\n" + Code;
  if (First.is("try"))
    return Code + "finally: pass\n";
  return First.is("@") ? Code + "def f(): pass\n" : Code;
}

LineReader::LineReader(const Tree &Source,
                       llvm::function_ref<bool(StringRef)> Parses)
    : Text(Source.Masked.Text), Parses(Parses), Errors(Source.errors()) {
  Source.root().walk([&](Ast Node) {
    if (Node.hasError())
      return true;
    const StringRef Type = Node.type();
    if (Type == "string" && Node.text().contains('{'))
      Formats[Node.begin()] = Node.end();
    if (Type.ends_with("_statement") || Type.ends_with("_definition") ||
        Type.ends_with("_clause") || Type == "decorator") {
      const auto Parts = Node.children(/*Tokens=*/true);
      const auto *Colon = llvm::find_if(Parts, [](Ast P) { return P.is(":"); });
      Statements[Node.begin()] =
          (Colon == Parts.end() ? Parts.back() : *Colon).end();
    }
    return true;
  });
}

bool LineReader::isSound(Tokens Items) const {
  const unsigned Begin = Items.front().Begin;
  const unsigned End = Items.back().end();
  const auto Error = llvm::partition_point(
      Errors, [&](Ast Each) { return Each.end() < Begin; });
  const auto Known = Statements.find(Begin);
  if (Known != Statements.end() && Known->second <= End &&
      (Error == Errors.end() || Error->begin() > End))
    return true;
  return Parses(inContext(Text.slice(Begin, End).str(), Items)) ||
         Parses(inContext(plainly(Items), Items));
}

/// A bracket that is left open takes in the lines below it.
Tokens LineReader::withoutLaterLines(Tokens Items, unsigned Width) const {
  return Items.take_until([&](const Token &Item) {
    return &Item != Items.begin() && !Item.isAny({")", "]", "}"}) &&
           widthAt(Text, Item.Begin).value_or(~0U) <= Width;
  });
}

std::vector<Line> LineReader::read() const {
  // Each may cost a parse of all that follows it, which then is lost too.
  static constexpr unsigned MostWrongLines = 50;
  unsigned WrongLines = 0;
  std::vector<Line> Lines;
  auto EndOfFormat = [&](unsigned Begin) { return Formats.lookup(Begin); };
  for (unsigned Offset = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
       Offset < Text.size();) {
    const LogicalLine Whole = readLine(Text, Offset, EndOfFormat);
    Tokens Items = Whole.Items;
    if (Items.empty())
      continue;
    const unsigned Width = widthAt(Text, Items[0].Begin).value_or(0);
    const bool IsWrong = !isSound(Items);
    if (IsWrong) {
      Items = withoutLaterLines(Items, Width);
      Offset = startOfNextLine(Text, Items.back().end());
    }
    const Token &First = Items[Items.size() > 1 && Items[0].is("async")];
    Lines.push_back({Items.front().Begin, Items.back().end(), Width, First.Text,
                     !IsWrong && Items.back().is(":"), IsWrong});
    if (IsWrong && ++WrongLines == MostWrongLines) {
      Lines.back().End =
          std::max<size_t>(Lines.back().End, Text.rtrim().size());
      break;
    }
  }
  return Lines;
}

/// The lines at which the blocks stop making sense. A head that only lacks its
/// block is marked as wrong.
static std::vector<size_t> findBreaches(std::vector<Line> &Lines,
                                        bool MayIndentTop) {
  std::vector<size_t> Breaches;
  // The latest line of each block that is open.
  std::vector<size_t> Open;
  for (size_t Index = 0; Index < Lines.size(); ++Index) {
    Line &Own = Lines[Index];
    const bool IsNextDeeper =
        Index + 1 < Lines.size() && Lines[Index + 1].Width > Own.Width;
    Own.IsWrong |= Own.OpensBlock && !IsNextDeeper;
    const Line *Sibling = nullptr;
    for (; !Open.empty() && Lines[Open.back()].Width >= Own.Width;
         Open.pop_back()) {
      const Line &Ended = Lines[Open.back()];
      Sibling = Ended.Width == Own.Width ? &Ended : nullptr;
      if (Ended.Keyword == "try" && !Ended.IsWrong &&
          !(Sibling && Own.isClause()))
        Breaches.push_back(Open.back());
    }
    const bool IsFirstInBlock = !Open.empty() && Open.back() + 1 == Index &&
                                Lines[Open.back()].OpensBlock;
    const bool IsInPlace =
        Sibling || IsFirstInBlock || Own.Width == 0 ||
        (MayIndentTop && (Open.empty() || !Lines[Open.back()].OpensBlock));
    const bool Continues = Sibling && !Sibling->IsWrong &&
                           llvm::is_contained({"if", "elif", "else", "for",
                                               "while", "try", "except"},
                                              Sibling->Keyword);
    const bool IsPart = Own.isClause() || Own.Keyword == "@" ||
                        Own.Keyword == "def" || Own.Keyword == "case" ||
                        (Sibling && Sibling->Keyword == "@");
    if (!IsInPlace || (Own.isClause() && !Continues) || (Own.IsWrong && IsPart))
      Breaches.push_back(Index);
    Open.push_back(Index);
  }
  for (const size_t Index : Open)
    if (Lines[Index].Keyword == "try" && !Lines[Index].IsWrong)
      Breaches.push_back(Index);
  return Breaches;
}

/// The body of the function around a line or, with none, its whole statement at
/// the top level.
static Mistake lostAround(llvm::ArrayRef<Line> Lines, size_t Index) {
  size_t First = Index;
  for (size_t Above = Index; Above-- > 0 && Lines[First].Width > 0;) {
    const Line &Head = Lines[Above];
    if (Head.Width >= Lines[First].Width)
      continue;
    if (Head.Keyword == "def" && !Head.IsWrong && Head.OpensBlock) {
      const auto Body = Lines.drop_front(Above + 1).take_while(
          [&](const Line &Each) { return Each.Width > Head.Width; });
      return {Lines[Index].Begin, Body.front().Begin, Body.back().End};
    }
    First = Above;
  }
  auto GoesOn = [&](size_t At) {
    return Lines[At].Width > 0 || Lines[At].isClause() ||
           Lines[At - 1].Keyword == "@";
  };
  while (First > 0 && GoesOn(First))
    --First;
  size_t Last = Index;
  while (Last + 1 < Lines.size() && GoesOn(Last + 1))
    ++Last;
  return {Lines[Index].Begin, Lines[First].Begin, Lines[Last].End};
}

std::vector<Mistake> findMistakes(const Tree &Source,
                                  llvm::function_ref<bool(StringRef)> Parses) {
  std::vector<Line> Lines = LineReader(Source, Parses).read();
  std::vector<Mistake> All;
  // IPython takes away the indentation that a whole cell has.
  for (const size_t Index : findBreaches(Lines, Source.Cells.has_value()))
    if (All.empty() || !All.back().covers(Lines[Index].Begin))
      All.push_back(lostAround(Lines, Index));
  for (const Line &Each : Lines)
    if (Each.IsWrong)
      All.push_back({Each.Begin, Each.Begin, Each.End});
  llvm::sort(All, [](const Mistake &A, const Mistake &B) {
    return std::tie(A.Begin, B.End) < std::tie(B.Begin, A.End);
  });
  std::vector<Mistake> Apart;
  for (const Mistake &Each : All) {
    if (Apart.empty() || !Apart.back().covers(Each.Begin))
      Apart.push_back(Each);
    Apart.back().At = std::min(Apart.back().At, Each.At);
    Apart.back().End = std::max(Apart.back().End, Each.End);
  }
  return Apart;
}

} // namespace cujit::python
