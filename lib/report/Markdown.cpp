// An audit report to hand to a team.
#include "lib/report/Areas.h"
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include <set>

using llvm::ArrayRef;
using llvm::raw_ostream;
using llvm::StringRef;

namespace cujit::report {
namespace {

class MarkdownPrinter {
public:
  MarkdownPrinter(const RunInfo &Run, Sources &Files, raw_ostream &OS)
      : Run(Run), Files(Files), OS(OS) {}

  void printRanking(ArrayRef<Area> Faulty);
  void printOthers(ArrayRef<Area> Parts);
  void printArea(const Area &Part);
  void printUnknown(const Report &Result);
  void printSuppressed(const Report &Result);
  void printFiles(StringRef Title, ArrayRef<FileError> Paths);

private:
  void printCall(const Group &Call);
  void printSource(const Location &Where);
  void printBlock(StringRef Language, StringRef Lines);
  /// \p Title is plain text. The section is folded.
  void printSection(const llvm::Twine &Title, llvm::function_ref<void()> Body);
  std::string place(const Location &Where, bool InPackage = false);
  std::string title(const Area &Part) const;
  std::string linkedTitle(const Area &Part) const;

  const RunInfo &Run;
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

/// What is wrong, without the remedy.
static std::string sentence(const Finding &Found) {
  const StringRef Message = Found.Message;
  const StringRef Fault = Message.rsplit("; ").first;
  // A name from the code keeps its case.
  const bool StartsWithWord = llvm::is_contained(
      {"a", "an", "the", "this", "one", "some", "empty", "text", "argument"},
      Fault.split(' ').first);
  return (StartsWithWord ? Fault.take_front().upper() + Fault.drop_front().str()
                         : Fault.str()) +
         ".";
}

std::string MarkdownPrinter::title(const Area &Part) const {
  if (Part.Released)
    return Part.Released->Name + " " + Part.Released->Version;
  const StringRef Shown = Files.displayPath(Part.Folder);
  return (Shown.starts_with("/") ? llvm::sys::path::filename(Shown) : Shown)
      .str();
}

std::string MarkdownPrinter::linkedTitle(const Area &Part) const {
  const StringRef Url = Part.Released ? StringRef(Part.Released->Url) : "";
  const bool IsPlain = llvm::all_of(Url, [](char C) {
    return llvm::isAlnum(C) || StringRef("-._~:/?#@+=%&").contains(C);
  });
  if (!IsPlain || !(Url.starts_with("https://") || Url.starts_with("http://")))
    return prose(title(Part));
  return "[" + prose(title(Part)) + "](" + Url.str() + ")";
}

void MarkdownPrinter::printSection(const llvm::Twine &Title,
                                   llvm::function_ref<void()> Body) {
  OS << "\n<details><summary>";
  llvm::printHTMLEscaped(printable(Title.str()), OS);
  OS << "</summary>\n\n";
  Body();
  OS << "\n</details>\n";
}

std::string MarkdownPrinter::place(const Location &Where, bool InPackage) {
  const SourceFile &File = Files.file(Where.Path);
  StringRef Path = Where.Path;
  const Package *Holder = InPackage ? Run.packageOf(Path) : nullptr;
  if (!Holder || !Path.consume_front(Holder->Root + "/"))
    Path = Files.displayPath(Path);
  std::string Place =
      code(Path.str() + ":" + llvm::utostr(File.position(Where.Begin).Line));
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
  OS << "\n#### " << place(Worst.Where, /*InPackage=*/true);
  if (!Worst.Function.empty())
    OS << " in " << code(Worst.Function);
  OS << "\n\n";
  for (const Finding *F : Call.Findings)
    OS << "- **" << name(F->Stake) << "** (" << name(F->Level) << ", "
       << code(F->Check) << "): " << prose(F->Message) << '\n';
  printSource(Worst.Where);

  std::vector<const Note *> Notes = Call.notes();
  if (!Notes.empty())
    OS << '\n';
  for (const Note *Step : Notes)
    OS << "- At " << place(Step->Where, /*InPackage=*/true) << ": "
       << prose(Step->Message) << '\n';

  std::vector<const Fix *> Fixes = Call.fixes();
  for (const Fix *Repair : Fixes) {
    OS << "\nFix: " << prose(Repair->Title) << '\n';
    std::string Diff;
    llvm::raw_string_ostream Out(Diff);
    const Package *Holder = Run.packageOf(Worst.Where.Path);
    Sources FromRoot(Holder ? StringRef(Holder->Root) : Files.workingFolder());
    for (const Edit &Change : Repair->Edits)
      FromRoot.add(Change.Where.Path,
                   Files.file(Change.Where.Path).text().str());
    printDiff(Repair, FromRoot, Out);
    printBlock("diff", Diff);
  }
  std::vector<StringRef> Reasons = Call.reasonsForNoFix();
  if (Fixes.empty() && Reasons.empty())
    Reasons.emplace_back("the remedy is a choice for the code's author");
  for (StringRef Reason : Reasons)
    OS << "\nNo automatic fix: " << prose(Reason) << '\n';
}

void MarkdownPrinter::printRanking(ArrayRef<Area> Faulty) {
  if (Faulty.empty())
    return;
  OS << "\n| " << (Run.Packages.empty() ? "Repository or folder" : "Package")
     << " | Impact | Worst finding | Findings | With a fix |\n"
        "|---|---|---|--:|--:|\n";
  std::set<Impact, std::greater<>> Shown;
  for (const Area &Part : Faulty) {
    const Group &Call = Part.Calls.front();
    const Finding *Worst = *llvm::find_if(Call.Findings, [&](const Finding *F) {
      return F->Stake == Call.impact();
    });
    Shown.insert(Worst->Stake);
    OS << "| " << linkedTitle(Part) << " | **" << name(Worst->Stake) << "** | "
       << prose(sentence(*Worst)) << " | "
       << Part.count([](const Finding &) { return true; }) << " | "
       << Part.count([](const Finding &F) { return F.Repair.has_value(); })
       << " |\n";
  }
  OS << '\n';
  for (const Impact Each : Shown)
    OS << "- **" << name(Each) << "**: " << meaning(Each) << ".\n";
}

void MarkdownPrinter::printOthers(ArrayRef<Area> Parts) {
  std::vector<std::string> Undecided;
  std::vector<std::string> Clean;
  std::vector<std::string> Unconcerned;
  for (const Area &Part : Parts) {
    if (Part.Undecided)
      Undecided.push_back(linkedTitle(Part));
    else
      (Part.Sites ? Clean : Unconcerned).push_back(linkedTitle(Part));
  }
  auto PrintList = [&](StringRef Label, ArrayRef<std::string> Names) {
    if (!Names.empty())
      OS << '\n' << Label << ": " << llvm::join(Names, ", ") << ".\n";
  };
  PrintList("**Undecided**, with no finding but a call or file that could not "
            "be judged",
            Undecided);
  PrintList("**Clean**, with every fetch and launch shown to be safe", Clean);
  constexpr size_t MostListed = 12;
  if (Unconcerned.size() <= MostListed)
    return PrintList("**Clean**, with no JIT fetch or launch", Unconcerned);
  printSection(plural(Unconcerned.size(), "package") +
                   " with no finding and no JIT fetch or launch",
               [&] { OS << llvm::join(Unconcerned, ", ") << ".\n"; });
}

void MarkdownPrinter::printArea(const Area &Part) {
  printSection(
      title(Part) + ": " +
          plural(Part.count([](const Finding &) { return true; }), "finding"),
      [&] {
        if (Part.Released)
          OS << "Read from " << code(Files.displayPath(Part.Released->Path))
             << ".\n";
        for (const Group &Call : Part.Calls)
          printCall(Call);
      });
}

void MarkdownPrinter::printUnknown(const Report &Result) {
  std::vector<std::string> Lines;
  auto Add = [&](const auto &Call, const std::string &Subject) {
    if (Call.Result == Verdict::Unknown)
      Lines.push_back("- " + Subject + " at " + place(Call.Where) + ": " +
                      prose(Call.Reason));
  };
  for (const Site *S : sortedSites(Result))
    Add(*S, code(S->Api));
  for (const LaunchSite *S : sortedLaunches(Result))
    Add(*S, prose(subjectOf(*S)));
  if (!Lines.empty())
    printSection("Unknown: " + plural(Lines.size(), "call"), [&] {
      OS << "These calls were shown to be neither safe nor faulty.\n\n"
         << llvm::join(Lines, "\n") << '\n';
    });
}

void MarkdownPrinter::printSuppressed(const Report &Result) {
  std::vector<const Finding *> Findings = suppressedFindings(Result);
  if (Findings.empty() && !Run.Baselined)
    return;
  printSection(
      "Suppressed: " + plural(Findings.size() + Run.Baselined, "finding"), [&] {
        for (const Finding *F : Findings)
          OS << "- " << code(F->Check) << " at " << place(F->Where)
             << ", by NOLINT: " << prose(F->Message) << '\n';
        if (Run.Baselined)
          OS << "- " << plural(Run.Baselined, "finding")
             << " in the baseline\n";
      });
}

void MarkdownPrinter::printFiles(StringRef Title, ArrayRef<FileError> Paths) {
  if (Paths.empty())
    return;
  printSection(Title + ": " + plural(Paths.size(), "path"), [&] {
    for (const FileError *File : sortedErrors(Paths))
      OS << "- " << code(Files.displayPath(File->Path)) << ": "
         << prose(File->Message) << '\n';
  });
}

void printMarkdown(const Report &Result, const RunInfo &Run, Sources &Files,
                   raw_ostream &OS) {
  const Areas Parts(Result, Run);
  const ArrayRef<Area> Faulty = Parts.ranked().take_until(
      [](const Area &Part) { return Part.Calls.empty(); });
  MarkdownPrinter Printer(Run, Files, OS);
  OS << "# Audit of CUDA JIT calls\n";
  if (!Run.Packages.empty())
    OS << "\nFindings in "
       << llvm::count_if(Faulty, [](const Area &Part) { return Part.Released; })
       << " of " << plural(Run.Packages.size(), "package") << ".\n";
  Printer.printRanking(Faulty);
  Printer.printOthers(Parts.ranked().drop_front(Faulty.size()));

  std::string Summary;
  llvm::raw_string_ostream Counts(Summary);
  printSummary(Result, Run, Counts);
  OS << '\n';
  for (const StringRef Line : llvm::split(StringRef(Summary).rtrim(), '\n'))
    OS << prose(Line) << '\n';
  OS << "Made by cujit-tidy " << Run.Version
     << "; `cujit-tidy --explain CHECK` describes each check.\n";

  for (const Area &Part : Faulty)
    Printer.printArea(Part);
  Printer.printUnknown(Result);
  Printer.printSuppressed(Result);
  Printer.printFiles("Failed", Result.Errors);
  Printer.printFiles("Skipped", Run.Skipped);
}

} // namespace cujit::report
