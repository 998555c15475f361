#include "lib/cxx/parse/BodyFilter.h"
#include "lib/api/Modules.h"
#include "lib/cxx/parse/Words.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace tok = clang::tok;

namespace cujit::cxx {

/// How many functions and macros away helpers and callers are still seen.
static constexpr unsigned MostHops = 8;
static constexpr unsigned MostCallerHops = 4;
/// The analysis enters no helper that uses more names, so needs none of them.
static constexpr size_t LargestHelper = 3000;

/// Thirty-one bits, since DenseSet reserves the highest values.
static uint32_t hashOf(StringRef Name) { return llvm::xxh3_64bits(Name) >> 33; }

/// Whether the name at \p Index is called, or used as a type, and so may stand
/// for a definition. Most variables do not pass.
static bool mayNameDefinition(ArrayRef<Word> Words, size_t Index) {
  if (!Words[Index].isName())
    return false;
  if (Index + 1 == Words.size() ||
      llvm::none_of(Words[Index].Text, llvm::isLower))
    return true;
  const tok::TokenKind Next = Words[Index + 1].Kind;
  return llvm::is_contained({tok::l_paren, tok::l_brace, tok::less,
                             tok::greater, tok::coloncolon,
                             tok::raw_identifier},
                            Next) ||
         (Index > 0 && Words[Index - 1].Kind == tok::amp);
}

static bool spellsApi(const Word &W) {
  return W.Kind == tok::string_literal && api::findFunction(W.Text.trim('"'));
}

/// These count only in a file that is relevant for more than their name.
static bool namesLesserCall(const Word &W) {
  const api::Function *Api = W.isName() ? api::findFunction(W.Text) : nullptr;
  return Api &&
         (api::usesLoadedCode(*Api) || Api->Does == api::Action::QueryVersion);
}

/// Adds the pointers that the statement around \p Index may set, as in
/// `get = dlsym(library, "name")` or `load(&get, "name")`.
template <typename List>
static void addPointersSet(ArrayRef<Word> Words, size_t Index, List &Names) {
  constexpr size_t Reach = 40;
  size_t Start = Index;
  while (Start > 0 && Index - Start < Reach &&
         Words[Start - 1].Kind != tok::semi)
    --Start;
  const ArrayRef<Word> Statement =
      Words.drop_front(Start).take_front(2 * Reach).take_until(
          [](const Word &W) { return W.Kind == tok::semi; });
  const bool Assigns = llvm::any_of(
      Statement, [](const Word &W) { return W.Kind == tok::equal; });
  for (const auto &[W, Next] :
       llvm::zip(Statement, llvm::drop_begin(Statement)))
    if (W.isName() &&
        (Assigns ? Next.Kind == tok::equal || Next.Kind == tok::l_square
                 : Next.Kind == tok::comma || Next.Kind == tok::r_paren))
      Names.push_back(hashOf(W.Text));
}

namespace {

/// Cuts a file into definitions by its braces, with all #if arms run together.
class Summariser {
public:
  explicit Summariser(const api::Recognizer &Names) : Names(Names) {}

  void directive(ArrayRef<Word> Line);
  void code(ArrayRef<Word> Words);
  bool isBalanced() const { return Depth == 0 && Scopes.empty(); }

  FileSummary Result;

private:
  FileSummary::Definition &define(ArrayRef<Word> Words);
  void use(FileSummary::Definition &User, ArrayRef<Word> Words);
  void openBrace();

  const api::Recognizer &Names;
  std::vector<Word> Head; ///< Of the declaration under way.
  size_t Function = 0;    ///< The latest, in Result.Definitions.
  bool AfterBody = false;
  /// For each open brace outside functions, the class that it lies in, or 0.
  std::vector<uint32_t> Scopes;
  unsigned Depth = 0; ///< Of braces within that function.
};

} // namespace

void Summariser::use(FileSummary::Definition &User, ArrayRef<Word> Words) {
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    // Near the API, a function may also be passed by its bare name.
    if (mayNameDefinition(Words, Index) ||
        (Result.NamesApi && Words[Index].isName()))
      User.Uses.push_back(hashOf(Words[Index].Text));
    // A loop may take the names that it looks up from a table.
    if (Result.NamesApi &&
        (spellsApi(Words[Index]) || api::isLookupFunction(Words[Index].Text))) {
      addPointersSet(Words, Index, User.Names);
      User.NamesApi = true;
    }
    User.NamesApi |=
        Result.NamesApi && (Names.isMentionedIn(Words[Index].Text) ||
                            namesLesserCall(Words[Index]));
  }
}

