// Takes Cython's C declarations apart.
#ifndef CUJIT_PYTHON_DECLARATOR_H
#define CUJIT_PYTHON_DECLARATOR_H

#include "lib/python/Tokens.h"
#include <optional>
#include <string>

namespace cujit::python {

/// `const char *names[3]` has the base `const char`, the derivation `*`, the
/// name `names` and the length `3`.
struct Declarator {
  const Token *Name = nullptr;
  std::string Base;
  std::string Derivation;
  Tokens Length;
  /// Set for a function: its parameters with their parentheses.
  Tokens Parameters;
  /// The length was written with the base, as in `char[64] a, b`.
  bool BaseIsArray = false;
};

/// Parses a declaration that has no initialiser. None if it names nothing.
std::optional<Declarator> parseDeclarator(Tokens Items);

/// Joins tokens, with a space only between two words.
std::string spellType(Tokens Items);

} // namespace cujit::python

#endif
