// The declarations of a preprocessed source. They are told apart by brackets
// alone, so that a hole or an error in one does not disturb the next.
#ifndef CUJIT_KERNEL_OUTLINE_H
#define CUJIT_KERNEL_OUTLINE_H

#include "lib/kernel/Tokens.h"

namespace cujit::kernel {

/// From the outermost; an anonymous one has an empty name.
using Namespaces = std::vector<std::string>;

/// One that a parameter's type may depend on.
struct Declaration {
  Namespaces Scope;
  Tokens Whole;
};

struct Kernel {
  Namespaces Scope;
  const Token *Name = nullptr;
  Tokens TemplateHead;
  Tokens Parameters; ///< With the parentheses.
  Tokens MostThreads;
  bool HasCLinkage = false;
  bool IsStatic = false;
  bool IsDefined = false;

  bool isTemplate() const { return !TemplateHead.empty(); }
};

/// Refers to the tokens that it was made from.
struct Outline {
  std::vector<Declaration> Declarations;
  std::vector<Kernel> Kernels;
  std::vector<Gap> Gaps;
  /// The indices of each function's braces.
  std::vector<std::pair<size_t, size_t>> Bodies;
};

Outline outline(const Preprocessed &Code, bool HasCLinkage);

/// The index of what closes the bracket or `<` at \p Open, or else the size.
size_t closerOf(Tokens All, size_t Open);

/// At the commas that no brackets enclose.
std::vector<Tokens> splitAtCommas(Tokens List);

} // namespace cujit::kernel

#endif
