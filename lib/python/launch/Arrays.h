// What NumPy, CuPy, PyCUDA, PyTorch and ctypes make, and of which type.
#ifndef CUJIT_PYTHON_LAUNCH_ARRAYS_H
#define CUJIT_PYTHON_LAUNCH_ARRAYS_H

#include "lib/python/launch/Value.h"

namespace cujit::python::launch {

// Dtypes.cpp
/// The type that \p Given names as a `dtype`.
Type dtypeOf(const Value &Given);
/// NumPy's name for \p Of, with a hole if it is unknown.
Value dtypeName(Type Of);
/// That of a character of the `struct` module's formats.
Type structType(char Code);
/// That of a name such as `ctypes.c_int`.
Type ctypeOf(StringRef Name);
/// That of an array which is made from \p Data.
Type elementOf(const Value &Data);
/// Calls a type of NumPy's or of ctypes.
Value convert(Type To, Value::Kind Is, const Value &Given);
/// Arithmetic with arrays and scalars, where NumPy 1 and 2 agree.
Value promote(StringRef Operator, const Value &Left, const Value &Right,
              bool IsPython2);

// Arrays.cpp
/// None for a function of another library. An array of addresses has the
/// object of the list that it was made from.
std::optional<Value> callArrayFunction(StringRef Name, const Arguments &Given);
/// \p Self may be unknown.
std::optional<Value> callArrayMethod(const Value &Self, StringRef Name,
                                     const Arguments &Given);
Value arrayAttribute(const Value &Self, StringRef Name);

} // namespace cujit::python::launch

#endif
