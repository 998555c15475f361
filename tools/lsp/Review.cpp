#include "tools/lsp/Review.h"
#include "lib/report/Escape.h"
#include "lib/report/Sources.h"
#include "lib/report/View.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::lsp::DiagnosticSeverity;
using llvm::lsp::Range;
using llvm::lsp::TextEdit;
using llvm::lsp::URIForFile;
namespace json = llvm::json;

namespace cujit::lsp {

static Range rangeOf(const Location &Where, report::Sources &Files) {
  auto PositionOf = [&](unsigned Offset) {
    report::Position At = Files.file(Where.Path).utf16Position(Offset);
    return llvm::lsp::Position(At.Line - 1, At.Column - 1);
  };
  return {PositionOf(Where.Begin), PositionOf(Where.End)};
}

/// Where the document shows a call. One in another file, such as a helper's, is
/// shown at the last step here that leads to it.
static const Location *anchorIn(StringRef Path, const report::Group &Call) {
  if (Call.worst().Where.Path == Path)
    return &Call.worst().Where;
  std::vector<const Note *> Notes = Call.notes();
  for (const Note *Step : llvm::reverse(Notes))
    if (Step->Where.Path == Path)
      return &Step->Where;
  return nullptr;
}

static json::Object diagnostic(Range Where, DiagnosticSeverity Level,
                               StringRef Message) {
  return json::Object{{"range", Where},
                      {"severity", static_cast<int>(Level)},
                      {"source", "cujit-tidy"},
                      {"message", Message.str()}};
}

static json::Object diagnostic(const report::Group &Call,
                               const Location &Anchor, const URIForFile &Uri,
                               report::Sources &Files) {
  json::Array Related;
  auto Relate = [&](const Location &Where, StringRef Message) {
    std::string File = Where.Path == Uri.file()
                           ? Uri.uri().str()
                           : "file://" + report::uriPath(Where.Path);
    Related.push_back(json::Object{
        {"location",
         json::Object{{"uri", File}, {"range", rangeOf(Where, Files)}}},
        {"message", report::printable(Message)}});
  };
  for (const Note *Step : Call.notes())
    Relate(Step->Where, Step->Message);
  const Finding &Worst = Call.worst();
  if (&Anchor != &Worst.Where)
    Relate(Worst.Where, "the call is here");

  std::string Message = report::printable(Worst.Message);
  for (const Finding *Other : llvm::drop_begin(Call.Findings))
    Message += "\nalso: " + report::printable(Other->Message);
  json::Object Result =
      diagnostic(rangeOf(Anchor, Files),
                 Worst.Level == Severity::Error ? DiagnosticSeverity::Error
                                                : DiagnosticSeverity::Warning,
                 Message);
  Result["code"] = llvm::join(Call.checks(), ",");
  Result["relatedInformation"] = std::move(Related);
  return Result;
}

Review::Review(const URIForFile &Uri, StringRef Text, const Report &Result) {
  StringRef Path = Uri.file();
  report::Sources Files("/");
  Files.add(Path, Text.str());

  for (const FileError &Error : Result.Errors) {
    std::string Cause =
        Error.Path == Path ? Error.Message : Error.Path + ": " + Error.Message;
    Problems.push_back({Range(),
                        diagnostic(Range(), DiagnosticSeverity::Warning,
                                   report::printable(Cause)),
                        {}});
  }

  for (const report::Group &Call : report::shownGroups(Result)) {
    const Location *Anchor = anchorIn(Path, Call);
    if (!Anchor)
      continue;
    Problem Found{
        rangeOf(*Anchor, Files), diagnostic(Call, *Anchor, Uri, Files), {}};
    for (const Fix *Repair : Call.fixes()) {
      // Other files were read from disk, and the editor may hold newer text.
      if (llvm::any_of(Repair->Edits,
                       [&](const Edit &E) { return E.Where.Path != Path; }))
        continue;
      Action QuickFix{report::printable(Repair->Title), QuickFixKind};
      QuickFix.Mends.push_back(Found.Diagnostic);
      for (const Edit &E : Repair->Edits)
        QuickFix.Edits.push_back(
            {rangeOf(E.Where, Files), report::validUtf8(E.Text)});
      Found.Fixes.push_back(std::move(QuickFix));
    }
    Problems.push_back(std::move(Found));
  }
}

json::Array Review::diagnostics() const {
  json::Array Diagnostics;
  for (const Problem &Found : Problems)
    Diagnostics.push_back(Found.Diagnostic);
  return Diagnostics;
}

std::vector<Action> Review::quickFixes(const Range &Selection) const {
  std::vector<Action> Actions;
  for (const Problem &Found : Problems)
    if (Found.Where.start.line <= Selection.end.line &&
        Selection.start.line <= Found.Where.end.line)
      llvm::append_range(Actions, Found.Fixes);
  return Actions;
}

std::optional<Action> Review::fixAll() const {
  Action All{"Apply every cujit-tidy fix", FixAllKind};
  for (const Problem &Found : Problems) {
    if (!Found.Fixes.empty())
      All.Mends.push_back(Found.Diagnostic);
    for (const Action &QuickFix : Found.Fixes)
      for (const TextEdit &Change : QuickFix.Edits)
        if (!llvm::is_contained(All.Edits, Change))
          All.Edits.push_back(Change);
  }
  if (All.Edits.empty())
    return std::nullopt;
  return All;
}

} // namespace cujit::lsp
