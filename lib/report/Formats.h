// The printers behind Output.h, one to a file.
#ifndef CUJIT_REPORT_FORMATS_H
#define CUJIT_REPORT_FORMATS_H

#include "lib/report/Output.h"

namespace cujit::report {

void printText(const Report &Result, const RunInfo &Run, Sources &Files,
               llvm::raw_ostream &OS);
void printConcise(const Report &Result, const RunInfo &Run, Sources &Files,
                  llvm::raw_ostream &OS);
void printJson(const Report &Result, const RunInfo &Run, Sources &Files,
               llvm::raw_ostream &OS);
void printSarif(const Report &Result, const RunInfo &Run, Sources &Files,
                llvm::raw_ostream &OS);
void printGitHub(const Report &Result, Sources &Files, llvm::raw_ostream &OS);
void printGitLab(const Report &Result, Sources &Files, llvm::raw_ostream &OS);
void printMarkdown(const Report &Result, const RunInfo &Run, Sources &Files,
                   llvm::raw_ostream &OS);

/// The unified diff of some fixes.
void printDiff(llvm::ArrayRef<const Fix *> Fixes, Sources &Files,
               llvm::raw_ostream &OS);

} // namespace cujit::report

#endif
