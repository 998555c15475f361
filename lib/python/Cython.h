// Makes Cython parse as Python by blanking its C syntax at equal length.
#ifndef CUJIT_PYTHON_CYTHON_H
#define CUJIT_PYTHON_CYTHON_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>

namespace cujit::python {

/// Python with every name, operand and line end at its original offset.
///
///     cdef int f(char* p) except -1:   a `def` with bare parameter names
///     cdef class C:                    a `class`
///     cdef size_t n = 0                the assignment `n = 0`
///     cdef char a[64], b               statements of the bare names `a`, `b`
///     <char*>x    &x                   the unary `+x`, with an entry in
///                                      Casts or AddressOf
///     cimport                          `import`
///     with nogil:   NULL               unchanged
///     cdef extern, ctypedef, structs   `pass`, as are prototypes
///     cdef:                            `pass`; its lines move out to its level
///     sizeof(unsigned int*)            one name: `sizeof(unsigned_int_)`
///
/// A statement still starts in its original column, so that blocks keep their
/// shape: a declaration becomes `0;          n = 0`.
struct MaskedCython {
  struct Declaration {
    /// Without spaces round punctuation: `char*`. For an array, its element.
    std::string Type;
    std::string ArrayLength;   ///< The text between the brackets, if any.
    unsigned LengthOffset = 0; ///< Where that text starts.
  };

  std::string Text;
  /// C variables, parameters and class fields, by the offset of their name.
  std::map<unsigned, Declaration> Declarations;
  /// Return types of cdef and cpdef functions, by the offset of their name.
  std::map<unsigned, std::string> ReturnTypes;
  /// Target types, by the offset of the `+` that stands where `<` was.
  std::map<unsigned, std::string> Casts;
  /// The offset of each `+` that stands where a unary `&` was.
  std::set<unsigned> AddressOf;
};

/// Also blanks the Tempita directives of a `.pyx.in` template.
MaskedCython maskCython(llvm::StringRef Source);

} // namespace cujit::python

#endif
