#include "lib/report/Output.h"
#include "lib/files/Archived.h"
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "lib/report/View.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using llvm::raw_ostream;

namespace cujit::report {

std::string stakeOf(const Group &Call, const RunInfo &Run) {
  std::string Text = "impact: " + name(Call.impact()).str();
  if (const Package *Holder = Run.packageOf(Call.worst().Where.Path))
    Text += "; package: " + Holder->Name + " " + Holder->Version;
  return Text;
}

void print(Format Kind, const Report &Result, const RunInfo &Run,
           Sources &Files, raw_ostream &OS) {
  switch (Kind) {
  case Format::Text:
    printText(Result, Run, Files, OS);
    break;
  case Format::Concise:
    printConcise(Result, Run, Files, OS);
    break;
  case Format::Json:
    printJson(Result, Run, Files, OS);
    break;
  case Format::Sarif:
    printSarif(Result, Run, Files, OS);
    break;
  case Format::GitHub:
    printGitHub(Result, Run, Files, OS);
    break;
  case Format::GitLab:
    printGitLab(Result, Run, Files, OS);
    break;
  case Format::Markdown:
    printMarkdown(Result, Run, Files, OS);
    break;
  }
  // What follows on standard error must not overtake it.
  OS.flush();
}

void printDiff(const Report &Result, Sources &Files, raw_ostream &OS) {
  std::vector<const Fix *> Fixes;
  for (const Group &Call : shownGroups(Result))
    llvm::append_range(Fixes, Call.fixes());
  printDiff(Fixes, Files, OS);
  OS.flush();
}

void printErrors(const Report &Result, Sources &Files, raw_ostream &OS) {
  for (const FileError *Error : sortedErrors(Result.Errors)) {
    OS << "cujit-tidy: ";
    OS.changeColor(raw_ostream::RED, /*Bold=*/true) << "error: ";
    OS.resetColor();
    if (!Error->Path.empty())
      OS << printable(Files.displayPath(Error->Path)) << ": ";
    OS << printable(Error->Message) << '\n';
  }
}

template <typename Call>
static void printVerdicts(const std::vector<Call> &Calls, raw_ostream &OS) {
  if (Calls.empty())
    return;
  llvm::ListSeparator Comma;
  OS << " (";
  for (Verdict Kind : {Verdict::Safe, Verdict::Faulty, Verdict::Unknown}) {
    auto HasKind = [&](const Call &S) { return S.Result == Kind; };
    OS << Comma << llvm::count_if(Calls, HasKind) << ' ' << name(Kind);
  }
  OS << ')';
}

static void printFindingCounts(const Report &Result, raw_ostream &OS) {
  std::vector<const Finding *> Shown = shownFindings(Result);
  if (Shown.empty()) {
    OS << "No findings";
    return;
  }
  size_t Errors = llvm::count_if(
      Shown, [](const Finding *F) { return F->Level == Severity::Error; });
  size_t Fixable = llvm::count_if(
      Shown, [](const Finding *F) { return F->Repair.has_value(); });
  OS << plural(Shown.size(), "finding") << " (" << plural(Errors, "error")
     << ", " << plural(Shown.size() - Errors, "warning") << ')';
  size_t Places = shownGroups(Result).size();
  if (Places != Shown.size())
    OS << " in " << plural(Places, "place");
  const size_t Archived = llvm::count_if(Shown, [](const Finding *F) {
    return F->Repair && files::isArchived(F->Where.Path);
  });
  Fixable -= Archived;
  if (Fixable || !Archived)
    OS << ", " << Fixable << (Fixable ? " fixable with --fix" : " fixable");
  if (Archived)
    OS << ", " << Archived << " in archives fixable by a patch";
}

static void printSkipped(const RunInfo &Run, raw_ostream &OS) {
  std::map<llvm::StringRef, size_t> Counts;
  std::set<llvm::StringRef> InPart;
  for (const FileError &Each : Run.Skipped) {
    // Each of these has had a note of its own.
    if (llvm::StringRef(Each.Message).starts_with("read in part"))
      InPart.insert(Each.Path);
    else
      ++Counts[Each.Message];
  }
  if (!InPart.empty())
    OS << "Read " << plural(InPart.size(), "file") << " in part.\n";
  for (const auto &[Reason, Count] : Counts)
    OS << "Passed over " << plural(Count, "path") << ": " << printable(Reason)
       << ".\n";
}

void printSummary(const Report &Result, const RunInfo &Run, raw_ostream &OS) {
  printSkipped(Run, OS);
  if (Run.Files == 0 && Result.Errors.empty()) {
    OS << "Nothing was checked: there is no source file to read.\n";
    return;
  }
  OS << "Checked " << plural(Run.Files, "file")
     << (Result.Launches.empty() ? " and " : ", ")
     << plural(Result.Sites.size(), "retrieval site");
  printVerdicts(Result.Sites, OS);
  if (const size_t Count = Result.Launches.size())
    OS << " and " << Count << (Count == 1 ? " launch" : " launches");
  printVerdicts(Result.Launches, OS);
  if (!Result.Errors.empty())
    OS << "; " << plural(Result.Errors.size(), "input") << " failed";
  OS << ".\n";

  printFindingCounts(Result, OS);
  if (Run.Fixed)
    OS << "; " << Run.Fixed << " fixed";
  if (size_t Suppressed = suppressedFindings(Result).size())
    OS << "; " << Suppressed << " suppressed by NOLINT";
  if (Run.Baselined)
    OS << "; " << Run.Baselined << " held back by the baseline";
  OS << ".\n";
}

} // namespace cujit::report
