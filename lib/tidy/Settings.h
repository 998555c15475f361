// Which checks run on a file, from .cujit-tidy or .clang-tidy.
#ifndef CUJIT_TIDY_SETTINGS_H
#define CUJIT_TIDY_SETTINGS_H

#include "lib/api/Recognizer.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <memory>
#include <mutex>

namespace cujit::tidy {

/// The key in CheckOptions that declares wrappers for all checks.
inline constexpr llvm::StringRef WrappersKey = "cujit.Wrappers";

struct Settings {
  llvm::StringSet<> Enabled;
  llvm::StringSet<> Strict;
  llvm::StringSet<> AsErrors;
  api::Recognizer Names;
  /// ExtraArgsBefore and ExtraArgs, unfiltered.
  std::vector<std::string> FlagsBefore;
  std::vector<std::string> FlagsAfter;
  /// Equal for settings that are equal in all of the above.
  uint64_t Digest = 0;

  /// The nearest configuration file, or the one that could not be used.
  std::string Path;
  /// Why it could not be used; no check is then enabled.
  std::string Problem;
  /// The names in it that look like ours and are not, with the nearest that is.
  std::vector<std::string> Misspellings;
};

/// Finds and caches the settings of folders. Safe to use from several threads.
class SettingsFinder {
public:
  /// \p Known names every check. \p Checks and \p Strict override the files.
  /// \p OnlyFile, if given, serves every folder.
  SettingsFinder(std::vector<std::string> Known, std::string Checks,
                 bool Strict, std::string OnlyFile = "");

  /// \p Folder is absolute. The result lives as long as the finder.
  const Settings &forFolder(llvm::StringRef Folder);

  /// The first glob of the override that names `cujit-` and matches no check.
  std::optional<std::string> misspelledGlob() const;

private:
  const std::string &nearest(llvm::StringRef Name, llvm::StringRef Folder);
  std::unique_ptr<Settings> read(llvm::StringRef Path);

  std::vector<std::string> Known;
  std::string Checks;
  bool Strict;
  std::string OnlyFile;

  std::mutex Lock;
  /// For a path where a configuration file might be, the nearest that exists.
  llvm::StringMap<std::string> Nearest;
  llvm::StringMap<std::unique_ptr<Settings>> ByFile;
};

} // namespace cujit::tidy

#endif
