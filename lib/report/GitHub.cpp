// Workflow commands, which GitHub Actions shows as annotations on the code.
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "lib/report/View.h"
#include "llvm/ADT/StringExtras.h"

using llvm::raw_ostream;
using llvm::StringRef;

namespace cujit::report {

/// Encodes \p Special, which the runner decodes, and defuses other controls.
static std::string encode(StringRef Text, StringRef Special) {
  std::string Result;
  for (char Byte : Text) {
    if (Special.contains(Byte))
      Result += "%" + llvm::toHex(StringRef(&Byte, 1));
    else
      Result += Byte;
  }
  return printable(Result);
}

static std::string property(StringRef Text) { return encode(Text, "%\r\n:,"); }

/// Runners built on act take the last "::" of a line to end its properties, and
/// no runner decodes a colon in a message. An invisible word joiner splits it.
static std::string messageLine(const llvm::Twine &Text) {
  std::string Result;
  for (char Byte : encode(Text.str(), "%")) {
    if (Byte == ':' && (Result.empty() || Result.back() == ':'))
      Result += "\u2060";
    Result += Byte;
  }
  return Result;
}

static void printAnnotation(const Group &Call, const RunInfo &Run,
                            Sources &Files, raw_ostream &OS) {
  const Finding &Worst = Call.worst();
  const SourceFile &File = Files.file(Worst.Where.Path);
  Position Begin = File.position(Worst.Where.Begin);
  Position End = File.position(Worst.Where.End);
  OS << "::" << name(Worst.Level)
     << " file=" << property(Files.displayPath(Worst.Where.Path))
     << ",line=" << Begin.Line << ",endLine=" << End.Line;
  // GitHub accepts columns only within one line.
  if (Begin.Line == End.Line)
    OS << ",col=" << Begin.Column << ",endColumn=" << End.Column;
  OS << ",title=" << property(llvm::join(Call.checks(), ", ")) << "::";

  // The job's log shows only the message, so each line repeats its place.
  llvm::ListSeparator LineBreak("%0A");
  auto PrintLine = [&](const Location &Where, const llvm::Twine &Text) {
    Position At = Files.file(Where.Path).position(Where.Begin);
    OS << LineBreak
       << messageLine(Files.displayPath(Where.Path) + ":" +
                      llvm::Twine(At.Line) + ":" + llvm::Twine(At.Column) +
                      ": " + Text);
  };
  for (const Finding *F : Call.Findings)
    PrintLine(F->Where, F->Message + " [" + F->Check + "]");
  for (const Note *Step : Call.notes())
    PrintLine(Step->Where, "note: " + Step->Message);
  PrintLine(Worst.Where, "note: " + stakeOf(Call, Run));
  OS << '\n';
}

void printGitHub(const Report &Result, const RunInfo &Run, Sources &Files,
                 raw_ostream &OS) {
  // GitHub shows this many errors of a step, and as many warnings.
  constexpr size_t MostShown = 10;
  size_t Errors = Result.Errors.size();
  size_t Warnings = 0;
  for (const Group &Call : shownGroups(Result)) {
    printAnnotation(Call, Run, Files, OS);
    ++(Call.worst().Level == Severity::Error ? Errors : Warnings);
  }
  if (std::max(Errors, Warnings) > MostShown)
    OS << "::notice title=cujit-tidy::GitHub shows " << MostShown
       << " annotations of each level, and this step has "
       << plural(Errors, "error") << " and " << plural(Warnings, "warning")
       << "; its log has them all\n";
  for (const FileError *Error : sortedErrors(Result.Errors))
    OS << "::error file=" << property(Files.displayPath(Error->Path))
       << ",title=cujit-tidy::" << messageLine(Error->Message) << '\n';
}

} // namespace cujit::report
