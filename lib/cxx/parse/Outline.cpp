#include "lib/cxx/parse/Outline.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace tok = clang::tok;

namespace cujit::cxx {
namespace {

struct Word {
  StringRef Text;
  tok::TokenKind Kind;
  bool StartsLine;

  bool isName() const { return Kind == tok::raw_identifier; }
};

class Scanner {
public:
  Scanner(StringRef Text, const api::Recognizer &Names,
          ArrayRef<std::string> Wanted)
      : Text(Text), Names(Names), Wanted(Wanted) {}

  Outline scan(ArrayRef<Word> Words);

private:
  Place placeOf(const Word &W) const {
    return {static_cast<unsigned>(W.Text.data() - Text.data()), Current};
  }
  void directive(ArrayRef<Word> Line);
  void openArm(StringRef Keyword, ArrayRef<Word> Line, int Parent,
               int Previous);
  void code(ArrayRef<Word> Words, size_t Index, StringRef Macro);

  StringRef Text;
  const api::Recognizer &Names;
  ArrayRef<std::string> Wanted;
  Outline Result;
  int Current = -1;
};

} // namespace

static std::vector<Word> tokenize(const std::string &Text) {
  clang::LangOptions Dialect;
  Dialect.CPlusPlus = Dialect.CPlusPlus11 = Dialect.CPlusPlus14 = true;
  Dialect.LineComment = Dialect.RawStringLiterals = Dialect.CUDA = true;
  clang::Lexer Lexer({}, Dialect, Text.data(), Text.data(),
                     Text.data() + Text.size());
  std::vector<Word> Words;
  clang::Token Next;
  for (Lexer.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Lexer.LexFromRawLexer(Next)) {
    StringRef Spelling(Lexer.getBufferLocation() - Next.getLength(),
                       Next.getLength());
    // A token right after a continued line starts with the backslash.
    if (Next.needsCleaning())
      Spelling = Spelling.ltrim("\\\r\n");
    Words.push_back({Spelling, Next.getKind(), Next.isAtStartOfLine()});
  }
  return Words;
}

/// Whether the name at \p Index follows a type, as where it is declared.
static bool followsType(ArrayRef<Word> Words, size_t Index) {
  static constexpr StringRef Statements[] = {"return", "else", "do", "throw",
                                             "co_return"};
  return Index > 0 && Words[Index - 1].isName() &&
         !llvm::is_contained(Statements, Words[Index - 1].Text);
}

/// The number of arguments, if \p Rest starts with an argument list.
static std::optional<unsigned> countArguments(ArrayRef<Word> Rest) {
  if (Rest.empty() || Rest.front().Kind != tok::l_paren)
    return std::nullopt;
  unsigned Depth = 0;
  unsigned Count = 1;
  for (const Word &W : Rest.take_front(1000)) {
    if (llvm::is_contained({tok::l_paren, tok::l_brace, tok::l_square}, W.Kind))
      ++Depth;
    else if (llvm::is_contained({tok::r_paren, tok::r_brace, tok::r_square},
                                W.Kind))
      --Depth;
    if (Depth == 0)
      break;
    Count += Depth == 1 && W.Kind == tok::comma;
  }
  return Count;
}

static bool looksLikeOption(StringRef Literal) {
  return Literal.consume_front("\"-") && !Literal.ltrim('-').empty() &&
         llvm::isAlpha(Literal.ltrim('-').front());
}

void Scanner::code(ArrayRef<Word> Words, size_t Index, StringRef Macro) {
  const Word &W = Words[Index];
  auto Add = [&](Mention::Kind What, const api::Function *Api = nullptr) {
    Result.Mentions.push_back(
        {What, placeOf(W), W.Text.str(), Api, Macro.str()});
  };
  Result.UsesCxx |= W.Kind == tok::coloncolon || W.Text == "namespace" ||
                    W.Text == "template" || W.Text == "nullptr" ||
                    W.Text == "static_cast" || W.Text == "reinterpret_cast";
  Result.UsesCuda |= W.Kind == tok::lesslessless || W.Text == "__global__";
  if (W.Kind == tok::string_literal) {
    if (looksLikeOption(W.Text))
      Add(Mention::Option);
    else if (const api::Function *Api = api::findFunction(W.Text.trim('"')))
      Add(Mention::Name, Api);
  }
  if (!W.isName())
    return;
  if (llvm::is_contained(Wanted, W.Text))
    return Add(Mention::Wanted);
  if (W.Text.starts_with("CU_JIT_") || W.Text.starts_with("hipJitOption"))
    return Add(Mention::Option);

  const api::Function *Api = api::findFunction(W.Text);
  if (Api && Api->Does != api::Action::Inspect &&
      Api->Does != api::Action::QueryVersion) {
    const auto Count = countArguments(Words.drop_front(Index + 1));
    if (!Count)
      Add(Mention::Name, Api);
    else if (followsType(Words, Index))
      return;
    else if (Api->Does == api::Action::Retrieve &&
             *Count == Api->Parameters.size())
      Add(Mention::Retrieval, Api);
    else
      Add(Mention::Call, Api);
  } else if (!Api && Names.isMentionedIn(W.Text)) {
    Add(Mention::Name);
  }
}

void Scanner::openArm(StringRef Keyword, ArrayRef<Word> Line, int Parent,
                      int Previous) {
  Arm New{Parent, Previous, placeOf(Line.front()).Offset, {}};
  if (Keyword.ends_with("ndef"))
    New.Condition.emplace_back("!");
  if (Keyword.ends_with("def"))
    New.Condition.emplace_back("defined");
  if (Keyword != "else")
    for (const Word &W : Line.drop_front(2))
      New.Condition.push_back(W.Text.str());
  Current = static_cast<int>(Result.Arms.size());
  Result.Arms.push_back(std::move(New));
}

void Scanner::directive(ArrayRef<Word> Line) {
  const StringRef Keyword = Line.size() > 1 ? Line[1].Text : "";
  if (Keyword.starts_with("if")) {
    openArm(Keyword, Line, Current, -1);
  } else if (Keyword.starts_with("el") && Current >= 0) {
    openArm(Keyword, Line, Result.Arms[Current].Parent, Current);
  } else if (Keyword == "endif" && Current >= 0) {
    Current = Result.Arms[Current].Parent;
  } else if (Keyword == "include" && Line.size() > 2) {
    const StringRef Rest = Text.substr(placeOf(Line[2]).Offset + 1);
    const StringRef Name = Rest.substr(0, Rest.find_first_of("\">\n"));
    Result.Includes.push_back({placeOf(Line[2]), Name.str()});
  } else if (Keyword == "define" && Line.size() > 3) {
    const ArrayRef<Word> Body = Line.drop_front(3);
    for (size_t Index = 0; Index < Body.size(); ++Index)
      code(Body, Index, Line[2].Text);
  }
}

Outline Scanner::scan(ArrayRef<Word> Words) {
  while (!Words.empty()) {
    const bool IsDirective = Words.front().Kind == tok::hash;
    const size_t Length =
        1 + Words.drop_front()
                .take_until([&](const Word &W) {
                  return W.StartsLine && (IsDirective || W.Kind == tok::hash);
                })
                .size();
    if (IsDirective)
      directive(Words.take_front(Length));
    else
      for (size_t Index = 0; Index < Length; ++Index)
        code(Words, Index, "");
    Words = Words.drop_front(Length);
  }
  return std::move(Result);
}

bool Outline::touchesApi() const {
  return llvm::any_of(Mentions, [](const Mention &M) {
    return M.What != Mention::Option && M.What != Mention::Wanted;
  });
}

Outline Outline::of(const std::string &Text, const api::Recognizer &Names,
                    ArrayRef<std::string> Wanted) {
  return Scanner(Text, Names, Wanted).scan(tokenize(Text));
}

} // namespace cujit::cxx
