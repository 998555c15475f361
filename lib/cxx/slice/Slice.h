// Picks, between the preprocessor and the parser, the declarations that calls
// of the APIs can reach.
//
// Nearly all of a parse goes into declarations that have nothing to do with
// those calls. Names are followed by spelling, which keeps more than is needed.
// What is left out by mistake shows as an error, on which nothing then rests.
#ifndef CUJIT_CXX_SLICE_SLICE_H
#define CUJIT_CXX_SLICE_SLICE_H

#include "lib/api/Recognizer.h"
#include "lib/cxx/slice/Pieces.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace cujit::cxx {

struct Interest {
  const api::Recognizer *Names;
  /// Functions that count like those which call an API.
  std::vector<Identifier> Wanted;
  llvm::function_ref<bool(const clang::Token &)> IsSystem;
  /// Calls in other files matter only as far as this one leads to them.
  llvm::function_ref<bool(const clang::Token &)> IsInCheckedFile;
  /// A token; if given, only the function around it is of interest.
  std::optional<unsigned> Focus;
  /// Tokens, in order, around which no function's body is to be believed.
  std::vector<unsigned> Doubts;
};

struct Slice {
  std::vector<clang::Token> Tokens;
  /// The first token of each body that is not to be parsed.
  llvm::DenseSet<clang::SourceLocation> SkippedBodies;
  /// The function around the focus, if there is one.
  clang::SourceRange Focused;
  bool FocusedHasCallers = false;
};

/// \p Tokens are a whole translation unit, and end with the end of the file.
Slice sliceOf(llvm::ArrayRef<clang::Token> Tokens, const Interest &Sought);

} // namespace cujit::cxx

#endif
