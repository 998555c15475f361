#include "tools/plugin/UnitAnalysis.h"
#include "lib/cxx/Frontend.h"
#include "lib/cxx/MacroUses.h"
#include "lib/tidy/NoLint.h"
#include "tools/plugin/Reparse.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace clang;

namespace cujit::plugin {

/// While it lives, it stands between Clang and clang-tidy and notes the errors.
class UnitAnalysis::ErrorTap final : public DiagnosticConsumer {
public:
  explicit ErrorTap(DiagnosticsEngine &Engine)
      : Engine(&Engine), Next(Engine.getClient()), Owned(Engine.takeClient()) {
    Engine.setClient(this, /*ShouldOwnClient=*/false);
  }
  ~ErrorTap() override {
    Engine->setClient(Next, /*ShouldOwnClient=*/Owned.release() != nullptr);
  }

  void EndSourceFile() override { Next->EndSourceFile(); }
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    // A warning that -Werror raised has dropped no code.
    if (Level >= DiagnosticsEngine::Error && Info.getLocation().isValid() &&
        Engine->getDiagnosticIDs()
            ->getWarningOptionForDiag(Info.getID())
            .empty())
      Places.push_back(Info.getLocation());
    Next->HandleDiagnostic(Level, Info);
  }

  std::vector<SourceLocation> Places;

private:
  IntrusiveRefCntPtr<DiagnosticsEngine> Engine;
  DiagnosticConsumer *Next;
  std::unique_ptr<DiagnosticConsumer> Owned;
};

UnitAnalysis::UnitAnalysis() = default;
UnitAnalysis::~UnitAnalysis() = default;

void UnitAnalysis::enable(StringRef Check, bool Strict) {
  Settings.Enabled.insert(Check);
  if (Strict)
    Settings.Strict.insert(Check);
}

void UnitAnalysis::start(DiagnosticsEngine &Engine) {
  if (!std::exchange(Started, true))
    Errors = std::make_unique<ErrorTap>(Engine);
}

/// Joins edits that touch, and gives all the edits of findings that share one
/// to the first of those findings.
static void emitEditsOnce(std::vector<Finding> &Findings) {
  std::vector<std::pair<Edit, unsigned>> All;
  for (const auto &[Index, Found] : llvm::enumerate(Findings))
    if (Found.Repair)
      for (Edit &Change : std::exchange(Found.Repair->Edits, {}))
        All.emplace_back(std::move(Change), Index);
  llvm::stable_sort(All, [](const auto &Left, const auto &Right) {
    return Left.first.Where < Right.first.Where;
  });

  llvm::IntEqClasses Groups(Findings.size());
  std::vector<std::pair<Edit, unsigned>> Joined;
  std::vector<Edit> Parts;
  for (const auto &[Change, Owner] : All) {
    Edit *Last = Joined.empty() ? nullptr : &Joined.back().first;
    if (!Last || Last->Where.Path != Change.Where.Path ||
        Last->Where.End < Change.Where.Begin) {
      Joined.emplace_back(Change, Owner);
      Parts = {Change};
      continue;
    }
    Groups.join(Joined.back().second, Owner);
    if (llvm::is_contained(Parts, Change))
      continue;
    Parts.push_back(Change);
    Last->Where.End = Change.Where.End;
    Last->Text += Change.Text;
  }
  for (auto &[Change, Owner] : Joined)
    Findings[Groups.findLeader(Owner)].Repair->Edits.push_back(
        std::move(Change));
}

llvm::Error UnitAnalysis::run(ASTContext &Context, StringRef Wrappers) {
  if (!Errors)
    return llvm::Error::success();
  const std::vector<SourceLocation> Places = std::move(Errors->Places);
  Errors.reset();
  Sources = &Context.getSourceManager();
  llvm::Expected<api::Recognizer> Names =
      api::Recognizer::withWrappers(Wrappers);
  if (!Names)
    return Names.takeError();
  // Clang then drops code without a word, and clang-tidy has failed already.
  if (Context.getDiagnostics().hasFatalErrorOccurred())
    return llvm::Error::success();

  auto Analyse = [&](ASTContext &Parsed, ArrayRef<SourceLocation> Errors) {
    const fix::Lowered Code = cxx::lower(Parsed, *Names, Errors);
    llvm::StringMap<tidy::NoLintComments> Comments;
    checks::Options Options = Settings;
    Options.IsSuppressed = [&](const Finding &Found, const ir::Span &Whole) {
      auto IsCovered = [&](const Location &Where) {
        return Comments
            .try_emplace(Where.Path,
                         textOf(Parsed.getSourceManager(), Where.Path))
            .first->second.suppresses(Found.Check, Where.Begin);
      };
      return IsCovered(Found.Where) ||
             llvm::any_of(cxx::macroUsesOf(*Code.Syntax, Found.Where, Whole),
                          IsCovered);
    };
    return checks::run(Code, Options, nullptr).Findings;
  };
  Findings = Analyse(Context, Places);
  verifyFixes(Findings, *Sources, Analyse);
  // clang-tidy hides, and counts, only those with a comment on their own line.
  llvm::erase_if(Findings, [&](const Finding &Found) {
    return Found.Suppressed &&
           !tidy::NoLintComments(textOf(*Sources, Found.Where.Path))
                .suppresses(Found.Check, Found.Where.Begin);
  });
  // Findings in headers may be filtered out, and their edits with them.
  llvm::stable_sort(Findings, [&](const Finding &Left, const Finding &Right) {
    return Sources->isInMainFile(rangeOf(Left.Where).getBegin()) >
           Sources->isInMainFile(rangeOf(Right.Where).getBegin());
  });
  emitEditsOnce(Findings);
  return llvm::Error::success();
}

CharSourceRange UnitAnalysis::rangeOf(const Location &Where) const {
  const FileID File = fileAt(*Sources, Where.Path);
  if (File.isInvalid())
    return {};
  return CharSourceRange::getCharRange(
      Sources->getComposedLoc(File, Where.Begin),
      Sources->getComposedLoc(File, Where.End));
}

} // namespace cujit::plugin
