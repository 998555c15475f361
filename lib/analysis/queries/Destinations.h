// Questions about the buffer that a library writes to.
#ifndef CUJIT_ANALYSIS_QUERIES_DESTINATIONS_H
#define CUJIT_ANALYSIS_QUERIES_DESTINATIONS_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// Who else sees what is written.
enum class Sharer : uint8_t {
  Nobody,
  Constant,      ///< Every user of a constant that the compiler folded.
  OneByteObject, ///< The whole process, if the output is empty.
  CopiedString,  ///< The string that it shares its characters with.
  OtherCalls,    ///< Calls that run at the same time, as it is not locked.
};

struct Destination {
  ir::Storage Kind = ir::Storage::Unknown;
  Sharer SharedWith = Sharer::Nobody;
  const ir::Op *MadeAt = nullptr;
  const ir::Op *SizedAt = nullptr;
  /// The call, such as c_str(), that gave out the pointer for reading only.
  const ir::Op *ReadOnlyView = nullptr;
  bool ReadOnly = false;
  bool IsImmutableText = false;
  bool Zeroed = false;
  bool IsAtStart = false;
  bool HasOutputSize = false;
  /// Memory from the caller, of which not even the length is known.
  bool IsCallers = false;
};
std::optional<Destination> destinationOf(const Write &W, PathView Here);

/// Whether two threads may run \p Root at once. Threads are not traced.
bool mayRunConcurrently(const ir::Function &Root);

/// Whether a retrieval's output fits. Enough is a proof.
struct Room {
  enum Kind : uint8_t {
    Enough,
    Unknown,
    TooSmall,
    OnlyReserved,
    /// The size of an empty log is 0, yet its terminator is written.
    NoneForEmptyLog,
  };
  enum Cause : uint8_t {
    // Of being too small
    Constant,
    Fixed,
    SizedTooEarly,
    SizedForOtherOutput,
    SizedForOtherProgram,
    SizedForEarlierCompile,
    OneByteShort,
    Short,
    // Of being unknown
    FromCaller,
    Null,
    Gone,
    Stale,
    Replaceable,
    EmptyLog,
    UnseenCall,
    GuessedAllocator,
    ContainerItself,
    BeforeStart,
    Untied,
  };

  Kind Is = Unknown;
  Cause Why = Untied;
  int64_t Bytes = 0;                        ///< For Constant.
  const api::Output *OtherOutput = nullptr; ///< For SizedForOtherOutput.
  /// The unseen call, the allocation, the query of the other output or the
  /// later compile.
  const ir::Op *Culprit = nullptr;
};
Room roomFor(const Write &W, PathView Here);

/// For a log that the driver writes: the room, if the size option exceeds it.
std::optional<Term> overstatedRoom(const Write &W, PathView Here);

} // namespace cujit::analysis

#endif
