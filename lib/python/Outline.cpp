#include "lib/python/Outline.h"
#include "lib/python/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::fix::Node;
using llvm::StringRef;

namespace cujit::python {
namespace {

class Outliner {
public:
  Outliner(fix::Outline &Result, const Tree &Source,
           llvm::StringSet<> &Identities)
      : Result(Result), Source(Source), Identities(Identities) {}
  void add(Ast Written, Node &Parent);

private:
  void addParts(Ast Syntax, Node &Added);
  void addSlice(Ast Slice, Node &Added);

  fix::Outline &Result;
  const Tree &Source;
  llvm::StringSet<> &Identities;
  unsigned Nesting = 0;
};

} // namespace

static Node::Kind kindOf(StringRef Type) {
  static const llvm::StringMap<Node::Kind> Kinds = {
      {"class_definition", Node::Class},
      {"function_definition", Node::Function},
      {"lambda", Node::Function},
      {"module", Node::Block},
      {"block", Node::Block},
      {"expression_statement", Node::Statement},
      {"if_statement", Node::If},
      {"elif_clause", Node::If},
      {"for_statement", Node::Loop},
      {"while_statement", Node::Loop},
      {"try_statement", Node::Try},
      {"with_statement", Node::With},
      {"return_statement", Node::Return},
      {"raise_statement", Node::Throw},
      {"break_statement", Node::Jump},
      {"continue_statement", Node::Jump},
      {"yield", Node::Jump},
      {"assignment", Node::Assign},
      {"augmented_assignment", Node::Assign},
      {"named_expression", Node::Assign},
      {"call", Node::Call},
      {"identifier", Node::Identifier},
      {"attribute", Node::Member},
      {"subscript", Node::Index},
      {"slice", Node::Slice},
      {"binary_operator", Node::Binary},
      {"boolean_operator", Node::Binary},
      {"comparison_operator", Node::Binary},
      {"unary_operator", Node::Unary},
      {"not_operator", Node::Unary},
      {"integer", Node::Number},
      {"string", Node::Text},
      {"list", Node::List},
      {"tuple", Node::List},
      {"expression_list", Node::List},
      {"pattern_list", Node::List},
      {"tuple_pattern", Node::List},
      {"list_pattern", Node::List},
      {"pair", Node::List},
  };
  return Kinds.lookup(Type);
}

void Outliner::addSlice(Ast Slice, Node &Added) {
  std::array<Ast, 3> Bounds;
  size_t Which = 0;
  for (const Ast Part : Slice.children(/*Tokens=*/true)) {
    if (Part.is(":"))
      ++Which;
    else if (Which < Bounds.size())
      Bounds[Which] = Part;
  }
  for (const Ast Bound : Bounds) {
    if (Bound)
      add(Bound, Added);
    else
      Result.add(Node::Other, Added.End, Added.End, &Added);
  }
}

void Outliner::addParts(Ast Syntax, Node &Added) {
  switch (Added.Is) {
  case Node::Slice:
    return addSlice(Syntax, Added);
  case Node::Member:
    return add(Syntax.field("object"), Added);
  case Node::Assign:
    add(Syntax.child(0), Added);
    return add(Syntax.field(Syntax.is("named_expression") ? "value" : "right"),
               Added);
  case Node::Call:
    add(Syntax.field("function"), Added);
    for (const Ast Arg : argumentsOf(Syntax))
      add(Arg.is("keyword_argument") ? Arg.field("value") : Arg, Added);
    return;
  case Node::Function:
  case Node::Class:
    add(Syntax.field("parameters"), Added);
    return add(Syntax.field("body"), Added);
  default:
    for (const Ast Part : Syntax.children())
      if (Added.Is != Node::Text || Part.is("interpolation"))
        add(Part.is("else_clause") && Added.Is == Node::If ? Part.field("body")
                                                           : Part,
            Added);
  }
}

void Outliner::add(Ast Written, Node &Parent) {
  const Ast Syntax = Written.withoutParentheses();
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  // Masking turns the type of a Cython declaration into the statement `0`.
  if (!Syntax || (Source.IsCython && Syntax.is("expression_statement") &&
                  Syntax.text() == "0"))
    return;
  Node &Added =
      Result.add(Nesting > ir::MaxNesting ? Node::Other : kindOf(Syntax.type()),
                 Syntax.begin(), Syntax.end(), &Parent);
  Added.HasError = Syntax.hasError() || Nesting > ir::MaxNesting;
  if (Nesting > ir::MaxNesting)
    return;
  if (Added.Is == Node::Identifier || Added.Is == Node::Member) {
    Added.Name = Syntax.lastName().str();
    Added.Identity =
        Identities.insert((Added.Is == Node::Member ? "." : "") + Added.Name)
            .first->getKeyData();
  } else if (Added.Is == Node::Call) {
    Added.Name = Syntax.field("function").lastName().str();
    Added.NoReturn =
        llvm::is_contained({"exit", "_exit", "quit", "abort"}, Added.Name);
  } else if (Added.Is == Node::Assign) {
    Added.Name = Syntax.is("assignment")
                     ? "="
                     : Syntax.children(/*Tokens=*/true)[1].text().str();
  } else if (Added.Is == Node::Binary || Added.Is == Node::Unary) {
    Added.Name =
        Syntax.children(/*Tokens=*/true)[Added.Is == Node::Binary ? 1 : 0]
            .type()
            .str();
  } else if (Syntax.is("delete_statement")) {
    Added.Name = "del";
  }
  if (Added.Is == Node::Unary && Source.Masked.Casts.count(Added.Begin))
    Added.Is = Node::Cast;
  if (Added.Is == Node::Unary && Source.Masked.AddressOf.count(Added.Begin))
    Added.Name = "&";
  addParts(Syntax, Added);
}

void buildOutline(fix::Outline &Result, const Tree &Source,
                  llvm::StringSet<> &Identities) {
  Node &TopLevel = Result.add(Node::Function, 0, Source.code().size(), nullptr);
  Outliner(Result, Source, Identities).add(Source.root(), TopLevel);
}

} // namespace cujit::python
