// Checks the open files, each in a process of its own: none waits for another,
// and half-typed code that crashes or hangs a parser costs one answer.
#ifndef CUJIT_LSP_SCHEDULER_H
#define CUJIT_LSP_SCHEDULER_H

#include "tools/audit/Worker.h"
#include "tools/lsp/Carry.h"
#include <map>
#include <set>

namespace cujit::lsp {

class Scheduler {
public:
  /// \p IsWhole is false for the early answer on a large file, in which only
  /// the edited function was checked anew and nothing has a fix.
  using Listener = std::function<void(const std::string &Path, const Report &,
                                      bool IsWhole)>;

  Scheduler(audit::Checker &Original, const audit::CheckerOptions &Options,
            Listener OnReport)
      : Original(Original), Options(Options), OnReport(std::move(OnReport)) {}

  void setText(const std::string &Path, std::string Text);
  void close(const std::string &Path);
  /// Files on disk have changed.
  void refresh();

  /// Checks until there is something to read from \p Input.
  void workUntilReadable(int Input);

private:
  /// A worker, which keeps what it has learnt of the project.
  struct Child {
    std::unique_ptr<audit::Worker> Process;
    /// The files whose text it has yet to be told.
    std::set<std::string> Unsent;
  };
  /// What a file needs next, from least to most urgent.
  enum class Due : uint8_t { Nothing, Again, Whole, Early };
  struct File {
    std::string Text;
    Due Needs = Due::Whole;
    uint64_t LastEdit = 0;
    /// The one that made the last whole check, and one that makes the next.
    Child Warm;
    Child Fresh;
    /// Warm holds settings or listings from before a refresh.
    bool IsWarmStale = false;

    /// The check under way, if any.
    Child *Busy = nullptr;
    bool IsEarly = false;
    bool IsOutdated = false;
    audit::Worker::Clock::time_point Started;
    /// The other files that were edited since it started.
    std::set<std::string> EditedMeanwhile;

    History Answers;
    /// What the last whole check rested on.
    std::set<std::string> Reads;
    std::vector<std::string> Words;
    bool IsLarge = false;
  };

  bool dependsOn(const File &User, const std::string &Path) const;
  void tellChildren(const std::string &Path);
  void outdate(File &Open, Due Needs);
  void startDue();
  void start(const std::string &Path, File &Open);
  std::string answer(llvm::StringRef Request);
  void finish(const std::string &Path, File &Open);
  void retireIdle();

  audit::Checker &Original; ///< Each child works on its own copy.
  const audit::CheckerOptions &Options;
  Listener OnReport;
  std::map<std::string, File> Files;
  uint64_t Edits = 0;
};

} // namespace cujit::lsp

#endif
