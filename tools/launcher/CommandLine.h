// clang-tidy's arguments, as far as the launcher has to understand them.
#ifndef CUJIT_LAUNCHER_COMMANDLINE_H
#define CUJIT_LAUNCHER_COMMANDLINE_H

#include "lib/flags/Flags.h"
#include <optional>

namespace cujit::launcher {

struct CommandLine {
  explicit CommandLine(const flags::Arguments &All);

  /// Removes an option, however it is spelled, and gives its last value.
  std::optional<std::string> take(llvm::StringRef Name);
  flags::Arguments sources() const;

  flags::Arguments Options;                      ///< With the source files.
  std::optional<flags::Arguments> CompilerFlags; ///< What follows `--`.
};

} // namespace cujit::launcher

#endif
