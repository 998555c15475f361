// What the tokens around a name tell of the declarations that it can mean.
#ifndef CUJIT_CXX_SLICE_USES_H
#define CUJIT_CXX_SLICE_USES_H

#include "lib/cxx/slice/Pieces.h"

namespace cujit::cxx {

enum class Spelling : uint8_t {
  Declarator, ///< It declares a name, and uses none.
  Plain,
  AfterDot,
  AfterStd,
  AfterScope,
};

/// Of the name at \p At. \p InSignature tells that `*` and `&` are no
/// operators.
Spelling spellingOf(llvm::ArrayRef<clang::Token> Tokens, unsigned At,
                    bool InSignature);

/// False if the class that is named at \p At is only pointed to, or a scope.
bool mayMakeObject(llvm::ArrayRef<clang::Token> Tokens, unsigned At);

/// Whether \p Code defines a class with a base, whose members it may then name.
bool derivesClass(llvm::ArrayRef<clang::Token> Code);

/// A function that the language or the standard library finds by its argument.
bool isCustomisation(Identifier Name);

/// Whether the language itself looks for a declaration of that name.
bool isUsedByLanguage(Identifier Name);

} // namespace cujit::cxx

#endif
