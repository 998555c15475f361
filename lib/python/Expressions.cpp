#include "lib/models/Types.h"
#include "lib/python/Lowering.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::ir::BlockId;
using cujit::ir::Builtin;
using cujit::ir::Operator;
using cujit::ir::Reg;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::python {

/// Longer displays are data, and their elements are not followed.
static constexpr size_t MaxListedElements = 128;

Reg Lowering::value(Ast Node) {
  if (!Node || Nesting > ir::MaxNesting)
    return B.unknown();
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const llvm::SaveAndRestore Place(B.Here, Names.span(Node));
  return B.spanned(dispatch(Node), Names.span(Node));
}

llvm::SmallVector<Reg, 4> Lowering::values(Asts Nodes) {
  llvm::SmallVector<Reg, 4> Lowered;
  for (const Ast Each : Nodes)
    Lowered.push_back(value(Each));
  return Lowered;
}

bool Lowering::isLocal(Ast Name) const {
  return Name.is("identifier") && Variables.contains(Name.text());
}

Reg Lowering::address(Ast Node) {
  if (isLocal(Node))
    return B.variable(Variables[Node.text()]);
  if (Node.is("identifier"))
    return B.global(Names.globalName(Node.text()));
  if (Node.is("attribute"))
    return B.field(value(Node.field("object")), Node.lastName());
  if (!Node.is("subscript"))
    return B.unknown(value(Node));
  const Reg Start = B.builtin(Builtin::Data, value(Node.field("value")));
  return B.binary(Operator::Add, Start, value(Node.field("subscript")));
}

void Lowering::condition(Ast Written, BlockId Then, BlockId Else) {
  const Ast Node = Written.withoutParentheses();
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (!Node.is("boolean_operator") || Nesting > ir::MaxNesting)
    return B.branch(value(Node), Then, Else);
  const BlockId Second = B.newBlock();
  const bool IsAnd = Node.field("operator").text() == "and";
  condition(Node.field("left"), IsAnd ? Second : Then, IsAnd ? Else : Second);
  B.enter(Second);
  condition(Node.field("right"), Then, Else);
}

Reg Lowering::name(Ast Node) {
  const StringRef Name = Node.text();
  if (isLocal(Node))
    return B.load(address(Node));
  if (Name == "NULL" && Names.Source.IsCython)
    return B.integer(0);
  if (const api::Constant *Known = api::findConstant(Name))
    return B.constant(*Known);
  if (const Ast Constant = IsTopLevel ? Ast() : Names.constant(Name);
      Constant && Expanding.insert(Name).second) {
    const llvm::SaveAndRestore Outside(Variables, {});
    const Reg First = value(Constant);
    Expanding.erase(Name);
    return B.named(Builtin::Once, Names.globalName(Name), First);
  }
  if (const auto Function =
          Names.Globals.contains(Name) ? std::nullopt : functionValue(Node))
    return *Function;
  return B.load(address(Node));
}

Reg Lowering::attribute(Ast Node) {
  const StringRef Name = Node.lastName();
  const Ast Object = Node.field("object");
  if (const api::Constant *Known = api::findConstant(Name))
    return B.constant(*Known);
  if (Name == "NULL" || (Name == "PTX" && Object.lastName() == "InputType"))
    return B.integer(
        Name == "NULL" ? 0 : *api::ptxInputKind(api::Library::NvJitLink));
  if (const auto Function = functionValue(Node))
    return *Function;
  if (Name == "value")
    return B.builtin(Builtin::Unbox, value(Object));
  if (Name == "raw" && Object.text() != "self")
    return B.builtin(Builtin::Convert, value(Object), Storage::Bytes);
  if (Name == "data" && Object.is("attribute") && Object.lastName() == "ctypes")
    return B.builtin(Builtin::Data, value(Object.field("object")));
  const Reg Held = B.load(address(Node));
  const auto *Declared = Names.FieldTypes.lookup(Name);
  if (int64_t Length = 0;
      Declared && Declared->Type == "char" &&
      !StringRef(Declared->ArrayLength).getAsInteger(0, Length))
    return B.builtin(Builtin::Data, {Held, B.integer(Length)}, Storage::Array);
  return Held;
}

/// Whether this is `x.split(b"\0")` or the like, whose first part is a C
/// string.
static bool splitsAtTerminator(Ast Node) {
  const StringRef Method =
      Node.is("call") ? Node.field("function").lastName() : "";
  return (Method == "split" || Method == "partition") &&
         !argumentsOf(Node).empty() &&
         stringValue(argumentsOf(Node)[0]) == std::string(1, '\0');
}

Reg Lowering::subscript(Ast Node) {
  const Ast Container = Node.field("value");
  const Ast Index = Node.field("subscript");
  if (Index.text() == "0" && splitsAtTerminator(Container))
    return B.builtin(Builtin::CString,
                     value(Container.field("function").field("object")),
                     Storage::Bytes);
  const Reg Whole = value(Container);
  if (!Index.is("slice"))
    return B.builtin(Builtin::Item, {Whole, value(Index)});
  std::array<Reg, 3> Bounds{};
  size_t Which = 0;
  for (const Ast Part : Index.children(/*Tokens=*/true)) {
    if (Part.is(":"))
      ++Which;
    else if (Which < Bounds.size())
      Bounds[Which] = value(Part);
  }
  if (Bounds[2])
    return B.named(Builtin::Derive, Index.text(), Whole);
  return B.builtin(Builtin::Slice, {Whole, Bounds[0] ? Bounds[0] : B.none(),
                                    Bounds[1] ? Bounds[1] : B.none()});
}

Reg Lowering::string(Ast Node) {
  const Storage Kind = isBytesLiteral(Node) ? Storage::Bytes : Storage::Str;
  if (const auto Plain = stringValue(Node))
    return B.text(*Plain, Kind);
  llvm::SmallVector<Reg> Parts;
  for (const Ast Part : Node.children()) {
    if (Part.is("string"))
      Parts.push_back(value(Part));
    else if (Part.is("string_content"))
      Parts.push_back(B.text(contentValue(Node, Part), Kind));
    else if (Part.is("interpolation"))
      Parts.push_back(Part.children().size() == 1
                          ? value(Part.child(0))
                          : B.unknown(value(Part.child(0))));
  }
  return B.builtin(Builtin::Concatenate, Parts, Kind);
}

Reg Lowering::sequence(Asts Elements, Storage Kind) {
  if (Elements.size() > MaxListedElements)
    return B.unknown();
  const Asts Plain = Elements.take_until(
      [](Ast Each) { return Each.type().ends_with("splat"); });
  llvm::SmallVector<Reg, 4> Items;
  for (const Ast Each : Plain)
    llvm::append_range(Items, Each.is("pair") ? values(Each.children())
                                              : values(Each));
  const Reg Made = B.builtin(Builtin::Gather, Items, Kind);
  for (const Ast Each : Elements.drop_front(Plain.size())) {
    if (Each.type().ends_with("splat"))
      B.builtin(Builtin::Append, {Made, value(Each.child(0))});
    else if (Each.is("pair"))
      B.builtin(Builtin::SetItem,
                {Made, value(Each.child(0)), value(Each.child(1))});
    else
      B.builtin(Builtin::Push, {Made, value(Each)});
  }
  return Made;
}

void Lowering::comprehensionClauses(Asts Clauses,
                                    llvm::function_ref<void()> Each) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Clauses.empty() || Nesting > ir::MaxNesting)
    return Each();
  auto Rest = [&] { comprehensionClauses(Clauses.drop_front(), Each); };
  if (Clauses[0].is("if_clause"))
    return B.ifElse(
        [&](BlockId Yes, BlockId No) {
          condition(Clauses[0].child(0), Yes, No);
        },
        Rest);
  const Reg Source = value(Clauses[0].field("right"));
  forEachBoundName(Clauses[0].field("left"), [&](Ast Name) {
    Variables[Name.text()] = B.addVariable(Name.text());
  });
  B.forEach(Source, [&](Reg Element) {
    assign(Clauses[0].field("left"), Element);
    Rest();
  });
}

