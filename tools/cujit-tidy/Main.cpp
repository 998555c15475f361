// The cujit-tidy command.
#include "checks/Checks.h"
#include "lib/analysis/Trace.h"
#include "lib/files/Archived.h"
#include "lib/pages/Pages.h"
#include "lib/report/Baseline.h"
#include "lib/report/Escape.h"
#include "lib/report/Output.h"
#include "lib/report/Patches.h"
#include "tools/audit/Audit.h"
#include "tools/audit/Files.h"
#include "tools/audit/Git.h"
#include "tools/lsp/Server.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace cujit;
using llvm::errs;
using llvm::outs;
using llvm::StringRef;
using report::Format;
namespace cl = llvm::cl;

namespace {
enum ExitStatus : uint8_t { Clean, HasFindings, Trouble };
enum class FailOn : uint8_t { Warning, Error, Never };
} // namespace

static constexpr StringRef Overview =
    R"(Finds and fixes faults in host code that calls CUDA's JIT libraries.

  Checks the C, C++, CUDA, HIP, Python, Cython and notebook files at each PATH,
  by default in the working folder. Compiler flags may follow '--'.

  Exit status: 0 nothing to report, 1 findings, 2 bad usage or unreadable input.
)";

static cl::OptionEnumValue valueOf(Impact Stake) {
  return clEnumValN(Stake, report::name(Stake), report::meaning(Stake));
}

static cl::OptionCategory Category("cujit-tidy options");
static const cl::cat Ours(Category);
static cl::list<std::string> Paths(cl::Positional, cl::desc("[PATH...]"), Ours);
static cl::opt<std::string>
    Database("p", cl::value_desc("build"), Ours,
             cl::desc("Take flags from this folder's compile_commands.json"));
static cl::list<std::string>
    Checks("checks", cl::value_desc("globs"), Ours,
           cl::desc("Turn checks on or off, as in '-*,cujit-const-buffer'"));
static cl::opt<bool> Strict("strict", Ours,
                            cl::desc("Also report what is merely possible"));
static cl::opt<Impact> LeastImpact(
    "min-impact", cl::desc("Report and fix only this impact or worse"), Ours,
    cl::values(valueOf(Impact::Corrupts), valueOf(Impact::Breaks),
               valueOf(Impact::Leaks), valueOf(Impact::Hides),
               valueOf(Impact::Fragile), valueOf(Impact::Cosmetic)));
static cl::opt<std::string>
    Patches("patches", cl::value_desc("folder"), Ours,
            cl::desc("Write the fixes there, a patch for each package"));
static cl::opt<bool> FixFiles("fix", cl::desc("Apply the fixes"), Ours);
static cl::opt<bool> Diff("diff", Ours,
                          cl::desc("Print what --fix would do, as a diff"));
static cl::opt<unsigned> Jobs("j", cl::Prefix, cl::value_desc("n"), Ours,
                              cl::desc("Files at a time (default: all cores)"));
static cl::opt<Format> OutputFormat(
    "format", cl::desc("The form of the report"), Ours,
    cl::values(clEnumValN(Format::Text, "text", "As Clang prints (default)"),
               clEnumValN(Format::Concise, "concise",
                          "A line for each finding"),
               clEnumValN(Format::Json, "json", "Findings, sites and errors"),
               clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
               clEnumValN(Format::GitHub, "github", "Workflow annotations"),
               clEnumValN(Format::GitLab, "gitlab", "A code quality report"),
               clEnumValN(Format::Markdown, "markdown", "An audit report")));
static cl::list<std::string>
    Outputs("output", cl::value_desc("format:file"), Ours,
            cl::desc("Also write this report; repeatable"));
static cl::opt<std::string>
    ConfigFile("config-file", cl::value_desc("file"), Ours,
               cl::desc("Take the settings of every file from this one"));
static cl::opt<std::string>
    ChangedSince("changed-since", cl::value_desc("revision"), Ours,
                 cl::desc("Report only findings on lines that differ from it"));
static cl::opt<bool>
    Sites("sites", Ours,
          cl::desc("List each retrieval and launch, with its verdict"));
static cl::opt<FailOn> Threshold(
    "fail-on", cl::desc("What makes the exit status 1"), Ours,
    cl::values(clEnumValN(FailOn::Warning, "warning", "Any finding (default)"),
               clEnumValN(FailOn::Error, "error", "Errors only"),
               clEnumValN(FailOn::Never, "never", "Nothing")));
