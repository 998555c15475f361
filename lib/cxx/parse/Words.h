// The tokens of a C or C++ file, without preprocessing.
#ifndef CUJIT_CXX_PARSE_WORDS_H
#define CUJIT_CXX_PARSE_WORDS_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace cujit::cxx {

struct Word {
  llvm::StringRef Text;
  clang::tok::TokenKind Kind;

  bool isName() const { return Kind == clang::tok::raw_identifier; }
};

/// Calls \p Directive with each line that starts with `#`, and \p Code with
/// each stretch between them.
void splitAtDirectives(const std::string &Text,
                       llvm::function_ref<void(llvm::ArrayRef<Word>)> Directive,
                       llvm::function_ref<void(llvm::ArrayRef<Word>)> Code);

/// The header that the directive \p Line includes, or "".
llvm::StringRef includedName(llvm::ArrayRef<Word> Line);

} // namespace cujit::cxx

#endif
