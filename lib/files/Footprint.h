// What a check asked of the world outside the program, and what it was told.
// Its result holds for as long as every answer does.
//
// Like the disk, the recorder is one for the process. Whatever looks outside
// during a check must go through a function that calls note().
#ifndef CUJIT_FILES_FOOTPRINT_H
#define CUJIT_FILES_FOOTPRINT_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"
#include <utility>

namespace cujit::files {

/// Each is followed by the subjects that are named here.
enum class Question : char {
  Type = 't',     ///< A path: whether it is a file, a folder or missing.
  Size = 'z',     ///< A path: its size on disk.
  Text = 'x',     ///< A path: its contents.
  Root = 'r',     ///< A path: the top of its project.
  Settings = 's', ///< A path: its settings.
  Flags = 'f',    ///< A path: its compiler flags.
  Header = 'h',   ///< A root, a name and an includer: the header meant.
  Naming = 'n',   ///< A root, a family and a word: the files that hold it.
  Compiler = 'c', ///< A command: the system's headers that it would use.
};

/// Stands for the text of a file that cannot be read.
inline constexpr uint64_t Unreadable = 0;

inline uint64_t digestOf(llvm::StringRef Text) {
  return llvm::xxh3_64bits(Text);
}

inline uint64_t digestOfAll(llvm::ArrayRef<std::string> Parts) {
  return digestOf(llvm::join(Parts, llvm::StringRef("", 1)));
}

class Footprint {
public:
  /// Records from now until it is destroyed, as does any that is recording.
  Footprint() : Outer(std::exchange(current(), this)) {}
  ~Footprint() { current() = Outer; }
  Footprint(const Footprint &) = delete;
  Footprint &operator=(const Footprint &) = delete;

  /// The question's letter and its subjects, with NULs between those.
  static std::string keyOf(Question What,
                           llvm::ArrayRef<llvm::StringRef> Subjects) {
    return static_cast<char>(What) +
           llvm::join(Subjects, llvm::StringRef("", 1));
  }

  static Question questionOf(llvm::StringRef Key) {
    return static_cast<Question>(Key.front());
  }
  static llvm::SmallVector<llvm::StringRef, 3> subjectsOf(llvm::StringRef Key) {
    llvm::SmallVector<llvm::StringRef, 3> Subjects;
    Key.drop_front().split(Subjects, '\0');
    return Subjects;
  }

  static void note(Question What, llvm::ArrayRef<llvm::StringRef> Subjects,
                   uint64_t Answer) {
    if (current())
      current()->record(keyOf(What, Subjects), Answer);
  }

  /// Of work that an earlier check did, and this one uses.
  static void noteAll(const llvm::StringMap<uint64_t> &Answers) {
    if (current())
      for (const auto &[Key, Answer] : Answers)
        current()->record(Key, Answer);
  }

  /// From now on the check itself makes up the text of \p Path, as when it
  /// tries a fix.
  static void noteDerived(llvm::StringRef Path) {
    if (current())
      for (const Question What : {Question::Type, Question::Text})
        current()->Derived.insert(keyOf(What, Path));
  }

  llvm::StringMap<uint64_t> Answers;
  /// An answer changed while the check ran.
  bool IsSpoiled = false;

private:
  static Footprint *&current() {
    static Footprint *Recorder = nullptr;
    return Recorder;
  }

  void record(llvm::StringRef Key, uint64_t Answer) {
    if (!Derived.contains(Key))
      IsSpoiled |= Answers.try_emplace(Key, Answer).first->second != Answer;
    if (Outer)
      Outer->record(Key, Answer);
  }

  Footprint *Outer;
  llvm::StringSet<> Derived;
};

} // namespace cujit::files

#endif
