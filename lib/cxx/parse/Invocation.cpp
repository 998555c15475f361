#include "lib/cxx/parse/Invocation.h"
#include "lib/cxx/parse/Declarations.h"
#include "lib/cxx/parse/HeaderFileSystem.h"
#include "lib/files/Archived.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#if LLVM_VERSION_MAJOR >= 22
#include "clang/Driver/CreateInvocationFromArgs.h"
#else
#include "clang/Frontend/Utils.h"
#endif

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cujit::cxx {
namespace {

class FirstError final : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (Level >= clang::DiagnosticsEngine::Error && Message.empty())
      Info.FormatDiagnostic(Message);
  }

  llvm::SmallString<128> Message;
};

} // namespace

/// Stands for `-x cuda`, on which the driver would insist on a toolkit.
static constexpr StringRef CudaMark = "-D__cujit_cuda__";

/// An installed program carries Clang's own headers; a built one borrows them.
static std::string resourceFolder() {
  static int Anchor;
  llvm::SmallString<256> Path(fs::getMainExecutable("cujit-tidy", &Anchor));
  llvm::sys::path::append(Path, "../../lib/cujit-tidy/clang");
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return fs::is_directory(Path + "/include") ? Path.str().str()
                                             : CUJIT_CLANG_RESOURCE_DIR;
}

std::string toolkitHeaders() {
  using llvm::sys::Process;
  const std::string Home =
      Process::GetEnv("CUDA_HOME")
          .value_or(Process::GetEnv("CUDA_PATH").value_or("/usr/local/cuda"));
  // NVIDIA's wheels can leave out the folder that the runtime's header needs.
  if (Home.empty() || !fs::exists(Home + "/include/crt/host_defines.h"))
    return "";
  return Home + "/include";
}

static std::string pinFlag(const std::string &Name, MacroValue Pin) {
  if (Pin.Is == MacroValue::Undefined)
    return "-U" + Name;
  if (Pin.Is == MacroValue::Empty)
    return "-D" + Name + "=";
  if (Pin.Is == MacroValue::Head)
    return "-D" + Name + "(...)=void __cujit_block(__COUNTER__)()";
  return "-D" + Name + (Pin.Is == MacroValue::Function ? "(...)=" : "=") +
         std::to_string(Pin.Value);
}

std::vector<std::string> commandFor(const Input &File) {
  static const std::string Resources = resourceFolder();
  static const std::string Toolkit = toolkitHeaders();
  const bool IsC = File.Language == Dialect::C;

  // The driver only looks beside this path, for the system's headers.
  std::vector<std::string> Command = {"/usr/bin/clang", "--no-default-config",
                                      "-resource-dir=" + Resources};
  if (File.Language == Dialect::Cuda)
    Command.push_back(("--include=" + CudaPrelude).str());
  for (const std::string &Header : File.Preincludes) {
    // A forced include looks in the working folder first, for any "cuda.h".
    const bool IsShadowed = files::isFile(File.Folder + "/" + Header);
    Command.push_back(
        "--include=" + (IsShadowed ? BuiltinFolder.str() + "/" : "") + Header);
  }
  bool HasStandard = false;
  for (const StringRef Flag : File.Flags) {
    const bool IsStandard = Flag.starts_with("-std=");
    // One set of flags may serve a tree that holds both C and C++.
    if (IsStandard && Flag.contains("++") == IsC)
      continue;
    HasStandard |= IsStandard;
    Command.push_back(Flag.str());
  }
  if (!HasStandard && !IsC)
    Command.insert(Command.end(),
                   {"-std=gnu++20", "-D__cujit_guessed_standard__"});
  for (const auto &[Name, Pin] : File.Macros)
    Command.push_back(pinFlag(Name, Pin));
  if (!File.Macros.empty())
    Command.insert(Command.end(), {"-D__cujit_block(n)=__cujit_paste(n)",
                                   "-D__cujit_paste(n)=block_##n"});
  for (const StringRef Warning : WatchedWarnings)
    Command.push_back(("-W" + Warning).str());
  if (!Toolkit.empty())
    Command.push_back("-idirafter" + Toolkit);
  Command.insert(Command.end(),
                 {("-idirafter" + BuiltinFolder).str(),
                  ("-I" + InferredFolder).str(), "-fsyntax-only",
                  "-ferror-limit=0", "-fno-spell-checking", "-fdeclspec",
                  "-fno-modules", IsC ? "-xc" : "-xc++"});
  if (File.Language == Dialect::Cuda)
    Command.push_back(CudaMark.str());
  Command.push_back(File.Path);
  return Command;
}

llvm::Expected<InvocationRef>
makeInvocation(llvm::ArrayRef<std::string> Command) {
  std::vector<const char *> Arguments;
  for (const std::string &Argument : Command)
    Arguments.push_back(Argument.c_str());
  FirstError Listener;
  const auto Reporter =
      makeInstance(std::make_shared<clang::CompilerInvocation>(),
                   llvm::vfs::getRealFileSystem(), Listener);
  clang::CreateInvocationOptions Options;
  Options.Diags = &Reporter->getDiagnostics();
  Options.RecoverOnError = true;
  InvocationRef Result = clang::createInvocation(Arguments, std::move(Options));
  if (!Result)
    return llvm::createStringError("cannot use the compiler flags: " +
                                   Listener.Message);

  Result->getLangOpts().CUDA = llvm::is_contained(Command, CudaMark);
  Result->getFrontendOpts().SkipFunctionBodies = true;
  Result->getFrontendOpts().DisableFree = false;
  Result->getDependencyOutputOpts() = {};
  Result->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  Result->getDiagnosticOpts().DiagnosticLogFile.clear();
  Result->getDiagnosticOpts().ShowCarets = false;
  Result->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  Result->getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
  return Result;
}

std::vector<std::string>
systemFolders(const clang::CompilerInvocation &Invocation) {
  std::vector<std::string> Folders;
  for (const auto &Entry : Invocation.getHeaderSearchOpts().UserEntries)
    if (Entry.Group > clang::frontend::Angled)
      Folders.push_back(Entry.Path);
  return Folders;
}

} // namespace cujit::cxx
