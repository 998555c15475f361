#include "tools/lsp/Review.h"
#include "lib/pages/Pages.h"
#include "lib/report/Escape.h"
#include "lib/report/Sources.h"
#include "lib/report/View.h"
#include "tools/lsp/PageFiles.h"
#include "tools/lsp/Suppress.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace cujit::lsp {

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

static json::Object diagnostic(Range Where, Severity Level, StringRef Message) {
  return json::Object{{"range", Where},
                      {"severity", Level == Severity::Error ? 1 : 2},
                      {"source", "cujit-tidy"},
                      {"message", Message.str()}};
}

static json::Value locationOf(const Location &Where, const Documents &All,
                              report::Sources &Disk) {
  if (const auto Open = All.find(Where.Path);
      Open != All.end() && !Open->second.Buffers.empty()) {
    const Document::Place Place = Open->second.placeOf(Where);
    return json::Object{{"uri", Place.In->Uri}, {"range", Place.range()}};
  }
  const report::SourceFile &File = Disk.file(Where.Path);
  return json::Object{{"uri", uriOf(Where.Path)},
                      {"range", Range{positionIn(File, Where.Begin),
                                      positionIn(File, Where.End)}}};
}

static json::Object diagnostic(const report::Group &Call,
                               const Location &Anchor, Range Where,
                               const Documents &All, report::Sources &Disk) {
  json::Array Related;
  auto Relate = [&](const Location &Step, StringRef Message) {
    Related.push_back(json::Object{{"location", locationOf(Step, All, Disk)},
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
  json::Object Result = diagnostic(Where, Worst.Level, Message);
  Result["code"] = llvm::join(Call.checks(), ",");
  if (std::string Page = pageUri(Worst.Check); !Page.empty())
    Result["codeDescription"] = json::Object{{"href", std::move(Page)}};
  Result["relatedInformation"] = std::move(Related);
  return Result;
}

/// What is at stake, and each check's page down to its first section.
static std::string explain(const report::Group &Call) {
  std::string Text;
  for (const StringRef Check : Call.checks()) {
    const std::string Page = pageUri(Check);
    Text += Page.empty() ? ("**" + Check + "**").str()
                         : ("**[" + Check + "](" + Page + ")**").str();
    Text += "\n";
    Text += checkPage(Check).split('\n').second.split("\n## ").first;
    Text += "\n";
  }
  return Text + ("Impact: **" + report::name(Call.impact()) + "**. " +
                 report::meaning(Call.impact()) + ".")
                    .str();
}

static std::vector<Action> fixesFor(const report::Group &Call,
                                    const Document &Open,
                                    const json::Value &Diagnostic) {
  std::vector<Action> Fixes;
  for (const Fix *Repair : Call.fixes()) {
    // Other files were read from disk, and the editor may hold newer text.
    if (llvm::any_of(Repair->Edits,
                     [&](const Edit &E) { return E.Where.Path != Open.Path; }))
      continue;
    Action &Added = Fixes.emplace_back(
        Action{report::printable(Repair->Title), QuickFixKind, true});
    Added.Mends.push_back(Diagnostic);
    for (const Edit &E : Repair->Edits) {
      const Document::Place Where = Open.placeOf(E.Where);
      Added.Edits[Where.In->Uri].push_back(json::Object{
          {"range", Where.range()}, {"newText", Open.plain(E.Text)}});
    }
  }
  return Fixes;
}

static std::optional<Action> suppressionFor(const report::Group &Call,
                                            const Document &Open,
                                            const json::Value &Diagnostic) {
  if (Call.worst().Where.Path != Open.Path)
    return std::nullopt;
  const Document::Place Where = Open.placeOf(Call.worst().Where);
  const std::string Checks = llvm::join(Call.checks(), ",");
  const std::optional<Insertion> Comment = suppression(Open, Where, Checks);
  if (!Comment)
    return std::nullopt;
  Action Result{"Suppress " + Checks + " on this line", QuickFixKind};
  Result.Mends.push_back(Diagnostic);
  const Position At = positionIn(Where.In->Text, Comment->Offset);
  Result.Edits[Where.In->Uri].push_back(
      json::Object{{"range", Range{At, At}}, {"newText", Comment->Text}});
  return Result;
}

Review::Review(const Document &Open, const Documents &All,
               const Report &Result) {
  if (Open.Buffers.empty())
    return;
  for (const FileError &Error : Result.Errors) {
    const std::string Cause = Error.Path == Open.Path
                                  ? Error.Message
                                  : Error.Path + ": " + Error.Message;
    Problems.push_back(
        {Open.Buffers.front().Uri, Range(),
         diagnostic(Range(), Severity::Warning, report::printable(Cause))});
  }
  for (const FileError &Left : Result.Skipped) {
    json::Object Remark =
        diagnostic(Range(), Severity::Warning, report::printable(Left.Message));
    static constexpr int Information = 3;
    Remark["severity"] = Information;
    Problems.push_back({Open.Buffers.front().Uri, Range(), std::move(Remark)});
  }
  report::Sources Disk("/");
  for (const report::Group &Call : report::shownGroups(Result)) {
    const Location *Anchor = anchorIn(Open.Path, Call);
    if (!Anchor)
      continue;
    const Document::Place Where = Open.placeOf(*Anchor);
    const Range Span = Where.range();
    const json::Value Shown = diagnostic(Call, *Anchor, Span, All, Disk);
    Problems.push_back({Where.In->Uri, Span, Shown, explain(Call),
                        fixesFor(Call, Open, Shown),
                        suppressionFor(Call, Open, Shown)});
  }
}

json::Array Review::diagnostics(StringRef Uri) const {
  json::Array Diagnostics;
  for (const Problem &Found : Problems)
    if (Found.Uri == Uri)
      Diagnostics.push_back(Found.Diagnostic);
  return Diagnostics;
}

std::vector<Action> Review::quickFixes(StringRef Uri,
                                       const Range &Selection) const {
  std::vector<Action> Fixes;
  std::vector<Action> Suppressions;
  for (const Problem &Found : Problems) {
    if (Found.Uri != Uri || Selection.End.Line < Found.Where.Start.Line ||
        Found.Where.End.Line < Selection.Start.Line)
      continue;
    llvm::append_range(Fixes, Found.Fixes);
    if (Found.Suppression)
      Suppressions.push_back(*Found.Suppression);
  }
  llvm::append_range(Fixes, Suppressions);
  return Fixes;
}

std::optional<Action> Review::fixAll(StringRef Uri) const {
  Action All{"Apply every cujit-tidy fix", FixAllKind};
  for (const Problem &Found : Problems) {
    if (Found.Uri != Uri || Found.Fixes.empty())
      continue;
    All.Mends.push_back(Found.Diagnostic);
    for (const Action &QuickFix : Found.Fixes)
      for (const auto &[Target, Edits] : QuickFix.Edits)
        for (const json::Value &Change : Edits)
          if (!llvm::is_contained(All.Edits[Target], Change))
            All.Edits[Target].push_back(Change);
  }
  if (All.Edits.empty())
    return std::nullopt;
  return All;
}

json::Value Review::hover(StringRef Uri, Position At) const {
  for (const Problem &Found : Problems)
    if (Found.Uri == Uri && !Found.Explanation.empty() &&
        !(At < Found.Where.Start) && !(Found.Where.End < At))
      return json::Object{
          {"range", Found.Where},
          {"contents",
           json::Object{{"kind", "markdown"}, {"value", Found.Explanation}}}};
  return nullptr;
}

} // namespace cujit::lsp
