// The one analysis of a translation unit that serves all enabled checks.
#ifndef CUJIT_PLUGIN_UNITANALYSIS_H
#define CUJIT_PLUGIN_UNITANALYSIS_H

#include "checks/Checks.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
class DiagnosticsEngine;
} // namespace clang

namespace cujit::plugin {

class UnitAnalysis {
public:
  UnitAnalysis();
  ~UnitAnalysis();

  void enable(llvm::StringRef Check, bool Strict);

  /// Call it before the parse, to have the places of errors recorded.
  void start(clang::DiagnosticsEngine &Engine);
  bool hasStarted() const { return Started; }

  /// Does nothing after the first call. Fails if \p Wrappers is malformed.
  llvm::Error run(clang::ASTContext &Context, llvm::StringRef Wrappers);

  /// No two edits in them are equal or touch, which clang-tidy mishandles.
  llvm::ArrayRef<Finding> findings() const { return Findings; }
  clang::CharSourceRange rangeOf(const Location &Where) const;

private:
  class ErrorTap;

  checks::Options Settings;
  std::unique_ptr<ErrorTap> Errors;
  const clang::SourceManager *Sources = nullptr;
  std::vector<Finding> Findings;
  bool Started = false;
};

} // namespace cujit::plugin

#endif
