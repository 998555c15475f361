// The queried size of an output: where it is kept, and what depends on it.
#ifndef CUJIT_FIX_SIZES_H
#define CUJIT_FIX_SIZES_H

#include "lib/fix/Calls.h"
#include "lib/fix/Uses.h"

namespace cujit::fix {

class QueriedSize {
public:
  /// Knows nothing if \p Query is not a call in the file.
  QueriedSize(Editor &E, const ir::Span &Query);

  const Node *query() const { return Query; }
  const Node *variable() const { return Kept ? Kept->Variable : nullptr; }
  /// How to write the size at \p Place, if a variable still has it there.
  std::optional<std::string> at(const Node &Place) const;
  /// The constant by which \p Value exceeds the size, if it is known to.
  std::optional<int64_t> excessOf(const Node &Value) const;
  /// Whether \p Value is never more than the size.
  bool bounds(const Node &Value) const;

private:
  Editor &E;
  const Node *Query = nullptr;
  std::optional<Received> Kept;
};

/// The size of what \p Fetch writes, for use at \p Statement. The lines of a
/// query are added to \p Added if none has been made by then.
std::optional<std::string> obtainSize(Editor &E, const Retrieval &Fetch,
                                      const Node &Statement, Lines &Added);

/// Whether a buffer of exactly the queried size could be too short or, unless
/// it
/// \p HasFloor, null.
bool needsSpareByte(Editor &E, const Retrieval &Fetch, bool HasFloor);

/// The first use that could tell one length of the buffer from another, given
/// that each has room for what \p Fetch writes.
const Use *findUseOfLength(Editor &E, llvm::ArrayRef<Use> Uses,
                           const Retrieval &Fetch, bool Zeroed);

/// The variable that holds what \p Allocation makes or sizes.
const Node *bufferOf(const Node &Allocation);

/// Makes the allocation clear its memory.
bool clearAllocation(Editor &E, const Node &Allocation);
/// Makes it one byte longer, and clears it.
bool addSpareByte(Editor &E, const Node &Allocation);

} // namespace cujit::fix

#endif
