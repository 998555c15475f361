#include "lib/cxx/parse/Listeners.h"
#include "lib/cxx/parse/Declarations.h"
#include "lib/cxx/parse/DeviceCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cujit::cxx {
namespace {

class PreprocessorWatcher final : public PPCallbacks {
public:
  PreprocessorWatcher(Preprocessor &PP, const Pins &Macros, Coverage &Seen)
      : PP(PP), Macros(Macros), Seen(Seen) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile)
      Seen.Entered.push_back(File);
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Seen.Skipped.push_back(Range);
  }

  bool FileNotFound(StringRef Name) override {
    Seen.MissingHeaders.insert(Name.str());
    return true;
  }

  void MacroDefined(const Token &Name, const MacroDirective *New) override {
    if (Macros.empty() || PP.getSourceManager().getFileID(Name.getLocation()) ==
                              PP.getPredefinesFileID())
      return;
    IdentifierInfo *Identifier = Name.getIdentifierInfo();
    const auto Pin = Macros.find(Identifier->getName().str());
    if (Pin == Macros.end())
      return;
    if (Pin->second.Is == MacroValue::Undefined)
      PP.appendMacroDirective(Identifier,
                              new (PP.getPreprocessorAllocator())
                                  UndefMacroDirective(Name.getLocation()));
    else if (const MacroDirective *Old = New->getPrevious())
      PP.appendDefMacroDirective(Identifier,
                                 const_cast<MacroInfo *>(Old->getMacroInfo()),
                                 Name.getLocation());
  }

private:
  Preprocessor &PP;
  const Pins &Macros;
  Coverage &Seen;
};

} // namespace

std::unique_ptr<PPCallbacks>
watchPreprocessor(Preprocessor &PP, const Pins &Macros, Coverage &Seen) {
  return std::make_unique<PreprocessorWatcher>(PP, Macros, Seen);
}

static StringRef identifierAt(const SourceManager &Sources,
                              SourceLocation Place) {
  const auto [File, Offset] = Sources.getDecomposedSpellingLoc(Place);
  return Sources.getBufferData(File).substr(Offset).take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_'; });
}

void ErrorListener::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                     const Diagnostic &Info) {
  const size_t Before = Places.size();
  DiagnosticListener::HandleDiagnostic(Level, Info);
  if (Places.size() == Before)
    return;
  const SourceLocation Place = Places.back();
  switch (Info.getID()) {
  case diag::err_undeclared_var_use:
  case diag::err_unknown_typename: {
    const StringRef Name = identifierAt(Info.getSourceManager(), Place);
    if (const BuiltinHeader *Header = headerDeclaring(Name))
      MissingDeclarations.insert(Header->Name);
    else
      Undeclared.try_emplace(Name.str(), Place);
    break;
  }
  case diag::err_ambiguous_reference:
  case diag::err_conflicting_types:
  case diag::err_redefinition:
  case diag::err_redefinition_different_kind:
  case diag::err_redefinition_different_typedef:
  case diag::err_redefinition_of_enumerator:
    Clashes.push_back(Place);
    break;
  }
}

static bool isInSystemHeader(const Decl &D) {
  return D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

/// Constructors, destructors and operators are used without being named.
static bool isNeeded(const FunctionDecl &Function, const BodyFilter &Bodies) {
  if (Function.getDeclName().isIdentifier())
    return Bodies.needs(Function.getName());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return Method->getParent()->getName().empty() ||
           Bodies.needs(Method->getParent()->getName());
  return llvm::any_of(Function.parameters(), [&](const ParmVarDecl *Param) {
    const TagDecl *Type =
        Param->getType().getNonReferenceType()->getAsTagDecl();
    return Type && Bodies.needs(Type->getName());
  });
}

bool canSkipBody(const Decl &D, const BodyFilter *Bodies) {
  if (isInSystemHeader(D) || isDeviceCode(D))
    return true;
  const FunctionDecl *Function = D.getAsFunction();
  if (!Bodies || !Function || Function->getParentFunctionOrMethod() ||
      isNeeded(*Function, *Bodies))
    return false;
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  // The summaries do not know what a macro's expansion defines.
  if (D.getLocation().isMacroID())
    return false;
  SmallString<256> Path = Sources.getFilename(D.getLocation());
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Bodies->skips(Path,
                       Function->getIdentifier() ? Function->getName() : "");
}

void collectUserDecls(DeclGroupRef Group, std::vector<Decl *> &Decls) {
  for (Decl *D : Group) {
    // Instantiations are reached through their templates.
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (!isInSystemHeader(*D) &&
        !(Function && Function->isTemplateInstantiation()))
      Decls.push_back(D);
  }
}

} // namespace cujit::cxx