static cl::list<std::string>
    Excluded("exclude", cl::value_desc("glob"), Ours,
             cl::desc("Leave out matching files and folders; repeatable"));
static cl::opt<bool> NoIgnore("no-ignore", Ours,
                              cl::desc("Also check what .gitignore names"));
static cl::opt<bool>
    Archives("archives", Ours,
             cl::desc("Also read the wheels and source archives in folders"));
static cl::opt<std::string>
    Baseline("baseline", cl::value_desc("file"), Ours,
             cl::desc("Report only findings that this file lacks"));
static cl::opt<std::string>
    NewBaseline("write-baseline", cl::value_desc("file"), Ours,
                cl::desc("Record the findings as accepted"));
static cl::opt<unsigned>
    Timeout("timeout", cl::init(60), cl::value_desc("seconds"), Ours,
            cl::desc("Processor time allowed for one file (default: 60)"));
static cl::opt<bool>
    NoCache("no-cache", Ours,
            cl::desc("Do not keep or use results and precompiled headers"));
static cl::opt<bool> ListChecks("list-checks", Ours,
                                cl::desc("List the enabled checks"));
static cl::opt<std::string> Explain("explain", cl::value_desc("check"), Ours,
                                    cl::desc("Print a check's page"));
static cl::opt<bool> Lsp("lsp", Ours,
                         cl::desc("Serve an editor over standard input"));
static cl::opt<bool> DumpIr("dump-ir", cl::Hidden, Ours,
                            cl::desc("Print each parse and its IR to stderr"));
static cl::opt<std::string>
    Trace("trace", cl::Hidden, cl::value_desc("function"), Ours,
          cl::desc("Print the state after each step of a function to stderr"));
static cl::opt<bool>
    TraceCache("trace-cache", cl::Hidden, Ours,
               cl::desc("Print which files are checked anew, and why"));

static ExitStatus fail(const llvm::Twine &Message) {
  llvm::WithColor::error(errs(), "cujit-tidy") << Message << '\n';
  return Trouble;
}

static ExitStatus fail(llvm::Error Problem) {
  return fail(llvm::toString(std::move(Problem)));
}

/// The format and the file of an --output, unless it is malformed.
static std::optional<std::pair<Format, StringRef>> splitOutput(StringRef Text) {
  const auto [Name, File] = Text.split(':');
  cl::parser<Format> &Formats = OutputFormat.getParser();
  Format Kind = Format::Text;
  if (File.empty() || Formats.findOption(Name) == Formats.getNumOptions() ||
      Formats.parse(OutputFormat, "", Name, Kind))
    return std::nullopt;
  return std::pair(Kind, File);
}

static std::optional<StringRef> misuse() {
  if (!llvm::all_of(Outputs, splitOutput))
    return "--output takes a format and a file, as in --output=sarif:out.sarif";
  if (!ChangedSince.empty() &&
      (FixFiles || Diff || !Patches.empty() || !NewBaseline.empty()))
    return "--changed-since takes no --fix, --diff, --patches or "
           "--write-baseline";
  if (FixFiles && !Patches.empty())
    return "--fix and --patches exclude each other";
  if (LeastImpact != Impact::Cosmetic && !NewBaseline.empty())
    return "--write-baseline records every finding, and takes no --min-impact";
  if (Lsp && (!Outputs.empty() || !ChangedSince.empty() || !Patches.empty()))
    return "--lsp takes no --output, --patches or --changed-since";
  if (FixFiles && Diff)
    return "--fix and --diff exclude each other";
  if (Diff && OutputFormat != Format::Text)
    return "--diff prints a diff, and takes no --format";
  if (!Baseline.empty() && !NewBaseline.empty())
    return "--baseline and --write-baseline exclude each other";
  if (Diff && !NewBaseline.empty())
    return "--diff and --write-baseline exclude each other";
  if (Lsp && (!Paths.empty() || FixFiles || Diff || !Baseline.empty() ||
              !NewBaseline.empty() || !Excluded.empty()))
    return "--lsp checks what the editor opens, and takes no paths, --fix, "
           "--diff, --exclude or baseline";
  if (Timeout == 0)
    return "--timeout must be at least 1";
  if (llvm::is_contained(Paths, ""))
    return "a path is empty";
  for (const cl::opt<std::string> *Option :
       {&Database, &Baseline, &NewBaseline, &Explain})
    if (Option->getNumOccurrences() > 0 && Option->empty())
      return "-p, --baseline, --write-baseline and --explain need a value";
  for (const cl::opt<std::string> *Option :
       {&ConfigFile, &ChangedSince, &Patches})
    if (Option->getNumOccurrences() > 0 && Option->empty())
      return "--config-file, --changed-since and --patches need a value";
  return std::nullopt;
}

