#include "lib/python/Tree.h"
#include "lib/fix/LineEnds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

extern "C" const TSLanguage *tree_sitter_python();

using llvm::StringRef;

namespace cujit::python {

Ast Ast::field(StringRef Name) const {
  return *this
             ? Ast(ts_node_child_by_field_name(Node, Name.data(), Name.size()),
                   Source)
             : Ast();
}

llvm::SmallVector<Ast, 4> Ast::children(bool Tokens) const {
  llvm::SmallVector<Ast, 4> Found;
  if (!*this)
    return Found;
  TSTreeCursor Cursor = ts_tree_cursor_new(Node);
  for (bool More = ts_tree_cursor_goto_first_child(&Cursor); More;
       More = ts_tree_cursor_goto_next_sibling(&Cursor)) {
    const Ast Child(ts_tree_cursor_current_node(&Cursor), Source);
    if ((Tokens || ts_node_is_named(Child.Node)) && !Child.is("comment") &&
        !Child.is("line_continuation"))
      Found.push_back(Child);
  }
  ts_tree_cursor_delete(&Cursor);
  return Found;
}

Ast Ast::child(size_t Index) const {
  const auto All = children();
  return Index < All.size() ? All[Index] : Ast();
}

Ast Ast::withoutParentheses() const {
  Ast Inner = *this;
  while (Inner.is("parenthesized_expression"))
    Inner = Inner.child(0);
  return Inner;
}

StringRef Ast::lastName() const {
  if (is("attribute"))
    return field("attribute").text();
  return is("identifier") ? text() : "";
}

void Ast::walk(llvm::function_ref<bool(Ast)> Visit) const {
  if (!*this)
    return;
  TSTreeCursor Cursor = ts_tree_cursor_new(Node);
  for (bool More = true; More;) {
    const TSNode Current = ts_tree_cursor_current_node(&Cursor);
    if (ts_node_is_named(Current) && Visit({Current, Source}) &&
        ts_tree_cursor_goto_first_child(&Cursor))
      continue;
    while (More && !ts_tree_cursor_goto_next_sibling(&Cursor))
      More = ts_tree_cursor_goto_parent(&Cursor);
  }
  ts_tree_cursor_delete(&Cursor);
}

std::vector<std::pair<unsigned, unsigned>> Tree::comments() const {
  std::vector<std::pair<unsigned, unsigned>> Found;
  root().walk([&](Ast Node) {
    if (Node.is("comment"))
      Found.emplace_back(Node.begin(),
                         Node.begin() + Node.text().rtrim('\r').size());
    return true;
  });
  return Found;
}

static StringRef prefixOf(Ast Literal) {
  return Literal.text().take_while(llvm::isAlpha);
}

bool isBytesLiteral(Ast Literal) {
  return prefixOf(Literal).contains_insensitive('b');
}

static void appendEscape(StringRef &Rest, std::string &Value) {
  const size_t Simple = StringRef("abfnrtv\\'\"").find(Rest.front());
  const bool IsHex = Rest.front() == 'x';
  const StringRef Digits = IsHex
                               ? Rest.substr(1, 2).take_while(llvm::isHexDigit)
                               : Rest.take_front(3).take_while([](char C) {
                                   return C >= '0' && C <= '7';
                                 });
  unsigned Code = 0;
  if (!Digits.getAsInteger(IsHex ? 16 : 8, Code)) {
    Value += static_cast<char>(Code);
    Rest = Rest.drop_front(Digits.size() + (IsHex ? 1 : 0));
  } else if (Simple != StringRef::npos) {
    Value += "\a\b\f\n\r\t\v\\'\""[Simple];
    Rest = Rest.drop_front();
  } else if (Rest.consume_front("u0000")) {
    Value += '\0';
  } else if (!Rest.consume_front("\n") && !Rest.consume_front("\r\n")) {
    Value += '\\';
  }
}

std::string contentValue(Ast Literal, Ast Content) {
  StringRef Rest = Content.text();
  if (prefixOf(Literal).contains_insensitive('r'))
    return Rest.str();
  std::string Value;
  while (!Rest.empty()) {
    const char Next = Rest.front();
    Rest = Rest.drop_front();
    if (Next == '\\' && !Rest.empty())
      appendEscape(Rest, Value);
    else
      Value += Next;
  }
  return Value;
}

std::optional<std::string> stringValue(Ast Literal) {
  if (!Literal.is("string"))
    return std::nullopt;
  std::string Value;
  for (const Ast Part : Literal.children()) {
    if (Part.is("interpolation"))
      return std::nullopt;
    if (Part.is("string_content"))
      Value += contentValue(Literal, Part);
  }
  return Value;
}

llvm::Expected<std::unique_ptr<Tree>> Tree::parse(StringRef Text,
                                                  Dialect Kind) {
  std::unique_ptr<Tree> Made(new Tree());
  if (Kind == Dialect::Notebook) {
    llvm::Expected<Notebook> Cells = Notebook::parse(Text);
    if (!Cells)
      return Cells.takeError();
    Made->Code =
        fix::withLineFeeds(Made->Cells.emplace(std::move(*Cells)).python());
  } else {
    Made->Code = fix::withLineFeeds(Text);
    Made->UsesCR = fix::endsLinesWithCR(Text);
  }
  Made->IsCython = Kind == Dialect::Cython;
  if (Made->IsCython)
    Made->Masked = maskCython(Made->Code);
  else
    Made->Masked.Text = Made->Code;
  // In a one-byte encoding, a letter in place of each high byte parses alike.
  std::string &Parsed = Made->Masked.Text;
  if (!llvm::json::isUTF8(Parsed))
    std::replace_if(
        Parsed.begin(), Parsed.end(), [](char C) { return !llvm::isASCII(C); },
        'x');

  TSParser *Parser = ts_parser_new();
  ts_parser_set_language(Parser, tree_sitter_python());
  Made->Parsed =
      ts_parser_parse_string(Parser, nullptr, Parsed.data(), Parsed.size());
  ts_parser_delete(Parser);
  if (!Made->Parsed)
    return llvm::createStringError("the Python parser gave no result");
  return Made;
}

Tree::~Tree() { ts_tree_delete(Parsed); }

const MaskedCython::Declaration *Tree::declarationAt(unsigned Offset) const {
  const auto Found = Masked.Declarations.find(Offset);
  return Found == Masked.Declarations.end() ? nullptr : &Found->second;
}

} // namespace cujit::python
