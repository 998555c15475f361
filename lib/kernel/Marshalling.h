// What each interface makes of a host value.
#ifndef CUJIT_KERNEL_MARSHALLING_H
#define CUJIT_KERNEL_MARSHALLING_H

#include "lib/kernel/Launch.h"

namespace cujit::kernel {

/// What a parameter that is wider than its argument reads beyond it.
enum class Beyond : uint8_t {
  Zeros,
  Garbage,
  Packed, ///< Padding, the next argument, or the end of the buffer.
};

struct Passed {
  enum Kind : uint8_t {
    Unknown,
    Refused,
    Value,
    /// The elements of a host array in place of its address, unless it is
    /// refused for their number.
    Contents,
  };
  Kind Is = Unknown;
  Type As;
  Beyond After = Beyond::Garbage;
};

Passed marshal(Interface Through, const HostValue &Given);
/// Whether the arguments lie in one buffer, so that each moves the next.
bool packs(Interface Through);

} // namespace cujit::kernel

#endif
