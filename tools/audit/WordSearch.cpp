// The text is cut into blocks of four bytes. Wherever a word of seven or more
// lies, one block is a piece of it that starts in its first four.
#include "tools/audit/WordSearch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include <cstring>

using llvm::StringRef;
using llvm::support::endian::read32le;

namespace cujit::audit {

static constexpr unsigned Block = 4;

static bool isLong(StringRef Word) { return Word.size() >= 2 * Block - 1; }

static uint16_t hashOf(uint32_t Bytes) { return (Bytes * 0x9E3779B1U) >> 16; }

static bool standsAlone(StringRef Text, size_t At, size_t Size) {
  auto IsLetter = [&](size_t Index) {
    return Index < Text.size() &&
           (llvm::isAlnum(Text[Index]) || Text[Index] == '_');
  };
  // In a notebook, a line may start right after "\n".
  const bool AfterEscape = At >= 2 && Text[At - 2] == '\\';
  return (!IsLetter(At - 1) || AfterEscape) && !IsLetter(At + Size);
}

bool holdsWord(StringRef Text, StringRef Word) {
  for (size_t At = 0; At < Text.size(); ++At) {
    const void *Found =
        memmem(Text.data() + At, Text.size() - At, Word.data(), Word.size());
    if (!Found)
      break;
    At = static_cast<const char *>(Found) - Text.data();
    if (standsAlone(Text, At, Word.size()))
      return true;
  }
  return false;
}

WordSearch::WordSearch(llvm::ArrayRef<StringRef> Words) : Words(Words) {
  for (const auto &[Index, Word] : llvm::enumerate(Words)) {
    for (unsigned Offset = 0; Offset < Block && isLong(Word); ++Offset) {
      const uint32_t Bytes = read32le(Word.data() + Offset);
      Pieces[Bytes].push_back({static_cast<unsigned>(Index), Offset});
      MayBePiece.set(hashOf(Bytes));
    }
  }
}

llvm::SmallBitVector WordSearch::in(StringRef Text) const {
  llvm::SmallBitVector Held(Words.size());
  for (const auto &[Index, Word] : llvm::enumerate(Words))
    Held[Index] = !isLong(Word) && holdsWord(Text, Word);
  for (size_t At = 0; !Pieces.empty() && At + Block <= Text.size();
       At += Block) {
    const uint32_t Bytes = read32le(Text.data() + At);
    if (!MayBePiece[hashOf(Bytes)])
      continue;
    const auto Found = Pieces.find(Bytes);
    if (Found == Pieces.end())
      continue;
    for (const auto &[Index, Offset] : Found->second)
      if (Offset <= At && Text.substr(At - Offset).starts_with(Words[Index]) &&
          standsAlone(Text, At - Offset, Words[Index].size()))
        Held.set(Index);
  }
  return Held;
}

} // namespace cujit::audit
