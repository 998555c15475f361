#include "lib/api/Hints.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::api {

/// In the order of Hint. docs/hints.md lists them for users.
static constexpr StringRef Words[] = {
    "cache cached caches caching",
    "call check if or safe try unless",
    "abort assert bail die exit fatal panic quit raise rethrow terminate throw",
    "check checked err error errors fail failed failure handle handler",
    "lock mutex rlock",
    "debug info log logger logging print printf println trace warn warning",
    "abort fatal panic rethrow throw",
    "test testing tests unittest",
    "version versions",
};
static_assert(std::size(Words) == static_cast<size_t>(Hint::Version) + 1);

/// The length of the word that starts \p Name: "NVRTC" in "NVRTCError".
static size_t wordLength(StringRef Name) {
  const size_t Capitals = Name.take_while(llvm::isUpper).size();
  const size_t Small = Name.substr(Capitals).take_while(llvm::isLower).size();
  return Capitals > 1 && Small > 0 ? Capitals - 1 : Capitals + Small;
}

bool hints(Hint Wanted, StringRef Name) {
  while (!(Name = Name.drop_until(llvm::isAlpha)).empty()) {
    const StringRef Word = Name.take_front(wordLength(Name));
    for (const StringRef Known :
         llvm::split(Words[static_cast<size_t>(Wanted)], ' '))
      if (Word.equals_insensitive(Known))
        return true;
    Name = Name.drop_front(Word.size());
  }
  return false;
}

} // namespace cujit::api
