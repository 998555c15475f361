// Finds the declarations that the analysis starts from.
#ifndef CUJIT_CXX_SLICE_SEEDS_H
#define CUJIT_CXX_SLICE_SEEDS_H

#include "lib/cxx/slice/Slice.h"

namespace cujit::cxx {

/// Indices of pieces: by spelling, the functions that lower() chooses.
struct Seeds {
  /// Those that name an API or are wanted, and their callers.
  std::vector<unsigned> All;
  /// Those of the checked file, their callers, and the methods that may act on
  /// the same members.
  std::vector<unsigned> Starts;
  /// The function around the focus. It then stands for all starts.
  unsigned Focused = Piece::None;
  bool FocusedHasCallers = false;
};

Seeds findSeeds(llvm::ArrayRef<clang::Token> Tokens,
                llvm::ArrayRef<Piece> Pieces, const Interest &Sought);

} // namespace cujit::cxx

#endif
