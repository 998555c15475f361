#include "tools/audit/Audit.h"
#include "lib/files/Archived.h"
#include "tools/audit/Merge.h"
#include "tools/audit/ResultCache.h"
#include "tools/audit/Wire.h"
#include "tools/audit/Worker.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <numeric>

using llvm::StringRef;

namespace cujit::audit {

static constexpr unsigned MostRounds = 10;

Audit::Audit(SharedInputs &Shared, const Selection &Files, AuditOptions Options)
    : Shared(Shared), Files(Files), Options(std::move(Options)),
      Reports(Files.Candidates.size()) {}

void Audit::checkEach(llvm::ArrayRef<size_t> Jobs) {
  auto Fail = [&](size_t Job, llvm::Error Why) {
    Reports[Job] = {};
    Reports[Job].Errors.push_back(
        {Files.Candidates[Job].Path,
         "not checked: " + llvm::toString(std::move(Why))});
  };
  ResultCache Cache(Shared);
  std::vector<size_t> Waiting;
  for (auto [Job, Known] :
       llvm::zip(Jobs, Cache.find(llvm::map_to_vector(Jobs, [&](size_t Job) {
         return Files.Candidates[Job].Path;
       })))) {
    if (Known)
      Reports[Job] = std::move(*Known);
    else
      Waiting.push_back(Job);
  }
  if (Waiting.empty())
    return;
  // The largest go first, so that no worker is left with one at the end.
  llvm::stable_sort(Waiting, [&](size_t Left, size_t Right) {
    return Files.Candidates[Left].Text.size() <
           Files.Candidates[Right].Text.size();
  });

  std::vector<std::unique_ptr<Worker>> Idle;
  std::vector<std::pair<std::unique_ptr<Worker>, size_t>> Busy;
  while (!Waiting.empty() || !Busy.empty()) {
    if (!Waiting.empty() && Busy.size() < Options.Workers) {
      const size_t Job = Waiting.back();
      Waiting.pop_back();
      if (Idle.empty()) {
        auto Started = Worker::start(
            [&](StringRef Path) { return Cache.check(Path.str()); });
        if (!Started) {
          Fail(Job, Started.takeError());
          continue;
        }
        Idle.push_back(std::move(*Started));
      }
      Idle.back()->send(Files.Candidates[Job].Path, Shared.options().TimeLimit);
      Busy.emplace_back(std::move(Idle.back()), Job);
      Idle.pop_back();
      continue;
    }
    const auto Done =
        Busy.begin() + Worker::waitForAny(llvm::map_to_vector(
                           Busy, [](auto &Task) { return Task.first.get(); }));
    if (llvm::Expected<std::string> Answer = Done->first->receive()) {
      Reports[Done->second] = decode(*Answer);
      Idle.push_back(std::move(Done->first));
    } else {
      Fail(Done->second, Answer.takeError());
    }
    Busy.erase(Done);
    if (Options.Progress)
      Options.Progress(Jobs.size() - Waiting.size() - Busy.size(), Jobs.size());
  }
  Cache.prune();
}

void Audit::check() {
  // Fixes then refer to the text that was read, whatever happens on disk.
  for (const Candidate &File : Files.Candidates)
    Shared.setUnsaved(File.Path, File.Text);
  std::vector<size_t> Jobs(Reports.size());
  std::iota(Jobs.begin(), Jobs.end(), 0);
  checkEach(Jobs);
}

void Audit::checkAffected(const std::set<std::string> &Changed) {
  auto IsChanged = [&](const auto &Item) {
    return Changed.count(Item.Where.Path) != 0;
  };
  std::vector<size_t> Jobs;
  for (size_t Job = 0; Job < Reports.size(); ++Job)
    if (Changed.count(Files.Candidates[Job].Path) ||
        llvm::any_of(Reports[Job].Sites, IsChanged) ||
        llvm::any_of(Reports[Job].Findings, [&](const Finding &Found) {
          return IsChanged(Found) || llvm::any_of(Found.Notes, IsChanged) ||
                 (Found.Repair && llvm::any_of(Found.Repair->Edits, IsChanged));
        }))
      Jobs.push_back(Job);
  checkEach(Jobs);
}

Report Audit::report() const {
  Merger Merged;
  Merged.add({{}, {}, Files.Errors});
  Merged.add({{}, {}, WriteErrors});
  if (Shared.databaseError())
    Merged.add({{}, {}, {*Shared.databaseError()}});
  // A file's own check knows it best, so its findings come first.
  for (const bool Own : {true, false}) {
    for (size_t Job = 0; Job < Reports.size(); ++Job) {
      Report Part = Reports[Job];
      auto IsLeftOut = [&](const auto &Item) {
        return (Item.Where.Path == Files.Candidates[Job].Path) != Own ||
               !Files.holds(Item.Where.Path);
      };
      llvm::erase_if(Part.Findings, IsLeftOut);
      llvm::erase_if(Part.Sites, IsLeftOut);
      llvm::erase_if(Part.Launches, IsLeftOut);
      for (Finding &Found : Part.Findings) {
        if (Found.Repair && !llvm::all_of(Found.Repair->Edits, [&](auto &E) {
              return Files.mayWrite(E.Where.Path);
            })) {
          Found.Repair.reset();
          Found.WhyNoFix = "it would edit a file outside the paths given";
        }
      }
      Merged.add(std::move(Part));
    }
  }
  return Merged.take();
}

bool Audit::mendOnce(bool InArchives) {
  const llvm::StringMap<std::string> &Pinned = Shared.environment().Unsaved;
  std::map<std::string, std::vector<Edit>> Edits;
  std::set<std::string> Changed;
  for (const Finding &Found : report().Findings) {
    if (!Found.Repair || Found.Suppressed)
      continue;
    std::set<std::string> Paths;
    for (const Edit &Change : Found.Repair->Edits)
      Paths.insert(Change.Where.Path);
    if (!InArchives && llvm::any_of(Paths, files::isArchived))
      continue;
    Changed.insert(Paths.begin(), Paths.end());
    // A file that a worker read from disk is pinned below, and mended next
    // time.
    if (!llvm::all_of(Paths, [&](StringRef P) { return Pinned.contains(P); }))
      continue;
    for (const Edit &Change : Found.Repair->Edits)
      Edits[Change.Where.Path].push_back(Change);
    if (Paths.size() > 1)
      Entangled.insert(Paths.begin(), Paths.end());
    if (!Paths.empty())
      ++FixedIn[*Paths.begin()];
  }

  bool Advanced = false;
  for (const std::string &Path : Changed) {
    const auto Text = llvm::expectedToOptional(Shared.read(Path));
    if (!Text)
      continue;
    fix::EditedFile &File = Edited.try_emplace(Path, Path, *Text).first->second;
    if (llvm::Error Problem = File.apply(Edits[Path]))
      WriteErrors.push_back(
          {Path, "not fixed: " + llvm::toString(std::move(Problem))});
    Advanced |= !Pinned.contains(Path) || File.text() != *Text;
    Shared.setUnsaved(Path, File.text());
  }
  if (Advanced)
    checkAffected(Changed);
  return Advanced;
}

void Audit::mend(bool InArchives) {
  // Each file's fixes leave nothing to fix, but files can share a header.
  for (unsigned Round = 0; Round < MostRounds && mendOnce(InArchives);)
    ++Round;
}

void Audit::save() {
  std::vector<std::vector<const fix::EditedFile *>> Groups(1);
  for (const auto &[Path, File] : Edited)
    if (File.text() != File.original())
      (Entangled.count(Path) ? Groups.front() : Groups.emplace_back())
          .push_back(&File);
  std::set<std::string> Unwritten;
  for (const std::vector<const fix::EditedFile *> &Group : Groups) {
    const std::optional<FileError> Problem = fix::save(Group);
    if (!Problem)
      continue;
    WriteErrors.push_back({Problem->Path, "not fixed: " + Problem->Message});
    for (const fix::EditedFile *File : Group)
      Unwritten.insert(File->path());
  }
  for (const std::string &Path : Unwritten) {
    Edited.erase(Path);
    Shared.dropUnsaved(Path);
  }
  if (!Unwritten.empty())
    checkAffected(Unwritten);
}

unsigned Audit::fixed() const {
  unsigned Count = 0;
  for (const auto &[Path, File] : Edited)
    if (File.text() != File.original() && FixedIn.count(Path))
      Count += FixedIn.at(Path);
  return Count;
}

} // namespace cujit::audit
