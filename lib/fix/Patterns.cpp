#include "lib/fix/Patterns.h"

using llvm::StringRef;

namespace cujit::fix {

bool isNumber(const Editor &E, const Node *N, StringRef Digits) {
  return N && N->withoutCasts()->Is == Node::Number &&
         E.text(*N->withoutCasts()).rtrim("uUlL") == Digits;
}

llvm::ArrayRef<const Node *> argumentsOf(const Node &Call) {
  return llvm::ArrayRef(Call.Children)
      .drop_front(Call.Is == Node::Call && !Call.Children.empty() ? 1 : 0);
}

const Node *receiverOf(const Node &Call) {
  const Node *Callee = Call.Is == Node::Call ? Call.child(0) : nullptr;
  return Callee && Callee->Is == Node::Member ? Callee->child(0) : nullptr;
}

StringRef memberUsedOn(const Node &Object) {
  return Object.Parent && Object.Parent->Is == Node::Member
             ? StringRef(Object.Parent->Name)
             : "";
}

const Node *callTaking(const Node &Argument) {
  const Node *Whole = Argument.withCasts();
  const Node *Outer = Whole->Parent;
  const bool Takes =
      Outer && (Outer->Is == Node::Call || Outer->Is == Node::Construct) &&
      llvm::is_contained(argumentsOf(*Outer), Whole);
  return Takes ? Outer : nullptr;
}

const Node *variableBehind(const Node *At) {
  while (At) {
    const bool IsView = At->Is == Node::Member &&
                        isOneOf(At->Name, {"value", "raw"}) && At->child(0);
    if ((At->Is == Node::Identifier || At->Is == Node::Member) && !IsView)
      return At->Identity ? At : nullptr;
    if (At->Is == Node::Call &&
        isOneOf(At->Name, {"data", "c_str", "get", "front", "begin", "encode",
                           "decode", "createRef"}))
      At = receiverOf(*At);
    else if (At->Is == Node::Call &&
             isOneOf(At->Name, {"byref", "pointer", "addressof", "cast", "str",
                                "fsencode"}))
      At = At->child(1);
    else if (IsView || At->Is == Node::Cast || At->Is == Node::Index ||
             (At->Is == Node::Unary && isOneOf(At->Name, {"&", "*"})))
      At = At->child(0);
    else
      return nullptr;
  }
  return nullptr;
}

const Node *targetOf(const Node &Value) {
  const Node *At = Value.withCasts();
  while (At->Parent && At->Parent->Is == Node::Construct &&
         At->Parent->Children.size() == 1)
    At = At->Parent->withCasts();
  const Node *Outer = At->Parent;
  if (Outer && Outer->Is == Node::Variable)
    return Outer;
  return Outer && Outer->Is == Node::Assign && Outer->Name == "=" &&
                 Outer->Children.back() == At
             ? Outer->child(0)
             : nullptr;
}

const Node *declarationOf(const Node &Name) {
  const Node *Scope = &Name;
  while (Scope->Parent)
    Scope = Scope->Parent;
  if (Name.Is == Node::Identifier && Name.enclosing(Node::Function))
    if (const Node *Local =
            Name.enclosing(Node::Function)->find([&](const Node &N) {
              return N.Is == Node::Variable && N.Identity == Name.Identity;
            }))
      return Local;
  for (const Node *Each : Scope->Children)
    if (Each->Is == Node::Variable && Each->Identity == Name.Identity)
      return Each;
  return nullptr;
}

std::vector<const Node *> mentionsFrom(const Node &Variable, unsigned From) {
  const Node *Function = Variable.enclosing(Node::Function);
  std::vector<const Node *> Found =
      Function ? Function->mentions(Variable) : std::vector<const Node *>();
  llvm::erase_if(Found, [&](const Node *N) { return N->Begin < From; });
  return Found;
}

bool inSameFunction(const Node &A, const Node &B) {
  return A.enclosing(Node::Function) &&
         A.enclosing(Node::Function) == B.enclosing(Node::Function);
}

const Node *outerStatement(const Node &Inner) {
  const Node *Statement = Inner.statement();
  while (Statement && Statement->Parent->Parent &&
         Statement->Parent->Parent->Is == Node::With)
    Statement = Statement->Parent->Parent;
  return Statement;
}

bool dominates(const Node &Earlier, const Node &Later) {
  const Node *Statement = outerStatement(Earlier);
  if (!Statement || Earlier.End > Later.Begin ||
      !inSameFunction(Earlier, Later))
    return false;
  for (const Node *At = &Earlier; At != Statement; At = At->Parent)
    if (At->Parent->Is == Node::If && !At->Parent->FromMacro &&
        At != At->Parent->child(0) && !At->contains(Later))
      return false;
  return Statement->Parent->contains(Later);
}

bool isPure(const Node &Expression) {
  return !Expression.find([](const Node &N) {
    return N.Is == Node::Assign || N.Is == Node::New ||
           (N.Is == Node::Unary && isOneOf(N.Name, {"++", "--"})) ||
           (N.Is == Node::Call &&
            !isOneOf(N.Name, {"min", "max", "size", "length", "len", "get",
                              "data", "encode", "bytes"}));
  });
}

bool isFilledElsewhere(const Node &Buffer, const Node &Fetch) {
  return Fetch.enclosing(Node::Function)->find([&](const Node &N) {
    const api::Function *Api = N.Is == Node::Call && &N != &Fetch
                                   ? api::findFunction(N.Name)
                                   : nullptr;
    return Api && Api->Does == api::Action::Retrieve &&
           !N.mentions(Buffer).empty();
  });
}

const Node *lengthOperand(const Editor &E, const Node &Allocation) {
  const llvm::ArrayRef<const Node *> Args = argumentsOf(Allocation);
  const StringRef Name = Allocation.Name;
  if (Args.empty())
    return nullptr;
  if (Allocation.Is == Node::Binary && Name == "*") {
    auto IsUnit = [&](const Node *N) {
      return (N->Is == Node::Text &&
              (E.text(*N).size() <= 4 || E.text(*N).contains('\\'))) ||
             StringRef(N->Name).starts_with("c_");
    };
    if (IsUnit(Args[0]) == IsUnit(Args[1]))
      return nullptr;
    return IsUnit(Args[0]) ? Args[1] : Args[0];
  }
  if (Allocation.Is == Node::Construct ||
      (Allocation.Is == Node::New && Name == "[]"))
    return Args[0];
  if (Allocation.Is != Node::Call)
    return nullptr;
  if (Name.ends_with_insensitive("calloc") && Args.size() == 2) {
    auto IsOne = [&](const Node *N) {
      return isNumber(E, N, "1") || E.text(*N) == "sizeof(char)";
    };
    if (!IsOne(Args[0]) && !IsOne(Args[1]))
      return nullptr;
    return IsOne(Args[1]) ? Args[0] : Args[1];
  }
  if (Name == "realloc")
    return Args.back();
  const bool TakesLength =
      Name.ends_with_insensitive("malloc") || Name.starts_with("make_unique") ||
      isOneOf(Name,
              {"alloca", "resize", "reserve", "assign", "zeros", "empty"}) ||
      (isOneOf(Name, {"bytearray", "bytes", "create_string_buffer"}) &&
       Args.size() == 1);
  if (TakesLength && E.isPython() &&
      Args[0]->find([](const Node &N) { return N.Is == Node::Text; }))
    return Args[0]->Is == Node::Binary ? lengthOperand(E, *Args[0]) : nullptr;
  return TakesLength ? Args[0] : nullptr;
}

bool QueriedSize::holdsAt(const Node &Later) const {
  return dominates(*Query, Later) &&
         llvm::none_of(mentionsFrom(*Variable, Query->End), [&](const Node *N) {
           const bool IsBoxed = callTaking(*N) && isOneOf(callTaking(*N)->Name,
                                                          {"byref", "pointer"});
           return N->Begin < Later.Begin && (N->mayBeWritten() || IsBoxed);
         });
}

std::optional<QueriedSize> queriedSize(const Editor &E, const ir::Span &Where) {
  const Node *Query = E.at(Where, Node::Call);
  if (!Query || Query->Is != Node::Call || Query->FromMacro)
    return std::nullopt;
  if (argumentsOf(*Query).size() == 2) {
    const Node *Out = Query->Children.back()->withoutCasts();
    const Node *Variable = variableBehind(Out);
    if (!Variable)
      return std::nullopt;
    if (Out->Is == Node::Unary)
      return QueriedSize{Query, Variable, E.text(*Out->child(0)).str()};
    if (E.Lang == ir::Language::Python)
      return E.Text.contains("ctypes")
                 ? std::optional(QueriedSize{
                       Query, Variable, (E.text(*Variable) + ".value").str()})
                 : std::nullopt;
    return Out == Variable && !E.isPython()
               ? std::optional(
                     QueriedSize{Query, Variable, ("*" + E.text(*Out)).str()})
               : std::nullopt;
  }
  // A binding's size comes through a checker, by unpacking, or on its own.
  const bool ReturnsTuple = api::findFunction(Query->Name) != nullptr;
  const Node *Checker = callTaking(*Query);
  if (!Checker && Query->Parent->Is == Node::Index &&
      isNumber(E, Query->Parent->child(1), "1"))
    Checker = Query->Parent;
  const Node *Target = targetOf(ReturnsTuple && Checker ? *Checker : *Query);
  if (Target && ReturnsTuple && !Checker)
    Target = Target->Is == Node::List && Target->Children.size() == 2
                 ? Target->child(1)
                 : nullptr;
  if (!Target || !Target->Identity)
    return std::nullopt;
  return QueriedSize{Query, Target, E.text(*Target).str()};
}

std::optional<std::string> siblingCallee(const Editor &E, const Node &Call,
                                         const api::Function &Other) {
  const Node &Callee = *Call.child(0);
  const StringRef Written = E.text(Callee);
  const StringRef Own = StringRef(Call.Name).split("_v2").first;
  const api::Function *Named = api::findFunction(Own);
  const bool IsSnake =
      api::findSnakeFunction(api::info(Other.Lib).SnakeModule, Own) != nullptr;
  if ((!Named && !IsSnake) || !Written.ends_with(Own) || !isPure(Callee))
    return std::nullopt;
  const StringRef Name = Named ? Other.Name : Other.SnakeName;
  // A table of pointers, or a list of imported names, may lack the other one.
  const bool IsSure =
      E.isPython() ? Callee.Is == Node::Member &&
                         E.Wanted.Binding != ir::Convention::MaybeChecked
                   : Callee.Is == Node::Identifier && Callee.Type == "function";
  if (!IsSure && !E.Text.contains(Name))
    return std::nullopt;
  return (Written.drop_back(Own.size()) + Name).str();
}

} // namespace cujit::fix
