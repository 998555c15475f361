#include "tools/audit/Rereading.h"
#include "lib/cxx/Unparsed.h"

namespace cujit::audit {

python::Dialect dialectOf(Language Kind) {
  if (Kind == Language::Notebook)
    return python::Dialect::Notebook;
  return Kind == Language::Cython ? python::Dialect::Cython
                                  : python::Dialect::Python;
}

void Rereading::add(const Report &Found,
                    llvm::ArrayRef<std::string> Diagnostics,
                    std::optional<cxx::Input> Parse) {
  bool Proposes = false;
  for (const Finding &Each : Found.Findings)
    Proposes |= Seen.emplace(Each.Where, Each.Check).second && Each.Repair;
  if (!Proposes)
    return;
  Parses.push_back(std::move(Parse));
  First.add({Found.Findings, {}, {}});
  llvm::append_range(FirstDiagnostics, Diagnostics);
}

std::string Rereading::textOf(const std::string &File) {
  return llvm::expectedToOptional(Shared.read(File)).value_or("");
}

std::vector<std::string> Rereading::commentsIn(const std::string &,
                                               const std::string &Text) {
  return isPythonFamily(Kind) ? python::commentsIn(Text, dialectOf(Kind))
                              : cxx::commentsIn(Text);
}

llvm::Expected<fix::Reading> Rereading::readAll() {
  const api::Recognizer &Names = Shared.settingsFor(Path).Names;
  fix::Reading Result;
  Merger Merged;
  for (const std::optional<cxx::Input> &Each : Parses) {
    std::unique_ptr<cxx::ParsedFile> Parsed;
    if (Each)
      if (llvm::Error Problem =
              cxx::parse(*Each, Shared.environment()).moveInto(Parsed))
        return Problem;
    llvm::Expected<fix::Lowered> Code =
        Parsed ? Parsed->lower()
               : python::lower(Path, textOf(Path), dialectOf(Kind), Names);
    if (!Code)
      return Code.takeError();
    llvm::append_range(Result.Diagnostics, Code->Diagnostics);
    Merged.add(Analyse(*Code));
  }
  Result.Findings = Merged.take().Findings;
  return Result;
}

llvm::Expected<fix::Reading> Rereading::reread(const fix::Texts &Changed) {
  // Stopping in time keeps the findings, and the fixes that have passed.
  if (std::clock() - Start >
      Shared.options().TimeLimit.count() * CLOCKS_PER_SEC * 4 / 5)
    return llvm::createStringError(
        "no time was left to verify it (see --timeout)");
  std::map<std::string, std::optional<std::string>> Before;
  for (const auto &[File, Text] : Changed) {
    if (Shared.environment().Unsaved.contains(File))
      Before[File] = textOf(File);
    else
      Before[File].reset();
    Shared.setUnsaved(File, Text);
  }
  llvm::Expected<fix::Reading> Result = readAll();
  for (auto &[File, Text] : Before) {
    if (Text)
      Shared.setUnsaved(File, std::move(*Text));
    else
      Shared.dropUnsaved(File);
  }
  return Result;
}

void Rereading::verifyFixes(std::vector<Finding> &Findings) {
  std::vector<Finding> Verified = First.take().Findings;
  fix::mend(Verified, *this);
  std::map<std::pair<Location, std::string>, Finding *> ByPlace;
  for (Finding &Each : Verified)
    ByPlace[{Each.Where, Each.Check}] = &Each;
  for (Finding &Found : Findings)
    if (const auto Same = ByPlace.find({Found.Where, Found.Check});
        Same != ByPlace.end() && Same->second->Suppressed == Found.Suppressed) {
      Found.Repair = std::move(Same->second->Repair);
      Found.WhyNoFix = std::move(Same->second->WhyNoFix);
    }
}

} // namespace cujit::audit
