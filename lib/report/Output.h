// Prints a report in each of the command's formats.
//
// Output is sorted here, so it does not depend on the order within the report.
// Suppressed findings stay in the report: they are counted and not shown.
// Colour follows the stream: see llvm::raw_ostream::enable_colors.
#ifndef CUJIT_REPORT_OUTPUT_H
#define CUJIT_REPORT_OUTPUT_H

#include "lib/report/Finding.h"
#include "lib/report/Sources.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdint>

namespace cujit::report {

enum class Format : uint8_t {
  Text,
  Concise,
  Json,
  Sarif,
  GitHub,
  GitLab,
  Markdown
};

struct Rule {
  llvm::StringRef Name; ///< With its "cujit-" prefix.
  llvm::StringRef Summary;
  llvm::StringRef Page; ///< In Markdown.
};

/// A distribution, as its installed or archived metadata describes it.
struct Package {
  std::string Name;
  std::string Version;
  std::string Url; ///< Empty if it names none.
  /// The archive, or the folder of its metadata.
  std::string Path;
  /// Its patch applies here: the archive's top, or site-packages.
  std::string Root;
};

/// What the command knows about a run besides its report.
struct RunInfo {
  llvm::StringRef Version;
  std::vector<Rule> Rules;        ///< Every check.
  unsigned Files = 0;             ///< Source files searched.
  unsigned Fixed = 0;             ///< Findings that --fix mended.
  unsigned Baselined = 0;         ///< Findings that a baseline held back.
  std::vector<FileError> Skipped; ///< Paths left out on purpose, and why.
  bool ListSites = false;         ///< --sites
  std::vector<Package> Packages;  ///< Each one that was read, by name.
  /// For the files that a package holds, its index in Packages.
  llvm::StringMap<unsigned> PackageOfFile;

  const Package *packageOf(llvm::StringRef Path) const {
    const auto Found = PackageOfFile.find(Path);
    return Found == PackageOfFile.end() ? nullptr : &Packages[Found->second];
  }
};

/// The report itself, for standard output.
void print(Format Kind, const Report &Result, const RunInfo &Run,
           Sources &Files, llvm::raw_ostream &OS);

/// The fixes as a unified diff, for standard output in place of print().
void printDiff(const Report &Result, Sources &Files, llvm::raw_ostream &OS);

/// One line for each of the report's errors, for standard error.
void printErrors(const Report &Result, Sources &Files, llvm::raw_ostream &OS);

/// The closing counts, for standard error.
void printSummary(const Report &Result, const RunInfo &Run,
                  llvm::raw_ostream &OS);

} // namespace cujit::report

#endif
