// Sorts C++ types into the few shapes that the IR tells apart.
#ifndef CUJIT_CXX_TYPES_H
#define CUJIT_CXX_TYPES_H

#include "lib/ir/IR.h"
#include "clang/AST/Type.h"

namespace cujit::cxx {

enum class Shape : uint8_t {
  // A variable of these shapes holds its value itself.
  Scalar,
  Owner,    ///< A smart pointer, which stands for its pointer.
  Optional, ///< Stands for its value, or None.
  Span,     ///< Stands for a pointer to its first element.
  Iterator, ///< Stands for a pointer.
  Callable, ///< A lambda or std::function.
  // A variable of these shapes refers to an object.
  String,
  View,
  Vector,
  StdArray,
  Array,
  Tuple,
  FileStream,
  StringStream,
  Lock,
  Record,    ///< A class of the user's.
  Opaque,    ///< Any other class of a library.
  Dependent, ///< Not known, in a template or after an error.
};

/// References have the shape of what they refer to.
Shape shapeOf(clang::QualType Type);
inline bool isObject(Shape S) { return S >= Shape::String; }
inline bool isObject(clang::QualType Type) { return isObject(shapeOf(Type)); }

ir::Storage storageOf(Shape S);
/// The type of a container's elements, or what a pointer points to.
clang::QualType elementType(clang::QualType Type);
/// In bytes; 1 where it is not known.
int64_t sizeOf(clang::QualType Type, const clang::ASTContext &Context);
/// The length of an array or std::array, if it is a constant.
std::optional<int64_t> fixedLength(clang::QualType Type,
                                   const clang::ASTContext &Context);
bool isCharPointer(clang::QualType Type);
/// Whether it is libstdc++'s old string, whose copies share their characters.
bool copiesOnWrite(clang::QualType Type);

} // namespace cujit::cxx

#endif
