#include "lib/cxx/slice/Layout.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/STLExtras.h"

using clang::Token;
using llvm::ArrayRef;
namespace tok = clang::tok;

namespace cujit::cxx {

/// Whether the type of the field is a template of the standard library that
/// owns memory elsewhere.
static bool ownsMemory(ArrayRef<Token> Field) {
  static constexpr llvm::StringRef Owners[] = {
      "deque",      "function",   "list",          "map",           "set",
      "shared_ptr", "unique_ptr", "unordered_map", "unordered_set", "vector"};
  Field = Field.drop_while([](const Token &Word) {
    return Word.isOneOf(tok::kw_const, tok::kw_mutable, tok::coloncolon);
  });
  return Field.size() > 3 && identifierIn(Field[0]) && identifierIn(Field[2]) &&
         identifierIn(Field[0])->isStr("std") &&
         llvm::is_contained(Owners, identifierIn(Field[2])->getName()) &&
         !Field.take_back(3).front().isOneOf(tok::star, tok::amp);
}

bool hidesLayout(ArrayRef<Token> Tokens, ArrayRef<Piece> Pieces, unsigned Class,
                 bool StartsPrivate) {
  bool IsAggregate = true;
  bool IsCopiedAsBytes = true;
  bool IsPublic = !StartsPrivate;
  for (const Piece &Member : Pieces) {
    if (Member.Parent != Class)
      continue;
    const ArrayRef<Token> Text =
        Tokens.slice(Member.Begin, Member.End - Member.Begin);
    if (Member.Is == Piece::Frame && Text.back().is(tok::colon))
      IsPublic = Text.front().is(tok::kw_public);
    // A special member that is defaulted or deleted has an initialiser.
    const bool IsWritten = !Member.HasInitialiser;
    const bool IsField = Member.Is == Piece::Field;
    if (Member.IsVirtual || (Member.isConstructor() && IsWritten) ||
        (IsField && !IsPublic))
      IsAggregate = false;
    if (Member.IsVirtual || (Member.IsDestructor && IsWritten) ||
        (IsField && ownsMemory(Text)))
      IsCopiedAsBytes = false;
  }
  return !IsAggregate && !IsCopiedAsBytes;
}

} // namespace cujit::cxx
