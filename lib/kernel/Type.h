// The types of kernel parameters and of what the host passes for them.
#ifndef CUJIT_KERNEL_TYPE_H
#define CUJIT_KERNEL_TYPE_H

#include <cstdint>

namespace cujit::kernel {

struct Type {
  enum Kind : uint8_t {
    Unknown,
    Void,
    Bool,
    Integer, ///< Characters and enumerations too.
    Floating,
    Record,
    Pointer,
  };
  Kind Is = Unknown;
  /// Of the whole, in bytes; 0 if it is not known, as of a record may be.
  unsigned Size = 0;
  unsigned Alignment = 0;
  /// 4 for `float4`, and 2 for a complex number of any library.
  unsigned Lanes = 1;
  bool IsSigned = false;

  static Type boolean() { return {Bool, 1, 1}; }
  static Type integer(unsigned Size, bool IsSigned) {
    return {Integer, Size, Size, 1, IsSigned};
  }
  static Type floating(unsigned Size) {
    return {Floating, Size, Size, 1, true};
  }
  /// As the host aligns it, which is less strictly than `float2`.
  static Type complex(unsigned Size) {
    return {Floating, Size, Size / 2, 2, true};
  }
  static Type pointer() { return {Pointer, 8, 8}; }

  bool isKnown() const { return Is != Unknown; }
  bool isNumber() const {
    return Is == Bool || Is == Integer || Is == Floating;
  }
  unsigned laneSize() const { return Size / Lanes; }
  bool operator==(const Type &Other) const {
    return Is == Other.Is && Size == Other.Size && Lanes == Other.Lanes &&
           IsSigned == Other.IsSigned;
  }
};

} // namespace cujit::kernel

#endif
