#include "lib/cxx/slice/Uses.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/STLExtras.h"

using clang::Token;
using llvm::ArrayRef;
using llvm::StringRef;
namespace tok = clang::tok;

namespace cujit::cxx {

static bool isParameterName(ArrayRef<Token> Tokens, unsigned At) {
  if (At + 1 == Tokens.size() ||
      !Tokens[At + 1].isOneOf(tok::comma, tok::r_paren, tok::equal) ||
      !Tokens[At - 1].isOneOf(tok::identifier, tok::star, tok::amp,
                              tok::greater, tok::kw_int, tok::kw_bool))
    return false;
  // Not so in a default argument, or in any other expression.
  while (At > 0 && Tokens[At].isOneOf(tok::identifier, tok::star, tok::amp,
                                      tok::coloncolon, tok::kw_const))
    --At;
  return Tokens[At].isOneOf(tok::comma, tok::kw_int, tok::kw_bool, tok::kw_char,
                            tok::kw_void) ||
         (At > 0 && Tokens[At].is(tok::l_paren) &&
          Tokens[At - 1].is(tok::identifier));
}

Spelling spellingOf(ArrayRef<Token> Tokens, unsigned At, bool InSignature) {
  if (At < 3)
    return Spelling::AfterScope;
  if (InSignature && isParameterName(Tokens, At))
    return Spelling::Declarator;
  At -= Tokens[At - 1].isOneOf(tok::kw_template, tok::tilde);
  if (Tokens[At - 1].isOneOf(tok::period, tok::arrow)) {
    // The name may also be a lambda's return type, or a base class.
    const bool MayBeType =
        InSignature ||
        Tokens[At - 2].isOneOf(tok::kw_mutable, tok::kw_noexcept) ||
        Tokens[At].is(tok::tilde) ||
        (At + 1 < Tokens.size() && Tokens[At + 1].is(tok::coloncolon));
    return MayBeType ? Spelling::AfterScope : Spelling::AfterDot;
  }
  if (Tokens[At - 1].isNot(tok::coloncolon))
    return Spelling::Plain;
  const Identifier Scope = identifierIn(Tokens[At - 2]);
  return Scope && Scope->isStr("std") ? Spelling::AfterStd
                                      : Spelling::AfterScope;
}

bool mayMakeObject(ArrayRef<Token> Tokens, unsigned At) {
  if (At + 1 < Tokens.size() &&
      Tokens[At + 1].isOneOf(tok::star, tok::coloncolon))
    return false;
  while (At >= 2 && Tokens[At - 1].is(tok::coloncolon) &&
         identifierIn(Tokens[At - 2]))
    At -= 2;
  At -= At > 0 && Tokens[At - 1].is(tok::kw_const);
  return At < 2 || Tokens[At - 1].isNot(tok::less) ||
         !identifierIn(Tokens[At - 2]) ||
         !identifierIn(Tokens[At - 2])->getName().ends_with("_ptr");
}

bool derivesClass(ArrayRef<Token> Code) {
  for (size_t At = 0; At < Code.size(); ++At)
    if (Code[At].isOneOf(tok::kw_class, tok::kw_struct) &&
        llvm::any_of(Code.drop_front(At).take_front(4),
                     [](const Token &Word) { return Word.is(tok::colon); }))
      return true;
  return false;
}

bool isCustomisation(Identifier Name) {
  return llvm::is_contained<StringRef>(
      {"begin", "end", "get", "data", "size", "allocate", "deallocate"},
      Name->getName());
}

bool isUsedByLanguage(Identifier Name) {
  static constexpr StringRef Names[] = {
      // Launches.
      "__cudaPushCallConfiguration", "cudaConfigureCall",
      // Expressions.
      "align_val_t", "initializer_list", "type_info", "tuple_element",
      "tuple_size", "partial_ordering", "strong_ordering", "weak_ordering",
      // Coroutines.
      "await_ready", "await_resume", "await_suspend", "await_transform",
      "coroutine_handle", "coroutine_traits", "final_suspend",
      "get_return_object", "initial_suspend", "promise_type", "return_value",
      "return_void", "unhandled_exception", "yield_value"};
  return llvm::is_contained(Names, Name->getName());
}

} // namespace cujit::cxx
