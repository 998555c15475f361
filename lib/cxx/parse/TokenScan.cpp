#include "lib/cxx/parse/TokenScan.h"
#include "lib/api/NameParts.h"
#include "lib/cxx/parse/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace tok = clang::tok;

namespace cujit::cxx {
namespace {

class Scanner {
public:
  Scanner(StringRef Text, const api::Recognizer &Names,
          ArrayRef<std::string> Wanted)
      : Text(Text), Names(Names), Wanted(Wanted) {}

  void directive(ArrayRef<Word> Line);
  void code(ArrayRef<Word> Words, StringRef Macro) {
    for (size_t Index = 0; Index < Words.size(); ++Index)
      word(Words, Index, Macro);
  }

  TokenScan Result;

private:
  Place placeOf(const Word &W) const {
    return {static_cast<unsigned>(W.Text.data() - Text.data()), Current};
  }
  void openArm(StringRef Keyword, ArrayRef<Word> Line, int Parent,
               int Previous);
  void openBlock(ArrayRef<Word> Before, const Word &Brace);
  void addDecorations(ArrayRef<Word> Before);
  void addNamePart(ArrayRef<Word> Words, size_t Index, StringRef Macro);
  void word(ArrayRef<Word> Words, size_t Index, StringRef Macro);

  StringRef Text;
  const api::Recognizer &Names;
  ArrayRef<std::string> Wanted;
  int Current = -1;
  unsigned Depth = 0; ///< Of braces, not counting those of namespaces.
  std::optional<MacroHead> Head; ///< Of the outermost open block.
};

} // namespace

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

/// The unqualified names that start a head, outside template arguments, with
/// one word for each qualified name. The last is what the head defines.
static llvm::SmallVector<const Word *> leadingNames(ArrayRef<Word> Before) {
  static constexpr StringRef Specifiers[] = {"const",    "constexpr", "extern",
                                             "final",    "inline",    "static",
                                             "template", "typename"};
  llvm::SmallVector<const Word *> Found;
  int Angles = 0;
  for (const auto &[Index, W] : llvm::enumerate(Before)) {
    Angles += (W.Kind == tok::less) - (W.Kind == tok::greater) -
              2 * (W.Kind == tok::greatergreater);
    if (Angles != 0)
      continue;
    if (llvm::is_contained({tok::l_paren, tok::colon, tok::equal}, W.Kind))
      break;
    if (W.isName() && !llvm::is_contained(Specifiers, W.Text) &&
        (Index + 1 == Before.size() ||
         Before[Index + 1].Kind != tok::coloncolon))
      Found.push_back(&W);
  }
  return Found;
}

void Scanner::addDecorations(ArrayRef<Word> Before) {
  llvm::SmallVector<const Word *> Leading = leadingNames(Before);
  if (Leading.size() < 3)
    return;
  const unsigned Begin = placeOf(*Leading.front()).Offset;
  const Word &Name = *Leading.pop_back_val();
  const size_t Count = Leading.size();
  llvm::erase_if(Leading, [](const Word *W) {
    return W->Text.size() < 3 || llvm::any_of(W->Text, llvm::isLower);
  });
  // One of the words must be the type.
  if (Leading.size() == Count)
    return;
  const auto End =
      static_cast<unsigned>(placeOf(Name).Offset + Name.Text.size() + 1);
  for (const Word *W : Leading)
    Result.Decorations.push_back({W->Text.str(), Begin, End});
}

void Scanner::openBlock(ArrayRef<Word> Before, const Word &Brace) {
  if (Depth > 0) {
    ++Depth;
    return;
  }
  size_t Start = Before.size();
  while (Start > 0 &&
         !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace},
                             Before[Start - 1].Kind))
    --Start;
  Before = Before.drop_front(Start);
  if (llvm::any_of(Before,
                   [](const Word &W) { return W.Text == "namespace"; }) ||
      (Before.size() == 2 && Before[0].Text == "extern"))
    return;
  Depth = 1;
  Head.reset();
  addDecorations(Before);
  if (Before.size() > 2 && Before[0].isName() &&
      llvm::none_of(Before[0].Text, llvm::isLower) &&
      Before[1].Kind == tok::l_paren && Before.back().Kind == tok::r_paren)
    Head = {Before[0].Text.str(), placeOf(Before[0]).Offset,
            placeOf(Brace).Offset + 1};
}

/// Alone in parentheses, a name is a macro's argument or gives its type.
static bool isValue(ArrayRef<Word> Words, size_t Index) {
  const size_t First = Index - (Index > 0 && Words[Index - 1].Kind == tok::amp);
  if (First == 0 || Index + 1 == Words.size())
    return false;
  const tok::TokenKind Before = Words[First - 1].Kind;
  const tok::TokenKind After = Words[Index + 1].Kind;
  return llvm::is_contained(
             {tok::l_brace, tok::comma, tok::equal, tok::less, tok::l_paren},
             Before) &&
         llvm::is_contained(
             {tok::r_brace, tok::comma, tok::semi, tok::greater, tok::r_paren},
             After) &&
         (Before != tok::l_paren || After != tok::r_paren);
}

