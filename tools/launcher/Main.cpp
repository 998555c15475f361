// cujit-clang-tidy: clang-tidy's own command line, with the plugin loaded.
#include "tools/launcher/CudaCommands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <map>

using namespace cujit;
using cujit::launcher::CommandLine;
using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {
struct Toolchain {
  std::string ClangTidy;
  std::string Plugin;
  /// Clang's own headers, if that clang-tidy was installed without them.
  std::string ResourceFolder;
};
} // namespace

/// What the command prints, on both streams.
static std::string outputOf(const flags::Arguments &Command) {
  llvm::SmallString<128> Path;
  if (const std::error_code Problem =
          fs::createTemporaryFile("cujit-clang-tidy", "txt", Path))
    return "cannot make a temporary file: " + Problem.message();
  const llvm::FileRemover Remover(Path);
  std::string Problem;
  llvm::sys::ExecuteAndWait(
      Command.front(), llvm::to_vector_of<StringRef>(Command), std::nullopt,
      {StringRef(), Path.str(), Path.str()}, 0, 0, &Problem);
  const auto Text = llvm::MemoryBuffer::getFile(Path);
  return (Text ? (*Text)->getBuffer().str() : "") + Problem;
}

/// The plugins in ../lib by LLVM version, newest first.
static std::map<unsigned, std::string, std::greater<>>
findPlugins(StringRef Folder) {
  std::map<unsigned, std::string, std::greater<>> Plugins;
  std::error_code Problem;
  for (fs::directory_iterator Entry(Folder, Problem), End;
       !Problem && Entry != End; Entry.increment(Problem)) {
    StringRef Name = path::filename(Entry->path());
    unsigned Version = 0;
    if (Name.consume_front("cujit-tidy-") && Name.consume_back(".so") &&
        !Name.getAsInteger(10, Version))
      Plugins[Version] = Entry->path();
  }
  return Plugins;
}

/// conda-forge's clang-tools has no resource folder, so the command's serves.
static Toolchain toolchainOf(const std::string &ClangTidy, unsigned Version,
                             const std::string &Plugin) {
  llvm::SmallString<128> Real;
  if (Version != LLVM_VERSION_MAJOR || fs::real_path(ClangTidy, Real))
    return {ClangTidy, Plugin, ""};
  const StringRef Prefix = path::parent_path(path::parent_path(Real));
  for (const StringRef Libraries : {"/lib", "/lib64"})
    if (fs::exists(Prefix + Libraries + "/clang/" + llvm::Twine(Version) +
                   "/include/stddef.h"))
      return {ClangTidy, Plugin, ""};
  const std::string Own =
      (path::parent_path(Plugin) + "/cujit-tidy/clang").str();
  return {ClangTidy, Plugin, fs::exists(Own) ? Own : ""};
}

static Expected<Toolchain> findToolchain(const char *Self) {
  static int Anchor;
  const std::string Program = fs::getMainExecutable(Self, &Anchor);
  const StringRef Beside = path::parent_path(Program);
  const std::string Folder = (path::parent_path(Beside) + "/lib").str();
  const auto Plugins = findPlugins(Folder);
  if (Plugins.empty())
    return createStringError("there is no cujit-tidy-NN.so in " + Folder);

  const std::optional<std::string> Chosen =
      llvm::sys::Process::GetEnv("CUJIT_CLANG_TIDY");
  std::vector<std::string> Versions;
  for (const auto &[Version, Plugin] : Plugins) {
    Versions.push_back(std::to_string(Version));
    // The one that was installed with the launcher comes before the PATH.
    const std::string Name = "clang-tidy-" + Versions.back();
    auto Found = llvm::sys::findProgramByName(Name, Beside);
    if (!Found)
      Found = llvm::sys::findProgramByName(Name);
    if (Found && !Chosen)
      return toolchainOf(*Found, Version, Plugin);
  }
  const std::string Needed = "clang-tidy " + llvm::join(Versions, " or ");
  const std::string Name = Chosen.value_or("clang-tidy");
  const auto Found = llvm::sys::findProgramByName(Name);
  if (!Found || !fs::can_execute(*Found))
    return createStringError("cannot find '" + Name + "'; install " + Needed +
                             ", or name it in CUJIT_CLANG_TIDY");
  const std::string Banner = outputOf({*Found, "--version"});
  unsigned Version = 0;
  StringRef Number = StringRef(Banner).split("LLVM version ").second;
  if (Number.consumeInteger(10, Version))
    return createStringError("cannot tell the version of " + *Found);
  if (!Plugins.count(Version))
    return createStringError(*Found + " is version " + llvm::Twine(Version) +
                             ", and the plugin in " + Folder + " needs " +
                             Needed);
  return toolchainOf(*Found, Version, Plugins.at(Version));
}

