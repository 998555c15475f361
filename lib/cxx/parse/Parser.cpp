#include "lib/cxx/parse/Parser.h"
#include "lib/cxx/Frontend.h"
#include "lib/cxx/parse/Declarations.h"
#include "lib/cxx/parse/HeaderFileSystem.h"
#include "lib/cxx/parse/Invocation.h"
#include "lib/cxx/parse/Listeners.h"
#include "lib/cxx/parse/Prelude.h"
#include "lib/cxx/parse/SlicingAction.h"
#include "lib/files/Archived.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cujit::cxx {

struct ParsedFile::State {
  ~State() {
    if (Started)
      Action.EndSourceFile();
  }

  bool run(InvocationRef Invocation, FileSystemRef Files);
  /// Each time that the file at \p Path was read.
  SmallVector<FileID> inclusionsOf(StringRef Path) const;
  size_t countIn(StringRef Path, ArrayRef<SourceLocation> Places,
                 unsigned Begin = 0, unsigned End = ~0U) const;

  Input Given;
  ErrorListener Errors;
  Coverage Seen;
  SlicingAction Action{Given};
  std::unique_ptr<CompilerInstance> Instance;
  bool Started = false;
};

bool ParsedFile::State::run(InvocationRef Invocation, FileSystemRef Files) {
  Instance = makeInstance(std::move(Invocation), std::move(Files), Errors);
  Started =
      Instance->createTarget() &&
      Action.BeginSourceFile(*Instance, Instance->getFrontendOpts().Inputs[0]);
  if (!Started)
    return false;
  Preprocessor &PP = Instance->getPreprocessor();
  PP.addPPCallbacks(watchPreprocessor(PP, Given.Macros, Seen));
  if (llvm::errorToBool(Action.Execute()))
    return false;
  // Walking the whole unit would load every precompiled declaration.
  Instance->getASTContext().setTraversalScope(Action.userDecls());
  return true;
}

SmallVector<FileID> ParsedFile::State::inclusionsOf(StringRef Path) const {
  const SourceManager &Sources = Instance->getSourceManager();
  const OptionalFileEntryRef File =
      Instance->getFileManager().getOptionalFileRef(Path);
  SmallVector<FileID> Result;
  for (const FileID Id : Seen.Entered)
    if (File && Sources.getFileEntryForID(Id) == &File->getFileEntry())
      Result.push_back(Id);
  return Result;
}

size_t ParsedFile::State::countIn(StringRef Path,
                                  ArrayRef<SourceLocation> Places,
                                  unsigned Begin, unsigned End) const {
  const SourceManager &Sources = Instance->getSourceManager();
  const SmallVector<FileID> Inclusions = inclusionsOf(Path);
  return llvm::count_if(Places, [&](SourceLocation Place) {
    const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Place);
    return Begin <= Offset && Offset < End &&
           llvm::is_contained(Inclusions, File);
  });
}

ParsedFile::ParsedFile(std::unique_ptr<State> Self) : Self(std::move(Self)) {}
ParsedFile::~ParsedFile() = default;

const Input &ParsedFile::input() const { return Self->Given; }

fix::Lowered ParsedFile::lower(ArrayRef<std::string> Wanted) const {
  fix::Lowered Result =
      cxx::lower(Self->Instance->getASTContext(), *Self->Given.Names,
                 Self->Errors.Places, Wanted);
  Result.Diagnostics = Self->Errors.Diagnostics;
  return Result;
}

bool ParsedFile::reached(StringRef Path, unsigned Offset) const {
  const SourceManager &Sources = Self->Instance->getSourceManager();
  return llvm::any_of(Self->inclusionsOf(Path), [&](FileID Id) {
    const SourceLocation Place = Sources.getComposedLoc(Id, Offset);
    return llvm::none_of(Self->Seen.Skipped, [&](SourceRange Range) {
      return Range.getBegin() <= Place && Place < Range.getEnd();
    });
  });
}

