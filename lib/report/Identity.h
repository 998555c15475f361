// What makes a finding the same one after the lines around it have moved.
// Users keep these in baselines and dashboards, so they must never change.
#ifndef CUJIT_REPORT_IDENTITY_H
#define CUJIT_REPORT_IDENTITY_H

#include "lib/report/Finding.h"
#include "lib/report/Sources.h"
#include "llvm/ADT/StringMap.h"

namespace cujit::report {

/// The finding's line of code, trimmed, as valid UTF-8.
std::string codeOf(const Finding &F, Sources &Files);

std::string withoutBlanks(llvm::StringRef Code);

/// Hashes findings, which must be given in order of place: that is what tells
/// equal lines in one function apart.
class Fingerprinter {
public:
  explicit Fingerprinter(Sources &Files) : Files(Files) {}

  std::string next(const Finding &F);

private:
  Sources &Files;
  llvm::StringMap<unsigned> Occurrences;
};

} // namespace cujit::report

#endif
