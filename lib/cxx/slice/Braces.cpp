#include "lib/cxx/slice/Braces.h"

using clang::Token;
using llvm::ArrayRef;
namespace tok = clang::tok;

namespace cujit::cxx {
namespace {

struct Block {
  /// The indentation of its statement's first line, and of its brace's line.
  unsigned Least;
  unsigned Most;
  bool IsIndented = false;
};

} // namespace

static int surplusIn(ArrayRef<Token> Tokens,
                     llvm::function_ref<bool(const Token &)> Counts) {
  int Surplus = 0;
  for (const Token &Word : Tokens)
    if (Word.isOneOf(tok::l_brace, tok::r_brace) && Counts(Word))
      Surplus += Word.is(tok::l_brace) ? 1 : -1;
  return Surplus;
}

static bool startsLabel(ArrayRef<Token> Rest) {
  return Rest[0].is(tok::kw_case) ||
         (Rest.size() > 1 && Rest[1].is(tok::colon));
}

std::vector<unsigned>
pairBraces(llvm::SmallVector<Token, 0> &Tokens,
           const clang::SourceManager &Sources,
           llvm::function_ref<bool(const Token &)> InFile) {
  std::vector<unsigned> Doubts;
  if (surplusIn(Tokens, [](const Token &) { return true; }) == 0)
    return Doubts;
  int Surplus = surplusIn(Tokens, InFile);
  if (Surplus == 0)
    return Doubts;

  llvm::SmallVector<Token, 0> Paired;
  std::vector<Block> Open;
  auto Close = [&] {
    Doubts.push_back(Paired.size() - 1);
    Token &Added = Paired.emplace_back();
    Added.startToken();
    Added.setKind(tok::r_brace);
    Added.setLocation(Paired[Doubts.back()].getLocation());
    Open.pop_back();
    --Surplus;
  };
  unsigned Indent = 0;
  unsigned Least = 0;
  int Parentheses = 0;
  bool StartsStatement = true;
  for (size_t At = 0; At + 1 < Tokens.size(); ++At) {
    Token Word = Tokens[At];
    if (!InFile(Word)) {
      Paired.push_back(Word);
      continue;
    }
    const bool Closes = Word.is(tok::r_brace);
    if (Word.isAtStartOfLine() && !Word.isAnnotation()) {
      Indent = Sources.getExpansionColumnNumber(Word.getLocation());
      auto HasEnded = [&](const Block &Inner) {
        return Closes ? Indent < Inner.Least
                      : Indent <= Inner.Least && Inner.IsIndented &&
                            !startsLabel(ArrayRef(Tokens).drop_front(At));
      };
      while (Surplus > 0 && !Open.empty() && HasEnded(Open.back()))
        Close();
      // The blame may have fallen on a block that is only laid out oddly.
      const bool IsStray = Closes && !Open.empty() && Indent > Open.back().Most;
      if (IsStray || (!Open.empty() && HasEnded(Open.back())))
        Doubts.push_back(Paired.size());
      if (IsStray && Surplus < 0) {
        Word.setKind(tok::semi);
        ++Surplus;
      }
      if (!Open.empty())
        Open.back().IsIndented |= Indent > Open.back().Least;
    }
    Least = StartsStatement ? Indent : std::min(Least, Indent);
    Parentheses += Word.is(tok::l_paren) - Word.is(tok::r_paren);
    StartsStatement = Word.isOneOf(tok::l_brace, tok::r_brace) ||
                      (Word.is(tok::semi) && Parentheses <= 0);
    if (StartsStatement)
      Parentheses = 0;
    if (Word.is(tok::l_brace))
      Open.push_back({Least, Indent});
    else if (Word.is(tok::r_brace) && !Open.empty())
      Open.pop_back();
    Paired.push_back(Word);
  }
  while (Surplus > 0 && !Open.empty())
    Close();
  Paired.push_back(Tokens.back());
  Tokens = std::move(Paired);
  return Doubts;
}

} // namespace cujit::cxx
