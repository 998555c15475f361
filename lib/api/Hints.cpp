#include "lib/api/Hints.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::api {

/// An underscore joins words that must follow each other. docs/hints.md lists
/// them for users.
static StringRef wordsOf(Hint Wanted) {
  // clang-format off
  switch (Wanted) {
  case Hint::Allocates: return "emalloc kmalloc malloc xmalloc zmalloc";
  case Hint::AllocatesCleared: return "calloc ecalloc kcalloc xcalloc";
  case Hint::Assertion: return "assert";
  case Hint::Cache: return "cache cached caches caching";
  case Hint::Closes: return "cleanup close destroy dispose release";
  case Hint::Conditional: return "call check if or safe try unless";
  case Hint::Context: return "context contexts ctx dev device devices devid gpu";
  case Hint::FatalMessage: return "fatal";
  case Hint::GivesUp: return "abort assert bail die exit fatal panic quit raise rethrow terminate throw";
  case Hint::HandlesFailure: return "check checked err error errors fail failed failure handle handler";
  case Hint::HandleType: return "handle program state";
  case Hint::Imports: return "import importorskip";
  case Hint::Lock: return "lock mutex rlock";
  case Hint::LocksMutex: return "mutex_lock";
  case Hint::Logs: return "debug info log logger logging print printf println trace warn warning";
  case Hint::Negation: return "false not nothrow notnull";
  case Hint::NeverReturns: return "abort fatal panic rethrow throw";
  case Hint::Requirement: return "assert assertion check dassert dcheck enforce icheck qverify require requires verify";
  case Hint::Stream: return "fstream ifstream iostream istream istringstream ofstream ostream ostringstream osyncstream stream stringstream";
  case Hint::Test: return "test testing tests unittest";
  case Hint::UnlocksMutex: return "mutex_unlock";
  case Hint::Version: return "version versions";
  case Hint::WorkingFolder: return "curdir current_path cwd getcwd";
  }
  // clang-format on
  llvm_unreachable("every hint has words");
}

/// The length of the word that starts \p Name: "NVRTC" in "NVRTCError".
static size_t wordLength(StringRef Name) {
  const size_t Capitals = Name.take_while(llvm::isUpper).size();
  const size_t Small = Name.substr(Capitals).take_while(llvm::isLower).size();
  return Capitals > 1 && Small > 0 ? Capitals - 1 : Capitals + Small;
}

static bool startsWithWords(StringRef Name, StringRef Phrase) {
  for (const StringRef Word : llvm::split(Phrase, '_')) {
    Name = Name.drop_until(llvm::isAlpha);
    if (!Name.take_front(wordLength(Name)).equals_insensitive(Word))
      return false;
    Name = Name.drop_front(Word.size());
  }
  return true;
}

bool hints(Hint Wanted, StringRef Name) {
  while (!(Name = Name.drop_until(llvm::isAlpha)).empty()) {
    for (const StringRef Known : llvm::split(wordsOf(Wanted), ' '))
      if (llvm::toLower(Name[0]) == Known[0] && startsWithWords(Name, Known))
        return true;
    Name = Name.drop_front(wordLength(Name));
  }
  return false;
}

bool hintsAlone(Hint Wanted, StringRef Name) {
  return llvm::any_of(llvm::split(wordsOf(Wanted), ' '), [&](StringRef Known) {
    return Name.equals_insensitive(Known);
  });
}

StringRef lastWord(StringRef Name) {
  StringRef Last;
  while (!(Name = Name.drop_until(llvm::isAlpha)).empty()) {
    Last = Name.take_front(wordLength(Name));
    Name = Name.drop_front(Last.size());
  }
  return Last;
}

} // namespace cujit::api
