#include "lib/cxx/parse/Prelude.h"
#include "lib/cxx/parse/Declarations.h"
#include "lib/cxx/parse/HeaderFileSystem.h"
#include "lib/cxx/parse/Invocation.h"
#include "lib/files/Footprint.h"
#include "lib/files/Replace.h"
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
  // The standard headers hold only host code, and one prelude serves CUDA too.
  Prelude.Language = File.Language == Dialect::C ? Dialect::C : Dialect::Cxx;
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
uint64_t digestOfSystemHeaders(const std::vector<std::string> &Command) {
  const auto Invocation = llvm::expectedToOptional(makeInvocation(Command));
  if (!Invocation)
    return 0;
  std::string Key = clang::getClangFullVersion() + llvm::join(Command, "\n");
  for (const BuiltinHeader &Header : builtinHeaders())
    Key += Header.Text;
  for (const auto &Folder : (*Invocation)->getHeaderSearchOpts().UserEntries) {
    for (const std::string &Path : {Folder.Path, Folder.Path + "/bits"}) {
      fs::file_status Info;
      if (!fs::status(Path, Info))
        Key += Path +
               std::to_string(
                   Info.getLastModificationTime().time_since_epoch().count());
    }
  }
  return llvm::xxh3_64bits(Key);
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
  // Each is read through once in a process, unless it changes.
  static llvm::StringMap<llvm::sys::TimePoint<>> Verified;
  fs::file_status Info;
  if (fs::status(Path, Info))
    return false;
  if (Verified.lookup(Path) != Info.getLastModificationTime() &&
      contentsOf(Path + ".sum", [](StringRef Text) { return Text.str(); }) !=
          checksumOf(Path))
    return false;
  Verified[Path] = Info.getLastModificationTime();
  return true;
}

/// False if another process is at it; to parse without is quicker than to wait.
static bool buildOnce(const std::vector<std::string> &Command,
                      const std::string &Folder, const std::string &Path) {
  auto Invocation = llvm::expectedToOptional(makeInvocation(Command));
  if (!Invocation || fs::create_directories(Folder) ||
      fs::access(Folder, fs::AccessMode::Write))
    return false;
  const int Lock = open(Folder.c_str(), O_RDONLY | O_CLOEXEC);
  const bool IsOurs =
      flock(Lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
  if (IsOurs && !isIntact(Path)) {
    (void)fs::remove(Path);
    llvm::CachePruningPolicy Policy;
    Policy.Interval = std::chrono::seconds(0);
    Policy.MaxSizeFiles = 30;
    llvm::pruneCache(Folder, Policy);
    build(std::move(*Invocation), Path);
    files::replaceFile(Path + ".sum", checksumOf(Path));
  }
  close(Lock);
  return IsOurs && fs::exists(Path);
}

std::string precompiledPrelude(const Input &File, StringRef CacheFolder) {
  const std::vector<std::string> Command = commandFor(preludeInput(File));
  const uint64_t Digest = digestOfSystemHeaders(Command);
  files::Footprint::note(files::Question::Compiler,
                         llvm::to_vector_of<StringRef>(Command), Digest);
  if (CacheFolder.empty() || !File.UsePrelude || File.Language == Dialect::C)
    return "";
  // llvm::pruneCache looks after files with this prefix.
  std::string Path =
      (CacheFolder + "/llvmcache-" + llvm::utohexstr(Digest)).str();
  return isIntact(Path) || buildOnce(Command, CacheFolder.str(), Path) ? Path
                                                                       : "";
}

} // namespace cujit::cxx
