#include "tools/audit/CxxInput.h"
#include "lib/files/Footprint.h"
#include "tools/audit/Files.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::audit {

static cxx::Dialect dialectOf(StringRef File, const cxx::TokenScan &Contents) {
  const std::optional<Language> Kind = languageOf(File);
  if (Kind == Language::C)
    return cxx::Dialect::C;
  if (Kind == Language::Cuda || Contents.UsesCuda ||
      File.ends_with_insensitive(".cuh"))
    return cxx::Dialect::Cuda;
  return File.ends_with(".C") && !Contents.UsesCxx ? cxx::Dialect::C
                                                   : cxx::Dialect::Cxx;
}

uint64_t BuildFlags::digest() const {
  return files::digestOf(Folder) ^ files::digestOfAll(Flags);
}

BuildFlags buildFlagsFor(SharedInputs &Shared, const std::string &File) {
  BuildFlags Result{path::parent_path(File).str(), {}};
  flags::Arguments FromBuild;
  const flags::Database *Database = Shared.databaseFor(File);
  if (const flags::Entry *Row =
          Database ? Database->closestTo(File) : nullptr) {
    Result.Folder = Row->Folder;
    FromBuild = flags::parsingFlagsOf(Row->Command, Row->Folder);
    if (Row->File != File)
      llvm::erase_if(FromBuild,
                     [](StringRef F) { return F.starts_with("-x"); });
  }
  const tidy::Settings &Settings = Shared.settingsFor(File);
  const StringRef Home =
      Database ? StringRef(Result.Folder) : path::parent_path(Settings.Path);
  for (const flags::Arguments &Part :
       {flags::keepParsingFlags(Settings.FlagsBefore, Home), FromBuild,
        flags::keepParsingFlags(Settings.FlagsAfter, Home),
        flags::keepParsingFlags(Shared.options().CompilerFlags,
                                absolutePath("."))})
    llvm::append_range(Result.Flags, Part);
  files::Footprint::note(files::Question::Flags, {File}, Result.digest());
  return Result;
}

cxx::Input inputFor(SharedInputs &Shared, const std::string &File,
                    const cxx::TokenScan &Contents) {
  const BuildFlags Build = buildFlagsFor(Shared, File);
  cxx::Input Result;
  Result.Path = File;
  Result.Language = dialectOf(File, Contents);
  Result.Folder = Build.Folder;
  Result.FindHeader = [&Shared = Shared, File](StringRef Name) {
    return Shared.projectOf(File).findHeader(Name, File);
  };
  for (const std::string &Flag : Build.Flags) {
    if (Flag == "-xcuda" || Flag == "-xcu" || Flag == "-xhip")
      Result.Language = cxx::Dialect::Cuda;
    else if (Flag == "-xc")
      Result.Language = cxx::Dialect::C;
    else if (Flag == "-xc++" && Result.Language == cxx::Dialect::C)
      Result.Language = cxx::Dialect::Cxx;
    else if (!StringRef(Flag).starts_with("-x"))
      Result.Flags.push_back(Flag);
  }
  return Result;
}

} // namespace cujit::audit
