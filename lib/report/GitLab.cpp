// GitLab's Code Quality report.
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "lib/report/Identity.h"
#include "lib/report/View.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace json = llvm::json;

namespace cujit::report {

void printGitLab(const Report &Result, const RunInfo &Run, Sources &Files,
                 llvm::raw_ostream &OS) {
  Fingerprinter Fingerprints(Files);
  json::Array Issues;
  for (const Finding *F : shownFindings(Result)) {
    const SourceFile &File = Files.file(F->Where.Path);
    json::Object Lines{{"begin", File.position(F->Where.Begin).Line},
                       {"end", File.position(F->Where.End).Line}};
    Issues.push_back(json::Object{
        {"check_name", F->Check},
        {"description", printable(F->Message)},
        {"content", json::Object{{"body", printable(stakeOf({{F}}, Run))}}},
        {"fingerprint", Fingerprints.next(*F)},
        {"severity", F->Level == Severity::Error ? "critical" : "minor"},
        {"location",
         json::Object{{"path", validUtf8(Files.displayPath(F->Where.Path))},
                      {"lines", std::move(Lines)}}}});
  }
  OS << llvm::formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace cujit::report
