// The project's own JSON report; docs/formats.md is its contract.
#include "llvm/Support/JSON.h"
#include "lib/report/Escape.h"
#include "lib/report/Formats.h"
#include "lib/report/View.h"

using llvm::json::OStream;

namespace cujit::report {

static void writeLine(OStream &J, const Location &Where, Sources &Files) {
  const SourceFile &File = Files.file(Where.Path);
  J.attribute("path", validUtf8(Files.displayPath(Where.Path)));
  if (std::optional<unsigned> Cell = File.cell(Where.Begin))
    J.attribute("cell", *Cell);
  J.attribute("line", File.position(Where.Begin).Line);
}

static void writePlace(OStream &J, const Location &Where, Sources &Files) {
  writeLine(J, Where, Files);
  J.attribute("column", Files.file(Where.Path).position(Where.Begin).Column);
}

static void writeFinding(OStream &J, const Finding &F, Sources &Files) {
  J.attribute("check", F.Check);
  writePlace(J, F.Where, Files);
  J.attribute("severity", name(F.Level));
  J.attribute("impact", name(F.Stake));
  J.attribute("message", validUtf8(F.Message));
  J.attribute("fixable", F.Repair.has_value());
  if (!F.Repair && !F.WhyNoFix.empty())
    J.attribute("whyNoFix", validUtf8(F.WhyNoFix));
  J.attributeArray("notes", [&] {
    for (const Note &Step : F.Notes)
      J.object([&] {
        writePlace(J, Step.Where, Files);
        J.attribute("message", validUtf8(Step.Message));
      });
  });
}

template <typename Call>
static void writeSite(OStream &J, const Call &S, Sources &Files) {
  J.attribute("api", validUtf8(S.Api));
  writeLine(J, S.Where, Files);
  if constexpr (std::is_same_v<Call, LaunchSite>)
    J.attribute("kernel", validUtf8(S.Kernel));
  J.attribute("verdict", name(S.Result));
  J.attribute("reason", validUtf8(S.Reason));
}

static void writeError(OStream &J, const FileError &Error, Sources &Files) {
  J.attribute("path", validUtf8(Files.displayPath(Error.Path)));
  J.attribute("message", validUtf8(Error.Message));
}

static void writePackage(OStream &J, const Package &Read, Sources &Files) {
  J.attribute("name", validUtf8(Read.Name));
  J.attribute("version", validUtf8(Read.Version));
  J.attribute("url", validUtf8(Read.Url));
  J.attribute("path", validUtf8(Files.displayPath(Read.Path)));
}

static void writeSkipped(OStream &J, const FileError &Left, Sources &Files) {
  J.attribute("path", validUtf8(Files.displayPath(Left.Path)));
  J.attribute("reason", validUtf8(Left.Message));
}

void printJson(const Report &Result, const RunInfo &Run, Sources &Files,
               llvm::raw_ostream &OS) {
  OStream J(OS, /*IndentSize=*/2);
  auto WriteList = [&](llvm::StringRef Key, const auto &Items, auto Write) {
    J.attributeArray(Key, [&] {
      for (const auto *Item : Items)
        J.object([&] { Write(J, *Item, Files); });
    });
  };
  J.object([&] {
    J.attribute("version", 1);
    WriteList("findings", shownFindings(Result),
              [&](OStream &, const Finding &F, Sources &) {
                writeFinding(J, F, Files);
                if (const Package *Holder = Run.packageOf(F.Where.Path))
                  J.attribute("package", validUtf8(Holder->Name));
              });
    WriteList("sites", sortedSites(Result), writeSite<Site>);
    WriteList("launches", sortedLaunches(Result), writeSite<LaunchSite>);
    WriteList("errors", sortedErrors(Result.Errors), writeError);
    WriteList("packages", llvm::make_pointer_range(Run.Packages), writePackage);
    WriteList("skipped", sortedErrors(Run.Skipped), writeSkipped);
  });
  OS << '\n';
}

} // namespace cujit::report
