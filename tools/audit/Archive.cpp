#include "tools/audit/Archive.h"
#include "lib/files/Archived.h"
#include "tools/audit/Files.h"
#include "tools/audit/Packages.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Memory.h"
#include "llvm/Support/Path.h"
#include <archive.h>
#include <archive_entry.h>
#include <clocale>
#include <unistd.h>

using llvm::Error;
using llvm::StringRef;
using llvm::Twine;
namespace path = llvm::sys::path;

namespace cujit::audit {

static constexpr uint64_t Megabyte = 1 << 20;
static constexpr uint64_t Gigabyte = 1 << 30;
static constexpr uint64_t MostEntries = 500000;
static constexpr uint64_t LargestMember = 256 * Megabyte;
static constexpr uint64_t LargestFragment = Megabyte;
static constexpr uint64_t MostKept = Gigabyte;
static constexpr uint64_t MostUnpacked = 8 * Gigabyte;
static constexpr size_t LongestName = 4096;

bool isWheel(StringRef Path) { return Path.ends_with_insensitive(".whl"); }

static bool isZip(StringRef Path) {
  return isWheel(Path) || Path.ends_with_insensitive(".zip");
}

bool isArchive(StringRef Path) {
  static constexpr StringRef Endings[] = {".tar.gz", ".tgz", ".tar.bz2",
                                          ".tar.xz", ".tar"};
  return isZip(Path) || llvm::any_of(Endings, [&](StringRef Ending) {
           return Path.ends_with_insensitive(Ending);
         });
}

/// Not checked itself, but a source file may include it.
static bool isFragment(StringRef Name) {
  return !path::has_extension(Name) || Name.ends_with(".def");
}

namespace {

/// libarchive gives names in the encoding of the thread's locale.
class Utf8Locale {
public:
  Utf8Locale()
      : Own(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)),
        Before(uselocale(Own)) {}
  Utf8Locale(const Utf8Locale &) = delete;
  Utf8Locale &operator=(const Utf8Locale &) = delete;
  ~Utf8Locale() {
    uselocale(Before);
    if (Own)
      freelocale(Own);
  }

private:
  locale_t Own;
  locale_t Before;
};

class ArchiveReader {
public:
  explicit ArchiveReader(const std::string &Path)
      : Path(Path), Stream(archive_read_new(), archive_read_free) {}

  Error read();

  ArchiveContents Result;

private:
  Error open();
  Error readEntry(archive_entry *Entry);
  Error readText(std::string Member, uint64_t Size);
  std::string problem() const;
  Error damaged() const {
    return llvm::createStringError("cannot read: damaged, cut short or not a " +
                                   Twine(isZip(Path) ? "zip" : "tar") +
                                   " archive (" + problem() + ")");
  }

  const std::string &Path;
  Utf8Locale Locale;
  std::unique_ptr<archive, int (*)(archive *)> Stream;
  uint64_t Kept = 0;
  uint64_t Unpacked = 0;
};

} // namespace

static Error pastLimit(const Twine &Limit) {
  return llvm::createStringError("not checked: past the limit of " + Limit);
}

std::string ArchiveReader::problem() const {
  const char *Text = archive_error_string(Stream.get());
  return Text ? StringRef(Text).trim().str() : "unexpected data";
}

Error ArchiveReader::open() {
  if (access(Path.c_str(), R_OK) != 0)
    return llvm::createStringError("cannot read: " + llvm::sys::StrError());
  if (isZip(Path)) {
    // Only the central directory says what an installer would unpack.
    archive_read_support_format_zip_seekable(Stream.get());
  } else {
    archive_read_support_format_tar(Stream.get());
    // With any other answer, libarchive would run a program to decompress.
    for (const auto Support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
          archive_read_support_filter_xz})
      if (Support(Stream.get()) != ARCHIVE_OK)
        return llvm::createStringError(
            "cannot read: this libarchive lacks zlib, bzip2 or liblzma");
  }
  if (archive_read_open_filename(Stream.get(), Path.c_str(), 64 << 10) !=
      ARCHIVE_OK)
    return damaged();
  return Error::success();
}

Error ArchiveReader::readText(std::string Member, uint64_t Size) {
  // The spare byte shows a member that is longer than it claims.
  std::string Text(Size + 1, '\0');
  size_t Filled = 0;
  la_ssize_t Count = 1;
  while (Count > 0 && Filled < Text.size()) {
    Count =
        archive_read_data(Stream.get(), &Text[Filled], Text.size() - Filled);
    Filled += std::max<la_ssize_t>(Count, 0);
  }
  if (Count == ARCHIVE_FATAL)
    return damaged();
  if (Count < 0 || Filled != Size) {
    Result.Errors.push_back(
        {Member, "cannot read: " +
                     (Count < 0 ? problem() : "its size is not as declared")});
    return Error::success();
  }
  Text.pop_back();
  // As when unpacking, the last one stays.
  if (!Result.Members.insert_or_assign(Member, std::move(Text)).second &&
      languageOf(Member))
    Result.Skipped.push_back(
        {std::move(Member), "replaced by a later member of the same name"});
  return Error::success();
}

