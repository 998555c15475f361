#include "lib/api/Hints.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::api {

/// In the order of Hint. An underscore joins words that must follow each other.
/// docs/hints.md lists them for users.
static constexpr StringRef Words[] = {
    "assert",
    "cache cached caches caching",
    "call check if or safe try unless",
    "abort assert bail die exit fatal panic quit raise rethrow terminate throw",
    "check checked err error errors fail failed failure handle handler",
    "lock mutex rlock",
    "debug info log logger logging print printf println trace warn warning",
    "abort fatal panic rethrow throw",
    "test testing tests unittest",
    "version versions",
    "curdir current_path cwd getcwd",
};
static_assert(std::size(Words) == static_cast<size_t>(Hint::WorkingFolder) + 1);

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
    for (const StringRef Known :
         llvm::split(Words[static_cast<size_t>(Wanted)], ' '))
      if (llvm::toLower(Name[0]) == Known[0] && startsWithWords(Name, Known))
        return true;
    Name = Name.drop_front(wordLength(Name));
  }
  return false;
}

} // namespace cujit::api
