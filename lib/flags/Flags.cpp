#include "lib/flags/Flags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::flags {

static std::string programName(StringRef Path) {
  const std::string Name = path::filename(Path, path::Style::windows).lower();
  StringRef Stem = Name;
  Stem.consume_back(".exe");
  return Stem.str();
}

static std::string resolve(StringRef Path, StringRef Folder) {
  if (path::is_absolute(Path))
    return Path.str();
  llvm::SmallString<256> Result = Folder;
  path::append(Result, Path);
  path::remove_dots(Result);
  return Result.str().str();
}

ArrayRef<std::string> withoutLaunchers(ArrayRef<std::string> Command) {
  static constexpr StringRef Launchers[] = {"ccache", "sccache", "distcc",
                                            "icecc", "buildcache"};
  while (Command.size() > 1 &&
         llvm::is_contained(Launchers, programName(Command.front())))
    Command = Command.drop_front();
  return Command;
}

bool isNvcc(StringRef Compiler) {
  const std::string Name = programName(Compiler);
  return Name == "nvcc" || Name == "nvcc_wrapper" ||
         StringRef(Name).starts_with("nvcc-");
}

static Arguments readResponseFile(const std::string &Path) {
  // Opening a pipe would block.
  if (!llvm::sys::fs::is_regular_file(Path))
    return {};
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return {};
  llvm::BumpPtrAllocator Storage;
  llvm::StringSaver Saver(Storage);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine((*Buffer)->getBuffer(), Saver, Words);
  return {Words.begin(), Words.end()};
}

static void expandInto(Arguments &Result, ArrayRef<std::string> Flags,
                       StringRef Folder, unsigned &FilesLeft) {
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Flag = Flags[I];
    llvm::SmallVector<StringRef> Files;
    if (Flag.consume_front("@"))
      Files.push_back(Flag);
    else if (Flag.consume_front("--options-file=") ||
             Flag.consume_front("-optf="))
      Flag.split(Files, ',');
    else if ((Flag == "--options-file" || Flag == "-optf") &&
             I + 1 < Flags.size())
      StringRef(Flags[++I]).split(Files, ',');
    else
      Result.push_back(Flags[I]);
    for (const StringRef File : Files) {
      if (FilesLeft == 0)
        break;
      --FilesLeft;
      expandInto(Result, readResponseFile(resolve(File, Folder)), Folder,
                 FilesLeft);
    }
  }
}

Arguments expandResponseFiles(ArrayRef<std::string> Flags, StringRef Folder) {
  unsigned FilesLeft = 64; // Ends a file that names itself.
  Arguments Result;
  expandInto(Result, Flags, Folder, FilesLeft);
  return Result;
}

Arguments translateMsvc(ArrayRef<std::string> Flags) {
  static constexpr std::pair<StringRef, StringRef> Spellings[] = {
      {"external:I", "-isystem"},
      {"imsvc", "-isystem"},
      {"FI", "-include"},
      {"I", "-I"},
      {"D", "-D"},
      {"U", "-U"}};
  Arguments Result = {"-fms-extensions"};
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Flag = Flags[I];
    if (!Flag.consume_front("/") && !Flag.consume_front("-"))
      continue;
    if (Flag.consume_front("std:"))
      Result.push_back(Flag == "c++latest" ? "-std=c++23"
                                           : ("-std=" + Flag).str());
    for (const auto &[Theirs, Ours] : Spellings) {
      if (!Flag.consume_front(Theirs))
        continue;
      if (Flag.empty() && I + 1 < Flags.size())
        Flag = Flags[++I];
      Result.insert(Result.end(), {Ours.str(), Flag.str()});
      break;
    }
  }
  return Result;
}

namespace {
struct ValueFlag {
  StringRef Name;
  StringRef Joined; ///< How the result spells it before its value.
  bool IsPath;
};
} // namespace

static constexpr ValueFlag KeptWithValue[] = {
    {"-isystem", "-isystem", true},
    {"-iquote", "-iquote", true},
    {"-idirafter", "-idirafter", true},
    {"-isysroot", "--sysroot=", true},
    {"--sysroot", "--sysroot=", true},
    {"--gcc-toolchain", "--gcc-toolchain=", true},
    {"--gcc-install-dir", "--gcc-install-dir=", true},
    {"--include-directory", "-I", true},
    {"-I", "-I", true},
    {"-include", "--include=", false},
    {"--include", "--include=", false},
    {"-imacros", "--imacros=", false},
    {"--imacros", "--imacros=", false},
    {"--define-macro", "-D", false},
    {"--undefine-macro", "-U", false},
    {"-D", "-D", false},
    {"-U", "-U", false},
    {"-std", "-std=", false},
    {"--std", "-std=", false},
    {"-stdlib", "-stdlib=", false},
    {"-x", "-x", false},
};

