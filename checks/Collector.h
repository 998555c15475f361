// Gathers drafts and verdicts from every root and settles them into a report.
#ifndef CUJIT_CHECKS_COLLECTOR_H
#define CUJIT_CHECKS_COLLECTOR_H

#include "checks/Check.h"
#include "checks/Checks.h"

namespace cujit::checks {

class Collector : public Sink {
  struct Entry;
  struct Opinion;

public:
  Collector(const fix::Lowered &File, const Options &Settings);

  bool isStrict(llvm::StringRef CheckName) const {
    return Settings.Strict.contains(CheckName);
  }
  bool isOwn(const ir::Span &Where) const {
    return OwnFiles.contains(Where.Path);
  }
  /// What a root has submitted so far.
  struct Progress {
    std::vector<Entry> Entries;
    std::vector<Opinion> Opinions;
  };
  void beginRoot(const Root &Start);
  Progress progress() const;
  /// Gives the new root what another life, which starts alike, had submitted.
  void resume(const Progress &Earlier);
  void endRoot(const llvm::DenseSet<const ir::Function *> &Entered,
               bool Complete);

  void submit(llvm::StringRef CheckName, Needs Wanted, Draft Found) override;
  void judge(const ApiCall &Retrieval, Verdict Result, llvm::StringRef Reason,
             bool Latent) override;

  /// The roots whose retrievals only a caller can decide, with none in view.
  std::vector<const ir::Function *> awaitingCallers() const;
  /// Leaves to its callers whatever they could overrule in that root.
  void assumeCallers(const ir::Function &Fn) {
    SeenFromCaller.push_back(Fn.Where);
  }
  Report finish();

private:
  /// Which root saw something, and whether a caller of that root overrules it.
  struct Standing {
    const ir::Function *Root = nullptr;
    bool Latent = false;
    bool FromLife = false;
  };
  struct Entry {
    llvm::StringRef Check;
    ir::Span Where;
    std::string Function;
    Draft Found;
    Standing From;
    ir::Span Whole; ///< The call at Where, or the use of the macro that has it.
  };
  struct Opinion {
    const api::Function *Api;
    ir::Span Where;
    Verdict Result;
    std::string Reason;
    Standing From;

    bool isSafeAt(const Opinion &Other) const {
      return Result == Verdict::Safe && Where == Other.Where &&
             Api == Other.Api;
    }
  };

  enum class Weight : uint8_t;

  void endRepetition();
  Weight weigh(const Opinion &Each) const;
  bool isOverruled(const Standing &From) const;
  bool isShownSafe(const ir::Span &Where) const;
  std::vector<Entry> settleEntries() const;
  std::vector<Site> settleSites() const;

  const ir::Unit &Main;
  fix::Source &Syntax;
  const Options &Settings;
  llvm::StringSet<> OwnFiles;
  Root Current;
  size_t FirstEntryOfRoot = 0;
  size_t FirstOpinionOfRoot = 0;
  std::vector<Entry> Entries;
  std::vector<Opinion> Opinions;
  /// Functions, by place, that were analysed in full as part of a caller.
  std::vector<ir::Span> SeenFromCaller;
  /// Likewise, but from a caller that ran out of steps.
  std::vector<ir::Span> PartlySeenFromCaller;
  bool RanOutOfSteps = false;
};

} // namespace cujit::checks

#endif
