#include "lib/python/Cython.h"
#include "lib/python/Declarator.h"
#include "lib/python/Tempita.h"
#include "lib/python/Tokens.h"

using llvm::StringRef;

namespace cujit::python {
namespace {

class Masker {
public:
  explicit Masker(StringRef Original) : Source(maskTempita(Original)) {
    Result.Text = Source;
  }

  MaskedCython run() &&;

private:
  void maskLine(const LogicalLine &Line);
  void maskStatement(Tokens Items, unsigned Anchor);
  void maskCStatement(Tokens Items, unsigned Anchor);
  void maskClass(Tokens Items, unsigned Anchor);
  void maskFunction(Tokens Items, const Declarator &Function, unsigned Anchor);
  void maskVariables(Tokens Items, unsigned Anchor);
  void maskParameters(Tokens Group);
  void maskIntegerLoop(Tokens Items);
  void maskExpression(Tokens Items);
  size_t maskCast(Tokens Items);
  void maskTypeArgument(const Token &Before, Tokens Items);
  void maskLiteral(const Token &Item);
  void maskReplacementFields(const Token &String);

  void declare(const Declarator &Variable);
  void drop(unsigned Anchor, unsigned End);
  void erase(unsigned Begin, unsigned End);
  void replace(unsigned Begin, unsigned End, StringRef Text = "");
  void replace(const Token &Item, StringRef Text) {
    replace(Item.Begin, Item.end(), Text);
  }

