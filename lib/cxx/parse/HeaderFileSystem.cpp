#include "lib/cxx/parse/HeaderFileSystem.h"
#include "lib/cxx/parse/Declarations.h"
#include "lib/files/Archived.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using llvm::ErrorOr;
using llvm::StringRef;
using llvm::Twine;
namespace vfs = llvm::vfs;
namespace fs = llvm::sys::fs;

namespace cujit::cxx {
namespace {

class TextFile final : public vfs::File {
public:
  TextFile(vfs::Status Info, std::unique_ptr<llvm::MemoryBuffer> Text)
      : Info(std::move(Info)), Text(std::move(Text)) {}

  ErrorOr<vfs::Status> status() override { return Info; }
  ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(Text->getBuffer(), Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Info;
  std::unique_ptr<llvm::MemoryBuffer> Text;
};

class HeaderFileSystem final : public vfs::ProxyFileSystem {
public:
  HeaderFileSystem(const llvm::StringMap<std::string> &Unsaved,
                   HeaderFinder Find, std::string Prelude)
      : ProxyFileSystem(vfs::getRealFileSystem()), Unsaved(Unsaved),
        Find(std::move(Find)), Prelude(std::move(Prelude)) {
    for (const BuiltinHeader &Header : builtinHeaders())
      Made[(BuiltinFolder + "/" + Header.Name).str()] = Header.Text;
    for (const StringRef Path : Unsaved.keys())
      UnsavedFolders.insert(llvm::sys::path::parent_path(Path));
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override;
  bool exists(const Twine &Path) override { return bool(status(Path)); }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override;

private:
  std::optional<StringRef> textOf(StringRef Path);

  const llvm::StringMap<std::string> &Unsaved;
  llvm::StringSet<> UnsavedFolders;
  HeaderFinder Find;
  std::string Prelude;
  llvm::StringMap<std::string> Made; ///< Empty where there is no such file.
};

} // namespace

static std::string withoutDots(StringRef Path) {
  llvm::SmallString<256> Result = Path;
  llvm::sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

static vfs::Status madeUpStatus(StringRef Path, fs::file_type Type,
                                StringRef Text) {
  const fs::UniqueID Identity(UINT64_MAX, llvm::xxh3_64bits(withoutDots(Path)));
  return {Path, Identity, {}, 0, 0, Text.size(), Type, fs::all_read};
}

static void noteText(StringRef Path, StringRef Text) {
  files::Footprint::note(files::Question::Text, Path, files::digestOf(Text));
}

std::optional<StringRef> HeaderFileSystem::textOf(StringRef Path) {
  const std::string Plain = withoutDots(Path);
  const auto Edited = Unsaved.find(Plain);
  if (const std::optional<StringRef> Text =
          Edited != Unsaved.end() ? StringRef(Edited->second)
                                  : files::archived().textOf(Plain)) {
    noteText(Plain, *Text);
    return Text;
  }
  StringRef Name = Path;
  // The stub makes Clang open the header under its real name, in its real
  // folder, and unlike an inferred -I flag it can shadow nothing else.
  if (Name.consume_front(InferredFolder) && Name.consume_front("/") &&
      !Made.contains(Path)) {
    const std::string Header = Find(Name);
    const bool CanBeSpelled =
        !Header.empty() && Header.find_first_of("\"\r\n") == std::string::npos;
    Made[Path] = CanBeSpelled ? "#include \"" + Header + "\"\n" : "";
  }
  const auto Found = Made.find(Path);
  if (Found == Made.end() || Found->second.empty())
    return std::nullopt;
  return Found->second;
}

static bool isMadeUp(StringRef Path) {
  return Path.starts_with(BuiltinFolder) || Path.starts_with(InferredFolder);
}

static bool isArchivedFolder(StringRef Path) {
  return !files::archived().empty() &&
         !files::archived().below(withoutDots(Path)).empty();
}

ErrorOr<vfs::Status> HeaderFileSystem::status(const Twine &Spelling) {
  const std::string Path = Spelling.str();
  if (!Prelude.empty() &&
      (Path == Prelude || Path == llvm::sys::path::parent_path(Prelude)))
    return ProxyFileSystem::status(Path);
  if (const std::optional<StringRef> Text = textOf(Path))
    return madeUpStatus(Path, fs::file_type::regular_file, *Text);
  if (isMadeUp(Path) || isArchivedFolder(Path))
    return madeUpStatus(Path, fs::file_type::directory_file, "");
  ErrorOr<vfs::Status> Real =
      files::typeOf(Path) == files::Type::Missing
          ? std::make_error_code(std::errc::no_such_file_or_directory)
          : ProxyFileSystem::status(Path);
  if (!Real && UnsavedFolders.contains(Path))
    return madeUpStatus(Path, fs::file_type::directory_file, "");
  return Real;
}

ErrorOr<std::unique_ptr<vfs::File>>
HeaderFileSystem::openFileForRead(const Twine &Spelling) {
  const std::string Path = Spelling.str();
  if (Path == Prelude)
    return ProxyFileSystem::openFileForRead(Path);
  if (const std::optional<StringRef> Text = textOf(Path))
    return std::make_unique<TextFile>(
        madeUpStatus(Path, fs::file_type::regular_file, *Text),
        llvm::MemoryBuffer::getMemBuffer(*Text, "",
                                         /*RequiresNullTerminator=*/false));
  if (isMadeUp(Path) || !files::isFile(Path))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  const ErrorOr<vfs::Status> Info = ProxyFileSystem::status(Path);
  auto Text = getUnderlyingFS().getBufferForFile(Path);
  if (!Info || !Text) {
    files::Footprint::note(files::Question::Text, {Path}, files::Unreadable);
    return Info ? Text.getError() : Info.getError();
  }
  noteText(Path, (*Text)->getBuffer());
  return std::make_unique<TextFile>(*Info, std::move(*Text));
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
makeHeaderFileSystem(const llvm::StringMap<std::string> &Unsaved,
                     HeaderFinder Find, std::string Prelude) {
  return llvm::makeIntrusiveRefCnt<HeaderFileSystem>(Unsaved, std::move(Find),
                                                     std::move(Prelude));
}

} // namespace cujit::cxx
