// Makes proposed fixes in memory, one to a function at a time, and has the
// result parsed and analysed. Only what passes becomes a finding's fix.
#ifndef CUJIT_FIX_MENDER_H
#define CUJIT_FIX_MENDER_H

#include "lib/report/Finding.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace cujit::fix {

/// What parsing and analysing some code gives.
struct Reading {
  /// Of all checks; those that are not to be fixed are marked as suppressed.
  std::vector<Finding> Findings;
  /// The parser's errors and warnings, without their places.
  std::vector<std::string> Diagnostics;
};

/// Texts that stand in for files, by path.
using Texts = std::map<std::string, std::string>;

/// How a host reads the code again.
class Rereader {
public:
  virtual ~Rereader() = default;

  virtual std::string textOf(const std::string &Path) = 0;
  virtual std::vector<std::string> commentsIn(const std::string &Path,
                                              const std::string &Text) = 0;
  /// The diagnostics of the code as it stands.
  virtual std::vector<std::string> diagnostics() = 0;
  virtual llvm::Expected<Reading> reread(const Texts &Changed) = 0;
};

/// Replaces the proposals of \p Findings with verified fixes. A finding has one
/// exactly if it is gone once all of them are applied, and none is left to make
/// then.
void mend(std::vector<Finding> &Findings, Rereader &Host);

} // namespace cujit::fix

#endif
