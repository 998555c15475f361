#include "lib/report/Baseline.h"
#include "lib/report/Escape.h"
#include "lib/report/Identity.h"
#include "lib/report/View.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <map>
#include <set>

using llvm::Expected;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace json = llvm::json;

namespace cujit::report {

/// Every version ever written must stay readable: see test/unit/report.
constexpr int64_t FormatVersion = 1;
constexpr llvm::StringLiteral VersionKey = "cujit-tidy-baseline";

namespace {

/// One accepted finding. It has no line number, so that lines may move.
struct Entry {
  std::string Path; ///< Relative to the baseline's folder.
  std::string Check;
  std::string Function;
  std::string Code;

  bool operator<(const Entry &Other) const {
    return std::tie(Path, Function, Code, Check) <
           std::tie(Other.Path, Other.Function, Other.Code, Other.Check);
  }
};

// NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace): found by ADL.
bool fromJSON(const json::Value &Value, Entry &Result, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("path", Result.Path) &&
         Fields.map("check", Result.Check) &&
         Fields.map("function", Result.Function) &&
         Fields.map("code", Result.Code);
}

/// Translates between findings and the entries of one baseline.
class BaselineFolder {
public:
  BaselineFolder(StringRef BaselinePath, Sources &Files)
      : Folder((std::filesystem::path(Files.workingFolder().str()) /
                BaselinePath.str())
                   .lexically_normal()
                   .parent_path()),
        Files(Files) {}

  std::string relative(const std::string &Path) const {
    return validUtf8(
        std::filesystem::path(Path).lexically_relative(Folder).string());
  }
  std::string absolute(const std::string &Path) const {
    return (Folder / Path).lexically_normal().string();
  }
  Entry entryFor(const Finding &F) const {
    return {relative(F.Where.Path), F.Check, validUtf8(F.Function),
            codeOf(F, Files)};
  }

private:
  std::filesystem::path Folder;
  Sources &Files;
};

} // namespace

static llvm::Error notBaseline(const llvm::Twine &Cause) {
  return llvm::createStringError("not a cujit-tidy baseline: " + Cause);
}

/// LLVM's parser recurses without a limit, and a baseline is three levels deep.
static bool isShallow(StringRef Json) {
  constexpr int MostLevels = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= MostLevels; ++I) {
    char C = Json[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\' ? 1 : 0;
    else if (C == '[' || C == '{')
      ++Depth;
    else if (C == ']' || C == '}')
      --Depth;
  }
  return Depth <= MostLevels;
}

static Expected<std::vector<Entry>> parseEntries(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (!isShallow(Text))
    return notBaseline("it is nested too deeply");
  Expected<json::Value> Root = json::parse(Text);
  if (!Root)
    return notBaseline(llvm::toString(Root.takeError()));
  const json::Object *Fields = Root->getAsObject();
  std::optional<int64_t> Version =
      Fields ? Fields->getInteger(VersionKey) : std::nullopt;
  if (!Version || *Version < 1)
    return notBaseline("it has no \"" + VersionKey + "\" version");
  if (*Version > FormatVersion)
    return llvm::createStringError("the baseline has version " +
                                   llvm::Twine(*Version) +
                                   ", which needs a newer cujit-tidy");

  std::vector<Entry> Entries;
  json::Path::Root Where("baseline");
  if (!json::ObjectMapper(*Root, Where).map("findings", Entries))
    return notBaseline(llvm::toString(Where.getError()));
  return Entries;
}

static Expected<std::vector<Entry>> readEntries(StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createFileError(Path, Buffer.getError());
  Expected<std::vector<Entry>> Entries = parseEntries((*Buffer)->getBuffer());
  if (!Entries)
    return llvm::createFileError(Path, Entries.takeError());
  return Entries;
}

static void printEntries(llvm::ArrayRef<Entry> Entries, llvm::raw_ostream &OS) {
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    J.attribute(VersionKey, FormatVersion);
    J.attributeArray("findings", [&] {
      for (const Entry &Accepted : Entries)
        J.object([&] {
          J.attribute("path", Accepted.Path);
          J.attribute("function", Accepted.Function);
          J.attribute("check", Accepted.Check);
          J.attribute("code", Accepted.Code);
        });
    });
  });
  OS << '\n';
}

