// Checks one file of any supported language, in this process.
#ifndef CUJIT_AUDIT_CHECKER_H
#define CUJIT_AUDIT_CHECKER_H

#include "lib/report/Finding.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <memory>

namespace cujit::audit {

/// What the command line adds to the settings that lie beside each file.
struct CheckerOptions {
  std::string Checks; ///< Globs, applied after the configured ones.
  bool Strict = false;
  /// Findings of less impact are neither reported nor fixed.
  Impact LeastImpact = Impact::Cosmetic;
  std::string ConfigFile; ///< Absolute; in place of those settings.
  /// A compile_commands.json, or its folder.
  std::string Database;
  /// Without Database, look for one in each file's parent folders and their
  /// build folders.
  bool FindDatabase = false;
  std::vector<std::string> CompilerFlags;
  /// Keep precompiled standard headers in the user's cache folder.
  bool UseCache = true;
  /// Keep each file's report there too.
  bool KeepResults = true;
  bool TraceCache = false; ///< Say on stderr which files are checked, and why.
  unsigned Threads = 1;    ///< For searching a project's files.
  std::chrono::seconds TimeLimit{60}; ///< Of processor time, for each file.
  bool DumpIr = false; ///< Print each unit, and Clang's errors, to stderr.
};

/// What the check of a file that is being edited gives.
struct BufferReport {
  /// It may hold findings in other files and, marked, suppressed ones.
  Report Found;
  /// The messages of the parser's errors in the file, sorted; and of those
  /// that are about its syntax.
  std::vector<std::string> Mistakes;
  std::vector<std::string> SyntaxErrors;
  /// Of a check around one place: the text that it speaks for.
  std::vector<Location> Covered;
  /// The files that were read or looked for, and the words sought in others.
  std::vector<std::string> Paths;
  std::vector<std::string> Words;
  /// How much C or C++ was analysed.
  size_t Operations = 0;
};

class Checker {
public:
  /// Fails if the compilation database that was named cannot be read.
  static llvm::Expected<std::unique_ptr<Checker>> create(CheckerOptions);
  ~Checker();

  /// Makes \p Text stand in for the file at \p Path, which is absolute, in
  /// the checks of every file.
  void setBuffer(llvm::StringRef Path, llvm::StringRef Text);

  /// Finds nothing if the language is not supported or no API is named.
  BufferReport checkBuffer(llvm::StringRef Path);
  /// Checks only the C or C++ function around \p Offset, parsed as in the last
  /// checkBuffer, which must have been of the same file. It gives no fixes.
  BufferReport checkAround(llvm::StringRef Path, unsigned Offset);

  /// The file is read from disk again.
  void closeBuffer(llvm::StringRef Path);

  /// Forgets settings, databases and folder listings, after files were saved.
  void refresh();

private:
  struct State;
  explicit Checker(std::unique_ptr<State> Self);
  std::unique_ptr<State> Self;
};

} // namespace cujit::audit

#endif
