// What every check has to work with. A check observes the paths from one root
// and submits drafts; the collector turns those into findings.
#ifndef CUJIT_CHECKS_CHECK_H
#define CUJIT_CHECKS_CHECK_H

#include "lib/analysis/Program.h"
#include "lib/analysis/Queries.h"
#include "lib/fix/Repair.h"
#include "lib/report/Finding.h"
#include "llvm/ADT/Twine.h"

namespace cujit::checks {

using namespace analysis;

/// How sure a path must be for a check's drafts to count.
enum class Needs : uint8_t {
  AnyPath,
  /// One that rests on no guess, such as that an unknown call throws.
  SurePath,
  /// Likewise, and within one call: not in a guessed order of methods.
  SureCall,
};

struct Draft {
  Place At;
  Severity Level = Severity::Warning;
  std::string Message;
  std::vector<std::pair<ir::Span, std::string>> Notes;
  /// The calls and branches that lead here, told after the notes.
  std::vector<std::pair<ir::Span, std::string>> Witness;
  /// All must succeed for there to be a fix.
  std::vector<fix::Repair> Repairs;
  std::string WhyNoFix;
  /// Its path rests on a guess.
  bool OnGuess = false;
  bool AfterFailedDestroy = false;
  /// Reported in StrictMode only.
  bool StrictOnly = false;
  /// Rests on what the root's callers do; if they are in view, they decide.
  bool Latent = false;
  /// Even a caller that is too large to follow to its end may mend it.
  bool LeftToCaller = false;
  /// It is about a retrieval's destination, which makes the site faulty.
  const ApiCall *Condemns = nullptr;

  Draft &note(const ir::Span *Where, const llvm::Twine &Text);
  Draft &note(const ir::Op *At, const llvm::Twine &Text) {
    return note(At ? &At->Where : nullptr, Text);
  }
  Draft &repair(fix::Repair Wanted) {
    Repairs.push_back(std::move(Wanted));
    return *this;
  }
};

/// How a note on a branch starts, until the condition's own text is known.
inline constexpr llvm::StringRef AssumedCondition =
    "assuming that this condition";

/// Where a check's drafts and verdicts go.
class Sink {
public:
  virtual ~Sink() = default;
  virtual void submit(llvm::StringRef CheckName, Needs Wanted, Draft Found) = 0;
  /// \p Latent means that the root's callers may know better.
  virtual void judge(const ApiCall &Retrieval, Verdict Result,
                     llvm::StringRef Reason, bool Latent) = 0;
};

struct Context {
  llvm::StringRef CheckName;
  Needs Wanted;
  const Root &Start;
  const Program &Code;
  Sink &Output;
  bool Strict;
};

class Check : public Observer {
public:
  explicit Check(const Context &Given) : Given(Given) {}

protected:
  /// A draft whose witness is the path \p S.
  static Draft draft(Place At, const State &S, Severity Level,
                     const llvm::Twine &Message);
  void submit(Draft Found) const {
    Given.Output.submit(Given.CheckName, Given.Wanted, std::move(Found));
  }

  const ir::Function &root() const { return *Given.Start.front(); }
  /// Whether the root is a guess at the order in which methods are called.
  bool followsObject() const { return Given.Start.size() > 1; }

  Context Given;
};

bool isPython(Place At);
ir::Span spanOf(const ir::Span *Where);
ir::Span spanOf(const ir::Op *At);
fix::Retrieval retrievalOf(const Write &W, const State &S);
fix::Retrieval retrievalOf(const HeldOutput &Held, const State &S);
/// Asks for a fresh writable buffer in place of the bytes that \p W fills.
fix::WritableBytes writableBytes(const Write &W, const State &S);

#define CUJIT_CHECK(Class, Name, Sureness, Summary)                            \
  std::unique_ptr<Check> make##Class(const Context &Given);
#include "checks/Checks.def"

} // namespace cujit::checks

#endif
