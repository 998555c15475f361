#include "tools/audit/CheckFile.h"
#include "checks/Checks.h"
#include "lib/fix/LineEnds.h"
#include "lib/ir/Print.h"
#include "lib/ir/Verify.h"
#include "lib/python/Frontend.h"
#include "lib/python/Notebook.h"
#include "tools/audit/CxxFile.h"
#include "tools/audit/Files.h"
#include "tools/audit/MagicCells.h"
#include "tools/audit/Merge.h"
#include "tools/audit/Rereading.h"
#include "tools/audit/Suppressions.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cujit::audit {
namespace {

/// The notebook that a checked text is, or is a cell of.
struct Enclosure {
  const python::Notebook *Book = nullptr;
  unsigned Begin = 0; ///< Of the text, in the notebook's script.
};

class FileCheck final : public ir::Workspace {
public:
  FileCheck(SharedInputs &Shared, const std::string &Path, Language Kind,
            Editing *Editor, Enclosure Within)
      : Shared(Shared), Path(Path), Kind(Kind), Editor(Editor), Within(Within),
        Settings(Shared.settingsFor(Path)), Suppressed(Shared),
        Again(Shared, Path, Kind, [this](const fix::Lowered &Code) {
          Suppressed.clear();
          return analyse(Code);
        }) {}

  llvm::Error checkPython(StringRef Text);
  llvm::Error checkCxx(const std::string &Text);
  Report finish();

  std::vector<std::string> filesNaming(StringRef Identifier) override {
    return Shared.projectOf(Path).filesNaming(Identifier, Path,
                                              isPythonFamily(Kind));
  }
  std::string text(StringRef Other) override {
    return llvm::expectedToOptional(Shared.read(Other.str())).value_or("");
  }
  std::shared_ptr<const ir::Unit> load(StringRef Other,
                                       ArrayRef<std::string> Wanted) override;

private:
  std::unique_ptr<ir::Unit> lowerOther(StringRef Other,
                                       ArrayRef<std::string> Wanted);
  Report analyse(const fix::Lowered &Code, checks::Options Options = {});
  void noteMistakes(const cxx::ParsedFile &Parsed);
  void noteLostText(StringRef Cause, StringRef Text, unsigned Offset);
  llvm::Error checkFocus();
  void record(const fix::Lowered &Code, std::optional<cxx::Input> Parse);
  void record(const cxx::ParsedFile &Parsed);
  void checkMacroUsers(const cxx::TokenScan &Header);

  SharedInputs &Shared;
  const std::string &Path;
  Language Kind;
  Editing *Editor;
  Enclosure Within;
  const tidy::Settings &Settings;
  Suppressions Suppressed;
  Merger Merged;
  /// The API functions that have a site.
  llvm::StringSet<> Called;
  Rereading Again;
};

} // namespace

Report FileCheck::analyse(const fix::Lowered &Code, checks::Options Options) {
  Options.Enabled = Settings.Enabled;
  Options.Strict = Settings.Strict;
  Options.IsSuppressed = [&](const Finding &Found, const ir::Span &Whole) {
    return !Shared.settingsFor(Found.Where.Path)
                .Enabled.contains(Found.Check) ||
           Found.Stake < Shared.options().LeastImpact ||
           Suppressed.covers(*Code.Syntax, Found, Whole);
  };
  return checks::run(Code, Options, this);
}

/// Each parse of a file repeats most of its errors.
static void unite(std::vector<std::string> &Known,
                  std::vector<std::string> New) {
  llvm::sort(New);
  const std::vector<std::string> Old = std::exchange(Known, {});
  std::set_union(Old.begin(), Old.end(), New.begin(), New.end(),
                 std::back_inserter(Known));
}

/// Written at once, so that the units of two workers do not mix.
static void dump(const ir::Unit &Code) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  ir::print(OS, Code);
  for (const std::string &Problem : ir::verify(Code))
    OS << "invalid IR: " << Problem << '\n';
  llvm::errs() << Text;
}

void FileCheck::record(const fix::Lowered &Code,
                       std::optional<cxx::Input> Parse) {
  if (Shared.options().DumpIr)
    dump(*Code.Unit);
  Report Found = analyse(Code);
  if (Editor && Parse)
    for (const ir::Function &Each : Code.Unit->functions())
      Editor->Learnt.Operations += Each.Size;
  for (const Site &Each : Found.Sites)
    Called.insert(Each.Api);
  Again.add(Found, Code.Diagnostics, std::move(Parse));
  Merged.add(std::move(Found));
}

void FileCheck::record(const cxx::ParsedFile &Parsed) {
  record(Parsed.lower(), Parsed.input());
  if (!Editor)
    return;
  Editor->Parses.push_back(Parsed.input());
  noteMistakes(Parsed);
}

