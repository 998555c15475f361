// A CUDA source after preprocessing.
#ifndef CUJIT_KERNEL_TOKENS_H
#define CUJIT_KERNEL_TOKENS_H

#include "lib/ir/IR.h"
#include "lib/kernel/Options.h"
#include "llvm/ADT/StringExtras.h"

namespace cujit::kernel {

/// Clang takes `$` for a letter, so a hole becomes part of a name.
inline std::string markHoles(std::string Text) {
  std::replace(Text.begin(), Text.end(), ir::Hole, '$');
  return Text;
}
inline bool hasHole(llvm::StringRef Marked) { return Marked.contains('$'); }
inline bool isWordCharacter(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '$';
}

/// Characters of the code (file 0) or of one of its headers, in their order.
struct Place {
  static constexpr unsigned Nowhere = ~0U;
  unsigned File = Nowhere;
  unsigned Begin = 0;
  unsigned End = 0;

  bool operator<(const Place &Other) const {
    return std::tie(File, Begin) < std::tie(Other.File, Other.Begin);
  }
};

inline const Text &textOf(const Source &From, unsigned File) {
  return File == 0 ? From.Code
                   : std::next(From.Headers.begin(), File - 1)->second;
}

struct Token {
  enum Kind : uint8_t { Name, Keyword, Other };
  std::string Spelling;
  Place At; ///< For a part of a macro's body, the macro's name.
  Kind Is = Other;
  bool IsFromMacro = false;

  bool is(llvm::StringRef Word) const { return Spelling == Word; }
  bool isAny(std::initializer_list<llvm::StringRef> Words) const {
    return llvm::is_contained(Words, Spelling);
  }
  bool isHole() const { return Is == Name && hasHole(Spelling); }
};
using Tokens = llvm::ArrayRef<Token>;

/// An #if, or one of its kind, that need not go the way that it went.
struct Condition {
  Place At; ///< From after the `#` to the end of the directive.
  size_t NextToken = 0;
  bool WasTrue = false;
  /// Otherwise it is open only if unseen code before it defines a macro.
  bool IsOpen = false;
  bool MayDefineMacros = true;
};
using Choices = std::map<Place, bool>;

/// Something that may define any name or macro.
struct Gap {
  size_t NextToken = 0;
  std::string What; ///< As in "the name may come from ...".
};

struct Preprocessed {
  std::vector<Token> All;
  std::vector<Condition> Conditions;
  std::vector<Gap> Gaps;
  bool HasErrorDirective = false;
  bool HasPragmaPack = false;
  bool IsTooLarge = false;
};

/// Takes the conditions in \p Chosen the way that it says.
Preprocessed preprocess(const Source &From, const Predefined &Given,
                        const Choices &Chosen);

} // namespace cujit::kernel

#endif
