#include "lib/fix/Expressions.h"
#include "lib/api/Names.h"
#include "llvm/ADT/Twine.h"

using cujit::models::Effect;
using llvm::StringRef;

namespace cujit::fix {

std::string quoted(const Node &Code) {
  constexpr size_t MostCharacters = 48;
  const StringRef Line = Code.text().split('\n').first.rtrim("; \r");
  const bool IsCut = Line.size() > MostCharacters || Code.text().contains('\n');
  return ("'" + Line.take_front(MostCharacters) + (IsCut ? "...'" : "'")).str();
}

bool isNumber(const Node *N, int64_t Value) {
  return N && N->withoutCasts()->Constant == Value;
}

std::optional<StringRef> literalText(const Node *N) {
  if (N && N->Is == Node::Text && N->Children.empty())
    return StringRef(N->Name);
  return std::nullopt;
}

Nodes argumentsOf(const Node &Call) {
  return Nodes(Call.Children)
      .drop_front(Call.Is == Node::Call && !Call.Children.empty() ? 1 : 0);
}

const Node *argumentOf(const Node &Call, api::Role Wanted) {
  for (const Node *Each : argumentsOf(Call))
    if (roleOf(*Each) == Wanted)
      return Each;
  return nullptr;
}

std::optional<api::Role> roleOf(const Node &Argument) {
  const Node *Call = callTaking(Argument);
  if (!Call || !Call->Api)
    return std::nullopt;
  const bool ReturnsResults = Call->Binding == ir::Convention::Tuple ||
                              Call->Binding == ir::Convention::Raises;
  const Node *Whole = Argument.withCasts();
  const auto *Next = argumentsOf(*Call).begin();
  for (const api::Parameter &Each : Call->Api->Parameters) {
    if (ReturnsResults && api::isResult(Each.Use))
      continue;
    if (Whole->Keyword.empty() ? *Next++ == Whole : Whole->Keyword == Each.Name)
      return Each.Use;
  }
  return std::nullopt;
}

const Node *receiverOf(const Node &Call) {
  const Node *Callee = Call.Is == Node::Call ? Call.child(0) : nullptr;
  return Callee && Callee->Is == Node::Member ? Callee->child(0) : nullptr;
}

const Node *methodCallOn(const Node &Object) {
  const Node *Call = Object.Parent ? Object.Parent->Parent : nullptr;
  return Call && receiverOf(*Call) == &Object ? Call : nullptr;
}

const Node *callTaking(const Node &Argument) {
  const Node *Whole = Argument.withCasts();
  const Node *Outer = Whole->Parent;
  const bool Takes =
      Outer && (Outer->Is == Node::Call || Outer->Is == Node::Construct) &&
      llvm::is_contained(argumentsOf(*Outer), Whole);
  return Takes ? Outer : nullptr;
}

const models::Function *modelOf(const Node &Call) {
  return Call.Is == Node::Call || Call.Is == Node::Construct
             ? models::findFunction(Call.Library)
             : nullptr;
}

const models::Function *modelOnBytes(const Node &Call) {
  if (const models::Function *Known = modelOf(Call))
    return Known;
  return receiverOf(Call) ? models::findFunction("bytes::" + Call.Name)
                          : nullptr;
}

llvm::SmallVector<const Node *, 4> operandsOf(const Node &Call) {
  llvm::SmallVector<const Node *, 4> Operands(argumentsOf(Call));
  if (receiverOf(Call) &&
      (Call.Library.empty() || StringRef(Call.Library).contains("::")))
    Operands.insert(Operands.begin(), receiverOf(Call));
  return Operands;
}

const Node *operandOf(const Node &Call, const models::Function &Model,
                      models::Role Wanted) {
  auto Find = [&](models::Role Role) -> const Node * {
    for (const auto &[Position, Each] : llvm::enumerate(operandsOf(Call)))
      if (Model.role(Position) == Role)
        return Each;
    return nullptr;
  };
  const Node *Found = Find(Wanted);
  const Node *Unit = Find(models::Role::Unit);
  if (Wanted != models::Role::Count || !Unit || isNumber(Unit, 1))
    return Found;
  return isNumber(Found, 1) ? Unit : nullptr;
}

const Node *variableBehind(const Node *At) {
  while (At) {
    const models::Function *Model = modelOf(*At);
    if (At->Is == Node::Identifier || At->Is == Node::Member ||
        At->Is == Node::Variable)
      return At->Identity ? At : nullptr;
    if (Model && Model->role(0) == models::Role::Pointer)
      At = operandOf(*At, *Model, models::Role::Pointer);
    else if (At->Is == Node::Cast ||
             (At->Is == Node::Assign && At->Name == ":=") ||
             (At->Is == Node::Index && At->Parent->Name == "&" &&
              isNumber(At->child(1), 0)) ||
             (At->Is == Node::Unary && At->Name == "&"))
      At = At->child(0);
    else
      return nullptr;
  }
  return nullptr;
}

const Node *targetOf(const Node &Value) {
  const Node *At = Value.withCasts();
  while (At->Parent && At->Parent->Is == Node::Construct &&
         At->Parent->Children.size() == 1 &&
         (At->Parent->Holds == Type::Owner || At->Parent->Holds == At->Holds))
    At = At->Parent->withCasts();
  const Node *Outer = At->Parent;
  if (Outer && Outer->Is == Node::Variable)
    return Outer;
  return Outer && Outer->Is == Node::Assign &&
                 isOneOf(Outer->Name, {"=", ":="}) && Outer->child(1) == At
             ? Outer->child(0)
             : nullptr;
}

const Node *declarationOf(const Node &Name) {
  for (const Node *Each : Name.In->occurrences(Name.Identity))
    if (Each->Is == Node::Variable)
      return Each;
  return nullptr;
}

std::vector<const Node *> mentionsOf(const Node &Variable) {
  std::vector<const Node *> Found = Variable.In->occurrences(Variable.Identity);
  llvm::erase_if(Found, [](const Node *N) { return N->Is == Node::Variable; });
  return Found;
}

static const Node *assignmentTo(const Node &Occurrence) {
  const Node *At = &Occurrence;
  while (At->Parent->Is == Node::List)
    At = At->Parent;
  return At->Parent->Is == Node::Assign && At->Parent->child(0) == At
             ? At->Parent
             : nullptr;
}

bool isDefinition(const Node &Occurrence) {
  if (Occurrence.Is != Node::Identifier && Occurrence.Is != Node::Member)
    return true;
  const Node *Assignment = assignmentTo(Occurrence);
  return Assignment && isOneOf(Assignment->Name, {"=", ":="});
}

std::vector<const Node *> definitionsOf(const Node &Variable) {
  std::vector<const Node *> Found = Variable.In->occurrences(Variable.Identity);
  llvm::erase_if(Found, [](const Node *N) {
    const bool IsBare = N->Is == Node::Variable && N->Children.empty() &&
                        N->Parent->Is == Node::Declaration;
    return IsBare || !isDefinition(*N);
  });
  return Found;
}

bool mayChange(const Node &Occurrence) {
  const Node &Outer = *Occurrence.Parent;
  if (isDefinition(Occurrence) || assignmentTo(Occurrence) ||
      Occurrence.enclosing(Node::Hidden) || Outer.Name == "del")
    return true;
  if (Outer.Is == Node::Unary)
    return isOneOf(Outer.Name, {"&", "++", "--"});
  // A ctypes scalar changes through its value or its address.
  if (Outer.Is == Node::Member)
    return assignmentTo(Outer) != nullptr;
  const Node *Call = callTaking(Occurrence);
  if (const models::Function *Model = Call ? modelOf(*Call) : nullptr)
    return Model->role(0) == models::Role::Pointer;
  if (Call && Call->Api)
    return api::isResult(roleOf(Occurrence).value_or(api::Role::Other));
  return Occurrence.IsBound && Outer.Library.empty() &&
         llvm::is_contained(
             {Node::Call, Node::Construct, Node::Variable, Node::List},
             Outer.Is);
}

const Node *soleValueOf(const Node &Variable) {
  const std::vector<const Node *> Definitions = definitionsOf(Variable);
  if (!Variable.IsLocal || Definitions.size() != 1 ||
      llvm::any_of(mentionsOf(Variable), [&](const Node *Each) {
        return Each != Definitions[0] && mayChange(*Each);
      }))
    return nullptr;
  const Node &Set = *Definitions[0];
  if (Set.Is == Node::Variable)
    return Set.Parent->Is == Node::Function ? nullptr : Set.child(0);
  return Set.Parent->Is == Node::Assign ? Set.Parent->child(1) : nullptr;
}

bool isPrivate(const Node &Variable) {
  return Variable.IsLocal &&
         llvm::all_of(Variable.In->occurrences(Variable.Identity),
                      [&](const Node *Each) {
                        return Each->function() == Variable.function();
                      });
}

/// The statement in which a C or C++ variable can be named.
static const Node *scopeOf(const Node &Declared) {
  const Node *Scope = Declared.Parent;
  while (Scope->Is == Node::Declaration || Scope->Is == Node::Other ||
         Scope->Is == Node::Label)
    if (!(Scope = Scope->Parent))
      return &Declared.In->root();
  return Scope;
}

bool isVisibleAt(const Node &Variable, const Node &Place) {
  auto Holds = [&](const Node &Declared) {
    return Declared.End <= Place.Begin && scopeOf(Declared)->contains(Place);
  };
  const Node *Declared = declarationOf(Variable);
  if (Declared && Declared->function() && !Holds(*Declared))
    return false;
  return !Place.function()->find([&](const Node &N) {
    return N.Is == Node::Variable && N.Name == Variable.Name &&
           N.Identity != Variable.Identity && Holds(N) &&
           (!Declared || N.Begin > Declared->Begin);
  });
}

bool isPure(const Node &Expression) {
  return !Expression.find([](const Node &N) {
    if (isOneOf(N.Library, {"ostream::<<", "overloaded"}))
      return true;
    const models::Function *Model = modelOf(N);
    switch (N.Is) {
    case Node::Call:
      return !Model || Model->Does != Effect::None;
    case Node::Construct:
      return N.Holds == Type::Unknown && !Model;
    case Node::Unary:
      return isOneOf(N.Name, {"++", "--"});
    default:
      return N.isStatement() ||
             llvm::is_contained({Node::Hidden, Node::Assign, Node::New,
                                 Node::Delete, Node::Yield},
                                N.Is);
    }
  });
}

bool isTested(const Node &Expression) {
  const Node &Outer = *Expression.Parent;
  switch (Outer.Is) {
  case Node::If:
  case Node::Choice:
  case Node::Assert:
    return Outer.child(0) == &Expression;
  case Node::Unary:
    return isOneOf(Outer.Name, {"!", "not"});
  case Node::Binary:
    if (isOneOf(Outer.Name, {"and", "or"}))
      return isTested(Outer);
    return isOneOf(Outer.Name, {"&&", "||"}) ||
           (isOneOf(Outer.Name, {"==", "!=", "is", "is not"}) &&
            llvm::any_of(Outer.Children, [](const Node *Side) {
              return Side->withoutCasts()->Is == Node::Null ||
                     isNumber(Side, 0);
            }));
  default:
    return Expression.Plays == Node::Part::Condition;
  }
}

/// The count in Python's `b" " * n` or `ctypes.c_char * n`.
static const Node *repetitions(const Node &Product) {
  auto IsUnit = [](const Node *N) {
    return literalText(N).value_or("").size() == 1 ||
           N->Library == "ctypes.c_char";
  };
  if (Product.Is != Node::Binary || Product.Name != "*" ||
      IsUnit(Product.child(0)) == IsUnit(Product.child(1)))
    return nullptr;
  return Product.child(IsUnit(Product.child(0)) ? 1 : 0);
}

const Node *lengthOperand(const Node &Allocation) {
  const Nodes Args = argumentsOf(Allocation);
  if (Allocation.Is == Node::Binary)
    return repetitions(Allocation);
  if (Allocation.Is == Node::Call && Allocation.child(0)->Is == Node::Binary)
    return Args.empty() ? repetitions(*Allocation.child(0)) : nullptr;
  if (Args.empty())
    return nullptr;
  if (Allocation.Is == Node::New)
    return Allocation.Name == "[]" ? Args[0] : nullptr;
  if (Allocation.Is == Node::Construct)
    return (Allocation.Holds == Type::Vector ||
            Allocation.Holds == Type::String) &&
                   Args[0]->Holds == Type::Integer
               ? Args[0]
               : nullptr;
  if (isOneOf(Allocation.Library, {"builtins.bytearray", "builtins.bytes"})) {
    if (Args.size() > 1)
      return nullptr;
    return Args[0]->find(Node::Text) || Args[0]->find(Node::List)
               ? repetitions(*Args[0])
               : Args[0];
  }
  const models::Function *Model = modelOf(Allocation);
  if (StringRef(Allocation.Library).starts_with("make_unique") &&
      !Allocation.child(0)->text().contains("[]"))
    return nullptr;
  if (Allocation.Library == "string::assign")
    return Args[0]->Holds == Type::Integer ? Args[0] : nullptr;
  if (!Model ||
      (Model->Does != Effect::Allocates &&
       Model->role(0) != models::Role::Sized) ||
      (Allocation.Library == "ctypes.create_string_buffer" && Args.size() > 1))
    return nullptr;
  return operandOf(Allocation, *Model, models::Role::Count);
}

} // namespace cujit::fix
