#include "tools/launcher/CommandLine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;

namespace cujit::launcher {

CommandLine::CommandLine(const flags::Arguments &All) {
  const auto Dashes = llvm::find(All, "--");
  Options.assign(All.begin(), Dashes);
  if (Dashes != All.end())
    CompilerFlags.emplace(Dashes + 1, All.end());
}

std::optional<std::string> CommandLine::take(StringRef Name) {
  std::optional<std::string> Value;
  flags::Arguments Kept;
  for (size_t I = 0; I < Options.size(); ++I) {
    StringRef Rest = Options[I];
    const bool Matches =
        (Rest.consume_front("--") || Rest.consume_front("-")) &&
        Rest.consume_front(Name);
    if (Matches && Rest.consume_front("="))
      Value = Rest.str();
    else if (Matches && Rest.empty() && I + 1 < Options.size())
      Value = Options[++I];
    else
      Kept.push_back(Options[I]);
  }
  Options = std::move(Kept);
  return Value;
}

flags::Arguments CommandLine::sources() const {
  // The options whose value, as the next argument, may name a file.
  static constexpr StringRef TakeFiles[] = {
      "p", "load", "export-fixes", "config-file", "vfsoverlay", "extra-arg"};
  flags::Arguments Result;
  for (size_t I = 0; I < Options.size(); ++I) {
    const StringRef Word = Options[I];
    if (Word.starts_with("-"))
      I += llvm::is_contained(TakeFiles, Word.ltrim('-'));
    else if (llvm::sys::fs::is_regular_file(Word))
      Result.push_back(Options[I]);
  }
  return Result;
}

} // namespace cujit::launcher
