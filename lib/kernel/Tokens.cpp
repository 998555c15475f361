#include "lib/kernel/Tokens.h"
#include "lib/kernel/Instance.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cujit::kernel {

static constexpr size_t MostTokens = 1'000'000;

namespace {

/// The texts as Clang reads them, with each character at its own offset.
struct Files {
  Place placeOf(const char *Character, unsigned Length) const {
    const auto Address = reinterpret_cast<uintptr_t>(Character);
    for (unsigned File = 0; File < Texts.size(); ++File)
      if (const uintptr_t Offset =
              Address - reinterpret_cast<uintptr_t>(Texts[File].data());
          Offset < Texts[File].size())
        return {File, unsigned(Offset), unsigned(Offset + Length)};
    return {};
  }

  std::vector<std::string> Texts;
};

class Watcher final : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, const Files &Read, const Predefined &Given,
          Preprocessed &Result)
      : PP(PP), Sources(PP.getSourceManager()), Read(Read), Given(Given),
        Result(Result) {}

private:
  bool FileNotFound(StringRef Name) override {
    if (hasHole(Name))
      addGap("a header whose name is not known");
    else if (!isToolkitHeader(Name))
      addGap(("'" + Name + "', which is out of view").str());
    return true;
  }
  void MacroDefined(const clang::Token &Name, const MacroDirective *) override {
    if (hasHole(Name.getIdentifierInfo()->getName()))
      addGap("a macro whose name is not known");
  }
  void MacroUndefined(const clang::Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    if (Sources.isWrittenInCommandLineFile(Name.getLocation()))
      Removed.insert(Name.getIdentifierInfo()->getName());
  }
  void MacroExpands(const clang::Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *Arguments) override;
  void PragmaDirective(SourceLocation Where, PragmaIntroducerKind) override {
    Result.HasPragmaPack |= llvm::any_of(lineAt(Where), [](StringRef Word) {
      return Word == "pack" || Word.starts_with("\"pack");
    });
  }
  void If(SourceLocation Where, SourceRange, ConditionValueKind Is) override {
    addCondition(Where, Where, Is == CVK_True);
  }
  void Elif(SourceLocation Where, SourceRange, ConditionValueKind Is,
            SourceLocation First) override {
    if (Is != CVK_NotEvaluated)
      addCondition(Where, First, Is == CVK_True);
  }
  void Ifdef(SourceLocation Where, const clang::Token &,
             const MacroDefinition &Macro) override {
    if (!Macro)
      addCondition(Where, Where, false);
  }
  void Ifndef(SourceLocation Where, const clang::Token &Name,
              const MacroDefinition &Macro) override {
    if (!Macro && !isGuard(Where, Name.getIdentifierInfo()->getName()))
      addCondition(Where, Where, true);
  }
  void Endif(SourceLocation Where, SourceLocation First) override;

  void addGap(std::string What) {
    Result.Gaps.push_back({Result.All.size(), std::move(What)});
  }
  SmallVector<StringRef> lineAt(SourceLocation Where, bool Next = false) const;
  bool isGuard(SourceLocation Where, StringRef Name) const;
  void addCondition(SourceLocation Where, SourceLocation First, bool WasTrue);

  Preprocessor &PP;
  const SourceManager &Sources;
  const Files &Read;
  const Predefined &Given;
  Preprocessed &Result;
  llvm::StringSet<> Removed;
  std::multimap<SourceLocation, size_t> ConditionsOfGroup;
  size_t Expanded = 0;
};

} // namespace

/// The tokens from \p Where to the end of the line, or those of the next line.
SmallVector<StringRef> Watcher::lineAt(SourceLocation Where, bool Next) const {
  const auto [File, Offset] = Sources.getDecomposedSpellingLoc(Where);
  const StringRef Code = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), PP.getLangOpts(), Code.begin(),
            Code.begin() + Offset, Code.end());
  SmallVector<StringRef> Words;
  clang::Token Word;
  for (Raw.LexFromRawLexer(Word); Word.isNot(tok::eof);
       Raw.LexFromRawLexer(Word)) {
    if (Word.isAtStartOfLine() && !Words.empty()) {
      if (!std::exchange(Next, false))
        break;
      Words.clear();
    }
    Words.emplace_back(Sources.getCharacterData(Word.getLocation()),
                       Word.getLength());
  }
  return Words;
}