void FileCheck::noteMistakes(const cxx::ParsedFile &Parsed) {
  unite(Editor->Learnt.Mistakes,
        Parsed.mistakesIn(Path, /*OnlyOfSyntax=*/false));
  unite(Editor->Learnt.SyntaxErrors,
        Parsed.mistakesIn(Path, /*OnlyOfSyntax=*/true));
}

llvm::Error FileCheck::checkFocus() {
  std::vector<cxx::Input> &Parses = Editor->Parses;
  for (auto Next = Parses.begin(); Next != Parses.end(); ++Next) {
    cxx::Input Narrow = *Next;
    Narrow.Focus = Editor->Focus;
    auto Parsed = cxx::parse(Narrow, Shared.environment());
    if (!Parsed)
      return Parsed.takeError();
    const auto Function = (*Parsed)->focused();
    if (!Function && (*Parsed)->reached(Path, *Editor->Focus))
      break;
    if (!Function)
      continue;
    // The next edit is likely to lie in the same #if arm.
    std::rotate(Parses.begin(), Next, std::next(Next));
    checks::Options Only;
    Only.Only = {Path, Function->Parts.front().Begin,
                 Function->Parts.back().End};
    Only.OnlyHasCallers = Function->HasCallers;
    Report Found = analyse((*Parsed)->lower(), Only);
    for (Finding &Each : Found.Findings)
      Each.Repair.reset();
    Merged.add(std::move(Found));
    noteMistakes(**Parsed);
    Editor->Learnt.Covered = Function->Parts;
    break;
  }
  return llvm::Error::success();
}

std::shared_ptr<const ir::Unit> FileCheck::load(StringRef Other,
                                                ArrayRef<std::string> Wanted) {
  // A Python module is lowered whole, whatever is wanted of it.
  const std::string Key = llvm::join_items(
      '\0', Other, isPythonFamily(Kind) ? "" : llvm::join(Wanted, ","),
      std::to_string(Settings.Digest));
  return Shared.helpers().get(Key, [&] { return lowerOther(Other, Wanted); });
}

std::unique_ptr<ir::Unit> FileCheck::lowerOther(StringRef Other,
                                                ArrayRef<std::string> Wanted) {
  const auto Text = llvm::expectedToOptional(Shared.read(Other.str()));
  const std::optional<Language> OtherKind = languageOf(Other);
  if (!Text || !OtherKind ||
      llvm::errorToBool(screen(*Text, *OtherKind, Settings.Names).takeError()))
    return nullptr;
  if (isPythonFamily(*OtherKind)) {
    auto Code = llvm::expectedToOptional(
        python::lower(Other, *Text, dialectOf(*OtherKind), Settings.Names));
    return Code ? std::move(Code->Unit) : nullptr;
  }
  CxxFile File(Shared, Other.str(), *Text, Settings.Names, Wanted);
  File.IsOnlyConsulted = true;
  std::unique_ptr<ir::Unit> Unit;
  llvm::consumeError(File.parseEachArm([&](const cxx::ParsedFile &Parsed) {
    Unit = Parsed.lower(Wanted).Unit;
    return false;
  }));
  return Unit;
}

void FileCheck::noteLostText(StringRef Cause, StringRef Text, unsigned Offset) {
  const std::string Before = fix::withLineFeeds(Text.take_front(Offset));
  const std::string Line =
      Within.Book ? Within.Book->describeLine(Within.Begin + Offset)
                  : "line " + std::to_string(llvm::count(Before, '\n') + 1);
  Merged.add(
      {{}, {}, {}, {{Path, ("read in part: " + Cause + " " + Line).str()}}});
}

llvm::Error FileCheck::checkPython(StringRef Text) {
  const bool NamesApi = Settings.Names.isMentionedIn(Text);
  auto Code =
      python::lower(Path, Text, dialectOf(Kind), Settings.Names, NamesApi);
  if (!Code)
    return Code.takeError();
  if (Editor) {
    unite(Editor->Learnt.Mistakes, Code->Diagnostics);
    unite(Editor->Learnt.SyntaxErrors, Code->Diagnostics);
  }
  if (!NamesApi && !Code->FindLaunches)
    return llvm::Error::success();
  record(*Code, std::nullopt);
  // A notebook may name the API only in its outputs or in a magic cell.
  const bool IsOfInterest = Kind != Language::Notebook || Code->FindLaunches ||
                            Settings.Names.isMentionedIn(Within.Book->python());
  if (Code->LostAt && !Code->Diagnostics.empty() && IsOfInterest)
    noteLostText("syntax error on", Text, *Code->LostAt);
  return llvm::Error::success();
}