static constexpr StringRef KeptAlone[] = {
    "-nostdinc",  "-nostdinc++",  "-pthread",      "-fms-extensions",
    "-fdeclspec", "-fblocks",     "-fexceptions",  "-fno-exceptions",
    "-frtti",     "-fno-rtti",    "-fsigned-char", "-funsigned-char",
    "-fchar8_t",  "-fno-char8_t", "-fshort-wchar", "-fno-operator-names"};

/// Their values could pass for flags of ours.
static constexpr StringRef DroppedWithValue[] = {
    "-o",          "-MF",          "-MT",           "-MQ",
    "-MJ",         "-Xclang",      "-Xlinker",      "-mllvm",
    "-Xassembler", "-include-pch", "-Xarch_device", "-Xcuda-ptxas"};

/// The value of the flag at the front of \p Rest, if that flag is \p Kind.
static std::optional<StringRef> takeValue(ArrayRef<std::string> &Rest,
                                          const ValueFlag &Kind) {
  StringRef Value = Rest.front();
  if (!Value.consume_front(Kind.Name))
    return std::nullopt;
  if (Value.empty() && Rest.size() > 1) {
    Rest = Rest.drop_front();
    return StringRef(Rest.front());
  }
  const bool NeedsEquals =
      Kind.Name.starts_with("--") || Kind.Name.starts_with("-std");
  if (!Value.consume_front("=") && NeedsEquals)
    return std::nullopt;
  return Value;
}

/// Spells out what the driver would only pass on, if it bears on the text:
/// `-Wp,-DX`, and the `-Xclang -include -Xclang x.h` of precompiled headers.
static Arguments unwrapPassedFlags(ArrayRef<std::string> Flags) {
  Arguments Result;
  while (!Flags.empty()) {
    StringRef Flag = Flags.front();
    if (Flags.size() > 3 && Flag == "-Xclang" && Flags[1] == "-include" &&
        Flags[2] == "-Xclang") {
      Result.insert(Result.end(), {Flags[1], Flags[3]});
      Flags = Flags.drop_front(4);
      continue;
    }
    if (Flag.consume_front("-Wp,"))
      for (const StringRef Part : llvm::split(Flag, ','))
        Result.push_back(Part.str());
    else
      Result.push_back(Flag.str());
    Flags = Flags.drop_front();
  }
  return Result;
}

Arguments keepParsingFlags(ArrayRef<std::string> Given, StringRef Folder) {
  const Arguments Unwrapped = unwrapPassedFlags(Given);
  ArrayRef<std::string> Flags = Unwrapped;
  Arguments Result;
  for (; !Flags.empty(); Flags = Flags.drop_front()) {
    if (llvm::is_contained(KeptAlone, Flags.front())) {
      Result.push_back(Flags.front());
      continue;
    }
    if (llvm::is_contained(DroppedWithValue, Flags.front()) &&
        Flags.size() > 1) {
      Flags = Flags.drop_front();
      continue;
    }
    for (const ValueFlag &Kind : KeptWithValue) {
      const std::optional<StringRef> Value = takeValue(Flags, Kind);
      if (!Value)
        continue;
      // Joined to its name, a value cannot be read as a flag of its own.
      if (!Value->empty() && !Value->starts_with("-") &&
          !Value->starts_with("=") && !Value->contains('\0'))
        Result.push_back(Kind.Joined.str() + (Kind.IsPath
                                                  ? resolve(*Value, Folder)
                                                  : Value->str()));
      break;
    }
  }
  return Result;
}

Arguments parsingFlagsOf(ArrayRef<std::string> Command, StringRef Folder) {
  Command = withoutLaunchers(Command);
  if (Command.empty())
    return {};
  Arguments Flags = expandResponseFiles(Command.drop_front(), Folder);
  const std::string Compiler = programName(Command.front());
  if (isNvcc(Compiler))
    Flags = translateNvcc(Flags);
  else if (Compiler == "cl" || Compiler == "clang-cl")
    Flags = translateMsvc(Flags);
  return keepParsingFlags(Flags, Folder);
}

} // namespace cujit::flags