bool Watcher::isGuard(SourceLocation Where, StringRef Name) const {
  const SmallVector<StringRef> Next = lineAt(Where, /*Next=*/true);
  return Next.size() == 3 && Next[1] == "define" && Next[2] == Name;
}

void Watcher::addCondition(SourceLocation Where, SourceLocation First,
                           bool WasTrue) {
  const SmallVector<StringRef> Line = lineAt(Where);
  if (Line.size() < 2)
    return;
  Condition Added{
      Read.placeOf(Line[0].begin(), Line.back().end() - Line[0].begin()),
      Result.All.size(), WasTrue};
  bool UsesUndefined = false;
  llvm::StringSet<> Followed;
  SmallVector<StringRef> Words(llvm::drop_begin(Line));
  for (size_t I = 0; I < Words.size(); ++I) {
    const StringRef Word = Words[I];
    Added.IsOpen |= hasHole(Word);
    if (!isWordCharacter(Word[0]) || llvm::isDigit(Word[0]) ||
        Word == "defined")
      continue;
    const IdentifierInfo *Name = PP.getIdentifierInfo(Word);
    const MacroInfo *Macro = PP.getMacroInfo(Name);
    if (!Macro) {
      if (Name->getTokenID() != tok::identifier || Removed.contains(Word))
        continue;
      UsesUndefined = true;
      Added.IsOpen |= !Given.IsComplete || mayBeToolkitMacro(Word);
      continue;
    }
    Added.IsOpen |= Macro->isBuiltinMacro();
    if ((I > 0 && Words[I - 1] == "defined") ||
        (I > 1 && Words[I - 1] == "(" && Words[I - 2] == "defined") ||
        !Followed.insert(Word).second)
      continue;
    for (const clang::Token &Part : Macro->tokens())
      if (const IdentifierInfo *Used = Part.getIdentifierInfo()) {
        if (Macro->getParameterNum(Used) < 0)
          Words.push_back(Used->getName());
      } else if (Part.isLiteral()) {
        Added.IsOpen |= hasHole(PP.getSpelling(Part));
      }
  }
  if ((!Added.IsOpen && !UsesUndefined) || Added.At.File == Place::Nowhere)
    return;
  ConditionsOfGroup.emplace(First, Result.Conditions.size());
  Result.Conditions.push_back(Added);
}

void Watcher::Endif(SourceLocation Where, SourceLocation First) {
  if (!Sources.isWrittenInSameFile(First, Where))
    return;
  const StringRef Group =
      Sources.getBufferData(Sources.getFileID(Where))
          .slice(Sources.getFileOffset(First), Sources.getFileOffset(Where));
  for (const auto &Each :
       llvm::make_range(ConditionsOfGroup.equal_range(First)))
    Result.Conditions[Each.second].MayDefineMacros =
        Group.contains("define ") || Group.contains("define\t") ||
        Group.contains("undef") || Group.contains("include");
}

/// How often the body names its most used parameter.
static size_t copiesMadeBy(const MacroInfo *Macro) {
  size_t Most = 1;
  if (Macro)
    for (const IdentifierInfo *Parameter : Macro->params())
      Most = std::max<size_t>(
          Most, llvm::count_if(Macro->tokens(), [&](const clang::Token &Part) {
            return Part.getIdentifierInfo() == Parameter;
          }));
  return Most;
}