/// A file that calls the API through a header's macro need not name the API.
void FileCheck::checkMacroUsers(const cxx::TokenScan &Header) {
  static constexpr size_t MostUsers = 8;
  std::vector<std::string> Macros;
  for (const cxx::Mention &Use : Header.Mentions)
    if (!Use.InMacro.empty() && Use.Api &&
        Use.Api->Does == api::Action::Retrieve &&
        !Settings.Names.isMentionedIn(Use.InMacro))
      Macros.push_back(Use.InMacro);
  std::set<std::string> Done = {Path};
  for (const std::string &Macro : Macros) {
    for (const std::string &User : filesNaming(Macro)) {
      if (Done.size() > MostUsers || !Done.insert(User).second)
        continue;
      const auto Text = llvm::expectedToOptional(Shared.read(User));
      llvm::consumeError(
          CxxFile(Shared, User, Text.value_or(""), Settings.Names, Macros)
              .parseEachArm([&](const cxx::ParsedFile &Parsed) {
                record(Parsed);
                return true;
              }));
    }
  }
}

llvm::Error FileCheck::checkCxx(const std::string &Text) {
  if (Editor && Editor->Focus)
    return checkFocus();
  CxxFile File(Shared, Path, Text, Settings.Names, {});
  if (!File.tokens().touchesApi())
    return llvm::Error::success();
  std::optional<unsigned> Unpaired;
  llvm::Error Problem = File.parseEachArm([&](const cxx::ParsedFile &Parsed) {
    record(Parsed);
    if (!Unpaired)
      Unpaired = Parsed.unpairedBrace();
    return true;
  });
  if (Unpaired)
    noteLostText("braces do not pair near", Text, *Unpaired);
  if (Kind == Language::Header && !Editor)
    checkMacroUsers(File.tokens());
  Merged.add({{}, File.retrievalSites(Called), {}});
  return Problem;
}

Report FileCheck::finish() {
  Report Result = Merged.take();
  llvm::append_range(Result.Errors, Suppressed.problems());
  Again.verifyFixes(Result.Findings);
  llvm::erase_if(Result.Findings, [&](const Finding &Found) {
    return Found.Stake < Shared.options().LeastImpact ||
           !Settings.Enabled.contains(Found.Check) ||
           !Shared.settingsFor(Found.Where.Path).Enabled.contains(Found.Check);
  });
  for (Finding &Found : Result.Findings)
    if (Shared.settingsFor(Found.Where.Path).AsErrors.contains(Found.Check))
      Found.Level = Severity::Error;
  return Result;
}

static Report checkText(SharedInputs &Shared, const std::string &Path,
                        Editing *Editor, Enclosure Within) {
  auto Failure = [&](llvm::Error Why) {
    return FileError{Path, llvm::toString(std::move(Why))};
  };
  const tidy::Settings &Settings = Shared.settingsFor(Path);
  if (!Settings.Problem.empty())
    return {{}, {}, {{Settings.Path, Settings.Problem}}};
  llvm::Expected<std::string> Text = Shared.read(Path);
  if (!Text)
    return {{}, {}, {Failure(Text.takeError())}};
  const std::optional<Language> Kind = languageOf(Path, *Text);
  if (!Kind)
    return {};
  llvm::Expected<Screening> Verdict = screen(*Text, *Kind, Settings.Names);
  if (!Verdict)
    return {{}, {}, {Failure(Verdict.takeError())}};
  if (*Verdict != Screening::Relevant)
    return {};

  std::optional<python::Notebook> Book;
  if (Kind == Language::Notebook) {
    Report Unread;
    llvm::handleAllErrors(python::Notebook::parse(*Text).moveInto(Book),
                          [&](const llvm::ErrorInfoBase &Why) {
                            const bool IsForeign = Why.convertToErrorCode() ==
                                                   std::errc::not_supported;
                            (IsForeign ? Unread.Skipped : Unread.Errors)
                                .push_back({Path, Why.message()});
                          });
    if (!Book)
      return Unread;
    Within = {&*Book, 0};
  }

  FileCheck Check(Shared, Path, *Kind, Editor, Within);
  llvm::Error Problem =
      isPythonFamily(*Kind) ? Check.checkPython(*Text) : Check.checkCxx(*Text);
  Report Result = Check.finish();
  if (Problem)
    Result.Errors.push_back(Failure(std::move(Problem)));
  if (!Book)
    return Result;
  Merger Merged;
  Merged.add(std::move(Result));
  Merged.add(checkMagicCells(
      Shared, Path, *Book, [&](const std::string &File, unsigned Begin) {
        return checkText(Shared, File, nullptr, {Within.Book, Begin});
      }));
  return Merged.take();
}

Report checkFile(SharedInputs &Shared, const std::string &Path,
                 Editing *Editor) {
  return checkText(Shared, Path, Editor, {});
}

} // namespace cujit::audit
