#include "lib/fix/Uses.h"
#include "lib/api/Names.h"
#include "lib/fix/Expressions.h"
#include "lib/fix/Printing.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::models::Role;
using llvm::StringRef;

namespace cujit::fix {

static constexpr unsigned MaxHelperDepth = 3;

namespace {
/// Follows each mention of a buffer outwards, to what is done with it.
class UseFinder {
public:
  UseFinder(Source &Code, unsigned Depth) : Code(Code), Depth(Depth) {}
  void variable(const Node &Variable, bool IsPointer);

  std::vector<Use> Found;

private:
  void add(Use::Kind How, const Node &By, const Node *Count = nullptr) {
    Found.push_back({How, Mention, &By, Count});
  }
  bool inPython() const { return Code.edition() >= Edition::Python; }
  void value(const Node &At, bool IsPointer);
  void indexed(const Node &Index, bool IsPointer);
  void operand(const Node &At, const Node &Operation, bool IsPointer);
  void alias(const Node &At, const Node &Target, bool IsPointer);
  void argument(const Node &At, const Node &Call, bool IsPointer);
  void apiArgument(const Node &At, const Node &Call);
  void libraryArgument(const Node &At, const Node &Call,
                       const models::Function &Model, bool IsPointer);
  void helperArgument(const Node &At, const Node &Call, bool IsPointer);