std::optional<ParsedFile::Function> ParsedFile::focused() const {
  const SourceManager &Sources = Self->Instance->getSourceManager();
  const Slice &Kept = Self->Action.slice();
  const Input &File = Self->Given;
  if (Kept.Focused.isInvalid() || !reached(File.Checked, *File.Focus))
    return std::nullopt;
  const SourceRange Whole =
      Sources.getExpansionRange(Kept.Focused).getAsRange();
  if (!Sources.isWrittenInSameFile(Whole.getBegin(), Whole.getEnd()))
    return std::nullopt;
  Function Result{{}, Kept.FocusedHasCallers};
  unsigned From = Sources.getFileOffset(Whole.getBegin());
  for (const SourceRange Skipped : Self->Seen.Skipped) {
    if (Skipped.getBegin() < Whole.getBegin() ||
        Whole.getEnd() < Skipped.getEnd())
      continue;
    Result.Parts.push_back(
        {File.Checked, From, Sources.getFileOffset(Skipped.getBegin())});
    From = Sources.getFileOffset(Skipped.getEnd());
  }
  Result.Parts.push_back(
      {File.Checked, From, Sources.getFileOffset(Whole.getEnd()) + 1});
  return Result;
}

std::vector<std::string> ParsedFile::mistakesIn(StringRef Path,
                                                bool OnlyOfSyntax) const {
  const ErrorListener &Errors = Self->Errors;
  std::vector<std::string> Result;
  for (const auto &[Index, Place] : llvm::enumerate(Errors.Places))
    if ((!OnlyOfSyntax || Errors.OfSyntax.count(Index)) &&
        Self->countIn(Path, Place) > 0)
      Result.push_back(Errors.Messages[Index]);
  return Result;
}

std::optional<unsigned> ParsedFile::unpairedBrace() const {
  const SourceLocation Place = Self->Action.unpairedBrace();
  if (Place.isInvalid())
    return std::nullopt;
  return Self->Instance->getSourceManager()
      .getDecomposedExpansionLoc(Place)
      .second;
}

MacroValue ParsedFile::macroAt(StringRef Name, StringRef Path,
                               unsigned Offset) const {
  Preprocessor &PP = Self->Instance->getPreprocessor();
  const SmallVector<FileID> Inclusions = Self->inclusionsOf(Path);
  const IdentifierInfo *Identifier = PP.getIdentifierInfo(Name);
  const MacroInfo *Macro =
      Inclusions.empty()
          ? PP.getMacroInfo(Identifier)
          : PP.getMacroDefinitionAtLoc(Identifier,
                                       PP.getSourceManager().getComposedLoc(
                                           Inclusions.front(), Offset))
                .getMacroInfo();
  if (!Macro)
    return {};
  std::string Body;
  for (const Token &Part : Macro->tokens())
    Body += PP.getSpelling(Part);
  if (const auto Number = parseInteger(StringRef(Body).trim("()")))
    return {Macro->isFunctionLike() ? MacroValue::Function : MacroValue::Number,
            *Number};
  return {MacroValue::Opaque};
}

bool ParsedFile::isUndeclared(StringRef Name) const {
  return Self->Errors.Undeclared.count(Name.str()) > 0;
}

bool ParsedFile::isUnknownWord(StringRef Name) const {
  const IdentifierInfo *Word =
      Self->Instance->getPreprocessor().getIdentifierInfo(Name);
  return !Word->hadMacroDefinition() &&
         llvm::none_of(
             Self->Instance->getASTContext().getTranslationUnitDecl()->lookup(
                 Word),
             [](const NamedDecl *Each) {
               return isa<TypeDecl>(Each) &&
                      (!isa<TagDecl>(Each) ||
                       cast<TagDecl>(Each)->getDefinition());
             });
}

size_t ParsedFile::errorsIn(StringRef Path, unsigned Begin,
                            unsigned End) const {
  return Self->countIn(Path, Self->Errors.Places, Begin, End);
}

