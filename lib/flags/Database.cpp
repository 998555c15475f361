#include "lib/flags/Database.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace json = llvm::json;
namespace path = llvm::sys::path;

namespace cujit::flags {

static constexpr StringRef FileName = "compile_commands.json";

static std::string join(StringRef Folder, StringRef Path) {
  llvm::SmallString<256> Result = path::is_absolute(Path) ? "" : Folder;
  path::append(Result, Path);
  path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

static Arguments splitCommand(StringRef Command) {
  llvm::BumpPtrAllocator Storage;
  llvm::StringSaver Saver(Storage);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Command, Saver, Words);
  return {Words.begin(), Words.end()};
}

// Clang's own reader goes through YAML, and accepts a file that is cut short.
static bool readEntry(const json::Value &Value, json::Path Where,
                      StringRef Home, Entry &Result) {
  json::ObjectMapper Fields(Value, Where);
  std::string Command;
  if (!Fields || !Fields.map("directory", Result.Folder) ||
      !Fields.map("file", Result.File) ||
      !Fields.mapOptional("arguments", Result.Command) ||
      (Result.Command.empty() && !Fields.map("command", Command)))
    return false;
  if (Result.Command.empty())
    Result.Command = splitCommand(Command);
  Result.Folder = join(Home, Result.Folder);
  Result.File = join(Result.Folder, Result.File);
  return true;
}

static bool isNestedTooDeeply(StringRef Json) {
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth < 64; ++I) {
    if (Json[I] == '\\')
      ++I;
    else if (Json[I] == '"')
      InString = !InString;
    else if (!InString)
      Depth += (Json[I] == '[' || Json[I] == '{') -
               (Json[I] == ']' || Json[I] == '}');
  }
  return Depth == 64;
}

llvm::Expected<Database> Database::load(StringRef Path) {
  llvm::SmallString<256> File = Path;
  if (fs::is_directory(File))
    path::append(File, FileName);
  const std::string Shown = File.str().str();
  auto Fail = [&](const llvm::Twine &Why) {
    return llvm::createStringError("cannot read the compilation database '" +
                                   Shown + "': " + Why);
  };
  if (const std::error_code Problem = fs::make_absolute(File))
    return Fail(Problem.message());
  if (fs::exists(File) && !fs::is_regular_file(File))
    return Fail("it is not a regular file");
  const auto Buffer = llvm::MemoryBuffer::getFile(File);
  if (!Buffer)
    return Fail(Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  // The JSON parser recurses without a limit.
  if (isNestedTooDeeply(Text))
    return Fail("it is nested too deeply");
  llvm::Expected<json::Value> Parsed =
      json::isUTF8(Text) ? json::parse(Text) : json::parse(json::fixUTF8(Text));
  if (!Parsed)
    return Fail(llvm::toString(Parsed.takeError()));
  const json::Array *Rows = Parsed->getAsArray();
  if (!Rows)
    return Fail("expected an array of commands");

  Database Result;
  json::Path::Root Root("entry");
  for (const auto &[Index, Row] : llvm::enumerate(*Rows))
    if (!readEntry(Row, json::Path(Root).index(Index), path::parent_path(File),
                   Result.Entries.emplace_back()))
      return Fail(llvm::toString(Root.getError()));
  return Result;
}

std::optional<std::string> Database::findFor(StringRef File) {
  for (StringRef Folder = path::parent_path(File); !Folder.empty();
       Folder = path::parent_path(Folder))
    for (const std::string &Place : {Folder.str(), join(Folder, "build")})
      if (fs::is_regular_file(join(Place, FileName)))
        return join(Place, FileName);
  return std::nullopt;
}

const Entry *Database::closestTo(StringRef File) const {
  auto Likeness = [&](const Entry &Row) {
    const size_t Shared = std::mismatch(File.begin(), File.end(),
                                        Row.File.begin(), Row.File.end())
                              .first -
                          File.begin();
    return std::make_tuple(Row.File == File, File.take_front(Shared).count('/'),
                           path::extension(Row.File) == path::extension(File),
                           Shared);
  };
  const auto Best = llvm::max_element(Entries, [&](auto &Left, auto &Right) {
    return Likeness(Left) < Likeness(Right);
  });
  return Best == Entries.end() ? nullptr : &*Best;
}

} // namespace cujit::flags
