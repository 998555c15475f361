// An audit report to hand to a team.
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "lib/report/View.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using llvm::ArrayRef;
using llvm::raw_ostream;
using llvm::StringRef;
using llvm::sys::path::parent_path;

namespace cujit::report {
namespace {

/// A repository or a top folder, with its findings.
struct Area {
  StringRef Folder;
  std::vector<Group> Calls;
  unsigned Errors = 0;
  unsigned Warnings = 0;
  unsigned Fixable = 0;
};

class MarkdownPrinter {
public:
  MarkdownPrinter(Sources &Files, raw_ostream &OS) : Files(Files), OS(OS) {}

  void printRanking(ArrayRef<Area> Areas);
  void printArea(const Area &Part);
  void printUnknown(const Report &Result);
  void printSuppressed(const Report &Result, const RunInfo &Run);
  void printFiles(StringRef Title, ArrayRef<FileError> Paths);

private:
  void printCall(const Group &Call);
  void printSource(const Location &Where);
  void printBlock(StringRef Language, StringRef Lines);
  std::string place(const Location &Where);
  StringRef folderName(StringRef Folder) const;

  Sources &Files;
  raw_ostream &OS;
};

} // namespace

/// Text that renders as it is written, in a table too. It must not start a
/// line.
static std::string prose(StringRef Raw) {
  std::string Text = printable(Raw);
  std::string Escaped;
  for (size_t I = 0; I != Text.size(); ++I) {
    bool InsideWord =
        I > 0 && llvm::isAlnum(Text[I - 1]) && llvm::isAlnum(Text[I + 1]);
    if (StringRef("\\`*[]<>|&~$#").contains(Text[I]) ||
        (Text[I] == '_' && !InsideWord))
      Escaped += '\\';
    Escaped += Text[I];
  }
  return Escaped;
}

/// A run of backticks that \p Text cannot close.
static std::string fenceFor(StringRef Text, size_t AtLeast) {
  std::string Fence(AtLeast, '`');
  while (Text.contains(Fence))
    Fence += '`';
  return Fence;
}

static std::string code(StringRef Raw) {
  std::string Text = printable(Raw);
  std::string Fence = fenceFor(Text, 1);
  std::string Padding = Fence.size() > 1 ? " " : "";
  return Fence + Padding + Text + Padding + Fence;
}

static bool isBelow(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && Path.starts_with("/");
}

/// The deepest folder that holds every finding and site.
static StringRef commonFolder(const Report &Result, StringRef AnyPath) {
  StringRef Folder = parent_path(AnyPath);
  auto Include = [&](StringRef Path) {
    while (!Folder.empty() && !isBelow(Path, Folder))
      Folder = parent_path(Folder);
  };
  for (const Finding &F : Result.Findings)
    Include(F.Where.Path);
  for (const Site &S : Result.Sites)
    Include(S.Where.Path);
  return Folder;
}

/// The nearest repository below \p Root, else the top folder, else the root.
static StringRef areaFolder(StringRef Path, StringRef Root) {
  StringRef Top = Root;
  for (StringRef Folder = parent_path(Path); Folder.size() > Root.size();
       Folder = parent_path(Folder)) {
    if (llvm::sys::fs::exists(Folder + "/.git"))
      return Folder;
    Top = Folder;
  }
  return Top;
}

static std::vector<Area> rankedAreas(const Report &Result) {
  std::vector<Group> Calls = shownGroups(Result);
  if (Calls.empty())
    return {};
  StringRef Root = commonFolder(Result, Calls.front().worst().Where.Path);
  llvm::sort(Calls, [](const Group &A, const Group &B) {
    return std::tie(B.worst().Level, A.worst().Where) <
           std::tie(A.worst().Level, B.worst().Where);
  });

  llvm::MapVector<StringRef, Area> ByFolder;
  for (Group &Call : Calls) {
    StringRef Folder = areaFolder(Call.worst().Where.Path, Root);
    Area &Part = ByFolder[Folder];
    Part.Folder = Folder;
    for (const Finding *F : Call.Findings) {
      ++(F->Level == Severity::Error ? Part.Errors : Part.Warnings);
      Part.Fixable += F->Repair ? 1 : 0;
    }
    Part.Calls.push_back(std::move(Call));
  }

  std::vector<Area> Areas;
  for (Area &Part : llvm::make_second_range(ByFolder))
    Areas.push_back(std::move(Part));
  llvm::sort(Areas, [](const Area &A, const Area &B) {
    return std::tie(B.Errors, B.Warnings, A.Folder) <
           std::tie(A.Errors, A.Warnings, B.Folder);
  });
  return Areas;
}

StringRef MarkdownPrinter::folderName(StringRef Folder) const {
  return Folder == Files.workingFolder() ? "." : Files.displayPath(Folder);
}

std::string MarkdownPrinter::place(const Location &Where) {
  const SourceFile &File = Files.file(Where.Path);
  std::string Place = code(Files.displayPath(Where.Path).str() + ":" +
                           llvm::utostr(File.position(Where.Begin).Line));
  if (std::optional<unsigned> Cell = File.cell(Where.Begin))
    Place += " (cell " + llvm::utostr(*Cell) + ")";
  return Place;
}

void MarkdownPrinter::printBlock(StringRef Language, StringRef Lines) {
  std::string Fence = fenceFor(Lines, 3);
  OS << '\n' << Fence << Language << '\n';
  for (StringRef Line : llvm::split(Lines.rtrim('\n'), '\n'))
    OS << printableCode(Line.rtrim('\r')) << '\n';
  OS << Fence << '\n';
}

void MarkdownPrinter::printSource(const Location &Where) {
  const SourceFile &File = Files.file(Where.Path);
  if (File.cell(Where.Begin)) {
    printBlock("python", File.codeLine(Where).Text);
    return;
  }
  constexpr unsigned LinesBefore = 3;
  constexpr unsigned MostLinesMarked = 8;
  unsigned First = File.position(Where.Begin).Line;
  unsigned Last =
      std::min(File.position(Where.End).Line, First + MostLinesMarked - 1);
  std::string Lines;
  llvm::raw_string_ostream Out(Lines);
  for (unsigned Line = std::max(First, LinesBefore + 1) - LinesBefore;
       Line <= Last; ++Line)
    Out << (Line >= First ? '>' : ' ') << llvm::format_decimal(Line, 5) << " | "
        << File.line(Line) << '\n';
  printBlock("text", Lines);
}

void MarkdownPrinter::printCall(const Group &Call) {
  const Finding &Worst = Call.worst();
  OS << "\n### " << place(Worst.Where);
  if (!Worst.Function.empty())
    OS << " in " << code(Worst.Function);
  OS << "\n\n";
  for (const Finding *F : Call.Findings)
    OS << "- **" << name(F->Level) << "** " << code(F->Check) << ": "
       << prose(F->Message) << '\n';
  printSource(Worst.Where);

  std::vector<const Note *> Notes = Call.notes();
  if (!Notes.empty())
    OS << '\n';
  for (const Note *Step : Notes)
    OS << "- At " << place(Step->Where) << ": " << prose(Step->Message) << '\n';

  std::vector<const Fix *> Fixes = Call.fixes();
  for (const Fix *Repair : Fixes) {
    OS << "\nFix: " << prose(Repair->Title) << '\n';
    std::string Diff;
    llvm::raw_string_ostream Out(Diff);
    printDiff(Repair, Files, Out);
    printBlock("diff", Diff);
  }
  std::vector<StringRef> Reasons = Call.reasonsForNoFix();
  if (Fixes.empty() && Reasons.empty())
    Reasons.emplace_back("the remedy is a choice for the code's author");
  for (StringRef Reason : Reasons)
    OS << "\nNo automatic fix: " << prose(Reason) << '\n';
}

void MarkdownPrinter::printRanking(ArrayRef<Area> Areas) {
  if (Areas.empty())
    return;
  OS << "\n| Repository or folder | Errors | Warnings | Fixable |\n"
        "|---|--:|--:|--:|\n";
  for (const Area &Part : Areas)
    OS << "| " << prose(folderName(Part.Folder)) << " | " << Part.Errors
       << " | " << Part.Warnings << " | " << Part.Fixable << " |\n";
}

void MarkdownPrinter::printArea(const Area &Part) {
  OS << "\n## Findings in " << code(folderName(Part.Folder)) << '\n';
  for (const Group &Call : Part.Calls)
    printCall(Call);
}

void MarkdownPrinter::printUnknown(const Report &Result) {
  std::vector<const Site *> Sites = sortedSites(Result);
  llvm::erase_if(Sites,
                 [](const Site *S) { return S->Result != Verdict::Unknown; });
  if (Sites.empty())
    return;
  OS << "\n## Unknown\n\nThe destinations of these calls were shown to be "
        "neither safe nor faulty.\n\n";
  for (const Site *S : Sites)
    OS << "- " << code(S->Api) << " at " << place(S->Where) << ": "
       << prose(S->Reason) << '\n';
}

void MarkdownPrinter::printSuppressed(const Report &Result,
                                      const RunInfo &Run) {
  std::vector<const Finding *> Findings = suppressedFindings(Result);
  if (Findings.empty() && !Run.Baselined)
    return;
  OS << "\n## Suppressed\n\n";
  for (const Finding *F : Findings)
    OS << "- " << code(F->Check) << " at " << place(F->Where)
       << ", by NOLINT: " << prose(F->Message) << '\n';
  if (Run.Baselined)
    OS << "- " << plural(Run.Baselined, "finding") << " in the baseline\n";
}

void MarkdownPrinter::printFiles(StringRef Title, ArrayRef<FileError> Paths) {
  if (Paths.empty())
    return;
  OS << "\n## " << Title << "\n\n";
  for (const FileError *File : sortedErrors(Paths))
    OS << "- " << code(Files.displayPath(File->Path)) << ": "
       << prose(File->Message) << '\n';
}

void printMarkdown(const Report &Result, const RunInfo &Run, Sources &Files,
                   raw_ostream &OS) {
  OS << "# Audit of CUDA JIT calls\n\nMade by cujit-tidy " << Run.Version
     << ". `cujit-tidy --explain CHECK` describes each check.\n\n";
  printSummary(Result, Run, OS);

  MarkdownPrinter Printer(Files, OS);
  std::vector<Area> Areas = rankedAreas(Result);
  Printer.printRanking(Areas);
  for (const Area &Part : Areas)
    Printer.printArea(Part);
  Printer.printUnknown(Result);
  Printer.printSuppressed(Result, Run);
  Printer.printFiles("Failed", Result.Errors);
  Printer.printFiles("Skipped", Run.Skipped);
}

} // namespace cujit::report
