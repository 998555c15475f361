// Finds the parses that between them show all API calls of a C or C++ file.
#ifndef CUJIT_AUDIT_CXXFILE_H
#define CUJIT_AUDIT_CXXFILE_H

#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

class CxxFile {
public:
  /// Uses of the names in \p Wanted count before API calls.
  CxxFile(SharedInputs &Shared, std::string Path, const std::string &Text,
          const api::Recognizer &Names, llvm::ArrayRef<std::string> Wanted);

  const cxx::TokenScan &tokens() const { return Tokens; }

  /// Parses the file, or for a header that does not stand alone an includer,
  /// with each set of macros that is needed, until \p Visit returns false.
  llvm::Error
  parseEachArm(llvm::function_ref<bool(const cxx::ParsedFile &)> Visit);

  /// Each retrieval call in the text, as provisional, with the likely reason
  /// why no parse would have a verdict on it.
  std::vector<Site> retrievalSites(const llvm::StringSet<> &Called) const;

  /// Nothing is reported in it, so a header with errors is not worth the parse
  /// of an includer, which may be a whole library.
  bool IsOnlyConsulted = false;

private:
  /// A place that the preprocessor must reach.
  struct Step {
    std::string Path;
    std::vector<cxx::Arm> Arms;
    cxx::Place Where;
  };
  /// What to parse, and the #include lines that lead from it to this file.
  struct Route {
    cxx::Input Main;
    std::vector<Step> Includes;
  };
  using Parsed = std::unique_ptr<cxx::ParsedFile>;

  cxx::Input inputFor(const std::string &File);
  std::vector<Step> includersOf(const std::string &Header);
  std::vector<Route> routesThroughIncluders();
  std::vector<const cxx::Mention *> targets() const;

  llvm::Expected<Parsed> parseOnce(const cxx::Input &Main);
  void pinSkippedClass(const cxx::ParsedFile &Earlier, cxx::Pins &Macros);
  llvm::Expected<Parsed> parseMended(cxx::Input &Main);
  llvm::Expected<Parsed> reach(Route &Way, const cxx::Place *Target);
  llvm::Expected<Parsed> chooseRoute(Route &Way, const cxx::Place *Target);
  void record(const cxx::ParsedFile &File);

  SharedInputs &Shared;
  std::string Path;
  const api::Recognizer &Names;
  std::vector<std::string> Wanted;
  cxx::TokenScan Tokens;
  bool ConfiguresLibrary;
  std::set<int> Reached; ///< The arms that some parse took.
  std::set<std::tuple<std::string, std::set<std::string>, bool>> TriedMends;
  /// Of the lookalikes, and of the macros that get part of a name.
  std::set<std::string> Undeclared;
  bool HadErrors = false;
  bool HitLimit = false;
};

} // namespace cujit::audit

#endif
