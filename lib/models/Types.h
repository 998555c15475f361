// The types of libraries, sorted into the few shapes that the IR tells apart.
#ifndef CUJIT_MODELS_TYPES_H
#define CUJIT_MODELS_TYPES_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace cujit::models {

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

struct Class {
  Shape Is = Shape::Opaque;
  /// It has the standard class's methods, which an edit may then call.
  bool IsEditable = true;
};

/// \p Space is the outermost namespace, if there is one.
std::optional<Class> findClass(llvm::StringRef Space, llvm::StringRef Name);

/// The size of a ctypes scalar type, or 0 if the name is not one.
int64_t ctypesSize(llvm::StringRef Name);

} // namespace cujit::models

#endif