static ExitStatus explain(StringRef Name) {
  const StringRef Page = checkPage(Name);
  if (Page.empty())
    return fail("there is no check '" + Name + "'; see --list-checks");
  outs() << Page;
  return Clean;
}

static ExitStatus listChecks(audit::SharedInputs &Shared) {
  const std::string Here = audit::absolutePath(Paths.empty() ? "." : Paths[0]);
  const tidy::Settings &Settings =
      Shared.settingsFor(audit::joinPath(Here, "file"));
  if (!Settings.Problem.empty())
    return fail(Settings.Path + ": " + Settings.Problem);
  for (const checks::CheckInfo &Check : checks::all())
    if (Settings.Enabled.contains(Check.Name))
      outs() << llvm::left_justify(Check.Name, 26) << Check.Summary << '\n';
  return Settings.Enabled.empty() ? fail("no check is enabled") : Clean;
}

/// Counts files on a terminal, once a run has taken a second.
static std::function<void(size_t, size_t)> progressMeter() {
  using Clock = std::chrono::steady_clock;
  // A runner may lend a terminal, and an annotation must start its line.
  if (!errs().is_displayed() || OutputFormat == Format::GitHub)
    return nullptr;
  return [From = Clock::now() + std::chrono::seconds(1)](size_t Done,
                                                         size_t Total) {
    if (Clock::now() < From)
      return;
    errs() << "\r\033[K";
    if (Done < Total)
      errs() << "Checked " << Done << " of " << Total << " files";
  };
}

static report::Sources sourcesOf(const audit::SharedInputs &Shared) {
  report::Sources Files(audit::absolutePath("."));
  for (const auto &Entry : Shared.environment().Unsaved)
    Files.add(Entry.first(), Entry.second);
  return Files;
}

static void printEdits(const audit::Audit &Run) {
  report::Sources Files(audit::absolutePath("."));
  Report Changes;
  for (const auto &[Path, File] : Run.editedFiles()) {
    Files.add(Path, File.original());
    Finding &Change = Changes.Findings.emplace_back();
    Change.Where.Path = Path;
    Change.Repair.emplace().Edits = File.edits();
  }
  report::printDiff(Changes, Files, outs());
}

static bool writePatches(const audit::Audit &Run, const report::Areas &Parts) {
  std::vector<report::PatchedFile> Files;
  for (const auto &[Path, File] : Run.editedFiles())
    Files.push_back({File.original(), {"", {}, File.edits()}});
  llvm::Expected<unsigned> Count = report::writePatches(Patches, Files, Parts);
  if (!Count) {
    fail("cannot write " + llvm::toString(Count.takeError()));
    return false;
  }
  errs() << "Wrote " << *Count << (*Count == 1 ? " patch" : " patches")
         << " in " << report::printable(Patches) << ".\n";
  return true;
}

static ExitStatus statusOf(const Report &Result) {
  if (!Result.Errors.empty())
    return Trouble;
  const bool Fails = llvm::any_of(Result.Findings, [](const Finding &Found) {
    return !Found.Suppressed && Threshold != FailOn::Never &&
           (Threshold == FailOn::Warning || Found.Level == Severity::Error);
  });
  return Fails && NewBaseline.empty() ? HasFindings : Clean;
}

static llvm::Error useBaseline(Report &Result, report::RunInfo &Info,
                               report::Sources &Files,
                               audit::SharedInputs &Shared,
                               const audit::Selection &Selected) {
  if (!NewBaseline.empty()) {
    unsigned Count = 0;
    if (llvm::Error Problem =
            report::writeBaseline(
                NewBaseline, Result, Files,
                [&](StringRef Path, StringRef Check) {
                  return Selected.wouldHold(Path) &&
                         Shared.settingsFor(Path).Enabled.contains(Check);
                })
                .moveInto(Count))
      return Problem;
  }
  const std::string &Path = NewBaseline.empty() ? Baseline : NewBaseline;
  if (Path.empty())
    return llvm::Error::success();
  return report::applyBaseline(Path, Result, Files).moveInto(Info.Baselined);
}

