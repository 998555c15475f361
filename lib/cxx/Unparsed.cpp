#include "lib/cxx/Unparsed.h"
#include "lib/api/Names.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringMap.h"

using cujit::fix::Node;
using cujit::fix::Range;
using llvm::StringRef;
namespace tok = clang::tok;

namespace cujit::cxx {
namespace {
struct Token : Range {
  tok::TokenKind Kind;
  bool InDirective;
};
} // namespace

/// \p Text ends in a null character.
static std::vector<Token> tokensOf(StringRef Text) {
  clang::LangOptions Dialect;
  Dialect.CPlusPlus = Dialect.CPlusPlus11 = Dialect.CPlusPlus14 = true;
  Dialect.LineComment = Dialect.RawStringLiterals = true;
  clang::Lexer Lexer({}, Dialect, Text.begin(), Text.begin(), Text.end());
  Lexer.SetCommentRetentionState(true);
  std::vector<Token> Tokens;
  bool InDirective = false;
  for (clang::Token Next; Lexer.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    const auto End =
        static_cast<unsigned>(Lexer.getBufferLocation() - Text.begin());
    Tokens.push_back(
        {{End - Next.getLength(), End}, Next.getKind(), InDirective});
  }
  return Tokens;
}

std::vector<std::string> commentsIn(const std::string &Text) {
  std::vector<std::string> Comments;
  for (const Token &Each : tokensOf(Text))
    if (Each.Kind == tok::comment)
      Comments.push_back(StringRef(Text).slice(Each.Begin, Each.End).str());
  return Comments;
}

static void addLayout(fix::Outline &Tree, llvm::ArrayRef<Token> Tokens) {
  std::vector<unsigned> OpenArms;
  for (const auto &[Index, Each] : llvm::enumerate(Tokens)) {
    if (Each.Kind == tok::comment)
      Tree.Comments.push_back(Each);
    else if (tok::isStringLiteral(Each.Kind))
      Tree.Verbatim.push_back(Each);
    if (Each.Kind != tok::hash || !Each.InDirective ||
        Index + 1 == Tokens.size())
      continue;
    const auto Line =
        static_cast<unsigned>(Tree.Text.take_front(Each.Begin).rfind('\n'));
    if (!Tree.Text.slice(Line + 1, Each.Begin).trim().empty())
      continue;
    Tree.Verbatim.push_back({Line, Each.End});
    const StringRef Word =
        Tree.Text.slice(Tokens[Index + 1].Begin, Tokens[Index + 1].End);
    const bool Continues =
        isOneOf(Word, {"else", "elif", "elifdef", "elifndef"});
    if ((Continues || Word == "endif") && !OpenArms.empty()) {
      Tree.Arms.push_back({OpenArms.back(), Each.Begin});
      OpenArms.pop_back();
    }
    if (Continues || isOneOf(Word, {"if", "ifdef", "ifndef"}))
      OpenArms.push_back(Each.End);
  }
}

static Node &innermost(const Node &Outer, const Range &Where) {
  for (const Node *Each : Outer.Children)
    if (Each->Is != Node::Hidden && Each->covers(Where))
      return innermost(*Each, Where);
  return const_cast<Node &>(Outer);
}

static void addHidden(fix::Outline &Tree, const Node &Function,
                      llvm::ArrayRef<Token> Tokens,
                      const llvm::DenseSet<unsigned> &Named) {
  llvm::StringMap<std::map<const void *, const Node *>> Variables;
  for (const Node *Each :
       Function.findAll([](const Node &N) { return N.Identity != nullptr; }))
    Variables[Each->Name].emplace(Each->Identity, Each);
  std::vector<const api::Function *> OpenCalls;
  Node *Open = nullptr;
  StringRef Last;
  for (const Token &Each : Tokens) {
    if (Each.Kind == tok::comment)
      continue;
    const StringRef Word = Tree.Text.slice(Each.Begin, Each.End);
    const StringRef Before = std::exchange(Last, Word);
    if (Each.Kind == tok::l_paren)
      OpenCalls.push_back(api::findFunction(Before));
    else if (Each.Kind == tok::r_paren && !OpenCalls.empty())
      OpenCalls.pop_back();
    std::vector<const Node *> Meant;
    if (const auto Known = Variables.find(Word);
        Known != Variables.end() && !Named.contains(Each.Begin))
      for (const auto &[Identity, Like] : Known->second)
        if (Like->Is == Node::Member || !isOneOf(Before, {".", "->", "::"}))
          Meant.push_back(Like);
    Node &Holder = innermost(Function, Each);
    const bool IsLost = Holder.Is == Node::Block && !Holder.FromMacro &&
                        Each.Begin != Holder.Begin && Each.End != Holder.End;
    if (!IsLost && !Each.InDirective && Meant.empty()) {
      Open = nullptr;
      continue;
    }
    if (Open && Open->Parent == &Holder)
      Open->End = Each.End;
    else
      Open = &Tree.add(Node::Hidden, Each, &Holder);
    for (const Node *Like : Meant) {
      Node *Parent = Open;
      if (!OpenCalls.empty() && OpenCalls.back()) {
        Parent = &Tree.add(Node::Call, Each, Open);
        Parent->Api = OpenCalls.back();
      }
      Node &Mention = Tree.add(Node::Identifier, Each, Parent);
      Mention.Name = Like->Name;
      Mention.Identity = Like->Identity;
      Mention.IsLocal = Like->IsLocal;
    }
  }
}

void addUnparsedText(fix::Outline &Tree,
                     const llvm::DenseSet<unsigned> &Named) {
  const std::vector<Token> Tokens = tokensOf(Tree.Text);
  addLayout(Tree, Tokens);
  for (const Node *Each : Tree.root().Children)
    if (Each->Is == Node::Function)
      addHidden(
          Tree, *Each,
          llvm::ArrayRef(Tokens)
              .drop_while([&](const Token &T) { return T.Begin < Each->Begin; })
              .take_while([&](const Token &T) { return T.End <= Each->End; }),
          Named);
}

} // namespace cujit::cxx
