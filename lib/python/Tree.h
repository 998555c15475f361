// A parsed Python, Cython or notebook file.
#ifndef CUJIT_PYTHON_TREE_H
#define CUJIT_PYTHON_TREE_H

#include "lib/ir/IR.h"
#include "lib/python/Cython.h"
#include "lib/python/Frontend.h"
#include "lib/python/Notebook.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cujit::python {

/// A copy of a node of tree-sitter's, whose own are slow to visit. A tree is an
/// array of them, in which each is followed by those below it.
struct FlatNode {
  const char *Type;
  const char *Field; ///< What it is to its parent.
  unsigned Begin, End;
  unsigned Size; ///< The number of nodes below it, and one.
  uint8_t TypeLength, FieldLength;
  bool IsNamed : 1;
  bool IsTrivia : 1; ///< A comment or a line continuation.
  bool HasError : 1;
};

/// A node of the tree, or none.
class Ast {
public:
  Ast() = default;
  Ast(const FlatNode *Node, const char *Source) : Node(Node), Source(Source) {}

  explicit operator bool() const { return Node != nullptr; }
  llvm::StringRef type() const {
    return Node ? llvm::StringRef(Node->Type, Node->TypeLength) : "";
  }
  bool is(llvm::StringRef Type) const { return type() == Type; }
  unsigned begin() const { return Node ? Node->Begin : 0; }
  unsigned end() const { return Node ? Node->End : 0; }
  llvm::StringRef text() const {
    return Node ? llvm::StringRef(Source + begin(), end() - begin()) : "";
  }
  bool hasError() const { return Node && Node->HasError; }

  Ast field(llvm::StringRef Name) const;
  /// Its named children, without comments; with \p Tokens, keywords and signs
  /// too.
  llvm::SmallVector<Ast, 4> children(bool Tokens = false) const;
  Ast child(size_t Index) const;
  Ast withoutParentheses() const;
  /// The last name of `a` or `a.b.c`.
  llvm::StringRef lastName() const;
  /// Visits this node and, where \p Visit returns true, those below it.
  void walk(llvm::function_ref<bool(Ast)> Visit) const;

private:
  const FlatNode *Node = nullptr;
  const char *Source = nullptr;
};

/// The characters that a string literal without fields stands for.
std::optional<std::string> stringValue(Ast Literal);
/// The same for one run of characters within \p Literal.
std::string contentValue(Ast Literal, Ast Content);
bool isBytesLiteral(Ast Literal);

/// Whole statements that are lost to a syntax error. In the tree they are one
/// ERROR node, whose children are the names in them.
struct Mistake {
  unsigned At; ///< The start of the line to blame.
  unsigned Begin;
  unsigned End;

  bool covers(unsigned Offset) const { return Begin <= Offset && Offset < End; }
};

class Tree {
public:
  static llvm::Expected<std::unique_ptr<Tree>> parse(llvm::StringRef Text,
                                                     Dialect Kind);
  Tree(const Tree &) = delete;
  Tree &operator=(const Tree &) = delete;

  Ast root() const { return {Nodes.data(), Masked.Text.data()}; }
  /// The code as written; for a notebook, its cells as one script.
  llvm::StringRef code() const { return Code; }
  /// Where each comment begins and ends.
  std::vector<std::pair<unsigned, unsigned>> comments() const;
  /// The innermost nodes with an error, in order. Not all are mistakes, since
  /// the grammar lacks some valid forms.
  std::vector<Ast> errors() const;
  /// The declared C type of the name that starts at \p Offset.
  const MaskedCython::Declaration *declarationAt(unsigned Offset) const;

  bool IsCython = false;
  /// The file ends its lines in CR alone, and code() in LF.
  bool UsesCR = false;
  MaskedCython Masked;
  std::optional<Notebook> Cells;
  std::vector<Mistake> Mistakes;

private:
  Tree() = default;

  std::string Code;
  std::vector<FlatNode> Nodes;
};

} // namespace cujit::python

#endif
