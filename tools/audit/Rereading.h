// Verifies the fixes of one file, by making its parses again with them applied.
#ifndef CUJIT_AUDIT_REREADING_H
#define CUJIT_AUDIT_REREADING_H

#include "lib/fix/Mender.h"
#include "lib/python/Frontend.h"
#include "tools/audit/Files.h"
#include "tools/audit/Merge.h"
#include "tools/audit/SharedInputs.h"
#include <ctime>

namespace cujit::audit {

python::Dialect dialectOf(Language Kind);

class Rereading final : private fix::Rereader {
public:
  using Analyser = std::function<Report(const fix::Lowered &)>;

  Rereading(SharedInputs &Shared, const std::string &Path, Language Kind,
            Analyser Analyse)
      : Shared(Shared), Path(Path), Kind(Kind), Analyse(std::move(Analyse)) {}

  /// Keeps a parse if it is the first to propose some fix. Python has no input.
  void add(const Report &Found, llvm::ArrayRef<std::string> Diagnostics,
           std::optional<cxx::Input> Parse);
  /// Leaves those of the parses' merged findings a fix whose fix passes.
  void verifyFixes(std::vector<Finding> &Findings);

private:
  std::string textOf(const std::string &File) override;
  std::vector<std::string> commentsIn(const std::string &File,
                                      const std::string &Text) override;
  std::vector<std::string> diagnostics() override { return FirstDiagnostics; }
  llvm::Expected<fix::Reading> reread(const fix::Texts &Changed) override;
  llvm::Expected<fix::Reading> readAll();

  SharedInputs &Shared;
  const std::string &Path;
  Language Kind;
  Analyser Analyse;
  const std::clock_t Start = std::clock();
  std::set<std::pair<Location, std::string>> Seen;
  std::vector<std::optional<cxx::Input>> Parses;
  Merger First;
  std::vector<std::string> FirstDiagnostics;
};

} // namespace cujit::audit

#endif
