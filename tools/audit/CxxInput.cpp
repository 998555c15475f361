#include "tools/audit/CxxInput.h"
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

cxx::Input inputFor(SharedInputs &Shared, const std::string &File,
                    const cxx::TokenScan &Contents) {
  cxx::Input Result;
  Result.Path = File;
  Result.Language = dialectOf(File, Contents);
  Result.Folder = path::parent_path(File);
  Result.FindHeader = [&Shared = Shared, File](StringRef Name) {
    return Shared.projectOf(File).findHeader(Name, File);
  };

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
                                absolutePath("."))}) {
    for (const std::string &Flag : Part) {
      if (Flag == "-xcuda" || Flag == "-xcu" || Flag == "-xhip")
        Result.Language = cxx::Dialect::Cuda;
      else if (Flag == "-xc")
        Result.Language = cxx::Dialect::C;
      else if (Flag == "-xc++" && Result.Language == cxx::Dialect::C)
        Result.Language = cxx::Dialect::Cxx;
      else if (!StringRef(Flag).starts_with("-x"))
        Result.Flags.push_back(Flag);
    }
  }
  return Result;
}

static std::string resolveInclude(SharedInputs &Shared, const cxx::Input &Main,
                                  StringRef Includer, StringRef Name) {
  llvm::SmallVector<StringRef> Folders = {path::parent_path(Includer)};
  for (StringRef Flag : Main.Flags)
    if (Flag.consume_front("-I") || Flag.consume_front("-iquote"))
      Folders.push_back(Flag);
  for (const StringRef Folder : Folders)
    if (fileExists(joinPath(Folder, Name)))
      return absolutePath(joinPath(Folder, Name));
  // Standard headers have no extension, and should not cost a project's
  // listing.
  return path::has_extension(Name)
             ? Shared.projectOf(Main.Path).findHeader(Name, Main.Path)
             : "";
}

std::shared_ptr<const cxx::BodyFilter>
bodiesFor(SharedInputs &Shared, const cxx::Input &Main,
          const std::string &Checked, llvm::ArrayRef<std::string> Wanted) {
  auto Filter = std::make_shared<cxx::BodyFilter>();
  std::set<std::string> Seen = {Main.Path, Checked};
  std::vector<std::string> Waiting(Seen.begin(), Seen.end());
  while (!Waiting.empty()) {
    const std::string File = std::move(Waiting.back());
    Waiting.pop_back();
    const cxx::FileSummary &Summary = Shared.summaryOf(File);
    Filter->add(File, Summary, File == Main.Path || File == Checked);
    for (const std::string &Name : Summary.Includes)
      if (std::string Header = resolveInclude(Shared, Main, File, Name);
          !Header.empty() && Seen.insert(Header).second)
        Waiting.push_back(std::move(Header));
  }
  Filter->finish(Wanted);
  return Filter;
}

} // namespace cujit::audit