static void keepChanged(audit::ChangedLines &Changes, Report &Result,
                        report::Sources &Files) {
  auto IsChanged = [&](const auto &Item) {
    const Location &Where = Item.Where;
    // git knows no lines of an archive.
    return files::isArchived(Where.Path) ||
           Changes.holds(Where.Path,
                         Files.file(Where.Path).position(Where.Begin).Line);
  };
  llvm::erase_if(Result.Findings, [&](const Finding &Found) {
    return !IsChanged(Found) && llvm::none_of(Found.Notes, IsChanged);
  });
}

/// False if a file could not be written; the others still are.
static bool writeOutputs(const Report &Result, const report::RunInfo &Info,
                         report::Sources &Files) {
  bool Written = true;
  for (const StringRef Each : Outputs) {
    const std::pair<Format, StringRef> Wanted = *splitOutput(Each);
    if (llvm::Error Problem =
            llvm::writeToOutput(Wanted.second, [&](llvm::raw_ostream &OS) {
              report::print(Wanted.first, Result, Info, Files, OS);
              return llvm::Error::success();
            })) {
      fail("cannot write " + llvm::toString(std::move(Problem)));
      Written = false;
    }
  }
  return Written;
}

static void warnOfMisspellings(const audit::Selection &Selected) {
  const report::Sources Files(audit::absolutePath("."));
  for (const tidy::Settings *Each : Selected.Misspelt)
    for (const std::string &Complaint : Each->Misspellings)
      llvm::WithColor::warning(errs(), "cujit-tidy")
          << report::printable(Files.displayPath(Each->Path)) << ": "
          << report::printable(Complaint) << '\n';
}

static void noteUnfixedArchives(const Report &Result,
                                const report::Sources &Files) {
  std::set<StringRef> Unfixed;
  for (const Finding &Found : Result.Findings)
    if (Found.Repair && !Found.Suppressed &&
        files::isArchived(Found.Where.Path))
      Unfixed.insert(files::archived().archiveOf(Found.Where.Path));
  for (const StringRef Path : Unfixed)
    llvm::WithColor::note(errs(), "cujit-tidy")
        << report::printable(Files.displayPath(Path))
        << ": not fixed: --fix never writes to an archive; see --patches\n";
}

static std::vector<std::string>
pathsToCheck(const audit::SharedInputs &Shared) {
  std::vector<std::string> Result(Paths.begin(), Paths.end());
  if (!Result.empty())
    return Result;
  if (!Shared.namedDatabase())
    return {"."};
  for (const flags::Entry &Row : Shared.namedDatabase()->entries())
    if (audit::languageOf(Row.File))
      Result.push_back(Row.File);
  return Result;
}

