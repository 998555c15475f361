// Holds a launch's arguments against the kernel's parameters.
#ifndef CUJIT_KERNEL_FIT_H
#define CUJIT_KERNEL_FIT_H

#include "lib/kernel/Marshalling.h"

namespace cujit::kernel {

struct Misfit {
  enum Kind : uint8_t {
    TooFew,
    TooMany,
    BufferTooShort,
    BufferTooLong,
    // The others concern one argument.
    Refused,
    NotItsAddress,
    HostArray,
    Misread, ///< Another kind of number, or a floating one of another size.
    PointerForNumber,
    TooNarrow,
    TooWide,
    Misplaced, ///< It does not lie where its parameter does.
    OtherElements,
  };
  Kind Is;
  size_t Argument = 0;
  size_t Parameter = 0;
  /// It works for some values, such as small ones, and no other is in view.
  bool MayWork = false;

  bool isAboutCount() const { return Is < Refused; }
};

struct Fit {
  /// A wrong count comes alone, since nothing then shows what belongs where.
  std::vector<Misfit> Misfits;
  /// The first thing that could not be judged, if any.
  std::string WhyUnknown;
  /// The bytes that the parameters take, if they are all known.
  std::optional<int64_t> Bytes;
};

Fit fitOf(const Launch &Call, const Signature &Kernel);

} // namespace cujit::kernel

#endif
