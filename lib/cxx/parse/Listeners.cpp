#include "lib/cxx/parse/Listeners.h"
#include "lib/cxx/parse/Declarations.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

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
  if (Info.getID() < diag::DIAG_START_AST)
    OfSyntax.insert(Before);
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

} // namespace cujit::cxx
