// Literals, displays and the expressions that choose.
#include "lib/python/Module.h"
#include "lib/python/launch/Interpreter.h"
#include "lib/python/launch/Texts.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cujit::python::launch {

Value Interpreter::evaluate(Ast Node) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  ++Steps;
  if (Nesting > 240) {
    forget(Node);
    return {};
  }
  return Node ? compute(Node) : Value();
}

static Value number(Ast Node) {
  std::string Digits = Node.text().lower();
  llvm::erase(Digits, '_');
  if (Digits.empty() || Digits.back() == 'j')
    return Value::Complex;
  if (int64_t Whole = 0; Node.is("integer"))
    return StringRef(Digits).rtrim('l').getAsInteger(0, Whole)
               ? Value::size()
               : Value::integer(Whole);
  Value Made(Value::Float);
  if (double Real = 0; !StringRef(Digits).getAsDouble(Real))
    Made.Real = Real;
  return Made;
}

Value Interpreter::compute(Ast Node) {
  const StringRef Kind = Node.type();
  if (Kind == "identifier")
    return lookUp(Node.text());
  if (Kind == "attribute")
    return attribute(evaluate(Node.field("object")), Node.lastName(), Node);
  if (Kind == "call")
    return call(Node);
  if (Kind == "integer" || Kind == "float")
    return number(Node);
  if (Kind == "string" || Kind == "concatenated_string")
    return literal(Node);
  if (Kind == "true" || Kind == "false")
    return Value::boolean(Kind == "true");
  if (Kind == "none")
    return Value::None;
  if (Kind == "parenthesized_expression")
    return evaluate(Node.child(0));
  if (Kind == "assignment" || Kind == "named_expression") {
    const bool IsNamed = Kind == "named_expression";
    const Ast Right = Node.field(IsNamed ? "value" : "right");
    Value Given = evaluate(Right);
    if (Right || F->IsClass)
      assign(Node.field(IsNamed ? "name" : "left"), Given);
    return Given;
  }
  if (Kind == "augmented_assignment")
    return augment(Node);
  if (Kind == "binary_operator") {
    const Value Left = evaluate(Node.field("left"));
    return binary(Node.field("operator").text(), Left,
                  evaluate(Node.field("right")));
  }
  if (Kind == "unary_operator" || Kind == "not_operator")
    return unary(Node);
  if (Kind == "comparison_operator")
    return compare(Node);
  if (Kind == "boolean_operator" || Kind == "conditional_expression")
    return choice(Node);
  if (Kind == "subscript")
    return subscript(Node);
  if (Kind == "tuple" || Kind == "list" || Kind == "expression_list")
    return display(Node);
  if (Kind == "dictionary")
    return dictionary(Node);
  if (Kind.ends_with("_comprehension") || Kind == "generator_expression")
    return comprehension(Node);
  if (Kind == "lambda")
    return defineFunction(Node, {});
  for (const Ast Part : Node.children())
    escape(evaluate(Part));
  if (Kind == "yield")
    F->Result = Value();
  return {};
}

Value Interpreter::literal(Ast Node) {
  kernel::Text Made;
  for (const Ast String :
       Node.is("string") ? llvm::SmallVector<Ast, 4>{Node} : Node.children()) {
    for (const Ast Part : String.children()) {
      if (Part.is("string_content"))
        appendContent(Made, String, Part, F->In->Path);
      if (!Part.is("interpolation"))
        continue;
      const Value Field = evaluate(Part.field("expression"));
      const bool IsPlain = Part.children(/*Tokens=*/true).size() == 3 ||
                           Part.text().ends_with(":d}");
      appendShown(Made, IsPlain ? Field : Value());
    }
  }
  return Value::text(std::move(Made));
}

Value Interpreter::display(Ast Node) {
  Value Made = sequence(Node.is("list") ? Value::List : Value::Tuple, {});
  for (const Ast Part : Node.children()) {
    if (Part.is("list_splat")) {
      extend(*Made.Ref, evaluate(Part.child(0)), /*IsCertain=*/true);
      continue;
    }
    Value Item = evaluate(Part);
    Item.Where = span(Part);
    if (Made.Ref->IsComplete)
      Made.Ref->Items.push_back(std::move(Item));
    else
      escape(Item);
  }
  return Made;
}