/// An expansion cannot be stopped once it has begun, so its size is foreseen.
void Watcher::MacroExpands(const clang::Token &Name,
                           const MacroDefinition &Macro, SourceRange,
                           const MacroArgs *Arguments) {
  Expanded += 1 + Macro.getMacroInfo()->getNumTokens();
  for (unsigned I = 0; Arguments && I < Arguments->getNumMacroArguments();
       ++I) {
    SmallVector<size_t> Copies = {copiesMadeBy(Macro.getMacroInfo())};
    const IdentifierInfo *Before = nullptr;
    for (const clang::Token *Part = Arguments->getUnexpArgument(I);
         Part->isNot(tok::eof) && Expanded <= 8 * MostTokens; ++Part) {
      if (Part->is(tok::l_paren))
        Copies.push_back(
            Copies.back() *
            copiesMadeBy(Before ? PP.getMacroInfo(Before) : nullptr));
      else if (Part->is(tok::r_paren) && Copies.size() > 1)
        Copies.pop_back();
      Expanded += Copies.back();
      Before = Part->getIdentifierInfo();
    }
  }
  if (Expanded <= 8 * MostTokens)
    return;
  Result.IsTooLarge = true;
  if (IdentifierInfo *Word = Name.getIdentifierInfo();
      Word->hasMacroDefinition())
    PP.appendMacroDirective(Word, new (PP.getPreprocessorAllocator())
                                      UndefMacroDirective(Name.getLocation()));
}

static Files prepare(const Source &From, const Choices &Chosen) {
  Files Result;
  Result.Texts.push_back(markHoles(From.Code.Characters));
  for (const auto &Header : From.Headers)
    Result.Texts.push_back(markHoles(Header.second.Characters));
  // Clang's debugging pragmas print.
  for (std::string &Code : Result.Texts)
    for (size_t At = 0; (At = Code.find("__debug", At)) != std::string::npos;)
      Code[At + 2] = 'D';
  for (const auto &[At, IsTrue] : Chosen) {
    std::string &Code = Result.Texts[At.File];
    std::string Directive = Code[At.Begin] == 'e' ? "elif " : "if ";
    Directive += IsTrue ? '1' : '0';
    Directive.resize(At.End - At.Begin, ' ');
    Code.replace(At.Begin, Directive.size(), Directive);
  }
  return Result;
}

static void noteErrors(Instance &Clang, const Files &Read,
                       Preprocessed &Result) {
  const SourceManager &Sources = Clang->getSourceManager();
  for (const Instance::Error &Each : Clang.Errors)
    Result.HasErrorDirective |= Each.Id == diag::err_pp_hash_error;
  for (const auto &[Where, Id] : Clang.Errors) {
    if (Where.isInvalid())
      continue;
    const Place At =
        Read.placeOf(Sources.getCharacterData(Sources.getFileLoc(Where)), 0);
    const auto Holds = [&](const Condition &Each) {
      return Each.At.File == At.File && Each.At.Begin <= At.Begin &&
             At.Begin <= Each.At.End && Each.IsOpen;
    };
    if (llvm::none_of(Result.Conditions, Holds)) {
      Result.Gaps.push_back({0, "text that could not be preprocessed"});
      return;
    }
  }
}

Preprocessed preprocess(const Source &From, const Predefined &Given,
                        const Choices &Chosen) {
  const Files Read = prepare(From, Chosen);
  Preprocessed Result;
  Instance Clang;
  unsigned File = 0;
  for (const auto &Header : From.Headers)
    Clang.addHeader(Header.first, Read.Texts[++File]);
  Clang->getPreprocessorOpts().Macros = Given.Macros;
  Clang->getPreprocessorOpts().Includes = Given.Includes;
  Preprocessor &PP = Clang.start(Read.Texts[0]);
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Read, Given, Result));
  PP.EnterMainSourceFile();

  const SourceManager &Sources = PP.getSourceManager();
  clang::Token Next;
  for (PP.Lex(Next); Next.isNot(tok::eof) && !Result.IsTooLarge; PP.Lex(Next)) {
    if (Next.isAnnotation())
      continue;
    Token &Added = Result.All.emplace_back();
    Added.Spelling = PP.getSpelling(Next);
    Added.IsFromMacro = Next.getLocation().isMacroID();
    if (Next.getIdentifierInfo())
      Added.Is = Next.is(tok::identifier) ? Token::Name : Token::Keyword;
    const SourceLocation Written = Sources.getFileLoc(Next.getLocation());
    Added.At = Read.placeOf(
        Sources.getCharacterData(Written),
        Added.IsFromMacro
            ? Lexer::MeasureTokenLength(Written, Sources, PP.getLangOpts())
            : Next.getLength());
    Result.IsTooLarge |= Result.All.size() > MostTokens;
  }
  noteErrors(Clang, Read, Result);
  return Result;
}

} // namespace cujit::kernel
