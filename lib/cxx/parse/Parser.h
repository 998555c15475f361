// Parses C, C++ and CUDA host code with Clang, whether or not it compiles.
#ifndef CUJIT_CXX_PARSE_PARSER_H
#define CUJIT_CXX_PARSE_PARSER_H

#include "lib/api/Recognizer.h"
#include "lib/cxx/parse/Conditions.h"
#include "lib/fix/Source.h"
#include "llvm/ADT/StringMap.h"
#include <functional>
#include <memory>
#include <optional>
#include <set>

namespace cujit::cxx {

enum class Dialect : uint8_t { C, Cxx, Cuda };

struct Input {
  std::string Path; ///< Absolute.
  Dialect Language = Dialect::Cxx;
  std::vector<std::string> Flags;
  std::string Folder; ///< Where the compiler would run.
  Pins Macros;
  /// Built-in headers to include first.
  std::set<std::string> Preincludes;
  /// Whether C++ starts with the standard prelude, which is precompiled.
  bool UsePrelude = true;
  /// Only what leads to the APIs that this knows, or to a function that is
  /// wanted, is parsed. It must outlive the parse.
  const api::Recognizer *Names = nullptr;
  std::vector<std::string> Wanted;
  /// Path, or the header in it for whose sake it is parsed.
  std::string Checked;
  /// An offset in that file; if given, only the function around it is parsed,
  /// with what it needs.
  std::optional<unsigned> Focus;
  /// Gives the project's header for an #include that nothing else satisfies.
  std::function<std::string(llvm::StringRef Name)> FindHeader;
};

class ParsedFile {
public:
  struct State;
  explicit ParsedFile(std::unique_ptr<State> Self);
  ~ParsedFile();

  const Input &input() const;
  /// The syntax refers to this object.
  fix::Lowered lower(llvm::ArrayRef<std::string> Wanted = {}) const;

  /// Whether the file was included and no #if skipped that place in it.
  bool reached(llvm::StringRef Path, unsigned Offset) const;
  MacroValue macroAt(llvm::StringRef Name, llvm::StringRef Path,
                     unsigned Offset) const;

  struct Function {
    /// The stretches of it that no #if skipped.
    std::vector<Location> Parts;
    bool HasCallers = false;
  };
  /// The function around the input's focus, if there is one.
  std::optional<Function> focused() const;

  /// The messages of the errors in a file.
  std::vector<std::string> mistakesIn(llvm::StringRef Path,
                                      bool OnlyOfSyntax) const;
  /// An offset in the checked file, if its braces do not pair there.
  std::optional<unsigned> unpairedBrace() const;
  /// Counts the errors between two offsets of the file.
  size_t errorsIn(llvm::StringRef Path, unsigned Begin = 0,
                  unsigned End = ~0U) const;
  /// Built-in headers that declare names which the code lacked.
  const std::set<std::string> &missingDeclarations() const;
  struct Definition {
    std::string Path;
    std::string Name;
  };
  /// A class that \p Path lacked, because an #if in a header skipped it.
  std::optional<Definition> skippedClass(llvm::StringRef Path) const;
  /// The errors that a name declared twice can cause, in a file or in all.
  size_t clashesIn(llvm::StringRef Path) const;
  size_t clashes() const;
  /// Whether \p Name was used without a declaration.
  bool isUndeclared(llvm::StringRef Name) const;
  /// Whether \p Name was never a macro, and is no type at the top level.
  bool isUnknownWord(llvm::StringRef Name) const;

  /// Lists the errors and missing headers, for debugging.
  void printProblems(llvm::raw_ostream &OS) const;

private:
  std::unique_ptr<State> Self;
};

struct Environment {
  /// Texts that stand in for files, by absolute path.
  llvm::StringMap<std::string> Unsaved;
  /// Where results and precompiled standard headers are kept; empty for
  /// nowhere.
  std::string CacheFolder;
};

/// Fails only if Clang cannot start.
llvm::Expected<std::unique_ptr<ParsedFile>> parse(const Input &File,
                                                  const Environment &Host);

} // namespace cujit::cxx

#endif
