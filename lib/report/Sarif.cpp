// SARIF 2.1.0. Clang's own writer is not used because it cannot write fixes.
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "lib/report/Identity.h"
#include "lib/report/View.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

namespace cujit::report {

constexpr llvm::StringLiteral SchemaUri =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
constexpr llvm::StringLiteral RootId = "%SRCROOT%";

/// Braces would be placeholders (section 3.11.5), and "[a](b)" a link (3.11.6).
static Object message(StringRef Text) {
  bool HasLink = Text.contains("](");
  std::string Escaped;
  for (char C : printable(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (HasLink && StringRef("[]\\").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Object{{"text", std::move(Escaped)}};
}

static Object artifact(StringRef Path, Sources &Files) {
  StringRef Shown = Files.displayPath(Path);
  if (Shown.starts_with("/"))
    return Object{{"uri", "file://" + uriPath(Shown)}};
  return Object{{"uri", uriPath(Shown)}, {"uriBaseId", RootId}};
}

static Position position(const SourceFile &File, unsigned Offset) {
  Position At = File.utf16Position(Offset);
  // SARIF does not count a byte-order mark.
  if (At.Line == 1 && At.Column > 1 && File.text().starts_with("\xEF\xBB\xBF"))
    --At.Column;
  return At;
}

static Object region(const Location &Where, Sources &Files) {
  const SourceFile &File = Files.file(Where.Path);
  Position Begin = position(File, Where.Begin);
  Position End = position(File, Where.End);
  return Object{{"startLine", Begin.Line},
                {"startColumn", Begin.Column},
                {"endLine", End.Line},
                {"endColumn", End.Column}};
}

static Object location(const Location &Where, Sources &Files) {
  return Object{{"physicalLocation",
                 Object{{"artifactLocation", artifact(Where.Path, Files)},
                        {"region", region(Where, Files)}}}};
}

/// The notes in order, ending at the call that does the harm.
static Object codeFlow(const Finding &F, Sources &Files) {
  Array Steps;
  auto AddStep = [&](const Location &Where, StringRef Text) {
    Object Place = location(Where, Files);
    Place["message"] = message(Text);
    Steps.push_back(Object{{"location", std::move(Place)}});
  };
  for (const Note &Step : F.Notes)
    AddStep(Step.Where, Step.Message);
  AddStep(F.Where, F.Message);
  return Object{
      {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}};
}

static Object content(StringRef Text) {
  if (llvm::json::isUTF8(Text))
    return Object{{"text", Text}};
  return Object{{"binary", llvm::encodeBase64(Text)}};
}

static Object fix(const Fix &Repair, Sources &Files) {
  std::map<StringRef, Array> ReplacementsByPath;
  for (const Edit &Change : Repair.Edits)
    ReplacementsByPath[Change.Where.Path].push_back(
        Object{{"deletedRegion", region(Change.Where, Files)},
               {"insertedContent", content(Change.Text)}});
  Array Changes;
  for (auto &[Path, Replacements] : ReplacementsByPath)
    Changes.push_back(Object{{"artifactLocation", artifact(Path, Files)},
                             {"replacements", std::move(Replacements)}});
  return Object{{"description", message(Repair.Title)},
                {"artifactChanges", std::move(Changes)},
                {"properties", Object{{"kinds", Array(Repair.Kinds)}}}};
}

static Object result(const Finding &F, const RunInfo &Run,
                     Fingerprinter &Fingerprints, Sources &Files) {
  Object Place = location(F.Where, Files);
  if (!F.Function.empty())
    Place["logicalLocations"] =
        Array{Object{{"name", validUtf8(F.Function)}, {"kind", "function"}}};
  Object Result{
      {"ruleId", F.Check},
      {"level", name(F.Level)},
      {"message", message(F.Message)},
      {"locations", Array{std::move(Place)}},
      {"partialFingerprints", Object{{"cujitTidy/v1", Fingerprints.next(F)}}}};
  Object Properties{{"impact", name(F.Stake)}};
  if (const Package *Holder = Run.packageOf(F.Where.Path))
    Properties["package"] = Object{{"name", validUtf8(Holder->Name)},
                                   {"version", validUtf8(Holder->Version)},
                                   {"url", validUtf8(Holder->Url)}};
  Result["properties"] = std::move(Properties);
  auto Found = llvm::find_if(Run.Rules,
                             [&](const Rule &R) { return R.Name == F.Check; });
  if (Found != Run.Rules.end())
    Result["ruleIndex"] = Found - Run.Rules.begin();
  if (!F.Notes.empty())
    Result["codeFlows"] = Array{codeFlow(F, Files)};
  if (F.Repair)
    Result["fixes"] = Array{fix(*F.Repair, Files)};
  return Result;
}

static Object driver(const RunInfo &Run) {
  Array Rules;
  for (const Rule &Check : Run.Rules)
    Rules.push_back(Object{
        {"id", Check.Name},
        {"shortDescription", message(Check.Summary)},
        {"fullDescription", message(Check.Summary)},
        {"help", Object{{"text", Check.Page}, {"markdown", Check.Page}}}});
  return Object{{"name", "cujit-tidy"},
                {"version", Run.Version},
                {"rules", std::move(Rules)}};
}

static Object invocation(const Report &Result, Sources &Files) {
  Array Notifications;
  for (const FileError *Error : sortedErrors(Result.Errors)) {
    Object File{{"artifactLocation", artifact(Error->Path, Files)}};
    Notifications.push_back(Object{
        {"level", "error"},
        {"message", message(Error->Message)},
        {"locations", Array{Object{{"physicalLocation", std::move(File)}}}}});
  }
  return Object{{"executionSuccessful", Result.Errors.empty()},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

void printSarif(const Report &Result, const RunInfo &Run, Sources &Files,
                llvm::raw_ostream &OS) {
  Fingerprinter Fingerprints(Files);
  Array Results;
  for (const Finding *F : shownFindings(Result))
    Results.push_back(result(*F, Run, Fingerprints, Files));

  std::string Root =
      "file://" + uriPath(Files.workingFolder().rtrim('/')) + "/";
  Object OnlyRun{
      {"tool", Object{{"driver", driver(Run)}}},
      {"columnKind", "utf16CodeUnits"},
      {"originalUriBaseIds", Object{{RootId, Object{{"uri", Root}}}}},
      {"invocations", Array{invocation(Result, Files)}},
      {"results", std::move(Results)}};
  llvm::json::Value Log = Object{{"$schema", SchemaUri},
                                 {"version", "2.1.0"},
                                 {"runs", Array{std::move(OnlyRun)}}};
  OS << llvm::formatv("{0:2}\n", Log);
}

} // namespace cujit::report
