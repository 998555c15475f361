// Sorts C++ types into the few shapes that the IR tells apart.
#ifndef CUJIT_CXX_TYPES_H
#define CUJIT_CXX_TYPES_H

#include "lib/ir/IR.h"
#include "lib/models/Types.h"
#include "clang/AST/Type.h"

namespace cujit::cxx {

using models::Shape;

/// References have the shape of what they refer to.
Shape shapeOf(clang::QualType Type);
inline bool isObject(Shape S) { return S >= Shape::String; }
inline bool isObject(clang::QualType Type) { return isObject(shapeOf(Type)); }

/// False for a class that lacks the methods which edits expect of its shape.
bool isEditable(clang::QualType Type);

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
/// Whether the end of such a variable ends storage or runs a destructor.
bool needsDestroying(clang::QualType Type);
/// Whether a buffer may end with such an object, or move with it.
bool mayOwnStorage(clang::QualType Type);

} // namespace cujit::cxx

#endif
