#include "lib/tidy/Settings.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "lib/files/Footprint.h"
#include "lib/tidy/Flag.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using clang::tidy::ClangTidyOptions;
using clang::tidy::GlobList;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::tidy {

static constexpr StringRef OwnFile = ".cujit-tidy";
static constexpr StringRef SharedFile = ".clang-tidy";

static llvm::SmallVector<StringRef> splitGlobs(StringRef Globs) {
  llvm::SmallVector<StringRef> Result;
  llvm::SplitString(Globs, Result, ", \t\r\n");
  return Result;
}

/// Most .clang-tidy files start with `-*` and mean nothing by it for us.
static void keepOwnGlobs(std::optional<std::string> &Globs) {
  if (!Globs)
    return;
  llvm::SmallVector<StringRef> Kept = splitGlobs(*Globs);
  llvm::erase_if(Kept, [](StringRef Glob) { return !Glob.contains("cujit"); });
  Globs = llvm::join(Kept, ",");
}

/// The YAML parser recurses, so this asks its scanner, which does not.
static bool isNestedTooDeeply(StringRef Text) {
  constexpr int MostLevels = 100;
  std::string Tokens;
  llvm::raw_string_ostream OS(Tokens);
  if (llvm::count_if(Text, [](char C) {
        return StringRef("[{-:?").contains(C);
      }) > MostLevels)
    llvm::yaml::dumpTokens(Text, OS);
  int Depth = 0;
  for (const StringRef Line : llvm::split(Tokens, '\n')) {
    const StringRef Kind = Line.split(':').first;
    if (Kind.starts_with("Block-") || Kind.starts_with("Flow-"))
      Depth += Kind.ends_with("-Start") - Kind.ends_with("-End");
    if (Depth > MostLevels)
      return true;
  }
  return false;
}

static llvm::Expected<ClangTidyOptions> parseFile(StringRef Path) {
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::errorCodeToError(Buffer.getError());
  if (isNestedTooDeeply((*Buffer)->getBuffer()))
    return llvm::createStringError("they are nested too deeply");
  std::string Complaint;
  auto Parsed = clang::tidy::parseConfigurationWithDiags(
      **Buffer, [&](const llvm::SMDiagnostic &Problem) {
        if (Complaint.empty())
          Complaint = ("line " + llvm::Twine(Problem.getLineNo()) + ": " +
                       Problem.getMessage())
                          .str();
      });
  const bool IsShared = path::filename(Path) == SharedFile;
  if (!Parsed) {
    // One written for another release of clang-tidy need not stop an audit.
    if (IsShared && !(*Buffer)->getBuffer().contains("cujit"))
      return ClangTidyOptions();
    return llvm::createStringError(Complaint);
  }
  if (IsShared) {
    keepOwnGlobs(Parsed->Checks);
    keepOwnGlobs(Parsed->WarningsAsErrors);
  }
  return std::move(*Parsed);
}

static llvm::Expected<bool> isStrict(const ClangTidyOptions &Options,
                                     StringRef Check) {
  const std::string Key = (Check + ".StrictMode").str();
  const auto Found = Options.CheckOptions.find(Key);
  if (Found == Options.CheckOptions.end())
    return false;
  const StringRef Value = Found->second.Value;
  if (const std::optional<bool> Truth = parseFlag(Value))
    return *Truth;
  return llvm::createStringError(Key + " is '" + Value +
                                 "', not true or false");
}

static std::string misspelling(StringRef Given, StringRef Kind,
                               llvm::ArrayRef<std::string> Names) {
  const std::string &Nearest = *std::min_element(
      Names.begin(), Names.end(), [&](StringRef A, StringRef B) {
        return Given.edit_distance(A) < Given.edit_distance(B);
      });
  return ("there is no " + Kind + " '" + Given + "'; the nearest is '" +
          Nearest + "'")
      .str();
}

static bool matchesNoCheck(StringRef Glob, llvm::ArrayRef<std::string> Known) {
  const GlobList Matcher(Glob.ltrim('-'));
  const bool LacksPrefix =
      llvm::is_contained(Known, ("cujit-" + Glob.ltrim('-')).str());
  return (Glob.contains("cujit") || LacksPrefix) &&
         llvm::none_of(
             Known, [&](StringRef Check) { return Matcher.contains(Check); });
}

static std::vector<std::string>
misspellingsIn(const ClangTidyOptions &Options,
               llvm::ArrayRef<std::string> Known) {
  std::vector<std::string> Found;
  const std::string Globs =
      *Options.Checks + "," + Options.WarningsAsErrors.value_or("");
  for (const StringRef Glob : splitGlobs(Globs))
    if (matchesNoCheck(Glob, Known))
      Found.push_back(misspelling(Glob.ltrim('-'), "check", Known));
  std::vector<std::string> Keys = {WrappersKey.str()};
  for (const std::string &Check : Known)
    Keys.push_back(Check + ".StrictMode");
  for (const StringRef Key : Options.CheckOptions.keys())
    if (Key.contains("cujit") && !llvm::is_contained(Keys, Key))
      Found.push_back(misspelling(Key, "option", Keys));
  llvm::sort(Found);
  return Found;
}

SettingsFinder::SettingsFinder(std::vector<std::string> Known,
                               std::string Checks, bool Strict,
                               std::string OnlyFile)
    : Known(std::move(Known)), Checks(std::move(Checks)), Strict(Strict),
      OnlyFile(std::move(OnlyFile)) {}

const std::string &SettingsFinder::nearest(StringRef Name, StringRef Folder) {
  llvm::SmallString<256> Path = Folder;
  path::append(Path, Name);
  const auto [Slot, IsNew] = Nearest.try_emplace(Path);
  std::string &Result = Slot->second;
  if (IsNew && !Folder.empty())
    Result = llvm::sys::fs::is_regular_file(Path)
                 ? Path.str().str()
                 : nearest(Name, path::parent_path(Folder));
  return Result;
}

std::unique_ptr<Settings> SettingsFinder::read(StringRef Path) {
  auto Fail = [](StringRef Where, llvm::Error Why) {
    auto Broken = std::make_unique<Settings>();
    Broken->Path = Where;
    Broken->Problem = "invalid settings: " + llvm::toString(std::move(Why));
    return Broken;
  };

  std::vector<ClangTidyOptions> Chain;
  for (StringRef File = Path; !File.empty();) {
    llvm::Expected<ClangTidyOptions> Parsed = parseFile(File);
    if (!Parsed)
      return Fail(File, Parsed.takeError());
    Chain.push_back(std::move(*Parsed));
    if (!Chain.back().InheritParentConfig.value_or(false))
      break;
    const StringRef Above = path::parent_path(path::parent_path(File));
    File = nearest(path::filename(File), Above);
    if (File.empty())
      File = nearest(SharedFile, Above);
  }
  ClangTidyOptions Options;
  Options.Checks = "cujit-*";
  for (const ClangTidyOptions &Next : llvm::reverse(Chain))
    Options.mergeWith(Next, 0);

  auto Result = std::make_unique<Settings>();
  Result->Path = Path;
  Result->Misspellings = misspellingsIn(Options, Known);
  const GlobList Enabled(*Options.Checks + "," + Checks);
  const GlobList AsErrors(Options.WarningsAsErrors.value_or(""));
  for (const std::string &Check : Known) {
    llvm::Expected<bool> IsStrict = isStrict(Options, Check);
    if (!IsStrict)
      return Fail(Path, IsStrict.takeError());
    if (Enabled.contains(Check))
      Result->Enabled.insert(Check);
    if (AsErrors.contains(Check))
      Result->AsErrors.insert(Check);
    if (Strict || *IsStrict)
      Result->Strict.insert(Check);
  }
  llvm::Expected<api::Recognizer> Names = api::Recognizer::withWrappers(
      Options.CheckOptions.lookup(WrappersKey).Value);
  if (!Names)
    return Fail(Path, Names.takeError());
  Result->Names = std::move(*Names);
  if (Options.ExtraArgsBefore)
    Result->FlagsBefore = *Options.ExtraArgsBefore;
  if (Options.ExtraArgs)
    Result->FlagsAfter = *Options.ExtraArgs;
  const std::string Sources[] = {clang::tidy::configurationAsText(Options),
                                 Checks, Strict ? "strict" : ""};
  Result->Digest = files::digestOfAll(Sources);
  return Result;
}

const Settings &SettingsFinder::forFolder(StringRef Folder) {
  const std::lock_guard<std::mutex> Guard(Lock);
  StringRef Path = OnlyFile.empty() ? nearest(OwnFile, Folder) : OnlyFile;
  if (Path.empty())
    Path = nearest(SharedFile, Folder);
  std::unique_ptr<Settings> &Result = ByFile[Path];
  if (!Result)
    Result = read(Path);
  return *Result;
}

std::optional<std::string> SettingsFinder::misspelledGlob() const {
  for (const StringRef Glob : splitGlobs(Checks))
    if (matchesNoCheck(Glob, Known))
      return Glob.str();
  return std::nullopt;
}

} // namespace cujit::tidy
