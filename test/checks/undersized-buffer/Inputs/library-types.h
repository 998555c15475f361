// Stand-ins for the classes of libraries.
#pragma once
#pragma GCC system_header
#include <stddef.h>

#define SEQUENCE(Name)                                                         \
  Name();                                                                      \
  explicit Name(size_t);                                                       \
  Name(size_t, char);                                                          \
  char *data();                                                                \
  void reserve(size_t);                                                        \
  void resize(size_t);

namespace llvm {
template <class T, unsigned N> struct SmallVector {
  SEQUENCE(SmallVector)
};
template <unsigned N> struct SmallString {
  SEQUENCE(SmallString)
};
} // namespace llvm
namespace c10 {
template <class T, unsigned N> struct SmallVector {
  SEQUENCE(SmallVector)
};
} // namespace c10
namespace absl {
template <class T, size_t N> struct InlinedVector {
  SEQUENCE(InlinedVector)
};
template <class T> struct FixedArray {
  explicit FixedArray(size_t);
  T *data();
};
} // namespace absl
namespace thrust {
template <class T> struct host_vector {
  SEQUENCE(host_vector)
};
} // namespace thrust
namespace project {
template <class T> struct host_vector {
  SEQUENCE(host_vector)
};
} // namespace project