FileSummary::Definition &Summariser::define(ArrayRef<Word> Words) {
  use(Result.Definitions.emplace_back(), Words);
  return Result.Definitions.back();
}

void Summariser::directive(ArrayRef<Word> Line) {
  if (const StringRef Header = includedName(Line); !Header.empty()) {
    Result.Includes.push_back(Header.str());
    Result.IsIrregular |= Depth > 0;
  } else if (Line.size() > 3 && Line[1].Text == "define") {
    define(Line.drop_front(3)).Names = {hashOf(Line[2].Text)};
  }
}

/// The `X` of a trailing `X::`, `X::~` or `X<T>::`.
static StringRef qualifierIn(ArrayRef<Word> Words) {
  auto Drop = [&](tok::TokenKind Kind) {
    const bool Found = !Words.empty() && Words.back().Kind == Kind;
    Words = Words.drop_back(Found);
    return Found;
  };
  Drop(tok::tilde);
  if (!Drop(tok::coloncolon))
    return "";
  if (Drop(tok::greater))
    while (!Words.empty() && !Drop(tok::less))
      Words = Words.drop_back();
  return Words.empty() ? "" : Words.back().Text;
}

void Summariser::openBrace() {
  // The braces before were those of a member's initialiser.
  if (AfterBody && (Head.empty() || Head.front().Kind == tok::comma)) {
    use(Result.Definitions[Function], Head);
    Depth = 1;
    return;
  }
  FileSummary::Definition &New = define(Head);
  Function = Result.Definitions.size() - 1;
  New.Class = Scopes.empty() ? 0 : Scopes.back();
  for (size_t Index = 0; Index + 1 < Head.size(); ++Index) {
    const Word &Next = Head[Index + 1];
    if (Depth == 0 &&
        (Head[Index].Text == "class" || Head[Index].Text == "struct"))
      New.Names.assign({hashOf(Next.Text)});
    if (Depth > 0 && Head[Index].Kind == tok::r_paren &&
        Next.Kind == tok::colon)
      break;
    if (Next.Kind != tok::l_paren)
      continue;
    New.Names.push_back(hashOf(Head[Index].Text));
    if (const StringRef Class = qualifierIn(ArrayRef(Head).take_front(Index));
        Depth == 0 && !Class.empty())
      New.Class = hashOf(Class);
    Depth = 1;
  }
  AfterBody = Depth > 0;
  if (!AfterBody)
    Scopes.push_back(New.Names.empty() ? New.Class : New.Names.front());
}

void Summariser::code(ArrayRef<Word> Words) {
  while (!Words.empty()) {
    if (Depth > 0) {
      const ArrayRef<Word> Body = Words.take_while([&](const Word &W) {
        Depth += (W.Kind == tok::l_brace) - (W.Kind == tok::r_brace);
        return Depth > 0;
      });
      use(Result.Definitions[Function], Body);
      Words = Words.drop_front(Body.size() + (Depth == 0));
      continue;
    }
    const Word Next = Words.front();
    Words = Words.drop_front();
    if (!llvm::is_contained({tok::l_brace, tok::r_brace, tok::semi},
                            Next.Kind)) {
      Head.push_back(Next);
      continue;
    }
    if (Next.Kind == tok::l_brace) {
      openBrace();
    } else {
      if (Next.Kind == tok::r_brace && Scopes.empty())
        Result.IsIrregular = true;
      else if (Next.Kind == tok::r_brace)
        Scopes.pop_back();
      AfterBody = false;
      const auto Using =
          llvm::find_if(Head, [](const Word &W) { return W.Text == "using"; });
      if (Head.end() - Using > 2)
        define(Head).Names = {hashOf(Using[1].Text)};
      else if (!Head.empty() && Head.front().Text == "typedef")
        define(Head).Names = {hashOf(Head.back().Text)};
      else if (Result.NamesApi && llvm::any_of(Head, spellsApi))
        define(Head);
    }
    Head.clear();
  }
}

