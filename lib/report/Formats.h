// The printers behind Output.h, one to a file.
#ifndef CUJIT_REPORT_FORMATS_H
#define CUJIT_REPORT_FORMATS_H

#include "lib/report/Output.h"
#include "lib/report/View.h"

namespace cujit::report {

/// As in "impact: leaks; package: warp-lang 1.20.1".
std::string stakeOf(const Group &Call, const RunInfo &Run);

void printText(const Report &Result, const RunInfo &Run, Sources &Files,
               llvm::raw_ostream &OS);
void printConcise(const Report &Result, const RunInfo &Run, Sources &Files,
                  llvm::raw_ostream &OS);
void printJson(const Report &Result, const RunInfo &Run, Sources &Files,
               llvm::raw_ostream &OS);
void printSarif(const Report &Result, const RunInfo &Run, Sources &Files,
                llvm::raw_ostream &OS);
void printGitHub(const Report &Result, const RunInfo &Run, Sources &Files,
                 llvm::raw_ostream &OS);
void printGitLab(const Report &Result, const RunInfo &Run, Sources &Files,
                 llvm::raw_ostream &OS);
void printMarkdown(const Report &Result, const RunInfo &Run, Sources &Files,
                   llvm::raw_ostream &OS);

/// The unified diff of some fixes.
void printDiff(llvm::ArrayRef<const Fix *> Fixes, Sources &Files,
               llvm::raw_ostream &OS);

} // namespace cujit::report

#endif
