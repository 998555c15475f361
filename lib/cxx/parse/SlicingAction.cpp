#include "lib/cxx/parse/SlicingAction.h"
#include "lib/cxx/parse/DeviceCode.h"
#include "lib/cxx/slice/Braces.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cujit::cxx {

static bool isInSystemHeader(const Decl &D) {
  return D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

class SlicingAction::Collector final : public ASTConsumer {
public:
  explicit Collector(SlicingAction &Action) : Action(Action) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    return isInSystemHeader(*D) || isDeviceCode(*D) ||
           Action.Kept.SkippedBodies.contains(
               Action.Running->getCurToken().getLocation());
  }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group) {
      // Instantiations are reached through their templates.
      const auto *Function = dyn_cast<FunctionDecl>(D);
      if (!isInSystemHeader(*D) &&
          !(Function && Function->isTemplateInstantiation()))
        Action.Decls.push_back(D);
    }
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef) override {}

private:
  SlicingAction &Action;
};

std::unique_ptr<ASTConsumer>
SlicingAction::CreateASTConsumer(CompilerInstance &, StringRef) {
  return std::make_unique<Collector>(*this);
}

/// There may be millions, and a SmallVector grows without a second copy.
static SmallVector<Token, 0> preprocess(Preprocessor &PP) {
  SmallVector<Token, 0> Tokens;
  do
    PP.Lex(Tokens.emplace_back());
  while (Tokens.back().isNot(tok::eof));
  return Tokens;
}

static unsigned lastTokenBefore(ArrayRef<Token> Tokens,
                                const SourceManager &Sources,
                                OptionalFileEntryRef File, unsigned Offset) {
  const FileID Id = File ? Sources.translateFile(*File) : FileID();
  if (Id.isInvalid())
    return Tokens.size();
  const SourceLocation Start = Sources.getLocForStartOfFile(Id);
  const auto Before =
      llvm::find_if(llvm::reverse(Tokens), [&](const Token &Word) {
        return Start <= Word.getLocation() &&
               Word.getLocation() <
                   Start.getLocWithOffset(static_cast<int>(Offset));
      });
  return Before == Tokens.rend() ? Tokens.size() : &*Before - Tokens.data();
}

void SlicingAction::ExecuteAction() {
  CompilerInstance &Instance = getCompilerInstance();
  Preprocessor &PP = Instance.getPreprocessor();
  Instance.createSema(getTranslationUnitKind(), nullptr);
  Sema &Actions = Instance.getSema();
  Parser Reader(PP, Actions, /*SkipFunctionBodies=*/true);
  Running = &Reader;
  ASTConsumer &Consumer = Instance.getASTConsumer();
  PP.EnterMainSourceFile();
  if (ExternalASTSource *Prelude = Actions.getASTContext().getExternalSource())
    Prelude->StartTranslationUnit(&Consumer);
  // Pragmas and comments need a parser that has started, and to start it reads
  // a token.
  Token Empty;
  Empty.startToken();
  Empty.setKind(tok::semi);
  Empty.setLocation(
      PP.getSourceManager().getLocForStartOfFile(PP.getPredefinesFileID()));
  PP.EnterToken(Empty, /*IsReinject=*/true);
  Reader.Initialize();

  auto IsSystem = [&](const Token &Word) {
    return PP.getSourceManager().isInSystemHeader(Word.getLocation());
  };
  const OptionalFileEntryRef Checked =
      PP.getFileManager().getOptionalFileRef(File.Checked);
  auto IsChecked = [&](const Token &Word) {
    const SourceManager &Sources = PP.getSourceManager();
    return Checked && Sources.getFileEntryForID(Sources.getFileID(
                          Sources.getExpansionLoc(Word.getLocation()))) ==
                          &Checked->getFileEntry();
  };
  Interest Sought{File.Names, {}, IsSystem, IsChecked, std::nullopt, {}};
  for (const std::string &Name : File.Wanted)
    Sought.Wanted.push_back(PP.getIdentifierInfo(Name));
  {
    SmallVector<Token, 0> All = preprocess(PP);
    Sought.Doubts = pairBraces(All, PP.getSourceManager(), IsChecked);
    if (!Sought.Doubts.empty())
      Unpaired = All[Sought.Doubts.front()].getLocation();
    if (File.Focus)
      Sought.Focus =
          lastTokenBefore(All, PP.getSourceManager(), Checked, *File.Focus);
    Kept = sliceOf(All, Sought);
  }
  if (Unpaired.isValid())
    PP.Diag(Unpaired, diag::err_expected) << "braces to pair";
  // The parser may look a few tokens past the end.
  Kept.Tokens.insert(Kept.Tokens.end(), 8, Token(Kept.Tokens.back()));
  PP.EnterTokenStream(Kept.Tokens, /*DisableMacroExpansion=*/true,
                      /*IsReinject=*/true);

  const EnterExpressionEvaluationContext Evaluated(
      Actions, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  Parser::DeclGroupPtrTy Group;
  Sema::ModuleImportState Imports{};
  for (bool AtEnd = Reader.ParseFirstTopLevelDecl(Group, Imports); !AtEnd;
       AtEnd = Reader.ParseTopLevelDecl(Group, Imports))
    if (Group)
      Consumer.HandleTopLevelDecl(Group.get());
}

} // namespace cujit::cxx
