// What the checks of all files share: settings, flags, projects, unsaved text.
#ifndef CUJIT_AUDIT_SHAREDINPUTS_H
#define CUJIT_AUDIT_SHAREDINPUTS_H

#include "lib/cxx/parse/Parser.h"
#include "lib/flags/Database.h"
#include "lib/tidy/Settings.h"
#include "tools/audit/Checker.h"
#include "tools/audit/Files.h"
#include "tools/audit/Helpers.h"
#include "tools/audit/Project.h"

namespace cujit::audit {

class SharedInputs {
public:
  /// Fails on a glob that names no check.
  static llvm::Expected<std::unique_ptr<SharedInputs>> create(CheckerOptions);

  const CheckerOptions &options() const { return Options; }
  const cxx::Environment &environment() const { return Environment; }

  const tidy::Settings &settingsFor(llvm::StringRef File);
  /// Null if there is none for \p File.
  const flags::Database *databaseFor(llvm::StringRef File);
  const flags::Database *namedDatabase() const;
  /// Why the named database is null; files are then checked without it.
  const std::optional<FileError> &databaseError() const {
    return DatabaseError;
  }

  /// For files that belong to no project by themselves; see projectRoot.
  void setNamedFolders(std::vector<std::string> Folders);
  const std::string &rootOf(llvm::StringRef File);
  Project &projectAt(llvm::StringRef Root);
  Project &projectOf(llvm::StringRef File) { return projectAt(rootOf(File)); }

  Helpers &helpers() { return Consulted; }

  /// The unsaved text of the file, or else what is on disk.
  llvm::Expected<std::string> read(const std::string &Path) const;
  uint64_t digestOfText(const std::string &Path) const;
  void setUnsaved(llvm::StringRef Path, std::string Text);
  void dropUnsaved(llvm::StringRef Path);

  /// Forgets all that was read from disk.
  void refresh();

private:
  /// Valid until the next call.
  llvm::Expected<llvm::StringRef> view(const std::string &Path) const;

  CheckerOptions Options;
  cxx::Environment Environment;
  std::unique_ptr<tidy::SettingsFinder> Settings;
  llvm::StringMap<std::optional<flags::Database>> Databases;
  std::optional<FileError> DatabaseError;
  std::vector<std::string> NamedFolders;
  llvm::StringMap<std::string> Roots;
  llvm::StringMap<Project> Projects;
  Helpers Consulted;
  mutable Reader Disk;
};

} // namespace cujit::audit

#endif
