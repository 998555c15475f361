// The clang-tidy module: each check is a thin handle on one shared analysis.
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "lib/tidy/Flag.h"
#include "lib/tidy/Settings.h"
#include "tools/plugin/UnitAnalysis.h"
#include "llvm/Config/llvm-config.h"
#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

using namespace clang;
using namespace clang::tidy;

namespace cujit::plugin {
namespace {

class JitCheck final : public ClangTidyCheck {
public:
  JitCheck(StringRef Name, ClangTidyContext *Context,
           std::shared_ptr<UnitAnalysis> Shared)
      : ClangTidyCheck(Name, Context), Name(Name), Context(Context),
        Analysis(std::move(Shared)), Strict(readStrictMode()) {
    Analysis->enable(Name, Strict);
    // So that --verify-config knows the key.
    if (llvm::StringSet<> *Known = Context->getOptionsCollector())
      Known->insert(cujit::tidy::WrappersKey);
  }

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    Options.store(Stored, "StrictMode", StringRef(Strict ? "true" : "false"));
    Stored[cujit::tidy::WrappersKey] = wrappers();
  }

  void registerPPCallbacks(const SourceManager &Sources, Preprocessor *,
                           Preprocessor *) override {
    Analysis->start(Sources.getDiagnostics());
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    if (llvm::Error Problem = Analysis->run(*Match.Context, wrappers().Value))
      configurationDiag("invalid %0: %1", DiagnosticIDs::Error)
          << cujit::tidy::WrappersKey << llvm::toString(std::move(Problem));
    for (const Finding &Found : Analysis->findings())
      if (Found.Check == Name)
        report(Found);
  }

private:
  // Not Options.get<bool>, whose name GCC and Clang mangle differently.
  bool readStrictMode() const {
    const StringRef Value = Options.get("StrictMode").value_or("false");
    const std::optional<bool> Truth = cujit::tidy::parseFlag(Value);
    if (!Truth)
      configurationDiag("%0.StrictMode is '%1', not true or false")
          << Name << Value;
    return Truth.value_or(false);
  }

  ClangTidyOptions::ClangTidyValue wrappers() const {
    return Context->getOptions().CheckOptions.lookup(cujit::tidy::WrappersKey);
  }

  // Always a warning: after an error, clang-tidy refuses to apply fixes.
  void report(const Finding &Found) {
    {
      const CharSourceRange Range = Analysis->rangeOf(Found.Where);
      const DiagnosticBuilder Warning = diag(Range.getBegin(), "%0");
      Warning << Found.Message << Range;
      if (Found.Repair)
        for (const Edit &Change : Found.Repair->Edits)
          Warning << FixItHint::CreateReplacement(
              Analysis->rangeOf(Change.Where), Change.Text);
    }
    for (const Note &Step : Found.Notes)
      diag(Analysis->rangeOf(Step.Where).getBegin(), "%0", DiagnosticIDs::Note)
          << Step.Message;
  }

  std::string Name;
  ClangTidyContext *Context;
  std::shared_ptr<UnitAnalysis> Analysis;
  bool Strict;
};

class JitModule final : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    // The checks made for one file find each other through this.
    auto Latest = std::make_shared<std::weak_ptr<UnitAnalysis>>();
    auto Make = [Latest](StringRef Name, ClangTidyContext *Context) {
      std::shared_ptr<UnitAnalysis> Analysis = Latest->lock();
      if (!Analysis || Analysis->hasStarted())
        *Latest = Analysis = std::make_shared<UnitAnalysis>();
      return std::make_unique<JitCheck>(Name, Context, std::move(Analysis));
    };
    for (const checks::CheckInfo &Check : checks::all())
      Factories.registerCheckFactory(Check.Name, Make);
  }
};

} // namespace

static const ClangTidyModuleRegistry::Add<JitModule>
    Registration("cujit-module", "Checks for users of CUDA's JIT libraries.");

} // namespace cujit::plugin
