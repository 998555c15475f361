// Questions about what is done with text and images.
#ifndef CUJIT_ANALYSIS_QUERIES_USES_H
#define CUJIT_ANALYSIS_QUERIES_USES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// What a use does with a log, as far as a reader of the output can tell.
enum class Fate : uint8_t {
  Read,
  Printed,
  /// Stored, added to, or given to a call that gives nothing back.
  Shown,
  /// Given to code that may only convert it, or show it if something is wrong.
  HandedOn,
};
Fate fateOf(const Use &U, PathView Here);
/// Whether the use is in a condition that did not parse.
bool isUnparsedTest(const Use &U);
/// Whether the use is np.char.array, which takes a bytearray for numbers.
bool makesCharArray(const Use &U);

/// Whether a file that the code writes is loaded again.
enum class ReadBack : uint8_t { No, Possible, Likely };
/// Scans the whole unit.
ReadBack readBackIn(const ir::Unit &Code);

/// A vector made of a string's characters and no more: its maker and length.
using BareCopy = std::pair<const ir::Op *, Term>;
std::optional<BareCopy> bareCopyBy(const Use &U, PathView Here);

/// Text that an API call reads up to a terminator that it lacks.
struct Unterminated {
  const ir::Op *MadeAt = nullptr;
  const ir::Op *SizedAt = nullptr;
  /// There is room for the terminator, but nothing was put there.
  bool HasUnsetByte = false;
};
std::optional<Unterminated>
unterminatedText(const Use &U, llvm::ArrayRef<BareCopy> Copies, PathView Here);

/// Whether the image is machine code, which the driver need not compile.
bool isLinkedImage(const Value &Image, PathView Here);
/// The buffer that \p V points into, if only the analysed code can read it.
ObjectId localBuffer(const Value &V, Place At, PathView Here);
/// The objects that \p V refers to, directly or not.
llvm::SmallVector<ObjectId> objectsWithin(const Value &V, PathView Here);

} // namespace cujit::analysis

#endif
