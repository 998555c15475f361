#include "lib/tidy/NoLint.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

using clang::DiagnosticsEngine;
using llvm::StringRef;

namespace cujit::tidy {

/// clang-tidy's handler ends a line only at LF.
static std::string withLineFeeds(StringRef Source) {
  std::string Text = Source.str();
  for (size_t At = 0; At < Text.size(); ++At)
    if (Text[At] == '\r' && Text[At + 1] != '\n')
      Text[At] = '\n';
  return Text;
}

/// clang-tidy's handler judges only diagnostics in flight, so this sends one.
class NoLintComments::Matcher final : public clang::DiagnosticConsumer {
public:
  explicit Matcher(StringRef Source)
      : Text(withLineFeeds(Source)), File("source", Text) {
    DiagnosticsEngine &Engine = File.get().getDiagnostics();
    Engine.setClient(this, /*ShouldOwnClient=*/false);
    Probe = Engine.getCustomDiagID(DiagnosticsEngine::Warning, "probe");
  }

  bool suppresses(StringRef Name, unsigned Offset) {
    const clang::SourceManager &Sources = File.get();
    Check = Name;
    Suppressed = false;
    Sources.getDiagnostics().Report(
        Sources.getComposedLoc(Sources.getMainFileID(),
                               std::min<size_t>(Offset, Text.size())),
        Probe);
    return Suppressed;
  }

  std::string problem() const {
    if (Unmatched.empty())
      return "";
    const clang::tooling::DiagnosticMessage &First = Unmatched.front().Message;
    const size_t Line =
        StringRef(Text).take_front(First.FileOffset).count('\n') + 1;
    return "line " + std::to_string(Line) + ": " + First.Message;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    Suppressed = Handler.shouldSuppress(Level, Info, Check, Unmatched,
                                        /*AllowIO=*/true,
                                        /*EnableNoLintBlocks=*/true);
  }

private:
  std::string Text;
  clang::SourceManagerForFile File;
  clang::tidy::NoLintDirectiveHandler Handler;
  llvm::SmallVector<clang::tooling::Diagnostic, 0> Unmatched;
  unsigned Probe = 0;
  StringRef Check;
  bool Suppressed = false;
};

NoLintComments::NoLintComments(StringRef Text) {
  // In two pieces, or it would hide this line from clang-tidy.
  if (Text.contains("NO"
                    "LINT"))
    Comments = std::make_unique<Matcher>(Text);
}

NoLintComments::~NoLintComments() = default;

bool NoLintComments::suppresses(StringRef Check, unsigned Offset) {
  if (!Comments)
    return false;
  const bool Result = Comments->suppresses(Check, Offset);
  Problem = Comments->problem();
  return Result;
}

} // namespace cujit::tidy
