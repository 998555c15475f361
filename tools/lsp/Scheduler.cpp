// A whole check of a large file takes seconds. So its warm child first checks
// the edited function alone, and a fresh one, which the next edit can kill at
// no loss, then checks everything and becomes the warm one.
#include "tools/lsp/Scheduler.h"
#include "tools/audit/Wire.h"
#include "tools/audit/WordSearch.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using cujit::audit::Worker;
using llvm::StringRef;

namespace cujit::lsp {

/// By the operations of its IR, a file is large for certain or may be. In the
/// second case the time of its whole check decides.
static constexpr size_t SurelyLarge = 4000;
static constexpr size_t MaybeLarge = 500;
static constexpr std::chrono::milliseconds SlowCheck(250);
/// A warm child whose check is outdated may finish it if it is this young.
static constexpr std::chrono::milliseconds Grace(300);
static constexpr size_t MostWarm = 6;

/// A request is a list of texts, each after its length and a space.
static void put(std::string &Request, StringRef Text) {
  Request += std::to_string(Text.size()) + " ";
  Request += Text;
}

static StringRef take(StringRef &Request) {
  size_t Size = 0;
  (void)Request.consumeInteger(10, Size);
  const StringRef Text = Request.substr(1, Size);
  Request = Request.substr(1 + Size);
  return Text;
}

/// The file, its focus or "", and then for each change a path and a text.
std::string Scheduler::answer(StringRef Request) {
  const StringRef Path = take(Request);
  const StringRef Focus = take(Request);
  while (!Request.empty()) {
    const StringRef Changed = take(Request);
    Original.setBuffer(Changed, take(Request));
  }
  unsigned Offset = 0;
  return audit::encodeBuffer(llvm::to_integer(Focus, Offset)
                                 ? Original.checkAround(Path, Offset)
                                 : Original.checkBuffer(Path));
}

void Scheduler::outdate(File &Open, Due Needs) {
  Open.Needs = std::max(Open.Needs, Needs);
  if (!Open.Busy)
    return;
  Open.IsOutdated = true;
  Open.Needs = std::max(Open.Needs, Open.IsEarly ? Due::Early : Due::Again);
  if (Open.Busy == &Open.Fresh || Worker::Clock::now() - Open.Started > Grace)
    *std::exchange(Open.Busy, nullptr) = {};
}

bool Scheduler::dependsOn(const File &User, const std::string &Path) const {
  const StringRef Text = Files.at(Path).Text;
  return User.Reads.count(Path) ||
         llvm::any_of(User.Words, [&](StringRef Word) {
           return audit::holdsWord(Text, Word);
         });
}

void Scheduler::tellChildren(const std::string &Path) {
  for (File &Open : llvm::make_second_range(Files)) {
    Open.Warm.Unsent.insert(Path);
    Open.Fresh.Unsent.insert(Path);
  }
}

void Scheduler::setText(const std::string &Path, std::string Text) {
  Original.setBuffer(Path, Text);
  File &Edited = Files[Path];
  Edited.Text = std::move(Text);
  Edited.LastEdit = ++Edits;
  tellChildren(Path);
  outdate(Edited, Edited.IsLarge ? Due::Early : Due::Whole);
  for (auto &[Other, Open] : Files) {
    if (Other != Path && dependsOn(Open, Path))
      outdate(Open, Due::Again);
    else if (Other != Path && Open.Busy)
      Open.EditedMeanwhile.insert(Path);
  }
}

void Scheduler::close(const std::string &Path) {
  Original.closeBuffer(Path);
  Files.erase(Path);
  for (File &Open : llvm::make_second_range(Files)) {
    Open.Warm.Unsent.erase(Path);
    Open.Fresh.Unsent.erase(Path);
    Open.EditedMeanwhile.erase(Path);
  }
  refresh();
}

void Scheduler::refresh() {
  Original.refresh();
  for (File &Open : llvm::make_second_range(Files)) {
    Open.IsWarmStale = true;
    Open.Answers.noteSaved();
    outdate(Open, Due::Again);
  }
}

void Scheduler::start(const std::string &Path, File &Open) {
  Open.IsEarly =
      Open.Needs == Due::Early && Open.Warm.Process && Open.Answers.lastText();
  const bool UsesWarm =
      Open.IsEarly || (Open.Warm.Process && !Open.IsLarge && !Open.IsWarmStale);
  Child &Chosen = UsesWarm ? Open.Warm : Open.Fresh;
  Open.Needs = Due::Nothing;
  Open.IsOutdated = false;
  Open.EditedMeanwhile.clear();
  if (!UsesWarm) {
    Chosen = {};
    auto Answer = [this](StringRef Request) { return answer(Request); };
    if (llvm::Error Failure = Worker::start(Answer).moveInto(Chosen.Process))
      return OnReport(Path,
                      {{}, {}, {{Path, llvm::toString(std::move(Failure))}}},
                      /*IsWhole=*/true);
  }
  std::string Request;
  put(Request, Path);
  put(Request,
      Open.IsEarly
          ? std::to_string(
                Change::between(*Open.Answers.lastText(), Open.Text).Begin)
          : "");
  for (const std::string &Changed : std::exchange(Chosen.Unsent, {})) {
    put(Request, Changed);
    put(Request, Files.at(Changed).Text);
  }
  Chosen.Process->send(Request, Options.TimeLimit);
  Open.Busy = &Chosen;
  Open.Started = Worker::Clock::now();
}

/// Files that were not edited themselves take only the cores that are idle.
void Scheduler::startDue() {
  for (const bool IsEdited : {true, false}) {
    for (auto &[Path, Open] : Files) {
      if (Open.Busy || Open.Needs == Due::Nothing)
        continue;
      const size_t Running = llvm::count_if(Files, [](const auto &Entry) {
        return Entry.second.Busy != nullptr;
      });
      if (IsEdited ? Open.Needs > Due::Again : Running < Options.Threads)
        start(Path, Open);
    }
  }
}

void Scheduler::finish(const std::string &Path, File &Open) {
  Child &Done = *std::exchange(Open.Busy, nullptr);
  llvm::Expected<std::string> Answer = Done.Process->receive();
  if (Open.IsEarly)
    Open.Needs = std::max(Open.Needs, Due::Whole);
  if (!Answer) {
    Done = {};
    const std::string Why =
        "not checked: " + llvm::toString(Answer.takeError());
    if (!Open.IsEarly && !Open.IsOutdated)
      OnReport(Path, {{}, {}, {{Path, Why}}}, /*IsWhole=*/true);
    return;
  }
  if (Open.IsOutdated)
    return;
  audit::BufferReport Result = audit::decodeBuffer(*Answer);
  if (!Open.IsEarly) {
    Open.Reads = {Result.Paths.begin(), Result.Paths.end()};
    Open.Words = std::move(Result.Words);
    Open.IsLarge =
        Result.Operations > (Worker::Clock::now() - Open.Started > SlowCheck
                                 ? MaybeLarge
                                 : SurelyLarge);
    if (&Done == &Open.Fresh) {
      Open.Warm = std::exchange(Open.Fresh, {});
      Open.IsWarmStale = false;
    }
    retireIdle();
    if (llvm::any_of(Open.EditedMeanwhile, [&](const std::string &Other) {
          return dependsOn(Open, Other);
        }))
      return outdate(Open, Due::Again);
  }
  OnReport(Path,
           Open.Answers.next(Path, Open.Text, std::move(Result), Open.IsEarly),
           !Open.IsEarly);
}

void Scheduler::retireIdle() {
  std::vector<File *> Idle;
  for (File &Open : llvm::make_second_range(Files))
    if (Open.Warm.Process && !Open.Busy)
      Idle.push_back(&Open);
  llvm::sort(Idle, [](const File *Left, const File *Right) {
    return std::tie(Left->IsLarge, Left->LastEdit) >
           std::tie(Right->IsLarge, Right->LastEdit);
  });
  for (File *Open : llvm::drop_begin(Idle, std::min(MostWarm, Idle.size())))
    Open->Warm = {};
}

void Scheduler::workUntilReadable(int Input) {
  while (true) {
    // A burst of edits is checked once.
    if (!Worker::isReadable(Input))
      startDue();
    std::vector<std::pair<const std::string, File> *> Busy;
    for (auto &Entry : Files)
      if (Entry.second.Busy)
        Busy.push_back(&Entry);
    const size_t Ready = Worker::waitForAny(
        llvm::map_to_vector(
            Busy,
            [](auto *Entry) { return Entry->second.Busy->Process.get(); }),
        Input);
    if (Ready == Busy.size())
      return;
    finish(Busy[Ready]->first, Busy[Ready]->second);
  }
}

} // namespace cujit::lsp
