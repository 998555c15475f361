#include "tools/audit/ResultCache.h"
#include "lib/cxx/parse/Invocation.h"
#include "lib/cxx/parse/Prelude.h"
#include "lib/files/Archived.h"
#include "lib/files/Replace.h"
#include "tools/audit/CheckFile.h"
#include "tools/audit/CxxInput.h"
#include "tools/audit/Files.h"
#include "tools/audit/Wire.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MemoryBuffer.h"
#include <ctime>

using cujit::files::Footprint;
using cujit::files::Question;
using llvm::ArrayRef;
using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cujit::audit {
namespace {

/// On disk: a checksum of the rest, the report, then each question and answer.
struct Entry {
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  StringRef Result;
  std::vector<std::pair<StringRef, uint64_t>> Answers;
};

} // namespace

static constexpr uint64_t MostBytes = 128 << 20;
static constexpr uint64_t MostEntries = 20000;

static void write(const std::string &File, StringRef Result,
                  const Footprint &Asked) {
  std::string Body;
  llvm::raw_string_ostream OS(Body);
  llvm::support::endian::Writer Numbers(OS, llvm::endianness::little);
  auto Put = [&](StringRef Text) {
    Numbers.write<uint32_t>(Text.size());
    OS << Text;
  };
  Put(Result);
  for (const auto &[Key, Answer] : Asked.Answers) {
    Put(Key);
    Numbers.write<uint64_t>(Answer);
  }
  std::string Sum(sizeof(uint64_t), '\0');
  llvm::support::endian::write64le(Sum.data(), files::digestOf(Body));
  files::replaceFile(File, Sum + Body);
}

static std::optional<Entry> read(const std::string &File) {
  auto Bytes = llvm::MemoryBuffer::getFile(File, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false,
                                           /*IsVolatile=*/true);
  if (!Bytes)
    return std::nullopt;
  Entry Result{std::move(*Bytes), {}, {}};
  llvm::DataExtractor Data(Result.Bytes->getBuffer(),
                           /*IsLittleEndian=*/true, sizeof(uint64_t));
  llvm::DataExtractor::Cursor At(0);
  auto Get = [&] { return Data.getBytes(At, Data.getU32(At)); };
  const bool IsIntact =
      Data.getU64(At) ==
      files::digestOf(Data.getData().substr(sizeof(uint64_t)));
  Result.Result = Get();
  while (IsIntact && At && !Data.eof(At)) {
    const StringRef Key = Get();
    Result.Answers.emplace_back(Key, Data.getU64(At));
  }
  if (llvm::errorToBool(At.takeError()) || !IsIntact)
    return std::nullopt;
  return Result;
}

/// Two builds may carry one version number.
static std::string programIdentity() {
  static int Anchor;
  const std::string Program = fs::getMainExecutable("cujit-tidy", &Anchor);
  fs::file_status Info;
  if (fs::status(Program, Info))
    return "";
  return llvm::join_items(
      '\n', Program, std::to_string(Info.getSize()),
      std::to_string(
          Info.getLastModificationTime().time_since_epoch().count()));
}

ResultCache::ResultCache(SharedInputs &Shared)
    : Shared(Shared), Context(programIdentity()) {
  const CheckerOptions &Options = Shared.options();
  if (Options.KeepResults && !Context.empty() &&
      !Shared.environment().CacheFolder.empty())
    Folder = joinPath(Shared.environment().CacheFolder, "results");
  // The other options show in each file's settings and flags.
  Context += llvm::join_items(
      '\n', "", std::to_string(static_cast<int>(Options.LeastImpact)),
      std::to_string(Options.TimeLimit.count()), cxx::toolkitHeaders());
}

/// Each version of a file has its own, so a switch of branch loses nothing.
std::string ResultCache::entryFor(const std::string &Path) const {
  const std::string Parts[] = {Context, Path,
                               std::to_string(Shared.digestOfText(Path))};
  // llvm::pruneCache looks after files with this prefix.
  return Folder + "/llvmcache-" + llvm::utohexstr(files::digestOfAll(Parts));
}

uint64_t ResultCache::ask(StringRef Key) {
  const llvm::SmallVector<StringRef, 3> Of = Footprint::subjectsOf(Key);
  switch (Footprint::questionOf(Key)) {
  case Question::Type:
    return static_cast<uint64_t>(files::typeOf(Of[0]));
  case Question::Size:
    return files::sizeOf(Of[0]);
  case Question::Text:
    return Shared.digestOfText(Of[0].str());
  case Question::Root:
    return files::digestOf(Shared.rootOf(Of[0]));
  case Question::Settings:
    return Shared.settingsFor(Of[0]).Digest;
  case Question::Flags:
    return buildFlagsFor(Shared, Of[0].str()).digest();
  case Question::Header:
    return files::digestOf(Shared.projectAt(Of[0]).findHeader(Of[1], Of[2]));
  case Question::Naming:
    return Shared.projectAt(Of[0]).digestOfNaming(
        Of[2], Of[1] == Project::PythonFamily);
  case Question::Compiler:
    return cxx::digestOfSystemHeaders({Of.begin(), Of.end()});
  }
  llvm_unreachable("an entry is read only by the program that wrote it");
}

bool ResultCache::holds(StringRef Key, uint64_t Answer) {
  const auto [Slot, IsNew] = Answers.try_emplace(Key);
  if (IsNew)
    Slot->second = ask(Key);
  return Slot->second == Answer;
}

/// One pass over a project's files serves all the words that were sought in it.
void ResultCache::searchAhead(ArrayRef<StringRef> Keys) {
  std::map<std::pair<StringRef, StringRef>, std::vector<StringRef>> Words;
  for (const StringRef Key : Keys) {
    const llvm::SmallVector<StringRef, 3> Of = Footprint::subjectsOf(Key);
    Words[{Of[0], Of[1]}].push_back(Of[2]);
  }
  for (const auto &[Where, Sought] : Words)
    Shared.projectAt(Where.first)
        .search(Sought, Where.second == Project::PythonFamily);
}

std::vector<std::optional<Report>>
ResultCache::find(ArrayRef<std::string> Paths) {
  std::vector<std::optional<Report>> Found(Paths.size());
  if (Folder.empty())
    return Found;
  auto IsSearch = [](const auto &Asked) {
    return Footprint::questionOf(Asked.first) == Question::Naming;
  };
  auto StillHolds = [&](const auto &Told, StringRef Path) {
    const auto Changed = llvm::find_if_not(
        Told, [&](auto &Asked) { return holds(Asked.first, Asked.second); });
    if (Changed != Told.end() && Shared.options().TraceCache)
      llvm::errs() << "cache: stale " << Path << ", because of "
                   << llvm::join(Footprint::subjectsOf(Changed->first), " ")
                   << '\n';
    return Changed == Told.end();
  };

  // Of an entry that passes the cheap questions, only its searches are kept.
  struct Pending {
    size_t Index;
    Report Result;
    std::vector<std::pair<std::string, uint64_t>> Searches;
  };
  std::vector<Pending> Waiting;
  for (const auto &[Index, Path] : llvm::enumerate(Paths)) {
    std::optional<Entry> Kept = read(entryFor(Path));
    if (!Kept)
      continue;
    Pending Next{Index, decode(Kept->Result), {}};
    for (const auto &Asked : llvm::make_filter_range(Kept->Answers, IsSearch))
      Next.Searches.emplace_back(Asked.first, Asked.second);
    llvm::erase_if(Kept->Answers, IsSearch);
    if (StillHolds(Kept->Answers, Path))
      Waiting.push_back(std::move(Next));
  }
  std::vector<StringRef> Searches;
  for (const Pending &Each : Waiting)
    llvm::append_range(Searches, llvm::make_first_range(Each.Searches));
  searchAhead(Searches);
  for (Pending &Each : Waiting)
    if (StillHolds(Each.Searches, Paths[Each.Index]))
      Found[Each.Index] = std::move(Each.Result);
  return Found;
}

std::string ResultCache::check(const std::string &Path) {
  if (Shared.options().TraceCache)
    llvm::errs() << "cache: checking " + Path + "\n";
  if (Folder.empty())
    return encode(checkFile(Shared, Path));
  const std::string File = entryFor(Path);
  const std::clock_t Start = std::clock();
  Footprint Asked; // NOLINT(misc-const-correctness): it records.
  Report Found = checkFile(Shared, Path);
  // A check that nears its limit of time leaves work out.
  const bool IsWhole =
      Found.Errors.empty() &&
      std::clock() - Start <
          Shared.options().TimeLimit.count() * CLOCKS_PER_SEC / 2;
  std::string Result = encode(std::move(Found));
  if (IsWhole && !Asked.IsSpoiled && !fs::create_directories(Folder))
    write(File, Result, Asked);
  return Result;
}

void ResultCache::prune() const {
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = MostBytes;
  Policy.MaxSizeFiles = MostEntries;
  // A full disk is no reason to warn, nor to check everything again.
  Policy.MaxSizePercentageOfAvailableSpace = 100;
  if (!Folder.empty())
    llvm::pruneCache(Folder, Policy);
}

} // namespace cujit::audit
