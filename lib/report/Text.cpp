// Findings as Clang would print them.
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "lib/report/View.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"

using llvm::raw_ostream;
using llvm::StringRef;

namespace cujit::report {
namespace {

/// A line of code as a terminal shows it.
class ShownLine {
public:
  void append(StringRef Code) {
    constexpr unsigned TabStop = 8;
    while (!Code.empty()) {
      StringRef Run = Code.take_until([](char C) { return C == '\t'; });
      std::string Shown = printable(Run);
      // Negative for characters newer than LLVM's tables.
      int Columns = llvm::sys::unicode::columnWidthUTF8(Shown);
      Width += Columns < 0 ? Shown.size() : Columns;
      Text += Shown;
      Code = Code.drop_front(Run.size());
      if (Code.consume_front("\t")) {
        unsigned Spaces = TabStop - (Width % TabStop);
        Text.append(Spaces, ' ');
        Width += Spaces;
      }
    }
  }

  StringRef text() const { return Text; }
  unsigned width() const { return Width; }

private:
  std::string Text;
  unsigned Width = 0;
};

class TextPrinter {
public:
  TextPrinter(const RunInfo &Run, Sources &Files, raw_ostream &OS)
      : Run(Run), Files(Files), OS(OS) {}

  void printLine(const Finding &Found);
  void print(const Group &Call);
  void printSites(const Report &Result);

private:
  void printHeadline(const Group &Call);
  void printLabel(const Location &Where, StringRef Label,
                  raw_ostream::Colors Colour);
  void printNote(const Location &Where, const llvm::Twine &Message);
  void printSnippet(const Location &Where);

  const RunInfo &Run;
  Sources &Files;
  raw_ostream &OS;
};

} // namespace

/// The bytes of a line to show: generated code has lines of any length.
static std::pair<size_t, size_t> visibleBytes(const CodeLine &Line) {
  constexpr size_t Reach = 160;
  auto StartOfCharacter = [&](size_t At) {
    while (At > 0 && At < Line.Text.size() && (Line.Text[At] & 0xC0) == 0x80)
      --At;
    return At;
  };
  return {StartOfCharacter(Line.Begin > Reach ? Line.Begin - Reach : 0),
          StartOfCharacter(std::min(Line.Begin + Reach, Line.Text.size()))};
}

void TextPrinter::printSnippet(const Location &Where) {
  const SourceFile &File = Files.file(Where.Path);
  CodeLine Line = File.codeLine(Where);
  if (Line.Text.empty())
    return;

  auto [First, Last] = visibleBytes(Line);
  size_t MarkEnd = std::min<size_t>(Line.End, Last);
  ShownLine Shown;
  Shown.append(First ? "..." : "");
  Shown.append(Line.Text.slice(First, Line.Begin));
  unsigned Caret = Shown.width();
  Shown.append(Line.Text.slice(Line.Begin, MarkEnd));
  unsigned MarkWidth = std::max(Shown.width() - Caret, 1U);
  Shown.append(Line.Text.slice(MarkEnd, Last));
  Shown.append(Last < Line.Text.size() ? "..." : "");

  std::optional<unsigned> Cell = File.cell(Where.Begin);
  std::string Gutter = Cell ? "cell " + llvm::utostr(*Cell)
                            : llvm::utostr(File.position(Where.Begin).Line);
  unsigned GutterWidth = std::max<size_t>(Gutter.size() + 1, 5);
  OS << llvm::right_justify(Gutter, GutterWidth) << " | " << Shown.text()
     << '\n';
  OS.indent(GutterWidth) << " | ";
  OS.indent(Caret).changeColor(raw_ostream::GREEN, /*Bold=*/true)
      << '^' << std::string(MarkWidth - 1, '~');
  OS.resetColor() << '\n';
}

void TextPrinter::printLabel(const Location &Where, StringRef Label,
                             raw_ostream::Colors Colour) {
  Position At = Files.file(Where.Path).position(Where.Begin);
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printablePath(Files.displayPath(Where.Path)) << ':' << At.Line << ':'
      << At.Column << ": ";
  OS.changeColor(Colour, /*Bold=*/true) << Label << ": ";
  OS.resetColor();
}

void TextPrinter::printNote(const Location &Where, const llvm::Twine &Message) {
  printLabel(Where, "note", raw_ostream::CYAN);
  OS << printable(Message.str()) << '\n';
}

void TextPrinter::printHeadline(const Group &Call) {
  const Finding &Worst = Call.worst();
  printLabel(Worst.Where, name(Worst.Level),
             Worst.Level == Severity::Error ? raw_ostream::RED
                                            : raw_ostream::MAGENTA);
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(Worst.Message) << " [" << llvm::join(Call.checks(), ",")
      << ']';
  OS.resetColor();
}

void TextPrinter::printLine(const Finding &Found) {
  const Group Alone{{&Found}};
  printHeadline(Alone);
  OS << " (" << printable(stakeOf(Alone, Run)) << ")\n";
}

void TextPrinter::print(const Group &Call) {
  const Finding &Worst = Call.worst();
  printHeadline(Call);
  OS << '\n';
  printSnippet(Worst.Where);

  for (const Finding *Other : llvm::drop_begin(Call.Findings))
    printNote(Other->Where,
              "also: " + Other->Message + " [" + Other->Check + "]");
  const Location *LastShown = &Worst.Where;
  for (const Note *Step : Call.notes()) {
    printNote(Step->Where, Step->Message);
    if (!(Step->Where == *LastShown))
      printSnippet(Step->Where);
    LastShown = &Step->Where;
  }
  for (const Fix *Repair : Call.fixes())
    printNote(Worst.Where, "fix available: " + Repair->Title);
  for (StringRef Reason : Call.reasonsForNoFix())
    printNote(Worst.Where, "no automatic fix: " + Reason);
  printNote(Worst.Where, stakeOf(Call, Run));
}

void TextPrinter::printSites(const Report &Result) {
  auto Print = [&](const auto &Call, const std::string &Subject) {
    printLabel(Call.Where, "remark", raw_ostream::BLUE);
    OS << printable(Subject) << " is " << name(Call.Result);
    if (!Call.Reason.empty())
      OS << ": " << printable(Call.Reason);
    OS << '\n';
  };
  for (const Site *Retrieval : sortedSites(Result))
    Print(*Retrieval, Retrieval->Api);
  for (const LaunchSite *Launch : sortedLaunches(Result))
    Print(*Launch, subjectOf(*Launch));
}

void printText(const Report &Result, const RunInfo &Run, Sources &Files,
               raw_ostream &OS) {
  TextPrinter Printer(Run, Files, OS);
  for (const Group &Call : shownGroups(Result))
    Printer.print(Call);
  if (Run.ListSites)
    Printer.printSites(Result);
}

void printConcise(const Report &Result, const RunInfo &Run, Sources &Files,
                  raw_ostream &OS) {
  TextPrinter Printer(Run, Files, OS);
  for (const Finding *Each : shownFindings(Result))
    Printer.printLine(*Each);
  if (Run.ListSites)
    Printer.printSites(Result);
}

} // namespace cujit::report
