// Cuts a preprocessed translation unit into its declarations, without parsing.
#ifndef CUJIT_CXX_SLICE_PIECES_H
#define CUJIT_CXX_SLICE_PIECES_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace cujit::cxx {

using Identifier = const clang::IdentifierInfo *;

/// Null for keywords and all other tokens.
inline Identifier identifierIn(const clang::Token &Word) {
  return Word.is(clang::tok::identifier) ? Word.getIdentifierInfo() : nullptr;
}

/// A declaration in a namespace or a class. Places are indices of tokens.
struct Piece {
  enum Kind : uint8_t {
    Frame,    ///< A namespace's opening or end, an access label or a pragma.
    Unnamed,  ///< A using-directive, or text that was not understood.
    Function, ///< One that is called by name.
    Implicit, ///< A constructor, destructor or operator.
    Class,    ///< Its members follow it.
    Type,     ///< An alias, an enumeration, or a class without its members.
    Variable,
    Field,
    Instantiation, ///< An explicit one.
    Assertion,
  };
  static constexpr unsigned None = ~0U;

  Kind Is = Unnamed;
  unsigned Begin = 0;
  unsigned End = 0;
  /// A function's body with its member initialisers, or a class's members.
  unsigned InnerBegin = 0;
  unsigned InnerEnd = 0;
  /// What it may declare. In doubt there are too many.
  llvm::SmallVector<Identifier, 1> Names;
  /// The class that it lies in, or the last name that qualifies its own.
  Identifier Owner = nullptr;
  unsigned Parent = None; ///< The piece of the class that it lies in.

  bool IsAlias = false;
  bool IsFriend = false;
  bool IsInStd = false; ///< In a namespace of that name.
  bool IsVirtual = false;
  bool IsDestructor = false;
  bool IsOperator = false;
  bool IsSpecialisation = false;
  bool HasInitialiser = false;
  /// Clang cannot skip the body of a constexpr function or a deduced one.
  bool NeedsBody = false;
  bool IsDeviceCode = false;
  /// Of a class; see Layout.h.
  bool HidesLayout = false;

  bool hasBody() const { return Is != Class && InnerBegin != InnerEnd; }
  bool isConstructor() const {
    return Is == Implicit && !IsOperator && !IsDestructor;
  }
};

/// In order, with each class before its members. They cover all of \p Tokens.
std::vector<Piece> cutIntoPieces(llvm::ArrayRef<clang::Token> Tokens);

} // namespace cujit::cxx

#endif