/// Globs that turn our checks on, unless the configuration chooses among them.
static std::string globsToAdd(StringRef Configuration) {
  const StringRef Checks =
      Configuration.split("\nChecks:").second.split('\n').first;
  std::string Globs = "cujit-*";
  llvm::SmallVector<StringRef> Words;
  // The last glob is the probe's own.
  llvm::SplitString(Checks.rsplit(Globs).first, Words, ", '\"\\");
  for (StringRef Glob : Words) {
    // What is left of an escaped line end.
    Glob.consume_front("n");
    if (Glob.starts_with("cujit"))
      return "";
    if (Glob.starts_with("-cujit"))
      Globs += "," + Glob.str();
  }
  return Globs;
}

/// Warns if clang-tidy would run none of our checks, and so find nothing.
static void warnIfAllOff(flags::Arguments Command, const CommandLine &Line) {
  const flags::Arguments Sources = Line.sources();
  if (Sources.empty())
    return;
  Command.insert(Command.end(), {"--list-checks", Sources.front(), "--"});
  const std::string List = outputOf(Command);
  if (!StringRef(List).contains("\n    cujit-"))
    llvm::WithColor::warning(llvm::errs(), "cujit-clang-tidy")
        << "no cujit check is on for " << Sources.front()
        << "; end --checks with ',cujit-*' to turn them on\n";
}

static Expected<int> run(const char *Self, CommandLine Line) {
  Expected<Toolchain> Tools = findToolchain(Self);
  if (!Tools)
    return Tools.takeError();
  flags::Arguments Command = {Tools->ClangTidy, "--load=" + Tools->Plugin};

  // clang-tidy carries on, and exits 0, when --load fails.
  flags::Arguments Probe = Command;
  Probe.insert(Probe.end(), {"--dump-config", "--checks=cujit-*"});
  for (const StringRef Name : {"config", "config-file"})
    if (const std::optional<std::string> Value = Line.take(Name))
      for (flags::Arguments *Both : {&Probe, &Command})
        Both->push_back(("--" + Name + "=" + *Value).str());
  if (!Line.sources().empty())
    Probe.push_back(Line.sources().front());
  Probe.emplace_back("--");
  const std::string Configuration = outputOf(Probe);
  if (!StringRef(Configuration).contains("cujit-const-buffer.StrictMode") ||
      StringRef(Configuration).contains("load request ignored"))
    return createStringError(
        Tools->ClangTidy + " did not start with the plugin " + Tools->Plugin +
        ":\n" + StringRef(Configuration).split("---\n").first.rtrim());

  const std::string Globs =
      globsToAdd(Configuration) + "," + Line.take("checks").value_or("");
  if (Globs != ",")
    Command.push_back("--checks=" + StringRef(Globs).trim(',').str());
  // Without a glob that turns checks off, all of ours are on.
  if (Globs != "cujit-*,")
    warnIfAllOff(Command, Line);
  if (!Tools->ResourceFolder.empty())
    Command.push_back("--extra-arg=-resource-dir=" + Tools->ResourceFolder);
  launcher::ScratchFolder Scratch;
  if (llvm::Error Problem = launcher::translateCudaCommands(Line, Scratch))
    return Problem;
  llvm::append_range(Command, Line.Options);
  if (Line.CompilerFlags) {
    Command.emplace_back("--");
    llvm::append_range(Command, *Line.CompilerFlags);
  }
  std::string Problem;
  const int Status = llvm::sys::ExecuteAndWait(
      Command.front(), llvm::to_vector_of<StringRef>(Command), std::nullopt, {},
      0, 0, &Problem);
  if (Status < 0)
    return createStringError(Tools->ClangTidy + " failed: " + Problem);
  return Status;
}

int main(int Count, const char **Arguments) {
  Expected<int> Status =
      run(Arguments[0], CommandLine({Arguments + 1, Arguments + Count}));
  if (Status)
    return *Status;
  llvm::WithColor::error(llvm::errs(), "cujit-clang-tidy")
      << llvm::toString(Status.takeError()) << '\n';
  return 2;
}
