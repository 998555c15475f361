// What is recorded, and steered, while Clang parses.
#ifndef CUJIT_CXX_PARSE_LISTENERS_H
#define CUJIT_CXX_PARSE_LISTENERS_H

#include "lib/cxx/Instance.h"
#include "lib/cxx/parse/Conditions.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/PPCallbacks.h"
#include <map>
#include <set>

namespace cujit::cxx {

/// Also notes what the errors say of missing and clashing declarations.
class ErrorListener final : public DiagnosticListener {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  std::set<std::string> MissingDeclarations;
  /// The other undeclared names, each where it was first used.
  std::map<std::string, clang::SourceLocation> Undeclared;
  /// The indices of the errors that are not about meaning, but about syntax.
  std::set<size_t> OfSyntax;
  /// The errors that an unexpected declaration can cause.
  std::vector<clang::SourceLocation> Clashes;
};

/// The parts of files that the preprocessor read.
struct Coverage {
  std::vector<clang::FileID> Entered;
  std::vector<clang::SourceRange> Skipped;
  std::set<std::string> MissingHeaders;
};

/// Fills \p Seen, and undoes each #define of a macro in \p Macros.
std::unique_ptr<clang::PPCallbacks>
watchPreprocessor(clang::Preprocessor &PP, const Pins &Macros, Coverage &Seen);

} // namespace cujit::cxx

#endif