/// The name before the parentheses in which the word at \p Index is a whole
/// argument, or "".
static StringRef receiverOf(ArrayRef<Word> Words, size_t Index) {
  if (Index + 1 == Words.size() ||
      !llvm::is_contained({tok::comma, tok::r_paren}, Words[Index + 1].Kind))
    return "";
  while (Index > 1 && Words[Index - 1].Kind == tok::comma &&
         Words[Index - 2].isName())
    Index -= 2;
  return Index > 1 && Words[Index - 1].Kind == tok::l_paren &&
                 Words[Index - 2].isName()
             ? Words[Index - 2].Text
             : "";
}

void Scanner::addNamePart(ArrayRef<Word> Words, size_t Index, StringRef Macro) {
  const Word &W = Words[Index];
  const bool EndsOpen =
      Index + 1 < Words.size() && Words[Index + 1].Kind == tok::hashhash;
  const bool StartsOpen = Index > 0 && Words[Index - 1].Kind == tok::hashhash;
  const StringRef Receiver =
      StartsOpen || EndsOpen ? "" : receiverOf(Words, Index);
  std::string Pattern = (StartsOpen || !Receiver.empty() ? "*" : "") +
                        W.Text.str() + (EndsOpen ? "*" : "");
  // In `nvrtcGet##KIND##Size`, the end rules a retrieval out.
  size_t Last = Index;
  while (Last + 2 < Words.size() && Words[Last + 1].Kind == tok::hashhash)
    Last += 2;
  const api::Function *Api = api::retrievalFitting(Pattern);
  if (Api && !Words[Last].Text.ends_with("Size"))
    Result.Mentions.push_back({Mention::Name, placeOf(W), W.Text.str(), Api,
                               Macro.str(), /*IsValue=*/false,
                               std::move(Pattern), Receiver.str()});
}

void Scanner::word(ArrayRef<Word> Words, size_t Index, StringRef Macro) {
  const Word &W = Words[Index];
  auto Add = [&](Mention::Kind What, const api::Function *Api = nullptr) {
    Result.Mentions.push_back(
        {What, placeOf(W), W.Text.str(), Api, Macro.str()});
    if (Head && Depth > 0 && What != Mention::Option)
      Result.Heads.push_back(*std::exchange(Head, std::nullopt));
  };
  if (W.Kind == tok::l_brace && Macro.empty())
    openBlock(Words.take_front(Index), W);
  if (W.Kind == tok::r_brace && Macro.empty() && Depth > 0)
    --Depth;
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
  if (Api && Api->Does != api::Action::Inspect) {
    const auto Count = countArguments(Words.drop_front(Index + 1));
    if (followsType(Words, Index))
      return;
    const bool IsRetrieval =
        Api->Does == api::Action::Retrieve && Count == Api->Parameters.size();
    const Mention::Kind Called =
        IsRetrieval ? Mention::Retrieval : Mention::Call;
    Add(Count ? Called : Mention::Name, Api);
    Result.Mentions.back().IsValue = isValue(Words, Index);
  } else if (!Api && Names.isMentionedIn(W.Text)) {
    Add(Mention::Name);
  } else if (!Api && W.Text.contains("rtcGet") &&
             countArguments(Words.drop_front(Index + 1)) == 2U &&
             Text.contains((W.Text + "Size").str())) {
    Result.Lookalikes.push_back(
        {Mention::Retrieval, placeOf(W), W.Text.str(), nullptr, Macro.str()});
  } else if (!Api && W.Text.contains("Get")) {
    addNamePart(Words, Index, Macro);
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
  } else if (const StringRef Header = includedName(Line); !Header.empty()) {
    Result.Includes.push_back({placeOf(Line[2]), Header.str()});
  } else if (Keyword == "define" && Line.size() > 3) {
    code(Line.drop_front(3), Line[2].Text);
  }
}

bool TokenScan::touchesApi() const {
  return llvm::any_of(Mentions, [](const Mention &M) {
    return M.What != Mention::Option && M.What != Mention::Wanted;
  });
}

TokenScan TokenScan::of(const std::string &Text, const api::Recognizer &Names,
                        ArrayRef<std::string> Wanted) {
  Scanner Reader(Text, Names, Wanted);
  splitAtDirectives(
      Text, [&](ArrayRef<Word> Line) { Reader.directive(Line); },
      [&](ArrayRef<Word> Words) { Reader.code(Words, ""); });
  return std::move(Reader.Result);
}

} // namespace cujit::cxx