static ExitStatus check(audit::SharedInputs &Shared) {
  audit::WalkOptions Walk;
  Walk.UseIgnoreRules = !NoIgnore;
  Walk.ReadArchives = Archives;
  Walk.Excluded =
      audit::IgnoreRules::exclusions(Excluded, audit::absolutePath("."));
  Walk.Threads = Shared.options().Threads;
  const std::vector<std::string> Named = pathsToCheck(Shared);
  if (Named.empty())
    return fail("the compilation database '" + Database + "' lists no source");
  std::optional<audit::ChangedLines> Changes;
  if (!ChangedSince.empty())
    if (llvm::Error Problem =
            audit::ChangedLines::since(ChangedSince).moveInto(Changes))
      return fail(std::move(Problem));
  const audit::Selection Selected(Shared, Named, Walk);
  warnOfMisspellings(Selected);
  if (!Selected.hasChecks() && Selected.Errors.empty())
    return fail("no check is enabled");

  audit::Audit Run(Shared, Selected, {Walk.Threads, progressMeter()});
  Run.check();
  report::RunInfo Info;
  if (FixFiles) {
    Run.mend(/*InArchives=*/false);
    Run.save();
    Info.Fixed = Run.fixed();
  }
  Report Result = Run.report();
  report::Sources Files = sourcesOf(Shared);
  if (llvm::Error Problem = useBaseline(Result, Info, Files, Shared, Selected))
    return fail(std::move(Problem));
  if (Changes)
    keepChanged(*Changes, Result, Files);

  Info.Version = version();
  for (const checks::CheckInfo &Check : checks::all())
    Info.Rules.push_back({Check.Name, Check.Summary, checkPage(Check.Name)});
  Info.Files = Selected.size();
  Info.Skipped = Selected.Skipped;
  llvm::append_range(Info.Skipped, Selected.Unsupported);
  llvm::append_range(Info.Skipped, Result.Skipped);
  Selected.describePackages(Info);
  Info.ListSites = Sites;
  bool Written = writeOutputs(Result, Info, Files);
  if (Diff || !Patches.empty())
    Run.mend();
  if (Diff) {
    printEdits(Run);
  } else {
    report::print(OutputFormat, Result, Info, Files, outs());
  }
  outs().flush();
  for (const FileError &Left : Selected.Unsupported)
    llvm::WithColor::note(errs(), "cujit-tidy")
        << report::printable(Files.displayPath(Left.Path))
        << ": not checked: " << Left.Message << '\n';
  for (const FileError &Left : Result.Skipped)
    llvm::WithColor::note(errs(), "cujit-tidy")
        << report::printable(Files.displayPath(Left.Path)) << ": "
        << report::printable(Left.Message) << '\n';
  if (FixFiles)
    noteUnfixedArchives(Result, Files);
  report::printErrors(Result, Files, errs());
  report::printSummary(Result, Info, errs());
  if (!Patches.empty())
    Written &= writePatches(Run, report::Areas(Result, Info));
  return Written ? statusOf(Result) : Trouble;
}

static ExitStatus serveEditor(audit::CheckerOptions Options) {
  llvm::Expected<lsp::Ending> How = lsp::serve(std::move(Options));
  if (!How)
    return fail(How.takeError());
  // The protocol asks for 1.
  return *How == lsp::Ending::Orderly ? Clean : HasFindings;
}

static ExitStatus run(llvm::ArrayRef<const char *> Arguments) {
  const auto Own =
      Arguments.take_until([](StringRef Argument) { return Argument == "--"; });
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](llvm::raw_ostream &OS) {
    OS << "cujit-tidy " << version() << " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(Own.size(), Own.data(), Overview, &errs()))
    return Trouble;
  if (const std::optional<StringRef> Complaint = misuse())
    return fail(*Complaint);
  if (!Explain.empty())
    return explain(Explain);

  audit::CheckerOptions Options;
  Options.Checks = llvm::join(Checks, ",");
  Options.Strict = Strict;
  Options.LeastImpact = LeastImpact;
  if (!ConfigFile.empty() && !llvm::sys::fs::is_regular_file(ConfigFile))
    return fail("the settings '" + ConfigFile + "' are not a file");
  if (!ConfigFile.empty())
    Options.ConfigFile = audit::absolutePath(ConfigFile);
  Options.Database = Database;
  if (Own.size() < Arguments.size())
    Options.CompilerFlags.assign(Own.end() + 1, Arguments.end());
  Options.UseCache = !NoCache;
  Options.KeepResults = !DumpIr && Trace.empty();
  Options.TraceCache = TraceCache;
  Options.Threads = Jobs ? Jobs.getValue()
                         : llvm::hardware_concurrency().compute_thread_count();
  Options.TimeLimit = std::chrono::seconds(Timeout);
  Options.DumpIr = DumpIr;
  analysis::traceFunction(Trace);
  if (Lsp)
    return serveEditor(std::move(Options));
  auto Shared = audit::SharedInputs::create(std::move(Options));
  if (!Shared)
    return fail(Shared.takeError());
  return ListChecks ? listChecks(**Shared) : check(**Shared);
}

int main(int Count, const char **Arguments) {
  // A write past the size limit should fail like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  outs().enable_colors(outs().has_colors() && !std::getenv("NO_COLOR"));
  errs().enable_colors(errs().has_colors() && !std::getenv("NO_COLOR"));
  ExitStatus Status = run({Arguments, Arguments + Count});
  outs().flush();
  if (outs().has_error()) {
    Status = fail("cannot write the report: " + outs().error().message());
    outs().clear_error();
  }
  return Status;
}