Reg Lowering::comprehension(Ast Node) {
  const llvm::SaveAndRestore Outside(Variables);
  const auto Parts = Node.children();
  const Reg Made = B.builtin(Builtin::Gather, {}, Storage::List);
  comprehensionClauses(Asts(Parts).drop_front(), [&] {
    B.builtin(Builtin::Push, {Made, value(Parts[0])});
  });
  return Node.is("list_comprehension") || Node.is("generator_expression")
             ? Made
             : B.unknown(Made);
}

Reg Lowering::unary(Ast Node) {
  const MaskedCython &Cython = Names.Source.Masked;
  const Ast Operand = Node.field("argument");
  if (Cython.AddressOf.count(Node.begin()))
    return address(Operand.withoutParentheses());
  const Reg Inner = value(Operand);
  if (const auto Cast = Cython.Casts.find(Node.begin());
      Cast != Cython.Casts.end())
    return coerce(Inner, Cast->second);
  const StringRef Sign = Node.field("operator").text();
  return Sign == "+" ? Inner : operate(Sign, B.integer(0), Inner);
}

Reg Lowering::operate(StringRef Sign, Reg Left, Reg Right, uint16_t Flags) {
  const Operator Oper = llvm::StringSwitch<Operator>(Sign)
                            .Case("+", Operator::Add)
                            .Case("-", Operator::Subtract)
                            .Case("*", Operator::Multiply)
                            .Case("/", Operator::Divide)
                            .Case("//", Operator::Divide)
                            .Case("%", Operator::Modulo)
                            .Case("==", Operator::Equal)
                            .Case("is", Operator::Equal)
                            .Case("!=", Operator::NotEqual)
                            .Case("is not", Operator::NotEqual)
                            .Case("<", Operator::Less)
                            .Case("<=", Operator::LessEqual)
                            .Case(">", Operator::Greater)
                            .Case(">=", Operator::GreaterEqual)
                            .Default(Operator::Other);
  return Oper == Operator::Other ? B.named(Builtin::Derive, Sign, {Left, Right})
                                 : B.binary(Oper, Left, Right, Flags);
}

