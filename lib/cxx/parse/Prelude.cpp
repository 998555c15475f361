#include "lib/cxx/parse/Prelude.h"
#include "lib/cxx/parse/Declarations.h"
#include "lib/cxx/parse/HeaderFileSystem.h"
#include "lib/cxx/parse/Invocation.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cujit::cxx {

/// Leaves out the flags that cannot change the standard headers, so that most
/// files of most projects share one prelude.
static Input preludeInput(const Input &File) {
  Input Prelude;
  Prelude.Path = (BuiltinFolder + "/" + StandardPrelude).str();
  Prelude.Language = File.Language;
  const bool OwnLibrary = llvm::any_of(
      File.Flags, [](StringRef Flag) { return Flag.starts_with("-nostdinc"); });
  for (const StringRef Flag : File.Flags) {
    auto StartsWith = [&](std::initializer_list<StringRef> Names) {
      return llvm::any_of(
          Names, [&](StringRef Name) { return Flag.starts_with(Name); });
    };
    const bool IsFolder =
        StartsWith({"-I", "-isystem", "-iquote", "-idirafter"});
    const bool IsProjects =
        StartsWith({"-D", "-U", "--include=", "--imacros="});
    if (IsFolder ? OwnLibrary
                 : !IsProjects || StartsWith({"-D_GLIBCXX", "-D_LIBCPP"}))
      Prelude.Flags.push_back(Flag.str());
  }
  return Prelude;
}

/// Installing a package renames files into a folder, which changes its time.
static std::string cacheKey(llvm::ArrayRef<std::string> Command,
                            const clang::CompilerInvocation &Invocation) {
  std::string Key = clang::getClangFullVersion() + llvm::join(Command, "\n");
  for (const BuiltinHeader &Header : builtinHeaders())
    Key += Header.Text;
  for (const std::string &Folder : systemFolders(Invocation)) {
    for (const std::string &Path : {Folder, Folder + "/bits"}) {
      fs::file_status Info;
      if (!fs::status(Path, Info))
        Key += Path +
               std::to_string(
                   Info.getLastModificationTime().time_since_epoch().count());
    }
  }
  return llvm::utohexstr(llvm::xxh3_64bits(Key));
}

static void build(InvocationRef Invocation, const std::string &Path) {
  Invocation->getFrontendOpts().OutputFile = Path;
  Invocation->getFrontendOpts().ProgramAction = clang::frontend::GeneratePCH;
  Invocation->getLangOpts().PCHInstantiateTemplates = true;
  Invocation->getPreprocessorOpts().Includes.clear();
  const llvm::StringMap<std::string> NoUnsaved;
  clang::IgnoringDiagConsumer Quiet;
  clang::GeneratePCHAction Action;
  makeInstance(std::move(Invocation),
               makeHeaderFileSystem(NoUnsaved, [](StringRef) { return ""; }),
               Quiet)
      ->ExecuteAction(Action);
}

static std::string contentsOf(const std::string &Path,
                              std::string (*Describe)(StringRef)) {
  const auto Bytes = llvm::MemoryBuffer::getFile(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return Bytes ? Describe((*Bytes)->getBuffer()) : "";
}

static std::string checksumOf(const std::string &Path) {
  return contentsOf(Path, [](StringRef Bytes) {
    return llvm::utohexstr(llvm::xxh3_64bits(Bytes));
  });
}

/// Clang trusts the file, and crashes on a damaged one.
static bool isIntact(const std::string &Path) {
  const std::string Recorded =
      contentsOf(Path + ".sum", [](StringRef Text) { return Text.str(); });
  return !Recorded.empty() && Recorded == checksumOf(Path);
}

std::string precompiledPrelude(const Input &File, StringRef CacheFolder) {
  if (CacheFolder.empty())
    return "";
  const std::vector<std::string> Command = commandFor(preludeInput(File));
  llvm::Expected<InvocationRef> Invocation = makeInvocation(Command);
  if (!Invocation) {
    llvm::consumeError(Invocation.takeError());
    return "";
  }
  // llvm::pruneCache looks after files with this prefix.
  std::string Path =
      (CacheFolder + "/llvmcache-" + cacheKey(Command, **Invocation)).str();
  if (isIntact(Path))
    return Path;

  if (fs::create_directories(CacheFolder) ||
      fs::access(CacheFolder, fs::AccessMode::Write))
    return "";
  // One worker builds it while the others wait.
  const int Lock = open(CacheFolder.str().c_str(), O_RDONLY | O_CLOEXEC);
  flock(Lock, LOCK_EX);
  if (!isIntact(Path)) {
    (void)fs::remove(Path);
    llvm::CachePruningPolicy Policy;
    Policy.Interval = std::chrono::seconds(0);
    Policy.MaxSizeFiles = 30;
    llvm::pruneCache(CacheFolder, Policy);
    build(std::move(*Invocation), Path);
    llvm::consumeError(
        llvm::writeToOutput(Path + ".sum", [&](llvm::raw_ostream &OS) {
          OS << checksumOf(Path);
          return llvm::Error::success();
        }));
  }
  close(Lock);
  return fs::exists(Path) ? Path : "";
}

} // namespace cujit::cxx
