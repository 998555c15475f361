// Finds which of some words a text holds, in one pass.
#ifndef CUJIT_AUDIT_WORDSEARCH_H
#define CUJIT_AUDIT_WORDSEARCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringRef.h"
#include <bitset>

namespace cujit::audit {

/// Whether \p Word occurs with no letter, digit or underscore beside it.
bool holdsWord(llvm::StringRef Text, llvm::StringRef Word);

class WordSearch {
public:
  /// \p Words must outlive the search.
  explicit WordSearch(llvm::ArrayRef<llvm::StringRef> Words);

  /// holdsWord for each of the words.
  llvm::SmallBitVector in(llvm::StringRef Text) const;

private:
  /// Four bytes of a word, from that offset.
  struct Piece {
    unsigned Word;
    unsigned Offset;
  };

  llvm::ArrayRef<llvm::StringRef> Words;
  llvm::DenseMap<uint64_t, llvm::SmallVector<Piece, 1>> Pieces;
  std::bitset<1 << 16> MayBePiece;
};

} // namespace cujit::audit

#endif
