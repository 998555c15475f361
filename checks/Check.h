// What every check has to work with. A check observes the paths from one root
// and submits drafts; the collector turns those into findings.
#ifndef CUJIT_CHECKS_CHECK_H
#define CUJIT_CHECKS_CHECK_H

#include "checks/Draft.h"
#include "lib/analysis/CompileOptions.h"
#include "lib/analysis/Program.h"
#include "lib/analysis/Queries.h"

namespace cujit::checks {

struct ResolvedUses;

/// Where drafts and verdicts go.
class Sink {
public:
  virtual ~Sink() = default;
  virtual void submit(llvm::StringRef CheckName, Needs Wanted, Draft Found) = 0;
  /// \p Latent means that the root's callers may know better.
  virtual void judge(const ApiCall &Retrieval, Verdict Result,
                     llvm::StringRef Reason, bool Latent) = 0;
};

struct Setup {
  llvm::StringRef CheckName;
  Needs Wanted;
  Impact Usual;
  const ir::Function *Start; ///< The root's first function.
  const Program &Code;
  Sink &Output;
  bool Strict;
};

class Check : public Observer {
public:
  explicit Check(const Setup &Given) : Given(Given) {}

  /// A check with all that this one has seen, for another life that starts so.
  virtual std::unique_ptr<Check> clone() const = 0;
  /// Comes once for the whole file, with no root.
  virtual void onKernels(const ResolvedUses &) {}

protected:
  void submit(Draft Found) const {
    Found.Stake = Found.Stake.value_or(Given.Usual);
    Given.Output.submit(Given.CheckName, Given.Wanted, std::move(Found));
  }
  const ir::Function &root() const { return *Given.Start; }
  bool isInMain() const { return root().Purpose == ir::Function::Main; }

  Setup Given;
};

template <typename Kind> std::unique_ptr<Check> makeCheck(const Setup &With) {
  struct Copyable final : Kind {
    explicit Copyable(const Setup &With) : Kind(With) {}
    std::unique_ptr<Check> clone() const override {
      return std::make_unique<Copyable>(*this);
    }
  };
  return std::make_unique<Copyable>(With);
}

/// Drafts that wait for the end of the root, since any path may clear them.
template <typename Key> class Suspects {
public:
  void add(Key About, Draft Found) {
    Drafts.emplace_back(About, std::move(Found));
  }
  void clear(Key About) { Cleared.insert(About); }
  auto remaining() {
    return llvm::make_second_range(
        llvm::make_filter_range(Drafts, [this](const auto &Each) {
          return !Cleared.contains(Each.first);
        }));
  }

private:
  std::vector<std::pair<Key, Draft>> Drafts;
  llvm::DenseSet<Key> Cleared;
};

/// A check of Python's bytes as a destination, whose usual remedy breaks a
/// later np.char.array. Its drafts then say so.
class BytesCheck : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, PathView Here) override;
  void onEnd(bool Complete) override;

protected:
  /// Submits the draft at the end, with a fix for a writable buffer.
  void submitAboutBytes(Draft Found, const Write &W, PathView Here);

private:
  std::vector<Draft> Faults;
  /// For a retrieval, the call of np.char.array that gets its bytes.
  llvm::DenseMap<const ir::Op *, const ir::Op *> CharArrays;
};

ir::Span spanOf(const ir::Span *Where);
ir::Span spanOf(const ir::Op *At);
fix::Retrieval retrievalOf(const Write &W, PathView Here);
fix::Retrieval retrievalOf(const FetchedOutput &Fetched);

#define CUJIT_CHECK(Class, Name, Sureness, Stake, Summary)                     \
  std::unique_ptr<Check> make##Class(const Setup &Given);
#include "checks/Checks.def"

/// Says of each retrieval that it is safe, or why that is unknown.
std::unique_ptr<Observer> makeVerdicts(Sink &Output);

} // namespace cujit::checks

#endif