  const std::string Source;
  MaskedCython Result;
  unsigned Indent = 0; ///< Of the current line.
  /// The indentation of the header whose block is being erased.
  std::optional<unsigned> DroppedBlock;
  /// The indentation of the `cdef:` around the current line.
  std::optional<unsigned> CdefBlock;
  /// The indentation of a function in that block, while in its body.
  std::optional<unsigned> FunctionBody;
  /// Where the decorators of the current line start.
  std::optional<unsigned> Decorators;
};

} // namespace

void Masker::erase(unsigned Begin, unsigned End) {
  for (unsigned At = Begin; At < End; ++At)
    if (!isLineEnd(Source[At]))
      Result.Text[At] = ' ';
}

/// Replaces part of a statement, which goes on past any line ends in the range.
void Masker::replace(unsigned Begin, unsigned End, StringRef Text) {
  erase(Begin, End);
  for (unsigned At = Begin; At + 1 < End; ++At)
    if (!isLineEnd(Source[At]) && isLineEnd(Source[At + 1]))
      Result.Text[At] = '\\';
  if (Text.size() <= StringRef(Source).slice(Begin, End).find_if(isLineEnd) &&
      Begin + Text.size() <= End)
    Result.Text.replace(Begin, Text.size(), Text);
}

/// Turns a statement, with its decorators and its block, into `pass`.
void Masker::drop(unsigned Anchor, unsigned End) {
  Anchor = Decorators.value_or(Anchor);
  Result.Casts.erase(Result.Casts.lower_bound(Anchor), Result.Casts.end());
  Result.AddressOf.erase(Result.AddressOf.lower_bound(Anchor),
                         Result.AddressOf.end());
  erase(Anchor, End);
  const unsigned Room = endOfLine(StringRef(Source).take_front(End), Anchor);
  replace(Anchor, Room, Room - Anchor >= 4 ? "pass" : "0");
  DroppedBlock = Indent;
}

void Masker::declare(const Declarator &Variable) {
  MaskedCython::Declaration &Entry = Result.Declarations[Variable.Name->Begin];
  Entry.Type = Variable.Base.empty() ? "object" : Variable.Base;
  Entry.Type += Variable.Derivation;
  if (Variable.Length.empty())
    return;
  Entry.LengthOffset = Variable.Length.front().Begin;
  Entry.ArrayLength =
      StringRef(Source).slice(Entry.LengthOffset, Variable.Length.back().end());
}

MaskedCython Masker::run() && {
  unsigned Offset = StringRef(Source).starts_with("\xEF\xBB\xBF") ? 3 : 0;
  while (Offset < Source.size())
    if (const LogicalLine Line = readLine(Source, Offset); !Line.Items.empty())
      maskLine(Line);
  return std::move(Result);
}

void Masker::maskLine(const LogicalLine &Line) {
  Indent = Line.Indent;
  for (std::optional<unsigned> *Block :
       {&DroppedBlock, &CdefBlock, &FunctionBody})
    if (*Block && Indent <= **Block)
      Block->reset();

  const Tokens Items = Line.Items;
  const bool InCdefBlock = CdefBlock && !FunctionBody;
  if (DroppedBlock || (InCdefBlock && (Items[0].isAny({"@", "pass"}) ||
                                       Items[0].Kind == TokenKind::String))) {
    erase(Items.front().Begin, Items.back().end());
    return;
  }
  if (Items[0].is("@")) {
    Decorators = Decorators.value_or(Items[0].Begin);
    maskExpression(Items);
    return;
  }
  for (const Tokens Statement : splitOutsideBrackets(Items, ";")) {
    const bool IsFirst = Statement.begin() == Items.begin();
    if (InCdefBlock)
      maskCStatement(Statement,
                     IsFirst ? Line.Start + *CdefBlock : Statement[0].Begin);
    else
      maskStatement(Statement, Statement[0].Begin);
    Decorators.reset();
  }
}

/// \p Anchor is where the masked statement has to start.
void Masker::maskStatement(Tokens Items, unsigned Anchor) {
  const Token &First = Items[0];
  const Token *Second = Items.size() > 1 ? &Items[1] : nullptr;
  const bool BeforeName = Second && Second->isName();

  if (First.isAny({"cdef", "cpdef"}) && Second) {
    maskCStatement(Items.drop_front(), Anchor);
  } else if (First.is("ctypedef") || (First.is("include") && Second &&
                                      Second->Kind == TokenKind::String)) {
    drop(Anchor, Items.back().end());
  } else if (First.isAny({"from", "cimport"})) {
    if (const size_t At = findOutsideBrackets(Items, {"cimport"});
        At < Items.size())
      replace(Items[At], "import");
  } else if (First.is("def") ||
             (First.is("async") && Second && Second->is("def"))) {
    const Tokens Rest = Items.drop_front(findOutsideBrackets(Items, {"("}));
    const size_t Length = Rest.empty() ? 0 : Rest[0].Span;
    maskParameters(Rest.take_front(Length));
    maskExpression(Rest.drop_front(Length));
  } else if (First.is("property") && Items.size() == 3 && BeforeName) {
    replace(First, "class");
  } else if (First.is("DEF") && BeforeName) {
    replace(First, "0;");
    maskExpression(Items.drop_front());
  } else if (First.isAny({"IF", "ELIF", "ELSE"}) &&
             findOutsideBrackets(Items, {":"}) < Items.size()) {
    replace(First, First.Text.lower());
    maskExpression(Items.drop_front());
  } else {
    if (First.is("for"))
      maskIntegerLoop(Items);
    maskExpression(Items);
  }
}

/// Masks what follows `cdef` or `cpdef`.
void Masker::maskCStatement(Tokens Items, unsigned Anchor) {
  const unsigned End = Items.back().end();
  while (Items.size() > 1 &&
         Items[0].isAny({"public", "readonly", "api", "inline", "static"}))
    Items = Items.drop_front();
  if (Items.size() == 2 && Items[0].is("nogil"))
    Items = Items.drop_front();

  if (Items[0].is(":")) {
    if (Items.size() > 1) {
      maskVariables(Items.drop_front(), Anchor);
      return;
    }
    drop(Anchor, End);
    DroppedBlock.reset();
    CdefBlock = CdefBlock.value_or(Indent);
    return;
  }
  if (Items[0].isAny({"extern", "struct", "union", "enum", "cppclass", "packed",
                      "fused", "ctypedef"})) {
    drop(Anchor, End);
    return;
  }
  if (Items[0].is("class")) {
    maskClass(Items, Anchor);
    return;
  }
  const std::optional<Declarator> First = parseDeclarator(
      Items.take_front(findOutsideBrackets(Items, {"=", ",", ":"})));
  if (!First)
    drop(Anchor, End);
  else if (First->Parameters.empty())
    maskVariables(Items, Anchor);
  else
    maskFunction(Items, *First, Anchor);
}

void Masker::maskClass(Tokens Items, unsigned Anchor) {
  const size_t Colon = findOutsideBrackets(Items, {":"});
  if (Colon == Items.size() || Colon < 2) {
    drop(Anchor, Items.back().end());
    return;
  }
  replace(Anchor, Items[1].Begin, "class");
  // The C names, as in `[object Foo, type FooType]`.
  if (const size_t Options = findOutsideBrackets(Items, {"["}); Options < Colon)
    replace(Items[Options].Begin, Items[Colon].Begin);
  if (CdefBlock)
    FunctionBody = Indent;
}

void Masker::maskFunction(Tokens Items, const Declarator &Function,
                          unsigned Anchor) {
  const Token &Name = *Function.Name;
  const size_t Colon = findOutsideBrackets(Items, {":"});
  if (Colon == Items.size()) {
    drop(Anchor, Items.back().end());
    return;
  }
  replace(Anchor, Name.Begin, "def ");
  replace(Name.end(), Function.Parameters.front().Begin);
  maskParameters(Function.Parameters);
  replace(Function.Parameters.back().end(), Items[Colon].Begin);
  maskExpression(Items.drop_front(Colon));
  Result.ReturnTypes[Name.Begin] =
      (Function.Base.empty() ? "object" : Function.Base) + Function.Derivation;
  if (CdefBlock)
    FunctionBody = Indent;
}

void Masker::maskVariables(Tokens Items, unsigned Anchor) {
  std::optional<Declarator> First;
  unsigned Done = Anchor;
  for (const Tokens Part : splitOutsideBrackets(Items, ",")) {
    const size_t Equals = findOutsideBrackets(Part, {"="});
    std::optional<Declarator> Variable =
        parseDeclarator(Part.take_front(Equals));
    if (!Variable)
      continue;
    replace(Done, Variable->Name->Begin, First ? ";" : "0;");
    if (!First) {
      First = Variable;
    } else {
      Variable->Base = First->Base;
      if (First->BaseIsArray)
        Variable->Length = First->Length;
    }
    declare(*Variable);
    Done = Variable->Name->end();
    if (Equals < Part.size()) {
      replace(Done, Part[Equals].Begin);
      maskExpression(Part.drop_front(Equals));
      Done = Part.back().end();
    }
  }
  erase(Done, Items.back().end());
}

void Masker::maskParameters(Tokens Group) {
  if (Group.size() < 2)
    return;
  for (const Tokens Part :
       splitOutsideBrackets(Group.drop_front().drop_back(), ",")) {
    const size_t Length = findOutsideBrackets(Part, {"=", ":"});
    maskExpression(Part.drop_front(Length));
    if (Length == 0 || Part[0].isAny({"*", "/"}))
      continue;
    const unsigned End = Part[Length - 1].end();
    const std::optional<Declarator> Parameter =
        parseDeclarator(Part.take_front(Length));
    if (!Parameter) {
      replace(Part[0].Begin, End, Part[0].is(".") ? "*_" : "_");
      continue;
    }
    erase(Part[0].Begin, Parameter->Name->Begin);
    erase(Parameter->Name->end(), End);
    if (!Parameter->Base.empty())
      declare(*Parameter);
  }
}

/// `for i from 0 <= i < n by 2:`
void Masker::maskIntegerLoop(Tokens Items) {
  if (Items.size() < 3 || !Items[2].is("from"))
    return;
  replace(Items[2], "in");
  if (const size_t By = findOutsideBrackets(Items, {"by", ":"});
      By < Items.size() && Items[By].is("by"))
    replace(Items[By], ",");
}

static bool endsOperand(const Token &Item) {
  if (Item.Kind == TokenKind::Operator)
    return Item.isAny({")", "]", "}"});
  return !precedesOperand(Item.Text);
}

void Masker::maskExpression(Tokens Items) {
  bool AfterOperand = false;
  int Depth = 0;
  for (size_t Index = 0; Index < Items.size(); ++Index) {
    const Token &Item = Items[Index];
    const Tokens Rest = Items.drop_front(Index);
    if (AfterOperand) {
      if (Depth > 0)
        maskTypeArgument(Items[Index - 1], Rest);
    } else if (Item.is("<")) {
      Index += maskCast(Rest);
      continue;
    } else if (Item.is("&")) {
      replace(Item, "+");
      Result.AddressOf.insert(Item.Begin);
    } else if (Item.is("new") && Rest.size() > 1 && Rest[1].isName() &&
               endsOperand(Rest[1])) {
      replace(Item, Index == 0 ? "0;" : "");
      continue;
    }
    maskLiteral(Item);
    Depth += Item.isAny({"(", "["}) - Item.isAny({")", "]"});
    AfterOperand = endsOperand(Item);
  }
}

/// Returns the index of the cast's `>`, or 0 if there is none.
size_t Masker::maskCast(Tokens Items) {
  const size_t Close =
      1 + findOutsideBrackets(Items.drop_front(), {">", "<", ")", "]", "}"});
  if (Close >= Items.size() || !Items[Close].is(">"))
    return 0;
  Tokens Type = Items.slice(1, Close - 1);
  if (!Type.empty() && Type.back().is("?"))
    Type = Type.drop_back();
  Result.Casts[Items[0].Begin] = spellType(Type);
  replace(Items[0].Begin, Items[Close].end(), "+");
  return Close;
}

/// Makes one name of the type in `sizeof(char *)` or `vector[unsigned int]`.
void Masker::maskTypeArgument(const Token &Before, Tokens Items) {
  const Tokens Marks = Items.take_while(
      [](const Token &Item) { return Item.isAny({"*", "&"}); });
  unsigned End = 0;
  if (!Marks.empty() && Marks.size() < Items.size() &&
      Items[Marks.size()].isAny({")", "]", ","}))
    End = Marks.back().end();
  else if (Before.isName() && Items[0].isName() && endsOperand(Items[0]))
    End = Items[0].Begin;
  else
    return;
  replace(Before.end(), End,
          std::string(End - Before.end(), Before.isName() ? '_' : ' '));
}

void Masker::maskLiteral(const Token &Item) {
  if (Item.Kind == TokenKind::Number) {
    erase(Item.Begin + Item.Text.rtrim("uUlL").size(), Item.end());
  } else if (Item.Kind == TokenKind::String) {
    const StringRef Prefix =
        Item.Text.take_front(Item.Text.find_first_of("\"'"));
    if (Prefix.equals_insensitive("c"))
      Result.Text[Item.Begin] = 'b';
    else if (Prefix.contains_insensitive('f'))
      maskReplacementFields(Item);
  }
}

void Masker::maskReplacementFields(const Token &String) {
  const StringRef Text = StringRef(Source).take_front(String.end());
  for (size_t At = Text.find('{', String.Begin); At < Text.size();
       At = Text.find('{', At)) {
    if (Text.substr(At, 2) == "{{") {
      At += 2;
      continue;
    }
    const StringRef UpToClose = Text.take_front(Text.find('}', At));
    unsigned Offset = At + 1;
    const LogicalLine Field = readLine(UpToClose, Offset);
    const Tokens Items = Field.Items;
    maskExpression(Items.take_front(findOutsideBrackets(Items, {":", "!"})));
    At = UpToClose.size();
  }
}

MaskedCython maskCython(StringRef Source) { return Masker(Source).run(); }

} // namespace cujit::python
