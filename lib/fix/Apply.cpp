#include "lib/fix/Apply.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <deque>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cujit::fix {

void EditedFile::applyOne(const Edit &Change) {
  auto Growth = [](const Edit &E) {
    return static_cast<int64_t>(E.Text.size()) - (E.Where.End - E.Where.Begin);
  };
  const int64_t Begin = Change.Where.Begin;
  const int64_t End = Change.Where.End;
  // Earlier edits that this one touches become one with it. Shifts turn offsets
  // in the original into offsets in the current text.
  int64_t ShiftBefore = 0;
  auto First = Total.begin();
  for (; First != Total.end() &&
         First->Where.End + ShiftBefore + Growth(*First) < Begin;
       ++First)
    ShiftBefore += Growth(*First);
  int64_t Low = Begin;
  int64_t High = End;
  int64_t ShiftAfter = ShiftBefore;
  auto Last = First;
  for (; Last != Total.end() && Last->Where.Begin + ShiftAfter <= End; ++Last) {
    Low = std::min(Low, Last->Where.Begin + ShiftAfter);
    ShiftAfter += Growth(*Last);
    High = std::max(High, Last->Where.End + ShiftAfter);
  }
  Edit Joined = {{Path, static_cast<unsigned>(Low - ShiftBefore),
                  static_cast<unsigned>(High - ShiftAfter)},
                 Current.substr(Low, Begin - Low) + Change.Text +
                     Current.substr(End, High - End)};
  Total.insert(Total.erase(First, Last), std::move(Joined));
  Current.replace(Begin, End - Begin, Change.Text);
}

Location EditedFile::originOf(const Location &Where) const {
  Location Origin = Where;
  int64_t Shift = 0;
  for (const Edit &Change : Total) {
    const int64_t Begin = Change.Where.Begin + Shift;
    const int64_t End = Begin + static_cast<int64_t>(Change.Text.size());
    Shift = End - Change.Where.End;
    if (Where.Begin >= Begin)
      Origin.Begin =
          Where.Begin < End ? Change.Where.Begin : Where.Begin - Shift;
    if (Where.End >= Begin)
      Origin.End = Where.End < End ? Change.Where.End : Where.End - Shift;
  }
  return Origin;
}

llvm::Error EditedFile::apply(std::vector<Edit> Edits) {
  std::set<std::pair<Location, std::string>> Seen;
  llvm::erase_if(Edits, [&](const Edit &Change) {
    return !Seen.emplace(Change.Where, Change.Text).second;
  });
  llvm::stable_sort(Edits, [](const Edit &Left, const Edit &Right) {
    return Left.Where < Right.Where;
  });
  unsigned Reached = 0;
  for (const Edit &Change : Edits) {
    if (Change.Where.Begin < Reached || Change.Where.End < Change.Where.Begin ||
        Change.Where.End > Current.size())
      return llvm::createStringError(
          "its edits overlap or lie outside the text");
    Reached = Change.Where.End;
  }
  for (const Edit &Change : llvm::reverse(Edits))
    applyOne(Change);
  return llvm::Error::success();
}

namespace {

/// A complete copy of the new text beside the file, removed unless it is used.
class Replacement {
public:
  explicit Replacement(const EditedFile &File) : File(File) {}
  Replacement(const Replacement &) = delete;
  ~Replacement() {
    if (!Copy.empty())
      unlink(Copy.c_str());
  }

  std::error_code prepare();
  bool isFileUnchanged() const;
  std::error_code commit();

  const EditedFile &File;

private:
  llvm::SmallString<256> Target;
  std::string Copy;
};

/// Holds signals back, so that an interrupt leaves no copy behind.
class SignalGuard {
public:
  SignalGuard() {
    sigset_t All;
    sigfillset(&All);
    sigprocmask(SIG_BLOCK, &All, &Before);
  }
  ~SignalGuard() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

} // namespace

static bool writeAll(int Descriptor, StringRef Text) {
  while (!Text.empty()) {
    const ssize_t Count = write(Descriptor, Text.data(), Text.size());
    if (Count < 0)
      return false;
    Text = Text.drop_front(Count);
  }
  return true;
}

std::error_code Replacement::prepare() {
  if (const std::error_code Problem = fs::real_path(File.path(), Target))
    return Problem;
  struct stat Info = {};
  if (stat(Target.c_str(), &Info) != 0 || access(Target.c_str(), W_OK) != 0)
    return llvm::errnoAsErrorCode();
  std::string Name =
      (llvm::sys::path::parent_path(Target) + "/.cujit-tidy-XXXXXX").str();
  const int Descriptor = mkstemp(Name.data());
  if (Descriptor < 0)
    return llvm::errnoAsErrorCode();
  Copy = Name;
  // Only root may give a file away; anyone may keep a group they are in.
  if (fchown(Descriptor, Info.st_uid, Info.st_gid) != 0)
    std::ignore = fchown(Descriptor, -1, Info.st_gid);
  std::error_code Problem;
  if (!writeAll(Descriptor, File.text()) ||
      fchmod(Descriptor, Info.st_mode & 07777) != 0 || fsync(Descriptor) != 0)
    Problem = llvm::errnoAsErrorCode();
  if (close(Descriptor) != 0 && !Problem)
    Problem = llvm::errnoAsErrorCode();
  return Problem;
}

bool Replacement::isFileUnchanged() const {
  if (!fs::is_regular_file(Target))
    return false;
  const auto Now = llvm::MemoryBuffer::getFileAsStream(Target);
  return Now && (*Now)->getBuffer() == File.original();
}

std::error_code Replacement::commit() {
  const std::error_code Problem = fs::rename(Copy, Target);
  if (!Problem)
    Copy.clear();
  return Problem;
}

std::optional<FileError> save(llvm::ArrayRef<const EditedFile *> Files) {
  const SignalGuard Guard;
  std::deque<Replacement> Ready;
  for (const EditedFile *File : Files)
    if (const std::error_code Problem = Ready.emplace_back(*File).prepare())
      return FileError{File->path(), Problem.message()};
  for (const Replacement &Next : Ready)
    if (!Next.isFileUnchanged())
      return FileError{Next.File.path(), "it changed while it was checked"};
  for (Replacement &Next : Ready)
    if (const std::error_code Problem = Next.commit())
      return FileError{Next.File.path(), Problem.message()};
  return std::nullopt;
}

} // namespace cujit::fix