  Source &Code;
  unsigned Depth;
  const Node *Mention = nullptr;
  llvm::SmallPtrSet<const void *, 4> Seen;
};
} // namespace

static bool isPointer(const Node &Variable) {
  return llvm::is_contained({Type::Pointer, Type::Array, Type::Owner},
                            Variable.Holds);
}

const Node *parameterFor(const Node &Function, const Node &Argument) {
  const Node *Whole = Argument.withCasts();
  const Nodes Parameters = Nodes(Function.Children).drop_back();
  const Nodes Given = argumentsOf(*Whole->Parent);
  if (llvm::any_of(Given, [](const Node *N) { return N->Name == "splat"; }))
    return nullptr;
  size_t Position = llvm::find(Given, Whole) - Given.begin();
  // A Python method's first parameter is its object.
  if (Function.Library == "method")
    ++Position;
  for (const auto &[Index, Each] : llvm::enumerate(Parameters))
    if (Whole->Keyword.empty() ? Index == Position
                               : Whole->Keyword == Each->Name)
      return Each->Is == Node::Variable ? Each : nullptr;
  return nullptr;
}

void UseFinder::variable(const Node &Variable, bool IsPointer) {
  if (!Seen.insert(Variable.Identity).second)
    return;
  const llvm::SaveAndRestore Outer(Mention, &Variable);
  if (!Variable.IsLocal && !(Depth && Variable.Is == Node::Variable))
    add(Use::Unknown, Variable);
  for (const Node *Each : mentionsOf(Variable)) {
    Mention = Each;
    if (const Node *Hidden = Each->enclosing(Node::Hidden)) {
      add(Use::Unknown, *Hidden);
    } else if (Each->function() != Variable.function()) {
      add(Use::Unknown, *Each->function());
    } else if (!isDefinition(*Each)) {
      value(*Each, IsPointer);
    } else {
      add(Use::Sizing, *Each->Parent);
      if (Each->Parent->Is == Node::Assign)
        value(*Each->Parent, IsPointer);
    }
  }
}

void UseFinder::indexed(const Node &Index, bool IsPointer) {
  const Node &Position = *Index.child(1);
  const Node &Outer = *Index.Parent;
  const bool IsTarget = Outer.Is == Node::Assign && Outer.child(0) == &Index;
  if (Position.Is == Node::Slice) {
    const Node &End = *Position.child(1);
    const bool FromStart =
        Position.child(0)->text().empty() || isNumber(Position.child(0), 0);
    if (IsTarget || Outer.Name == "del")
      return add(Use::Whole, Outer);
    return FromStart && !End.text().empty() &&
                   Position.child(2)->text().empty() && End.Is != Node::Unary
               ? add(Use::Counted, Index, &End)
               : add(Use::Whole, Index);
  }
  if (Outer.Is == Node::Unary && Outer.Name == "&")
    return isNumber(&Position, 0) ? value(Outer, true)
                                  : add(Use::Pointer, Outer);
  if (Outer.Name == "del" || (!IsPointer && Position.Is == Node::Unary))
    return add(Use::Whole, Outer);
  if (isNumber(&Position, 0) && (!IsTarget || isNumber(Outer.child(1), 0)))
    return add(Use::FirstByte, Index);
  add(Use::Element, Index, &Position);
}

void UseFinder::operand(const Node &At, const Node &Operation, bool IsPointer) {
  const bool OnText = StringRef(Operation.Library).starts_with("string::") ||
                      Operation.Library == "ostream::<<";
  if (OnText)
    return add(IsPointer ? Use::CString : Use::Whole, Operation);
  if (inPython() && !IsPointer && Operation.Is == Node::Binary &&
      !isOneOf(Operation.Name, {"and", "or"}))
    return add(Use::Whole, Operation);
  if (IsPointer && Operation.Is == Node::Binary && Operation.Name == "-" &&
      Operation.Holds == Type::Integer)
    return add(Use::NullTest, Operation);
  // The end of a range that a container is made from.
  const Node *Taker = callTaking(Operation);
  if (IsPointer && Operation.Is == Node::Binary && Operation.Name == "+" &&
      Operation.child(0) == &At && Taker && Taker->Is == Node::Construct &&
      (Taker->Holds == Type::String || Taker->Holds == Type::Vector))
    return add(Use::Counted, *Taker, Operation.child(1));
  add(Use::Unknown, Operation);
}

void UseFinder::alias(const Node &At, const Node &Target, bool IsPointer) {
  if ((Target.Holds == Type::String || Target.Holds == Type::Vector) &&
      Target.Is != Node::Variable)
    return add(IsPointer ? Use::CString : Use::Whole, *At.Parent);
  // A name that may stand for other storage too says nothing of this buffer.
  if (!Target.IsLocal || definitionsOf(Target).size() != 1 ||
      (!inPython() && Target.Holds != Type::Pointer))
    return add(IsPointer ? Use::Pointer : Use::Unknown, *At.Parent);
  const size_t First = Found.size();
  variable(Target, IsPointer || Target.Holds == Type::Pointer);
  Found.erase(std::remove_if(Found.begin() + First, Found.end(),
                             [](const Use &U) { return U.How == Use::Sizing; }),
              Found.end());
}

void UseFinder::apiArgument(const Node &At, const Node &Call) {
  switch (roleOf(At).value_or(api::Role::Other)) {
  case api::Role::Destination:
    return add(Use::Fill, Call);
  case api::Role::String:
  case api::Role::KernelName:
  case api::Role::Source:
  case api::Role::ProgramName:
    return add(Use::CString, Call);
  case api::Role::Image:
    if (const Node *Size = argumentOf(Call, api::Role::ImageSize))
      return add(Use::Counted, Call, Size);
    return add(Use::CString, Call);
  default:
    return add(Use::Unknown, Call);
  }
}

/// Whether this is `x.split(b"\0")[0]` or the like.
static bool endsAtTerminator(const Node &Call) {
  return isOneOf(Call.Name, {"split", "partition"}) &&
         literalText(Call.child(1)) == StringRef("\0", 1) &&
         Call.Parent->Is == Node::Index && isNumber(Call.Parent->child(1), 0);
}

void UseFinder::libraryArgument(const Node &At, const Node &Call,
                                const models::Function &Model, bool IsPointer) {
  const auto Operands = operandsOf(Call);
  const size_t Position = llvm::find(Operands, &At) - Operands.begin();
  const Node *Count = operandOf(Call, Model, Role::Count);
  switch (Model.role(Position)) {
  case Role::Pointer:
    return value(Call, true);
  case Role::Freed:
    return add(Use::Release, Call);
  case Role::Sized:
    return add(Use::Sizing, Call);
  case Role::Format:
    return add(isReadAsCString(Call, At) ? Use::CString : Use::Unknown, Call);
  case Role::CString:
    add(IsPointer ? Use::CString : Use::Whole, Call);
    break;
  case Role::Bytes:
    if (Position + 1 == Operands.size())
      add(IsPointer || inPython() ? Use::CString : Use::Whole, Call);
    else
      add(Count ? Use::Counted : Use::Whole, Call, Count);
    break;
  case Role::Written:
    add(Use::Written, Call, Count);
    break;
  case Role::Trimmed:
    if (literalText(Call.child(1)).value_or("").contains('\0') &&
        (Call.Name != "replace" || literalText(Call.child(2)) == ""))
      return add(Use::Trimmed, Call);
    return add(Use::Whole, Call);
  case Role::Whole:
  case Role::Alike:
    if (IsPointer || endsAtTerminator(Call))
      return add(Use::CString, Call);
    // What is done with a copy tells how much of the original mattered.
    if (Model.Gives == models::Yield::Copy && methodCallOn(Call))
      return value(Call, false);
    return add(Use::Whole, Call);
  default:
    return add(Use::Unknown, Call);
  }
  if (Model.Gives == models::Yield::Inner && Position == 0)
    value(Call, true);
}

void UseFinder::helperArgument(const Node &At, const Node &Call,
                               bool IsPointer) {
  const Node *Helper =
      Depth < MaxHelperDepth ? Code.definitionOf(Call) : nullptr;
  const Node *Parameter = Helper ? parameterFor(*Helper, At) : nullptr;
  if (!Parameter)
    return add(IsPointer ? Use::Pointer : Use::Unknown, Call);
  UseFinder Inside(Code, Depth + 1);
  Inside.variable(*Parameter, IsPointer);
  for (const Use &Each : Inside.Found) {
    // A count that the helper is given is the caller's.
    const auto *Given = llvm::find_if(argumentsOf(Call), [&](const Node *Arg) {
      const Node *Other = parameterFor(*Helper, *Arg);
      return Each.Count && Other &&
             Other->Identity == Each.Count->withoutCasts()->Identity &&
             llvm::none_of(mentionsOf(*Other),
                           [](const Node *N) { return mayChange(*N); });
    });
    const Node *Count = Given != argumentsOf(Call).end() ? *Given : nullptr;
    const bool Lasts = Each.How != Use::Sizing && Each.How != Use::Release &&
                       Each.How != Use::Fill;
    add(Lasts ? Each.How : Use::Unknown, Call, Count);
  }
}

void UseFinder::argument(const Node &At, const Node &Call, bool IsPointer) {
  if (Call.Api)
    return apiArgument(At, Call);
  if (const models::Function *Model = modelOf(Call))
    return libraryArgument(At, Call, *Model, IsPointer);
  if (Call.Holds != Type::String && Call.Holds != Type::Vector)
    return helperArgument(At, Call, IsPointer);
  if (Call.Is != Node::Construct)
    return helperArgument(At, Call, IsPointer);
  const Node *Second = Call.child(1);
  if (!IsPointer || !Second)
    return add(IsPointer ? Use::CString : Use::Whole, Call);
  // Of a range, the end tells the count.
  if (Second->Holds == Type::Integer)
    add(Use::Counted, Call, Second);
  else
    add(Second == &At ? Use::Unknown : Use::FirstByte, Call);
}

void UseFinder::value(const Node &At, bool IsPointer) {
  const Node &Outer = *At.Parent;
  if (Outer.Is == Node::Statement)
    return;
  if (isTested(At))
    return add(IsPointer ? Use::NullTest : Use::Whole, Outer);
  if (Outer.Is == Node::Cast) {
    if (isOneOf(Outer.TypeName, {"bytes", "object"}))
      return add(IsPointer ? Use::CString : Use::Unknown, Outer);
    if (Outer.TypeName == "void")
      return;
    return Outer.Holds == Type::Pointer || Outer.Holds == At.Holds ||
                   Outer.Holds == Type::Unknown
               ? value(Outer, IsPointer || Outer.Holds == Type::Pointer)
               : add(Use::Pointer, Outer);
  }
  if (const Node *Call = methodCallOn(At)) {
    const models::Function *Model =
        inPython() ? modelOnBytes(*Call) : modelOf(*Call);
    return Model ? libraryArgument(At, *Call, *Model, At.Holds == Type::Owner)
                 : add(Use::Unknown, *Call);
  }
  if (callTaking(At))
    return argument(At, Outer, IsPointer);
  if (const Node *Target = targetOf(At))
    return alias(At, *Target, IsPointer);
  switch (Outer.Is) {
  case Node::Index:
    return Outer.child(0) == &At ? indexed(Outer, IsPointer)
                                 : add(Use::Unknown, Outer);
  case Node::Member:
    if (inPython() && Outer.Name == "value" && !isDefinition(Outer))
      return add(Use::CString, Outer);
    return inPython() && Outer.Name == "raw" ? value(Outer, false)
                                             : add(Use::Unknown, Outer);
  case Node::Unary:
    if (Outer.Name == "*" && IsPointer && Outer.Parent->Is != Node::Assign &&
        Outer.Parent->Name != "&")
      return add(Use::FirstByte, Outer);
    return add(Outer.Name == "sizeof" ? Use::Whole : Use::Unknown, Outer);
  case Node::Delete:
    return add(Use::Release, Outer);
  case Node::Binary:
  case Node::Assign:
    return operand(At, Outer, IsPointer);
  case Node::Text:
    return add(Use::Whole, Outer);
  default:
    return add(IsPointer && Outer.Is == Node::Return ? Use::Pointer
                                                     : Use::Unknown,
               Outer);
  }
}

std::vector<Use> usesOf(Source &Code, const Node &Variable) {
  UseFinder Finder(Code, 0);
  Finder.variable(Variable, isPointer(Variable));
  return std::move(Finder.Found);
}

} // namespace cujit::fix