const std::set<std::string> &ParsedFile::missingDeclarations() const {
  return Self->Errors.MissingDeclarations;
}

std::optional<ParsedFile::Definition>
ParsedFile::skippedClass(StringRef Path) const {
  const SourceManager &Sources = Self->Instance->getSourceManager();
  for (const auto &[Name, Use] : Self->Errors.Undeclared) {
    // Only as the scope of a definition does it cost a whole function.
    if (!Use.isFileID() || Self->countIn(Path, Use) == 0 ||
        !StringRef(Sources.getCharacterData(Use) + Name.size(), 1)
             .starts_with(":"))
      continue;
    for (const SourceRange Range : Self->Seen.Skipped) {
      const auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
      const StringRef Text = Sources.getBufferData(File).slice(
          Begin, Sources.getFileOffset(Range.getEnd()));
      if (!Sources.isInSystemHeader(Range.getBegin()) &&
          (Text.contains("class " + Name) || Text.contains("struct " + Name)))
        return {{Sources.getFilename(Range.getBegin()).str(), Name}};
    }
  }
  return std::nullopt;
}

size_t ParsedFile::clashesIn(StringRef Path) const {
  return Self->countIn(Path, Self->Errors.Clashes);
}

size_t ParsedFile::clashes() const { return Self->Errors.Clashes.size(); }

void ParsedFile::printProblems(raw_ostream &OS) const {
  const SourceManager &Sources = Self->Instance->getSourceManager();
  for (const std::string &Header : Self->Seen.MissingHeaders)
    OS << "; missing header " << Header << '\n';
  for (const auto &[Place, Message] :
       llvm::zip(Self->Errors.Places, Self->Errors.Messages))
    OS << "; error at " << Sources.getFileLoc(Place).printToString(Sources)
       << ": " << Message << '\n';
}

/// A header of the system or the toolkit beats the project's of the same name.
static FileSystemRef filesFor(const Input &File, const Environment &Host,
                              const CompilerInvocation &Invocation,
                              const std::string &Prelude) {
  auto Find = [Folders = systemFolders(Invocation),
               InProject = File.FindHeader](StringRef Name) -> std::string {
    auto IsNamed = [&](const BuiltinHeader &Own) { return Own.Name == Name; };
    auto Holds = [&](StringRef Folder) {
      return files::isFile((Folder + "/" + Name).str());
    };
    if (!InProject || llvm::any_of(builtinHeaders(), IsNamed) ||
        llvm::any_of(Folders, Holds))
      return "";
    return InProject(Name);
  };
  return makeHeaderFileSystem(Host.Unsaved, std::move(Find), Prelude);
}

llvm::Expected<std::unique_ptr<ParsedFile>> parse(const Input &File,
                                                  const Environment &Host) {
  llvm::Expected<InvocationRef> Made = makeInvocation(commandFor(File));
  if (!Made)
    return Made.takeError();
  CompilerInvocation &Invocation = **Made;
  // A forced include makes Clang crash in a folder that does not exist.
  Invocation.getFileSystemOpts().WorkingDir =
      files::typeOf(File.Folder) == files::Type::Folder ? File.Folder : "/";

  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  const std::string Prelude = precompiledPrelude(File, Host.CacheFolder);
  if (File.UsePrelude && File.Language != Dialect::C) {
    if (Prelude.empty())
      Options.Includes.insert(Options.Includes.begin(), StandardPrelude.str());
    Options.ImplicitPCHInclude = Prelude;
    Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  }

  auto Parsed = std::make_unique<ParsedFile::State>();
  Parsed->Given = File;
  if (Parsed->run(*Made, filesFor(File, Host, Invocation, Prelude)))
    return std::make_unique<ParsedFile>(std::move(Parsed));
  if (Prelude.empty())
    return llvm::createStringError("Clang could not start on this file");
  // The cached prelude is damaged.
  (void)llvm::sys::fs::remove(Prelude);
  return parse(File, {Host.Unsaved, ""});
}

} // namespace cujit::cxx
