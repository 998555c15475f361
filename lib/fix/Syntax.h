// An outline of source code that is the same for every language, holding just
// enough for a rewrite to tell whether it is safe.
#ifndef CUJIT_FIX_SYNTAX_H
#define CUJIT_FIX_SYNTAX_H

#include "lib/ir/IR.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>
#include <map>

namespace cujit::fix {

struct Node {
  enum Kind : uint8_t {
    Other,
    Class,       ///< Its body.
    Function,    ///< Parameters, then the body; also a lambda or a module.
    Block,       ///< Statements.
    Statement,   ///< One expression.
    Declaration, ///< Variables.
    Variable,    ///< Its initial value, if it has one.
    If,          ///< Condition, then, and perhaps else.
    Loop,
    Try,
    With,
    Return,
    Throw,
    Jump, ///< break, continue, goto or yield.
    Label,
    Assign, ///< Target, value. Name is the operator.
    Call,   ///< Callee, arguments. Name is the callee's last name.
    Identifier,
    Member, ///< Object, unless that is an implicit `this`.
    Index,  ///< Object, index.
    Slice,  ///< Begin, end; an absent one is an empty node.
    Binary, ///< Name is the operator.
    Unary,
    Cast,
    Construct, ///< Arguments of a C++ constructor.
    New,       ///< Name is "[]", with the length as child, for an array.
    Delete,    ///< Name is "[]" for an array.
    Number,
    Text,
    List, ///< A list, tuple or braced initialiser.
  };

  Kind Is = Other;
  unsigned Begin = 0;
  unsigned End = 0;
  std::string Name;
  /// In C and C++: "string", "vector", "array", "T[]", "T*", "integer",
  /// "function" or empty.
  llvm::StringRef Type;
  /// The same for a variable or field and for every name that refers to it.
  const void *Identity = nullptr;
  /// Its text is not all in the file, because a macro supplies some.
  bool FromMacro = false;
  bool HasError = false;
  bool IsConst = false;
  bool IsStatic = false;
  bool NoReturn = false;
  bool Decays = false; ///< An array that is used as a pointer.
  const Node *Parent = nullptr;
  std::vector<const Node *> Children;

  const Node *child(size_t Index) const {
    return Index < Children.size() ? Children[Index] : nullptr;
  }
  bool contains(const Node &Inner) const;
  /// The nearest node of that kind, from this one outwards.
  const Node *enclosing(Kind Wanted) const;
  /// The node around this one that is a child of a block.
  const Node *statement() const;
  /// The child of \p Outer that holds this node.
  const Node *ancestorIn(const Node &Outer) const;
  /// What is left without the casts around it.
  const Node *withoutCasts() const;
  /// This node with any casts around it.
  const Node *withCasts() const;

  /// The first node, in source order from this one down, that passes \p Test.
  const Node *find(llvm::function_ref<bool(const Node &)> Test) const;
  std::vector<const Node *>
  findAll(llvm::function_ref<bool(const Node &)> Test) const;
  /// The names and members below this node that refer to \p Variable.
  std::vector<const Node *> mentions(const Node &Variable) const;
  /// Whether this is a target of assignment, or has its address taken.
  bool mayBeWritten() const;
};

/// Owns the nodes of one outline.
class Outline {
public:
  Node &add(Node::Kind Is, unsigned Begin, unsigned End, Node *Parent);
  /// The innermost node that covers exactly \p Where, preferring \p Wanted.
  const Node *at(const ir::Span &Where, Node::Kind Wanted = Node::Other) const;
  const Node *root() const { return Nodes.empty() ? nullptr : &Nodes.front(); }

private:
  std::deque<Node> Nodes;
  /// Filled on demand, since a node may be moved after it is added.
  mutable std::multimap<std::pair<unsigned, unsigned>, const Node *> ByPlace;
};

} // namespace cujit::fix

#endif
