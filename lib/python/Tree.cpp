#include "lib/python/Tree.h"
#include "lib/fix/LineEnds.h"
#include "lib/python/Mistakes.h"
#include "lib/python/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <tree_sitter/api.h>

extern "C" const TSLanguage *tree_sitter_python();

using llvm::StringRef;

namespace cujit::python {

namespace {
/// Steps from a node to its next sibling.
struct Sibling {
  const FlatNode *At;
  const FlatNode &operator*() const { return *At; }
  void operator++() { At += At->Size; }
  bool operator!=(Sibling Other) const { return At != Other.At; }
};
} // namespace

static llvm::iterator_range<Sibling> below(const FlatNode *Node) {
  return {Sibling{Node ? Node + 1 : nullptr},
          Sibling{Node ? Node + Node->Size : nullptr}};
}

Ast Ast::field(StringRef Name) const {
  for (const FlatNode &Child : below(Node))
    if (StringRef(Child.Field, Child.FieldLength) == Name)
      return {&Child, Source};
  return {};
}

llvm::SmallVector<Ast, 4> Ast::children(bool Tokens) const {
  llvm::SmallVector<Ast, 4> Found;
  for (const FlatNode &Child : below(Node))
    if ((Tokens || Child.IsNamed) && !Child.IsTrivia)
      Found.emplace_back(&Child, Source);
  return Found;
}

Ast Ast::child(size_t Index) const {
  for (const FlatNode &Child : below(Node))
    if (Child.IsNamed && !Child.IsTrivia && Index-- == 0)
      return {&Child, Source};
  return {};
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
  for (const FlatNode *At = Node; At != Node + Node->Size;)
    At += At->IsNamed && Visit({At, Source}) ? 1 : At->Size;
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

std::vector<Ast> Tree::errors() const {
  std::vector<Ast> Found;
  root().walk([&](Ast Node) {
    const bool IsInnermost =
        Node.is("ERROR") ||
        (Node.hasError() && llvm::none_of(Node.children(), [](Ast Part) {
           return Part.hasError();
         }));
    if (IsInnermost)
      Found.push_back(Node);
    return Node.hasError() && !IsInnermost;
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

static std::vector<FlatNode> flatten(TSNode Root) {
  std::vector<FlatNode> Nodes;
  Nodes.reserve(ts_node_descendant_count(Root));
  std::vector<size_t> Open;
  TSTreeCursor Cursor = ts_tree_cursor_new(Root);
  do {
    const TSNode Node = ts_tree_cursor_current_node(&Cursor);
    const StringRef Type = ts_node_type(Node);
    const StringRef Field = ts_tree_cursor_current_field_name(&Cursor);
    Open.push_back(Nodes.size());
    Nodes.push_back({Type.data(), Field.data(), ts_node_start_byte(Node),
                     ts_node_end_byte(Node), 1,
                     static_cast<uint8_t>(Type.size()),
                     static_cast<uint8_t>(Field.size()), ts_node_is_named(Node),
                     Type == "comment" || Type == "line_continuation",
                     ts_node_has_error(Node)});
    if (ts_tree_cursor_goto_first_child(&Cursor))
      continue;
    do {
      Nodes[Open.back()].Size = Nodes.size() - Open.back();
      Open.pop_back();
    } while (!ts_tree_cursor_goto_next_sibling(&Cursor) &&
             ts_tree_cursor_goto_parent(&Cursor));
  } while (!Open.empty());
  ts_tree_cursor_delete(&Cursor);
  return Nodes;
}

/// Empty if the parser gives no result.
static std::vector<FlatNode> nodesOf(StringRef Text) {
  TSParser *Parser = ts_parser_new();
  ts_parser_set_language(Parser, tree_sitter_python());
  TSTree *Result =
      ts_parser_parse_string(Parser, nullptr, Text.data(), Text.size());
  ts_parser_delete(Parser);
  std::vector<FlatNode> Nodes;
  if (Result)
    Nodes = flatten(ts_tree_root_node(Result));
  ts_tree_delete(Result);
  return Nodes;
}

static FlatNode madeUpNode(StringRef Type, unsigned Begin, unsigned End) {
  return {Type.data(),
          "",
          Begin,
          End,
          1,
          static_cast<uint8_t>(Type.size()),
          0,
          /*IsNamed=*/true,
          /*IsTrivia=*/false,
          /*HasError=*/Type == "ERROR"};
}

static void addLostNodes(StringRef Text, const Mistake &Lost,
                         std::vector<FlatNode> &Nodes) {
  const size_t Error = Nodes.size();
  Nodes.push_back(madeUpNode("ERROR", Lost.Begin, Lost.End));
  for (unsigned Offset = Lost.Begin; Offset < Lost.End;)
    for (const Token &Item : readLine(Text.take_front(Lost.End), Offset).Items)
      if (Item.isName())
        Nodes.push_back(madeUpNode("identifier", Item.Begin, Item.end()));
  Nodes[Error].Size = Nodes.size() - Error;
}

/// Parses \p Text with one plain statement in the place of each mistake, and
/// then makes that its node.
static std::vector<FlatNode> nodesAround(llvm::ArrayRef<Mistake> Mistakes,
                                         StringRef Text) {
  std::string Sound = Text.str();
  for (const Mistake &Lost : Mistakes) {
    std::fill(&Sound[Lost.Begin], &Sound[Lost.End], ' ');
    Sound[Lost.Begin] = '0';
  }
  const std::vector<FlatNode> Plain = nodesOf(Sound);
  std::vector<FlatNode> Nodes;
  // For each node around the next, its index and the end of its old subtree.
  std::vector<std::pair<size_t, size_t>> Open;
  for (size_t At = 0; At < Plain.size();) {
    while (!Mistakes.empty() && Mistakes.front().Begin < Plain[At].Begin)
      Mistakes = Mistakes.drop_front();
    const size_t First = Nodes.size();
    if (!Mistakes.empty() && Mistakes.front().Begin == Plain[At].Begin &&
        Ast(&Plain[At], nullptr).is("expression_statement")) {
      addLostNodes(Text, Mistakes.front(), Nodes);
      At += Plain[At].Size;
      for (const size_t Outer : llvm::make_first_range(Open)) {
        Nodes[Outer].HasError = true;
        Nodes[Outer].End = std::max(Nodes[Outer].End, Nodes[First].End);
      }
    } else {
      Open.emplace_back(First, At + Plain[At].Size);
      Nodes.push_back(Plain[At++]);
    }
    for (; !Open.empty() && Open.back().second == At; Open.pop_back())
      Nodes[Open.back().first].Size = Nodes.size() - Open.back().first;
  }
  return Nodes;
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

  Made->Nodes = nodesOf(Parsed);
  if (!Made->Nodes.empty())
    Made->Mistakes = findMistakes(*Made, [](StringRef Line) {
      const std::vector<FlatNode> Nodes = nodesOf(Line);
      return !Nodes.empty() && !Nodes.front().HasError;
    });
  if (!Made->Mistakes.empty())
    Made->Nodes = nodesAround(Made->Mistakes, Parsed);
  if (Made->Nodes.empty())
    return llvm::createStringError("the Python parser gave no result");
  return Made;
}

const MaskedCython::Declaration *Tree::declarationAt(unsigned Offset) const {
  const auto Found = Masked.Declarations.find(Offset);
  return Found == Masked.Declarations.end() ? nullptr : &Found->second;
}

} // namespace cujit::python