Error ArchiveReader::readEntry(archive_entry *Entry) {
  const uint64_t Size = std::max<la_int64_t>(archive_entry_size(Entry), 0);
  // A zip's other members are passed over, but a tar's must be decompressed.
  if (!isZip(Path) && (Unpacked += Size) > MostUnpacked)
    return pastLimit(Twine(MostUnpacked / Gigabyte) + " GB unpacked");
  const char *Spelling = archive_entry_pathname(Entry);
  if (!Spelling) {
    Result.Errors.push_back({Path, "a member's name cannot be decoded"});
    return Error::success();
  }
  llvm::SmallString<256> Name(Spelling);
  if (Name.size() > LongestName)
    return pastLimit(Twine(LongestName) + " bytes for a member's name");
  path::remove_dots(Name);
  const bool IsSource = languageOf(Name).has_value();
  const bool IsWanted = IsSource || isPackageMetadata(Name);
  if (archive_entry_filetype(Entry) == AE_IFDIR ||
      !(IsWanted || isArchive(Name) ||
        (isFragment(Name) && Size <= LargestFragment)))
    return Error::success();

  std::string Member = joinPath(Path, Name);
  auto Note = [&](std::vector<FileError> &List, const Twine &Message) {
    if (IsSource || isArchive(Name))
      List.push_back({Member, Message.str()});
    return Error::success();
  };
  if (path::is_absolute(Name) ||
      std::find(path::begin(Name), path::end(Name), "..") != path::end(Name))
    return Note(Result.Skipped, "a member whose name is absolute or has '..'");
  if (archive_entry_hardlink(Entry) ||
      archive_entry_filetype(Entry) == AE_IFLNK)
    return Note(Result.Skipped, "a link in an archive");
  if (archive_entry_filetype(Entry) != AE_IFREG)
    return Note(Result.Skipped, "not a regular file");
  if (isArchive(Name))
    return Note(Result.Skipped, "an archive within an archive");
  if (archive_entry_is_encrypted(Entry))
    return Note(Result.Errors, "cannot read: it is encrypted");
  if (Size > LargestMember)
    return Note(Result.Errors, "not checked: larger than the limit of " +
                                   Twine(LargestMember / Megabyte) + " MB");
  Kept += Size;
  if (Kept > MostKept)
    return pastLimit(Twine(MostKept / Gigabyte) + " GB of source files");
  return readText(std::move(Member), Size);
}

Error ArchiveReader::read() {
  if (Error Problem = open())
    return Problem;
  for (uint64_t Entries = 1;; ++Entries) {
    archive_entry *Entry = nullptr;
    const int Status = archive_read_next_header(Stream.get(), &Entry);
    if (Status == ARCHIVE_EOF)
      return Error::success();
    if (Status != ARCHIVE_OK && Status != ARCHIVE_WARN)
      return damaged();
    if (Entries > MostEntries)
      return pastLimit(Twine(MostEntries) + " entries");
    if (Error Problem = readEntry(Entry))
      return Problem;
  }
}

llvm::Expected<ArchiveContents> readArchive(const std::string &Path) {
  ArchiveReader Archive(Path);
  if (Error Problem = Archive.read())
    return Problem;
  return std::move(Archive.Result);
}

Error mount(StringRef Path, const ArchiveContents &Contents) {
  using llvm::sys::Memory;
  size_t Size = 1;
  for (const auto &[Member, Text] : Contents.Members)
    Size += Text.size();
  std::error_code Problem;
  const llvm::sys::MemoryBlock Block = Memory::allocateMappedMemory(
      Size, nullptr, Memory::MF_READ | Memory::MF_WRITE, Problem);
  if (Problem)
    return llvm::createStringError("cannot read: " + Problem.message());
  files::archived().addArchive(Path);
  char *Next = static_cast<char *>(Block.base());
  for (const auto &[Member, Text] : Contents.Members) {
    files::archived().addMember(Member, {Next, Text.size()});
    Next = llvm::copy(Text, Next);
  }
  // Read-only pages do not count against a worker's limit on memory.
  return llvm::errorCodeToError(
      Memory::protectMappedMemory(Block, Memory::MF_READ));
}

} // namespace cujit::audit