FileSummary FileSummary::of(const std::string &Text,
                            const api::Recognizer &Names) {
  Summariser Cutter(Names);
  Cutter.Result.NamesApi = Names.isMentionedIn(Text);
  splitAtDirectives(
      Text, [&](ArrayRef<Word> Line) { Cutter.directive(Line); },
      [&](ArrayRef<Word> Words) { Cutter.code(Words); });
  Cutter.Result.IsIrregular |= !Cutter.isBalanced();
  return std::move(Cutter.Result);
}

void BodyFilter::add(StringRef Path, const FileSummary &Summary,
                     bool IsChecked) {
  IsChecked |= Summary.NamesApi;
  Files.emplace_back(&Summary, IsChecked);
  if (!Summary.IsIrregular)
    IsCheckedFile[Path] = IsChecked;
}

/// What names an API, its callers, and the other methods of their classes.
std::vector<const FileSummary::Definition *>
BodyFilter::seeds(ArrayRef<std::string> Wanted) const {
  llvm::DenseSet<uint32_t> Names;
  for (const std::string &Name : Wanted)
    Names.insert(hashOf(Name));
  auto AnyNamed = [&](ArrayRef<uint32_t> Some) {
    return llvm::any_of(Some,
                        [&](uint32_t Name) { return Names.contains(Name); });
  };
  llvm::SetVector<const Definition *> Seeds;
  llvm::DenseSet<uint32_t> Classes;
  for (unsigned Hop = 0; Hop <= MostCallerHops; ++Hop) {
    const size_t Known = Seeds.size();
    for (const auto &[Summary, IsChecked] : Files)
      if (IsChecked || Hop < 2)
        for (const Definition &Each : Summary->Definitions)
          if (Each.NamesApi || AnyNamed(Each.Uses))
            Seeds.insert(&Each);
    for (const Definition *Each : llvm::drop_begin(Seeds, Known)) {
      Names.insert(Each->Names.begin(), Each->Names.end());
      Classes.insert(Each->Class);
    }
  }
  for (const auto &[Summary, IsChecked] : Files)
    for (const Definition &Each : Summary->Definitions)
      if ((IsChecked && Summary->IsIrregular) ||
          (Each.Class != 0 && Classes.contains(Each.Class)))
        Seeds.insert(&Each);
  return {Seeds.begin(), Seeds.end()};
}

void BodyFilter::finish(ArrayRef<std::string> Wanted) {
  llvm::DenseMap<uint32_t, llvm::SmallVector<const Definition *, 1>> ByName;
  for (const auto &[Summary, IsChecked] : Files) {
    for (const Definition &Each : Summary->Definitions) {
      if (Each.Uses.size() <= LargestHelper)
        for (const uint32_t Name : Each.Names)
          ByName[Name].push_back(&Each);
      if (IsChecked)
        Defined.insert(Each.Names.begin(), Each.Names.end());
    }
  }
  std::vector<const Definition *> Level = seeds(Wanted);
  for (unsigned Hop = 0; Hop < MostHops; ++Hop) {
    for (const Definition *User : std::exchange(Level, {}))
      for (const uint32_t Name : User->Uses)
        if (Needed.insert(Name).second)
          llvm::append_range(Level, ByName.lookup(Name));
  }
  Files.clear();
}

bool BodyFilter::needs(StringRef Name) const {
  return Needed.contains(hashOf(Name));
}

bool BodyFilter::skips(StringRef Path, StringRef Name) const {
  const auto File = IsCheckedFile.find(Path);

  return File != IsCheckedFile.end() &&
         (!File->second || (!Name.empty() && Defined.contains(hashOf(Name))));
}

} // namespace cujit::cxx