Value Interpreter::dictionary(Ast Node) {
  Value Made(Value::Dict, make());
  for (const Ast Part : Node.children()) {
    if (Part.is("pair")) {
      const Value Key = evaluate(Part.field("key"));
      setEntry(*Made.Ref, Key, evaluate(Part.field("value")));
    } else {
      Arguments Given;
      Given.Positional = {evaluate(Part.child(0))};
      callContainerMethod(Made, "update", Given);
    }
  }
  return Made;
}

Value Interpreter::comprehension(Ast Node) {
  const auto Parts = Node.children();
  if (Parts.size() < 2 || Node.hasError())
    return {};
  const Ast Body = Parts[0];
  const Value Iterable = evaluate(Parts[1].field("right"));
  auto Items = itemsOf(Iterable);
  const bool IsExact = Items && Parts.size() == 2 && Items->size() <= 64 &&
                       !isSpent() && !Node.is("set_comprehension");
  Value Made =
      sequence(Body.is("pair") ? Value::Dict : Value::List, {}, IsExact);
  const llvm::SaveAndRestore Branch(BranchStart,
                                    IsExact ? BranchStart : ++Clock);
  // Its variables are its own, and keep nothing alive.
  const llvm::SaveAndRestore Outside(F->Locals);
  auto Bind = [&](Ast Target, const Value &Item) {
    if (Target.is("identifier"))
      F->Locals[Target.text()] = Item;
    else
      assign(Target, Item);
  };
  if (!IsExact)
    Items = {anyItem(Iterable)};
  for (const Value &Item : *Items) {
    Bind(Parts[1].field("left"), Item);
    for (const Ast Clause : llvm::drop_begin(Parts, 2))
      if (Clause.is("for_in_clause"))
        Bind(Clause.field("left"), anyItem(evaluate(Clause.field("right"))));
      else if (test(Clause.child(0)) == false)
        return Made;
    if (Body.is("pair")) {
      const Value Key = evaluate(Body.field("key"));
      setEntry(*Made.Ref, Key, evaluate(Body.field("value")));
      continue;
    }
    Value Result = evaluate(Body);
    Result.Where = Item.Where.isValid() ? Item.Where : span(Body);
    // Else a fix would wrap the item, which is not what is passed.
    if (Result.isPythonNumber() && !Result.Target)
      Result.Where = span(Body);
    if (IsExact)
      Made.Ref->Items.push_back(std::move(Result));
    else
      escape(Result);
  }
  return Made;
}

Value Interpreter::choice(Ast Node) {
  Value One;
  Value Other;
  if (Node.is("conditional_expression")) {
    if (const std::optional<bool> Truth = test(Node.child(1)))
      return evaluate(Node.child(*Truth ? 0 : 2));
    const llvm::SaveAndRestore Branch(BranchStart, ++Clock);
    One = evaluate(Node.child(0));
    Other = evaluate(Node.child(2));
  } else {
    const bool IsOr = Node.field("operator").text() == "or";
    One = evaluate(Node.field("left"));
    if (const std::optional<bool> Truth = One.truth())
      return *Truth == IsOr ? One : evaluate(Node.field("right"));
    const llvm::SaveAndRestore Branch(BranchStart, ++Clock);
    Other = evaluate(Node.field("right"));
  }
  return join(One, Other);
}

Value Interpreter::augment(Ast Node) {
  const Ast Target = Node.field("left");
  const StringRef Operator = Node.field("operator").text().drop_back();
  const Value Old = evaluate(Target);
  const Value Given = evaluate(Node.field("right"));
  if (Old.Is == Value::List && Operator == "+") {
    extend(*Old.Ref, Given, isCertain(*Old.Ref));
    if (Target.is("attribute"))
      assign(Target, Old);
  } else if (Old.Is == Value::List || Old.Is == Value::Dict) {
    escape(Old);
  } else if (Old.Is != Value::Array) {
    assign(Target, binary(Operator, Old, Given));
  } else if (Old.Ref) {
    Old.Ref->Items.assign(Old.Ref->Items.size(), {});
  }
  return {};
}

} // namespace cujit::python::launch