Expected<unsigned> applyBaseline(StringRef Path, Report &Result,
                                 Sources &Files) {
  Expected<std::vector<Entry>> Entries = readEntries(Path);
  if (!Entries)
    return Entries.takeError();

  auto LineOf = [](const Entry &E) {
    return std::tuple(E.Path, E.Check, withoutBlanks(E.Code));
  };
  // For each faulty line, the functions in which it is still accepted.
  std::map<decltype(LineOf(Entry())), std::multiset<std::string>> Unspent;
  for (const Entry &Accepted : *Entries)
    Unspent[LineOf(Accepted)].insert(Accepted.Function);

  // Matching by function first blames a copied line on the copy. What is left
  // then matches in any function, which lets a function be renamed.
  BaselineFolder Folder(Path, Files);
  llvm::DenseSet<const Finding *> HeldBack;
  for (bool SameFunction : {true, false}) {
    for (const Finding *F : shownFindings(Result)) {
      Entry Current = Folder.entryFor(*F);
      std::multiset<std::string> &Functions = Unspent[LineOf(Current)];
      auto Match =
          SameFunction ? Functions.find(Current.Function) : Functions.begin();
      if (Match != Functions.end() && HeldBack.insert(F).second)
        Functions.erase(Match);
    }
  }

  std::vector<Finding> Kept;
  for (Finding &F : Result.Findings)
    if (!HeldBack.contains(&F))
      Kept.push_back(std::move(F));
  Result.Findings = std::move(Kept);
  return HeldBack.size();
}

/// Replaces the file atomically, through any link and keeping its permissions.
static llvm::Error saveEntries(StringRef Path, llvm::ArrayRef<Entry> Entries) {
  llvm::SmallString<256> Target;
  if (fs::real_path(Path, Target))
    Target = Path;
  llvm::Expected<fs::TempFile> Temporary =
      fs::TempFile::create(Target + ".%%%%%%.tmp");
  if (!Temporary)
    return llvm::createFileError(Path, Temporary.takeError());

  llvm::raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false);
  printEntries(Entries, OS);
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  if (auto Permissions = fs::getPermissions(Target); Permissions && !Failure)
    Failure = fs::setPermissions(Temporary->FD, *Permissions);
  if (Failure)
    return llvm::joinErrors(llvm::createFileError(Path, Failure),
                            Temporary->discard());
  if (llvm::Error NotKept = Temporary->keep(Target))
    return llvm::createFileError(Path, std::move(NotKept));
  return llvm::Error::success();
}

Expected<unsigned> writeBaseline(StringRef Path, const Report &Result,
                                 Sources &Files, Coverage Covers) {
  std::vector<Entry> Old;
  if (fs::file_status Status; !fs::status(Path, Status)) {
    if (!fs::is_regular_file(Status))
      return llvm::createFileError(Path, notBaseline("not a regular file"));
    if (Status.getSize() != 0)
      if (llvm::Error Failure = readEntries(Path).moveInto(Old))
        return Failure;
  }

  BaselineFolder Folder(Path, Files);
  std::vector<Entry> Entries;
  // A header can have findings without being among the paths that were named.
  std::set<std::pair<std::string, std::string>> Reported;
  for (const Finding *F : shownFindings(Result)) {
    Entries.push_back(Folder.entryFor(*F));
    Reported.emplace(Entries.back().Path, F->Check);
  }
  unsigned Recorded = Entries.size();

  llvm::StringSet<> Failed;
  for (const FileError &Error : Result.Errors)
    Failed.insert(Error.Path);
  auto HasFailed = [&](StringRef File) {
    for (; !File.empty(); File = llvm::sys::path::parent_path(File))
      if (Failed.contains(File))
        return true;
    return false;
  };
  for (Entry &Accepted : Old) {
    std::string File = Folder.absolute(Accepted.Path);
    if (!Reported.count({Accepted.Path, Accepted.Check}) &&
        (HasFailed(File) || !Covers(File, Accepted.Check)))
      Entries.push_back(std::move(Accepted));
  }

  llvm::sort(Entries);
  if (llvm::Error Failure = saveEntries(Path, Entries))
    return Failure;
  return Recorded;
}

} // namespace cujit::report
