#include "lib/python/SyntaxErrors.h"
#include "lib/python/Tokens.h"
#include "lib/python/Tree.h"

using llvm::StringRef;

namespace cujit::python {

static std::vector<Ast> errorsIn(const Tree &Source) {
  std::vector<Ast> Errors;
  Source.root().walk([&](Ast Node) {
    const bool IsInnermost =
        Node.is("ERROR") ||
        (Node.hasError() && llvm::none_of(Node.children(), [](Ast Part) {
           return Part.hasError();
         }));
    if (IsInnermost)
      Errors.push_back(Node);
    return Node.hasError() && !IsInnermost;
  });
  return Errors;
}

/// An error may start with statements that are whole.
static unsigned startOf(Ast Error) {
  for (const Ast Part : Error.children(/*Tokens=*/true))
    if (Part.hasError() || (!Part.type().ends_with("_statement") &&
                            !Part.type().ends_with("_definition")))
      return Part.begin();
  return Error.begin();
}

/// Copies a statement without the valid forms that the grammar lacks: lines in
/// brackets that are indented less than their block, the fields of strings,
/// type parameters, `*` in a subscript or annotation, and lazy imports.
static void copyPlainly(Tokens Items, std::string &Plain) {
  for (size_t Index = 0; Index < Items.size(); ++Index) {
    const Token &Item = Items[Index];
    if (Item.is("[") && Index >= 2 && Items[Index - 1].isName() &&
        Items[Index - 2].isAny({"def", "class", "type"})) {
      Index += Item.Span - 1;
    } else if (Item.Kind == TokenKind::String && Item.Text.size() > 1 &&
               Item.Text.back() == Item.Text[Item.Text.find_first_of("'\"")]) {
      Plain[Item.Begin] = Plain[Item.end() - 1] = '"';
    } else if (!Item.is("*") || Index == 0 || Index + 1 == Items.size() ||
               !Items[Index - 1].isAny({"[", ":", "return", "yield", "in"})) {
      Plain.replace(Item.Begin, Item.Text.size(), Item.Text);
    }
  }
  if (Items.size() > 2 && Items[0].is("lazy") &&
      Items[1].isAny({"import", "from"}))
    Plain.replace(Items[0].Begin, Items[0].Text.size(), "0;  ");
}

/// The first error that is left when the statements are written plainly.
static std::optional<unsigned> findMistake(const Tree &Source) {
  const StringRef Text = Source.Masked.Text;
  std::string Plain(Text.size(), ' ');
  std::optional<unsigned> Unclosed;
  for (unsigned Offset = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
       Offset < Text.size();) {
    const LogicalLine Line = readLine(Text, Offset);
    if (!Unclosed)
      for (const Token &Item : Line.Items)
        if (Item.isAny({"(", "[", "{"}) && Item.Span == 1)
          Unclosed = Item.Begin;
    Plain.replace(Line.Start, Line.Indent,
                  Text.substr(Line.Start, Line.Indent));
    copyPlainly(Line.Items, Plain);
    if (isLineEnd(Text[Offset - 1]))
      Plain[Offset - 1] = '\n';
  }
  if (Text.starts_with("\xEF\xBB\xBF"))
    Plain.replace(0, 3, Text.take_front(3));
  if (Unclosed)
    return Unclosed;
  const auto Again =
      llvm::expectedToOptional(Tree::parse(Plain, Dialect::Python));
  for (const Ast Error : Again ? errorsIn(**Again) : std::vector<Ast>())
    return startOf(Error);
  return std::nullopt;
}

std::optional<unsigned> findSyntaxError(StringRef Text, Dialect Kind,
                                        const api::Recognizer &Names) {
  const auto Source = llvm::expectedToOptional(Tree::parse(Text, Kind));
  if (!Source)
    return std::nullopt;
  if (const std::optional<unsigned> Mistake = findMistake(**Source))
    return Mistake;
  for (const Ast Error : errorsIn(**Source))
    if (Error.is("ERROR") && Names.isMentionedIn(Error.text()))
      return startOf(Error);
  return std::nullopt;
}

} // namespace cujit::python
