// What a path knows of a string, container, variable or class object.
#ifndef CUJIT_ANALYSIS_OBJECT_H
#define CUJIT_ANALYSIS_OBJECT_H

#include "lib/analysis/Value.h"

namespace cujit::analysis {

/// A retrieved output, or as much of one as an object holds.
struct HeldOutput {
  const api::Output *Output = nullptr;
  Place FetchedAt;
  Symbol Size = NoSymbol;
  Term Start; ///< Where in the object it begins.
  bool Binary = false;
  /// Whether its last byte is a terminator; none once that is unclear.
  std::optional<bool> Terminated;
  bool WasRead = false;
  /// The retrieval whose unread output this one overwrote.
  const ir::Op *Overwrote = nullptr;

  bool operator==(const HeldOutput &Other) const {
    return FetchedAt.At == Other.FetchedAt.At && Size == Other.Size &&
           Start == Other.Start && Terminated == Other.Terminated;
  }
};

enum class Sharing : uint8_t {
  Unshared,
  IfOneByte, ///< CPython has one object for each one-byte value.
  Constant,  ///< Folded into the code object.
  CopyOnWrite,
};

/// How much room there is.
struct Extent {
  int ElementSize = 1;
  std::optional<Term> Length; ///< In elements.
  std::optional<Term> Reserved;
  const ir::Op *SizedAt = nullptr;
};

/// What is in that room.
struct Contents {
  llvm::SmallVector<Item, 1> Items;
  bool HasUnlistedItems = false;
  /// Some listed items are there on only some of the merged paths.
  bool HasOptionalItems = false;
  /// Its text, with ir::Hole for the parts that are unknown.
  std::string Text = std::string(1, ir::Hole);
  std::optional<HeldOutput> Holds;
  bool Zeroed = false;
  /// Holds a temporary path that the analysed code made.
  bool Temporary = false;
  /// Holds text that is known not to end in a terminator.
  bool Unterminated = false;
  /// Has room for that terminator, but nothing was put there.
  bool HasUnsetByte = false;
  /// Is, or was read from, a file whose name ends in ".ptx".
  bool IsPtxFile = false;
  /// Changes whenever unknown code may have written to it.
  Symbol Epoch = NoSymbol;
  /// The unknown value whose text it has.
  Symbol SameAs = NoSymbol;
  /// The size of the output whose bytes were copied into it.
  Symbol CopyOf = NoSymbol;
  SymbolSet Sources;
};

/// Who sees the storage, and how long it lasts.
struct Ownership {
  Sharing Shares = Sharing::Unshared;
  /// Came from outside the analysed code, where others may see it.
  bool External = false;
  /// Its storage has a new owner, so it outlives its variable.
  bool Moved = false;
  /// A pointer to its elements has been taken.
  bool HasLentPointer = false;
  bool Static = false;
  bool PerThread = false;
  bool ReadOnly = false;
  /// The handle that it dies with.
  Symbol Lender = NoSymbol;
  const ir::Op *DiedAt = nullptr;
};

/// Merge.cpp has a join for each of the three parts.
struct Object : Extent, Contents, Ownership {
  ir::Storage Kind = ir::Storage::Unknown;
  const ir::Op *MadeAt = nullptr;
  llvm::StringRef Class;
  const ir::Unit *Home = nullptr; ///< The unit that knows its class.
  /// For a function value, which holds its captured cells as items.
  const ir::Op *Callable = nullptr;

  bool hasExactText() const { return Text.find(ir::Hole) == std::string::npos; }
  bool isImmutableText() const {
    return Kind == ir::Storage::Bytes || Kind == ir::Storage::Str;
  }
  /// std::string, bytes and bytearray all keep a terminator beyond theirs.
  bool endsAtItsLength() const {
    return Kind == ir::Storage::Array || Kind == ir::Storage::Heap ||
           Kind == ir::Storage::Vector || Kind == ir::Storage::CBuffer;
  }
  bool isGrowable() const {
    return Kind == ir::Storage::List || Kind == ir::Storage::Tuple ||
           Kind == ir::Storage::Dict || Kind == ir::Storage::Vector;
  }
  /// Whether it is a sequence of characters or bytes, as far as is known.
  bool isText() const {
    return ElementSize == 1 && Kind != ir::Storage::List &&
           Kind != ir::Storage::Tuple && Kind != ir::Storage::Dict &&
           Kind != ir::Storage::Record && Kind != ir::Storage::Cell &&
           Kind != ir::Storage::Box && Kind != ir::Storage::File;
  }
};

} // namespace cujit::analysis

#endif
