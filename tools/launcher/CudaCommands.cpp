#include "tools/launcher/CudaCommands.h"
#include "lib/cxx/parse/Declarations.h"
#include "lib/flags/Database.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using cujit::flags::Arguments;
using llvm::ArrayRef;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cujit::launcher {

ScratchFolder::~ScratchFolder() {
  if (!Path.empty())
    (void)fs::remove_directories(Path);
}

llvm::Error ScratchFolder::write(StringRef Name, StringRef Text) {
  if (llvm::SmallString<128> Made; Path.empty()) {
    if (const auto Problem =
            fs::createUniqueDirectory("cujit-clang-tidy", Made))
      return llvm::createFileError(Made, Problem);
    Path = Made.str();
  }
  const std::string File = Path + "/" + Name.str();
  (void)fs::create_directories(path::parent_path(File));
  return llvm::writeToOutput(File, [&](llvm::raw_ostream &OS) {
    OS << Text;
    return llvm::Error::success();
  });
}

static std::string absolute(StringRef Path) {
  llvm::SmallString<256> Result = Path;
  (void)fs::make_absolute(Result);
  path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

static bool anyStartsWith(ArrayRef<std::string> Flags,
                          ArrayRef<StringRef> Prefixes) {
  return llvm::any_of(Flags, [&](StringRef Flag) {
    return llvm::any_of(
        Prefixes, [&](StringRef Start) { return Flag.starts_with(Start); });
  });
}

static bool isCudaFile(StringRef File) {
  return llvm::is_contained({".cu", ".cuh", ".hip"},
                            path::extension(File).lower());
}

/// The command that the flags after `--` stand for.
static Arguments commandFrom(Arguments Flags, const std::string &File) {
  if (Flags.empty() || StringRef(Flags.front()).starts_with("-")) {
    const bool ForNvcc =
        anyStartsWith(Flags, {"-gencode", "--generate-code", "-arch=", "-rdc",
                              "--gpu-architecture", "-Xcompiler", "--expt-",
                              "--extended-lambda", "-ccbin", "-lineinfo"});
    Flags.insert(Flags.begin(), ForNvcc ? "nvcc" : "clang");
  }
  if (llvm::none_of(Flags, [&](StringRef F) { return absolute(F) == File; }))
    Flags.push_back(File);
  return Flags;
}

static bool needsTranslation(const flags::Entry &Row) {
  const ArrayRef<std::string> Command = flags::withoutLaunchers(Row.Command);
  return !Command.empty() &&
         (flags::isNvcc(Command.front()) ||
          (isCudaFile(Row.File) &&
           !anyStartsWith(Command, {"-x", "--cuda", "--hip", "--rocm",
                                    "--offload", "-nocuda", "-nogpu"})));
}

/// The toolkit of \p Compiler, or the one that the environment names.
static std::string findToolkit(StringRef Compiler) {
  Arguments Homes;
  llvm::SmallString<256> Program;
  if (const auto Found = llvm::sys::findProgramByName(Compiler);
      Found && flags::isNvcc(Compiler) && !fs::real_path(*Found, Program))
    Homes.push_back(path::parent_path(path::parent_path(Program)).str());
  for (const StringRef Name : {"CUDA_HOME", "CUDA_PATH"})
    Homes.push_back(llvm::sys::Process::GetEnv(Name).value_or(""));
  Homes.emplace_back("/usr/local/cuda");
  for (const std::string &Home : Homes)
    if (!Home.empty() && fs::exists(Home + "/include/cuda.h"))
      return Home;
  return "";
}

static Arguments translate(const flags::Entry &Row, StringRef Headers) {
  const std::string Toolkit =
      findToolkit(flags::withoutLaunchers(Row.Command).front());
  Arguments Result = flags::parsingFlagsOf(Row.Command, Row.Folder);
  Result.insert(Result.begin(), "clang");
  if (!Toolkit.empty())
    Result.push_back("-idirafter" + Toolkit + "/include");
  if (llvm::is_contained(Result, "-xcuda") ||
      (isCudaFile(Row.File) && !anyStartsWith(Result, {"-x"}))) {
    Result.insert(Result.end(), {"-xcuda", "--cuda-host-only", "-nocudalib",
                                 "-Wno-unknown-cuda-version"});
    // Clang's own CUDA headers need a toolkit with its device libraries.
    if (!Toolkit.empty() && fs::exists(Toolkit + "/include/curand_mtgp32.h"))
      Result.push_back("--cuda-path=" + Toolkit);
    else
      Result.insert(Result.end(), {"-nocudainc", ("-idirafter" + Headers).str(),
                                   ("--include=" + cxx::CudaPrelude).str()});
  }
  Result.push_back(Row.File);
  return Result;
}

static llvm::Expected<std::vector<flags::Entry>>
commandsOf(const CommandLine &Line, const std::optional<std::string> &Build) {
  const Arguments Sources = Line.sources();
  std::vector<flags::Entry> Rows;
  std::optional<std::string> Path = Build;
  if (!Path && !Sources.empty())
    Path = flags::Database::findFor(absolute(Sources.front()));
  flags::Database Known;
  if (Path && !Line.CompilerFlags && !fs::exists(*Path + "/compile_flags.txt"))
    if (llvm::Error Problem = flags::Database::load(*Path).moveInto(Known))
      return Problem;
  for (const std::string &Source : Sources) {
    const std::string File = absolute(Source);
    const flags::Entry *Row = Known.closestTo(File);
    if (Row && Row->File == File)
      Rows.push_back(*Row);
    else if (Row)
      Rows.push_back(
          {File, Row->Folder,
           commandFrom(flags::parsingFlagsOf(Row->Command, Row->Folder),
                       File)});
    else
      Rows.push_back(
          {File, absolute("."),
           commandFrom(Line.CompilerFlags.value_or(Arguments()), File)});
  }
  return Rows;
}

llvm::Error translateCudaCommands(CommandLine &Line, ScratchFolder &Scratch) {
  CommandLine Translated = Line;
  auto Rows = commandsOf(Line, Translated.take("p"));
  if (!Rows)
    return Rows.takeError();
  if (llvm::none_of(*Rows, needsTranslation))
    return llvm::Error::success();

  for (const cxx::BuiltinHeader &Header : cxx::builtinHeaders())
    if (llvm::Error Problem = Scratch.write(Header.Name, Header.Text))
      return Problem;
  llvm::json::Array Database;
  for (const flags::Entry &Row : *Rows)
    Database.push_back(llvm::json::Object{
        {"directory", Row.Folder},
        {"file", Row.File},
        {"arguments", needsTranslation(Row) ? translate(Row, Scratch.path())
                                            : Row.Command}});
  Translated.Options.push_back("-p=" + Scratch.path());
  Translated.CompilerFlags.reset();
  Line = std::move(Translated);
  return Scratch.write(
      "compile_commands.json",
      llvm::formatv("{0}", llvm::json::Value(std::move(Database))).str());
}

} // namespace cujit::launcher
