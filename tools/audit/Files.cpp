#include "tools/audit/Files.h"
#include "lib/api/Launchers.h"
#include "lib/files/Archived.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <atomic>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::audit {

static constexpr size_t Megabyte = 1 << 20;
static constexpr size_t LargestCode = 16 * Megabyte;
static constexpr size_t LargestFile = 256 * Megabyte;

std::optional<Language> languageOf(StringRef Path, StringRef Text) {
  using L = Language;
  static constexpr std::pair<StringRef, Language> Extensions[] = {
      {"py", L::Python},  {"h", L::Header},   {"cpp", L::Cxx},
      {"c", L::C},        {"hpp", L::Header}, {"cc", L::Cxx},
      {"cu", L::Cuda},    {"cuh", L::Header}, {"cxx", L::Cxx},
      {"c++", L::Cxx},    {"hip", L::Cuda},   {"hh", L::Header},
      {"hxx", L::Header}, {"h++", L::Header}, {"inl", L::Header},
      {"inc", L::Header}, {"ipp", L::Header}, {"tpp", L::Header},
      {"tcc", L::Header}, {"pyw", L::Python}, {"pyx", L::Cython},
      {"pxd", L::Cython}, {"pxi", L::Cython}, {"ipynb", L::Notebook}};
  const bool IsTemplate = Path.consume_back_insensitive(".in");
  const StringRef Extension = Path.rsplit('.').second;
  // C++ by the Unix custom, C by that of DOS.
  if (Extension == "C" && !IsTemplate)
    return L::Header;
  for (const auto &[Name, Kind] : Extensions)
    if (Extension.equals_insensitive(Name) &&
        (!IsTemplate || Kind == L::Cython))
      return Kind;
  if (Text.starts_with("#!") && Text.split('\n').first.contains("python"))
    return L::Python;
  return std::nullopt;
}

std::string absolutePath(StringRef Path) {
  llvm::SmallString<256> Spelled = Path;
  (void)llvm::sys::fs::make_absolute(Spelled);
  llvm::SmallString<256> Result = Spelled;
  path::remove_dots(Result, /*remove_dot_dot=*/true);
  // After a link, ".." leads somewhere else than it seems to.
  if (Path.contains("..") && llvm::sys::fs::exists(Spelled) &&
      !llvm::sys::fs::equivalent(Spelled, Result))
    (void)llvm::sys::fs::real_path(Spelled, Result);
  return Result.str().str();
}

bool fileExists(StringRef Path) {
  return files::isFile(Path) ||
         (!files::archived().empty() && files::isFile(absolutePath(Path)));
}

std::string joinPath(StringRef Folder, StringRef Name) {
  std::string Result;
  Result.reserve(Folder.size() + Name.size() + 1);
  return Result.append(Folder.rtrim('/')).append("/").append(Name);
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

/// A stray NUL does not make a source file binary.
static bool hasManyNuls(StringRef Text) {
  Text = Text.take_front(4096);
  return Text.contains('\0') && Text.count('\0') > 8;
}

static bool isWideText(StringRef Text) {
  return Text.starts_with("\xFF\xFE") || Text.starts_with("\xFE\xFF") ||
         (Text.size() > 3 && (Text[0] == 0) != (Text[1] == 0) &&
          (Text[0] == 0) == (Text[2] == 0) && (Text[1] == 0) == (Text[3] == 0));
}

llvm::Expected<StringRef> Reader::read(const std::string &Path) {
  if (const std::optional<StringRef> Member = files::archived().textOf(Path))
    return *Member;
  const int File = open(Path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  int Problem = File < 0 ? errno : 0;
  size_t Size = 0;
  for (ssize_t Count = 1; Count > 0 && Problem == 0;) {
    if (Size == Buffer.size())
      Buffer.resize(std::max<size_t>(2 * Size, 64 << 10));
    Count = llvm::sys::RetryAfterSignal(-1, ::read, File, &Buffer[Size],
                                        Buffer.size() - Size);
    Problem = Count < 0 ? errno : 0;
    Size += std::max<ssize_t>(Count, 0);
    const StringRef Text(Buffer.data(), Size);
    if (Size >= Megabyte && hasManyNuls(Text) && !isWideText(Text))
      break;
    if (Size >= LargestFile)
      Problem = EFBIG;
  }
  if (File >= 0)
    close(File);
  if (Problem == EFBIG)
    return llvm::createStringError("not checked: larger than the limit of " +
                                   llvm::Twine(LargestFile / Megabyte) + " MB");
  if (Problem != 0)
    return llvm::createStringError("cannot read: " +
                                   llvm::sys::StrError(Problem));
  return StringRef(Buffer.data(), Size);
}

llvm::Expected<Screening> screen(StringRef Text, Language Kind,
                                 const api::Recognizer &Names) {
  auto IsMentionedIn = [&](StringRef Code) {
    return Names.isMentionedIn(Code) ||
           (isPythonFamily(Kind) && api::namesLauncher(Code));
  };
  const bool IsWide = isWideText(Text);
  if (IsWide) {
    std::string Narrow = Text.str();
    llvm::erase(Narrow, '\0');
    if (IsMentionedIn(Narrow))
      return llvm::createStringError(
          "not checked: it is UTF-16 or UTF-32 text; save it as UTF-8");
  }
  if (IsWide || !IsMentionedIn(Text))
    return Screening::Irrelevant;
  if (hasManyNuls(Text))
    return Screening::Binary;
  // Most of a large notebook is its outputs.
  if (Text.size() > LargestCode && Kind != Language::Notebook)
    return llvm::createStringError("not checked: larger than the limit of " +
                                   llvm::Twine(LargestCode / Megabyte) + " MB");
  return Screening::Relevant;
}

void inParallel(size_t Count, unsigned Threads,
                llvm::function_ref<void(size_t, Reader &)> Body,
                size_t WorthAThread) {
  std::atomic<size_t> Next = 0;
  auto Work = [&] {
    Reader Files;
    for (size_t Index = Next++; Index < Count; Index = Next++)
      Body(Index, Files);
  };
  std::vector<std::thread> Helpers;
  while (Helpers.size() + 1 < std::min<size_t>(Threads, Count / WorthAThread))
    Helpers.emplace_back(Work);
  Work();
  for (std::thread &Helper : Helpers)
    Helper.join();
}

} // namespace cujit::audit
