// Skips device code when the launcher had to stand in for a CUDA toolkit, whose
// device library it does not declare.
#include "lib/cxx/parse/Declarations.h"
#include "lib/cxx/parse/DeviceCode.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cujit::plugin {
namespace {

class DeviceSkipper final : public ASTConsumer {
  bool shouldSkipFunctionBody(Decl *D) override {
    return cxx::isDeviceCode(*D);
  }
};

class HostOnlyAction final : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Instance,
                 const std::vector<std::string> &) override {
    return llvm::is_contained(Instance.getPreprocessorOpts().Includes,
                              cxx::CudaPrelude);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Instance,
                                                 StringRef) override {
    Instance.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<DeviceSkipper>();
  }
};

} // namespace

static const FrontendPluginRegistry::Add<HostOnlyAction>
    Registration("cujit-host-only", "Skips the bodies of device functions.");

} // namespace cujit::plugin
