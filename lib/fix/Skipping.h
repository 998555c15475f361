// Tells the code that a guard may skip: what only fetches an empty log, tests
// that fetch, and shows the log.
#ifndef CUJIT_FIX_SKIPPING_H
#define CUJIT_FIX_SKIPPING_H

#include "lib/fix/Editor.h"
#include "lib/fix/Printing.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cujit::fix {

class Skipping {
public:
  /// \p Call is taken to succeed.
  Skipping(Editor &E, const Node &Call) : E(E), Call(Call) {}

  void addLog(const Node &Variable) { Logs.insert(Variable.Identity); }
  bool touchesLog(const Node &Code) const;
  /// Whether the allowed statements leave nothing but the log in \p Variable.
  bool holdsOnlyLog(const Node &Variable) const {
    return Logs.contains(Variable.Identity) &&
           !Mixed.contains(Variable.Identity);
  }
  /// Whether \p Code reads the call's status, as far as allows() has followed.
  bool touchesStatus(const Node &Code) const;

  /// Whether the statement does nothing but set variables of its function and
  /// print the log with constant text. Call it for statements in their order.
  bool allows(const Node &Statement);
  /// Whether what they print is whole lines, given that \p First comes first.
  bool printsWholeLines(const Node &First);

  /// The author has already put these statements under a test of the size.
  bool MeantForLog = false;
  /// The occurrences that the allowed statements give a value to.
  std::vector<const Node *> Stores;
  bool Allocates = false;
  bool Releases = false;
  bool Prints = false;

private:
  /// What an expression holds of the call's result.
  enum class Carried : uint8_t { Nothing, Status, Tuple };

  Carried carriedBy(const Node &Value) const;
  bool isLogText(const Node &Value) const;
  std::optional<bool> isFailureTest(const Node &Condition) const;
  bool allowsIf(const Node &If);
  bool allowsStore(const Node &Target, const Node *Value);
  bool allowsValue(const Node &Value);
  bool allowsCall(const Node &Other);
  bool allowsHelper(const Node &Other, const Node &Helper);
  bool allowsPrintout(const Node &Printer, const Printout &Printed);
  bool isUsualChecker(const Node &Other) const;
  bool mayFollowOpenLine(const Node &Place, unsigned Callers);
  bool doesMore(const Node &Code);

  Editor &E;
  const Node &Call;
  llvm::SmallPtrSet<const void *, 4> Logs;
  llvm::SmallPtrSet<const void *, 4> Mixed;
  llvm::DenseMap<const void *, Carried> Statuses;
  /// The parameters of helpers that are given a literal.
  llvm::DenseMap<const void *, llvm::StringRef> Literals;
  unsigned Depth = 0;
  bool LineIsOpen = false;
  bool PrintsText = false;
};

/// The statements right after \p Call's own that only test its status.
const Node *lastStatusTest(Editor &E, const Node &Call);

} // namespace cujit::fix

#endif
