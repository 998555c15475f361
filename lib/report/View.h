// A report's contents, selected and ordered for showing.
#ifndef CUJIT_REPORT_VIEW_H
#define CUJIT_REPORT_VIEW_H

#include "lib/report/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cujit::report {

llvm::StringRef name(Severity Level);
llvm::StringRef name(Impact Stake);
llvm::StringRef meaning(Impact Stake);
llvm::StringRef name(Verdict Result);

/// As in "the launch of 'saxpy'".
std::string subjectOf(const LaunchSite &Launch);

/// "1 file", "2 files".
std::string plural(size_t Count, llvm::StringRef Noun);

/// These are ordered by place; findings at one place, worst first.
std::vector<const Finding *> shownFindings(const Report &Result);
std::vector<const Finding *> suppressedFindings(const Report &Result);
std::vector<const Site *> sortedSites(const Report &Result);
std::vector<const LaunchSite *> sortedLaunches(const Report &Result);
std::vector<const FileError *> sortedErrors(llvm::ArrayRef<FileError> Errors);

/// The findings on one call, which people see as one.
struct Group {
  std::vector<const Finding *> Findings; ///< Worst first, never empty.

  const Finding &worst() const { return *Findings.front(); }
  /// The worst of them all.
  Impact impact() const;
  /// These leave out repeats.
  std::vector<llvm::StringRef> checks() const;
  std::vector<const Note *> notes() const;
  std::vector<const Fix *> fixes() const;
  std::vector<llvm::StringRef> reasonsForNoFix() const;
};

std::vector<Group> shownGroups(const Report &Result);

} // namespace cujit::report

#endif
