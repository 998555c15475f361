// An outline of source code that is the same for every language. It accounts
// for all the text of a function: what the parser did not see is a Hidden node.
#ifndef CUJIT_FIX_SYNTAX_H
#define CUJIT_FIX_SYNTAX_H

#include "lib/ir/IR.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>
#include <map>

namespace cujit::fix {

class Outline;

/// Bytes [Begin, End) of an outline's text.
struct Range {
  unsigned Begin = 0;
  unsigned End = 0;

  bool covers(const Range &Inner) const {
    return Begin <= Inner.Begin && Inner.End <= End;
  }
  bool coincides(const Range &Other) const {
    return Begin == Other.Begin && End == Other.End;
  }
};

enum class Type : uint8_t {
  Unknown,
  Integer,
  Pointer,
  Array,
  StdArray,
  String,
  Vector,
  Owner, ///< A smart pointer.
  View,
  Function,
};

struct Node : Range {
  enum Kind : uint8_t {
    Other,
    /// Another #if arm, a directive, an argument that a macro drops, text with
    /// errors, or what locals() sees. Its children are the names in it.
    Hidden,
    Class,    ///< Its body.
    Function, ///< Parameters, then the body; also a lambda or a module.
    Import,   ///< One name that an import statement binds.

    Block,
    Statement,   ///< One expression.
    Declaration, ///< Variables.
    If,          ///< Condition, then, and perhaps else.
    Loop,        ///< Its children have a Part. Name is "do" for a do loop.
    Switch,      ///< Subject, body.
    Try,         ///< Body, then children that have a Part.
    With,        ///< Managers, then the body.
    Return,
    Throw,
    Assert, ///< Condition, and perhaps a message.
    Jump,   ///< Name is "break", "continue" or the label of a goto.
    Label,  ///< Its statement comes last. A case has no Name.

    Variable, ///< Its initial value, if it has one.
    Assign,   ///< Target, value. Name is the operator.
    Call,     ///< Callee, arguments. Name is the callee's last name.
    Identifier,
    Member, ///< Object, unless that is an implicit `this`.
    Index,  ///< Object, index.
    Slice,  ///< Begin, end, step; an absent one is an empty node.
    Binary, ///< Name is the operator.
    Unary,
    Choice, ///< Condition, value if true, value if false.
    Cast,
    Construct, ///< Arguments of a C++ constructor.
    New,       ///< Name is "[]", with the length as child, for an array.
    Delete,    ///< Name is "[]" for an array.
    Yield,
    Number, ///< Name is the character, if it is written as one.
    Text,   ///< Name is its characters, unless it has children: then they are.
    Null,
    List, ///< A list, tuple or braced initialiser.
  };
  enum class Part : uint8_t {
    None,
    Init,
    Condition,
    Step,
    Body,
    Else,
    Handler,
    Finally,
  };

  Kind Is = Other;
  Part Plays = Part::None;
  Type Holds = Type::Unknown;
  std::string Name;
  /// The library function or object that it is known to be, by its key in
  /// lib/models.
  std::string Library;
  std::string Keyword;      ///< Under which it is passed.
  llvm::StringRef TypeName; ///< Of a variable, a cast or a function's result.
  std::optional<int64_t> Constant;
  /// For a call, the API function and how it is bound.
  const api::Function *Api = nullptr;
  ir::Convention Binding = ir::Convention::C;
  /// The same for a variable, field or function and every name for it.
  const void *Identity = nullptr;

  /// Its text is not all in the file, because a macro supplies some.
  bool FromMacro = false;
  bool HasError = false;
  bool IsConst = false;
  /// A variable that lives for one call and stands for no other.
  bool IsLocal = false;
  bool NoReturn = false;
  bool Decays = false;  ///< An array that is used as a pointer.
  bool IsBound = false; ///< It may be bound to a reference that is not const.
  bool IsLibrarys = false; ///< An API call through the library's own interface.

  const Outline *In = nullptr;
  const Node *Parent = nullptr;
  std::vector<const Node *> Children;
  /// Hidden nodes within it, unless it is a block: there they are children.
  std::vector<const Node *> HiddenParts;

  llvm::StringRef text() const;
  const Node *child(size_t Index) const {
    return Index < Children.size() ? Children[Index] : nullptr;
  }
  const Node *part(Part Wanted) const;
  bool isStatement() const { return Is >= Block && Is <= Label; }
  bool contains(const Node &Inner) const;
  /// The nearest node of that kind, from this one outwards.
  const Node *enclosing(Kind Wanted) const;
  const Node *function() const { return enclosing(Function); }
  /// The nearest loop that can repeat, as a macro's `do ... while (0)` cannot.
  const Node *loop() const;
  /// The innermost statement around this node that is written out.
  const Node *statement() const;
  /// The child of \p Outer that holds this node.
  const Node *ancestorIn(const Node &Outer) const;
  /// The statement after this one in its block.
  const Node *next() const;
  /// What is left without the casts around it.
  const Node *withoutCasts() const;
  /// This node with any casts around it.
  const Node *withCasts() const;
  /// The first node, from this one down, that passes \p Test.
  const Node *find(llvm::function_ref<bool(const Node &)> Test) const;
  const Node *find(Kind Wanted) const;
  std::vector<const Node *>
  findAll(llvm::function_ref<bool(const Node &)> Test) const;
  bool mentions(const Node &Variable) const;
};

/// Owns the nodes of one file.
class Outline {
public:
  Outline(llvm::StringRef Path, llvm::StringRef Text)
      : Path(Path), Text(Text) {}

  Node &add(Node::Kind Is, Range Where, Node *Parent);
  /// Call it once every node is added.
  void finish();
  /// The innermost node that covers exactly \p Where, preferring \p Wanted.
  const Node *at(const ir::Span &Where, Node::Kind Wanted = Node::Other) const;
  const Node &root() const { return Nodes.front(); }
  /// Every node with that identity, in the order of the text.
  llvm::ArrayRef<const Node *> occurrences(const void *Identity) const;
  /// The innermost #if arm around \p Inner, or the whole text.
  Range armOf(const Range &Inner) const;

  const llvm::StringRef Path;
  const llvm::StringRef Text;
  std::vector<Range> Comments;
  /// Literals and directives, whose lines must keep their indentation.
  std::vector<Range> Verbatim;
  std::vector<Range> Arms;

private:
  std::deque<Node> Nodes;
  std::multimap<std::pair<unsigned, unsigned>, const Node *> ByPlace;
  llvm::DenseMap<const void *, std::vector<const Node *>> ByIdentity;
};

} // namespace cujit::fix

#endif