Reg Lowering::binary(Ast Node) {
  const StringRef Sign = Node.field("operator").text();
  const Ast Left = Node.field("left");
  const Ast Right = Node.field("right");
  // A ctypes array type stands for an instance, which calling it copies.
  if (const int64_t Size =
          Sign == "*" ? models::ctypesSize(
                            Left.is("call") ? Left.field("function").lastName()
                                            : Left.lastName())
                      : 0)
    return B.builtin(Builtin::Allocate, value(Right), Storage::CBuffer,
                     ir::Zeroed, Size);
  unsigned Power = 0;
  if (((Sign == "<<" && Left.text() == "1") ||
       (Sign == "**" && Left.text() == "2")) &&
      !Right.text().getAsInteger(10, Power) && Power < 40)
    return B.integer(int64_t{1} << Power);
  const Reg First = value(Left);
  return operate(Sign, First, value(Right));
}

Reg Lowering::compare(StringRef Sign, Reg Left, Ast Right) {
  if (Sign != "in" && Sign != "not in")
    return operate(Sign, Left, value(Right));
  Reg Found = ir::NoReg;
  const auto Choices = Right.children();
  if (llvm::is_contained({"tuple", "list", "set"}, Right.type()) &&
      Choices.size() <= 8) {
    Found = B.newRegister();
    const BlockId Done = B.newBlock();
    for (const Ast Choice : Choices)
      B.ifElse(B.binary(Operator::Equal, Left, value(Choice)), [&] {
        B.copy(Found, B.integer(1));
        B.jump(Done);
      });
    B.copy(Found, B.integer(0));
    B.enter(Done);
  } else {
    Found = B.named(Builtin::Derive, "in", {Left, value(Right)});
  }
  return Sign == "in" ? Found : B.binary(Operator::Equal, Found, B.integer(0));
}

Reg Lowering::comparison(Ast Node) {
  const auto Parts = Node.children(/*Tokens=*/true);
  if (Parts.size() == 3)
    return compare(Parts[1].type(), value(Parts[0]), Parts[2]);
  if (Parts.size() != 5)
    return B.unknown(values(Node.children()));
  const Reg Truth = B.newRegister();
  const Reg First = value(Parts[0]);
  const Reg Middle = value(Parts[2]);
  B.ifElse(
      operate(Parts[1].type(), First, Middle),
      [&] { B.copy(Truth, compare(Parts[3].type(), Middle, Parts[4])); },
      [&] { B.copy(Truth, B.integer(0)); });
  return Truth;
}

Reg Lowering::shortCircuit(Ast Node) {
  const Reg Chosen = B.newRegister();
  const Reg First = value(Node.field("left"));
  auto KeepFirst = [&] { B.copy(Chosen, First); };
  auto TakeSecond = [&] { B.copy(Chosen, value(Node.field("right"))); };
  if (Node.field("operator").text() == "and")
    B.ifElse(First, TakeSecond, KeepFirst);
  else
    B.ifElse(First, KeepFirst, TakeSecond);
  return Chosen;
}

Reg Lowering::dispatch(Ast Node) {
  static const llvm::StringMap<Reg (Lowering::*)(Ast)> Parts = {
      {"identifier", &Lowering::name},
      {"attribute", &Lowering::attribute},
      {"subscript", &Lowering::subscript},
      {"call", &Lowering::call},
      {"string", &Lowering::string},
      {"concatenated_string", &Lowering::string},
      {"assignment", &Lowering::assignment},
      {"unary_operator", &Lowering::unary},
      {"binary_operator", &Lowering::binary},
      {"comparison_operator", &Lowering::comparison},
      {"boolean_operator", &Lowering::shortCircuit},
      {"list_comprehension", &Lowering::comprehension},
      {"set_comprehension", &Lowering::comprehension},
      {"dictionary_comprehension", &Lowering::comprehension},
      {"generator_expression", &Lowering::comprehension},
  };
  const StringRef Type = Node.type();
  if (const auto Part = Parts.lookup(Type))
    return (this->*Part)(Node);
  if (Type == "integer") {
    std::string Digits = Node.text().str();
    llvm::erase(Digits, '_');
    int64_t Number = 0;
    return StringRef(Digits).getAsInteger(0, Number) ? B.unknown()
                                                     : B.integer(Number);
  }
  if (Type == "true" || Type == "false")
    return B.integer(Type == "true" ? 1 : 0);
  if (Type == "none")
    return B.none();
  if (const auto Result =
          Type == "await" ? callInThread(Node.child(0)) : std::nullopt)
    return *Result;
  if (Type == "parenthesized_expression" || Type == "await" ||
      Type == "list_splat")
    return value(Node.child(0));
  if (Type == "keyword_argument")
    return value(Node.field("value"));
  if (Type == "tuple" || Type == "expression_list")
    return sequence(Node.children(), Storage::Tuple);
  if (Type == "list" || Type == "dictionary")
    return sequence(Node.children(),
                    Type == "list" ? Storage::List : Storage::Dict);
  if (Type == "not_operator") {
    const Reg Truth = value(Node.field("argument"));
    return B.binary(Operator::Equal, Truth, B.integer(0));
  }
  if (Type == "conditional_expression") {
    const Reg Chosen = B.newRegister();
    B.ifElse(
        [&](BlockId Yes, BlockId No) { condition(Node.child(1), Yes, No); },
        [&] { B.copy(Chosen, value(Node.child(0))); },
        [&] { B.copy(Chosen, value(Node.child(2))); });
    return Chosen;
  }
  if (Type == "named_expression") {
    const Reg Value = value(Node.field("value"));
    assign(Node.field("name"), Value);
    return name(Node.field("name"));
  }
  if (Type == "lambda")
    return function(Node, {}, "");
  if (const auto Body = AtYield.find(Node.begin());
      Type == "yield" && Body != AtYield.end()) {
    Body->second(Node.child(0) ? value(Node.child(0)) : B.none());
    return B.none();
  }
  if (Type == "yield")
    Fn.Purpose = ir::Function::Generator;
  return B.builtin(Builtin::Unknown, values(Node.children()), Storage::Unknown,
                   ir::System);
}

} // namespace cujit::python
