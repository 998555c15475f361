#include "lib/fix/Skipping.h"
#include "lib/fix/Uses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::models::Effect;
using llvm::StringRef;

namespace cujit::fix {

static constexpr unsigned MaxHelperDepth = 3;

bool Skipping::doesMore(const Node &Code) {
  const Node *Shown = &Code;
  while (Shown->FromMacro && Shown->Parent->FromMacro)
    Shown = Shown->Parent;
  return E.refuse(Code.Is == Node::Hidden
                      ? "a guard would cover " + quoted(Code) +
                            ", which this parse does not see"
                      : "a guard would also skip " + quoted(*Shown));
}

bool Skipping::touchesLog(const Node &Code) const {
  return Code.find([&](const Node &N) { return Logs.contains(N.Identity); });
}

bool Skipping::touchesStatus(const Node &Code) const {
  return Code.find([&](const Node &N) {
    return carriedBy(N) != Carried::Nothing &&
           (!N.Identity || !isDefinition(N));
  });
}

Skipping::Carried Skipping::carriedBy(const Node &Value) const {
  // A macro may repeat its argument.
  if (Value.Is == Node::Call && Value.In == Call.In && Value.coincides(Call) &&
      Value.Name == Call.Name)
    return Call.Binding == ir::Convention::Tuple ? Carried::Tuple
                                                 : Carried::Status;
  if (Value.Is == Node::Identifier)
    return Statuses.lookup(Value.Identity);
  if (Value.Children.empty())
    return Carried::Nothing;
  if (Value.Is == Node::Index)
    return carriedBy(*Value.child(0)) == Carried::Tuple &&
                   isNumber(Value.child(1), 0)
               ? Carried::Status
               : Carried::Nothing;
  const bool PassesOn = Value.Is == Node::Cast || Value.Is == Node::Assign ||
                        (Value.Is == Node::Member && Value.Name == "value") ||
                        Value.Library == "builtins.int";
  return PassesOn ? carriedBy(*Value.Children.back()) : Carried::Nothing;
}

bool Skipping::isLogText(const Node &Value) const {
  const Node *First = Value.child(0);
  switch (Value.Is) {
  case Node::Identifier:
    return Logs.contains(Value.Identity);
  case Node::Member:
    return isOneOf(Value.Name, {"value", "raw"}) && First && isLogText(*First);
  case Node::Index:
    if (Value.child(1)->Is == Node::Slice &&
        Value.child(1)->child(1)->Constant > 0)
      return false;
    return (Value.child(1)->Is == Node::Slice || Value.Parent->Name == "&" ||
            First->Is == Node::Call) &&
           isLogText(*First);
  case Node::Unary:
    return Value.Name == "&" && isLogText(*First);
  case Node::Cast:
  case Node::Construct:
    return First && isLogText(*First);
  case Node::Call: {
    const models::Function *Model = modelOnBytes(Value);
    const auto Operands = operandsOf(Value);
    return Model && !Operands.empty() && isLogText(*Operands[0]) &&
           (Model->Gives != models::Yield::Unrelated ||
            isOneOf(Value.Library, {"builtins.str", "ctypes.string_at"}));
  }
  default:
    return false;
  }
}

/// True if only a failed call or allocation makes it hold, and false if only
/// that makes it fail.
std::optional<bool> Skipping::isFailureTest(const Node &Condition) const {
  auto IsBuffer = [&](const Node &N) {
    const Node &Named = N.Is == Node::Assign ? *N.child(0) : N;
    return (Named.Holds == Type::Pointer || Named.Holds == Type::Owner) &&
           Logs.contains(Named.Identity);
  };
  const Node &Test = *Condition.withoutCasts();
  if (carriedBy(Test) == Carried::Status || IsBuffer(Test))
    return !IsBuffer(Test);
  if (Test.Is == Node::Unary && isOneOf(Test.Name, {"!", "not"})) {
    const std::optional<bool> Inner = isFailureTest(*Test.child(0));
    return Inner ? std::optional(!*Inner) : std::nullopt;
  }
  if (Test.Is != Node::Binary || Test.Children.size() != 2)
    return std::nullopt;
  const Node &Left = *Test.child(0);
  const Node &Right = *Test.child(1);
  if (isOneOf(Test.Name, {"&&", "and", "||", "or"})) {
    const bool Either = isOneOf(Test.Name, {"&&", "and"});
    if (isFailureTest(Left) == Either || isFailureTest(Right) == Either)
      return Either;
    return isFailureTest(Left) == isFailureTest(Right) ? isFailureTest(Left)
                                                       : std::nullopt;
  }
  auto IsZero = [](const Node &N) {
    return isNumber(&N, 0) || N.withoutCasts()->Is == Node::Null;
  };
  if (!isOneOf(Test.Name, {"==", "!=", "is", "is not"}) ||
      IsZero(Left) == IsZero(Right))
    return std::nullopt;
  const std::optional<bool> Inner = isFailureTest(IsZero(Left) ? Right : Left);
  return Inner ? std::optional(*Inner == isOneOf(Test.Name, {"!=", "is not"}))
               : std::nullopt;
}

bool Skipping::allowsIf(const Node &If) {
  const Node &Condition = *If.child(0);
  if (!allowsValue(Condition))
    return false;
  const std::optional<bool> Fails = isFailureTest(Condition);
  const bool OnStatusAlone =
      touchesStatus(Condition) && !Condition.find([&](const Node &N) {
        return N.IsLocal && !Statuses.contains(N.Identity);
      });
  const bool WasOpen = LineIsOpen;
  for (const auto &[Index, Branch] :
       llvm::enumerate(Nodes(If.Children).drop_front())) {
    // Were a branch that gives up taken on success, no log could be fetched.
    const bool GivesUp = !Fails && OnStatusAlone &&
                         !E.flow(If).completes(*Branch) &&
                         !Branch->find([](const Node &N) {
                           return N.Is == Node::Return || N.Is == Node::Jump;
                         });
    if (Fails == (Index == 0) || GivesUp)
      continue;
    if (!allows(*Branch))
      return false;
    if (LineIsOpen != WasOpen && !Fails)
      return E.refuse("a guard would skip part of a line of output");
  }
  return true;
}

bool Skipping::allowsStore(const Node &Target, const Node *Value) {
  if (Target.Is == Node::List) {
    const bool OfResult = Value && carriedBy(*Value) == Carried::Tuple;
    if (!llvm::all_of(Target.Children, [&](const Node *Each) {
          return allowsStore(*Each, nullptr);
        }))
      return false;
    if (OfResult && Target.child(0))
      Statuses[Target.child(0)->Identity] = Carried::Status;
    return true;
  }
  if (Target.Is == Node::Index && isLogText(*Target.child(0)) &&
      isPure(*Target.child(1))) {
    if (!isNumber(Value, 0))
      Mixed.insert(Target.child(0)->Identity);
    return true;
  }
  const bool InScript =
      Target.Is == Node::Identifier && !Target.function()->Parent;
  // A closure sets the variables of the function around it.
  const bool IsBorrowed = Depth > 0 && !isPrivate(Target);
  if ((!Target.IsLocal && !InScript) || IsBorrowed)
    return doesMore(Target.Is == Node::Variable ? Target : *Target.Parent);
  if (Depth == 0)
    Stores.push_back(&Target);
  Statuses.erase(Target.Identity);
  if (Value && carriedBy(*Value) != Carried::Nothing)
    Statuses[Target.Identity] = carriedBy(*Value);
  else if (Value && isLogText(*Value))
    addLog(Target);
  else if (Value && !lengthOperand(*Value))
    Mixed.insert(Target.Identity);
  return true;
}

static bool isHeadingOrRule(StringRef Text) {
  Text = Text.trim();
  return llvm::none_of(Text, llvm::isAlnum) || Text.ends_with(":") ||
         Text.ends_with("--") || Text.ends_with("==");
}

bool Skipping::allowsPrintout(const Node &Printer, const Printout &Printed) {
  if (!Printed.ToStandardStream)
    return doesMore(Printer);
  if (const Node *Redirection = redirectionIn(*Printer.function()))
    return E.refuse("what is printed may be kept, through " +
                    quoted(*Redirection));
  std::string Text;
  std::optional<size_t> LogAt;
  for (const Piece &Each : Printed.Pieces) {
    if (!Each.Value)
      Text += Each.Text;
    else if (Literals.contains(Each.Value->Identity))
      Text += Literals.lookup(Each.Value->Identity);
    else if (!isLogText(*Each.Value) || !allowsValue(*Each.Value))
      return E.refuse("a guard would also skip printing " +
                      quoted(*Each.Value));
    else
      LogAt = Text.size();
  }
  const bool ShowsLog = LogAt.has_value();
  // The lines after the log's own are no part of it.
  if (ShowsLog &&
      !isHeadingOrRule(StringRef(Text).substr(*LogAt).split('\n').second))
    return doesMore(Printer);
  // An escape sequence or a separator acts on what is printed after the log.
  if (llvm::any_of(Text, [](char C) {
        return llvm::isASCII(C) && !llvm::isPrint(C) && !llvm::isSpace(C);
      }))
    return E.refuse("a guard would also skip the control characters in " +
                    quoted(Printer));
  const bool IsOwnLine =
      Printed.IsRecord || (!LineIsOpen && StringRef(Text).ends_with("\n"));
  if (!ShowsLog && IsOwnLine && !MeantForLog && !isHeadingOrRule(Text))
    return doesMore(Printer);
  Prints = true;
  if (!Printed.IsRecord && !Text.empty()) {
    PrintsText = true;
    LineIsOpen = Text.back() != '\n';
  }
  return true;
}

bool Skipping::allowsHelper(const Node &Other, const Node &Helper) {
  for (const Node *Arg : argumentsOf(Other)) {
    const Node *Parameter = parameterFor(Helper, *Arg);
    if (!Parameter)
      return doesMore(Other);
    Logs.erase(Parameter->Identity);
    Literals.erase(Parameter->Identity);
    Statuses.erase(Parameter->Identity);
    if (carriedBy(*Arg) != Carried::Nothing)
      Statuses[Parameter->Identity] = carriedBy(*Arg);
    else if (isLogText(*Arg))
      addLog(*Parameter);
    else if (const auto Text = literalText(Arg))
      Literals[Parameter->Identity] = *Text;
  }
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  return allows(*Helper.Children.back()) || doesMore(Other);
}

/// Whether a function that is out of view gets the call's status and no log, as
/// it gets the result of other API calls.
bool Skipping::isUsualChecker(const Node &Other) const {
  const Node *Object = receiverOf(Other);
  if (!llvm::any_of(argumentsOf(Other),
                    [&](const Node *N) { return touchesStatus(*N); }) ||
      llvm::any_of(argumentsOf(Other),
                   [&](const Node *N) { return isLogText(*N); }) ||
      !Other.Library.empty() || (Object && Object->Library.empty()))
    return false;
  return Depth > 0 || Other.In->root().find([&](const Node &N) {
    return N.Is == Node::Call && N.Name == Other.Name && !N.coincides(Other);
  });
}

bool Skipping::allowsCall(const Node &Other) {
  const bool IsOwn = carriedBy(Other) != Carried::Nothing;
  const Node *Object = receiverOf(Other);
  if (!llvm::all_of(argumentsOf(Other),
                    [&](const Node *Arg) { return allowsValue(*Arg); }))
    return false;
  if (IsOwn)
    return true;
  if (Object && !allowsValue(*Object))
    return false;
  const models::Function *Model =
      Object && isLogText(*Object) ? modelOnBytes(Other) : modelOf(Other);
  if (Model) {
    const auto Operands = operandsOf(Other);
    const bool OnLog = !Operands.empty() && isLogText(*Operands[0]);
    if (OnLog && Model->Does == Effect::ChangesFirst &&
        !isOneOf(Other.Name, {"resize", "pop_back"}))
      if (const Node *Changed = variableBehind(Operands[0]))
        Mixed.insert(Changed->Identity);
    Allocates |= Model->Does == Effect::Allocates;
    Releases |= Model->Does == Effect::Releases;
    return Model->Does == Effect::None || Model->Does == Effect::Allocates ||
           (OnLog && Depth == 0 &&
            (Model->Does == Effect::Releases ||
             Model->Does == Effect::ChangesFirst)) ||
           doesMore(Other);
  }
  if (lengthOperand(Other))
    return true;
  if (const Node *Helper = E.Code.definitionOf(Other))
    return Depth < MaxHelperDepth ? allowsHelper(Other, *Helper)
                                  : doesMore(Other);
  return isUsualChecker(Other) || doesMore(Other);
}

bool Skipping::allowsValue(const Node &Value) {
  if (!Value.HiddenParts.empty())
    return doesMore(*Value.HiddenParts[0]);
  if (const auto Printed = printoutOf(Value))
    return Value.withCasts()->Parent->Is == Node::Statement
               ? allowsPrintout(Value, *Printed)
               : doesMore(Value);
  if (Value.Library == "overloaded")
    return doesMore(Value);
  auto AllowsParts = [&] {
    return llvm::all_of(Value.Children,
                        [&](const Node *Each) { return allowsValue(*Each); });
  };
  switch (Value.Is) {
  case Node::Call:
    return allowsCall(Value);
  case Node::Assign:
    return Value.child(1) && allowsValue(*Value.child(1)) &&
           (Value.Library == "string::=" || isOneOf(Value.Name, {"=", ":="}) ||
            doesMore(Value)) &&
           allowsStore(*Value.child(0), Value.child(1));
  case Node::Variable:
    return AllowsParts() && allowsStore(Value, Value.child(0));
  case Node::Construct:
    return (Value.Holds != Type::Unknown || doesMore(Value)) && AllowsParts();
  case Node::New:
    Allocates = true;
    return (Value.Name == "[]" || doesMore(Value)) && AllowsParts();
  case Node::Delete:
    Releases = true;
    return isLogText(*Value.child(0)) || doesMore(Value);
  case Node::Unary:
    return isOneOf(Value.Name, {"++", "--"}) ? doesMore(Value) : AllowsParts();
  case Node::Hidden:
  case Node::Function:
  case Node::Class:
  case Node::Import:
  case Node::Yield:
    return doesMore(Value);
  default:
    if (Value.Name == "del" && Value.Is == Node::Other)
      return llvm::all_of(Value.Children, [&](const Node *Each) {
        return allowsStore(*Each, nullptr);
      });
    return Value.isStatement() ? allows(Value) : AllowsParts();
  }
}

bool Skipping::allows(const Node &Statement) {
  if (!Statement.isStatement() || !Statement.HiddenParts.empty())
    return allowsValue(Statement);
  auto AllowsParts = [&] {
    return llvm::all_of(Statement.Children,
                        [&](const Node *Each) { return allows(*Each); });
  };
  const Node *Condition = Statement.part(Node::Part::Condition);
  switch (Statement.Is) {
  case Node::Block:
  case Node::Statement:
  case Node::Declaration:
    return AllowsParts();
  case Node::If:
    return allowsIf(Statement);
  case Node::Assert:
    return allowsValue(*Statement.child(0)) &&
           (isFailureTest(*Statement.child(0)) == false || doesMore(Statement));
  case Node::With:
    return Statement.Name == "nogil" ? allows(*Statement.Children.back())
                                     : doesMore(Statement);
  case Node::Loop:
    if (const Node *Items = Statement.part(Node::Part::Init);
        Items && Condition && Condition->Is == Node::Assign &&
        isLogText(*Items) && Condition->child(0)->Identity) {
      addLog(*Condition->child(0));
      return allowsValue(*Items) &&
             allowsStore(*Condition->child(0), nullptr) &&
             llvm::all_of(Nodes(Statement.Children).drop_front(2),
                          [&](const Node *Each) { return allows(*Each); });
    }
    return Statement.Name == "do" && isNumber(Condition, 0)
               ? AllowsParts()
               : doesMore(Statement);
  case Node::Return:
    return Depth > 0 ? AllowsParts() : doesMore(Statement);
  default:
    return doesMore(Statement);
  }
}

static bool mayEndOnOpenLine(const Node &Function) {
  bool Ended = true;
  Function.find([&](const Node &N) {
    if (const auto Printed = N.Parent && N.withCasts()->Parent->isStatement()
                                 ? printoutOf(N)
                                 : std::nullopt)
      Ended = Printed->endsLine(Ended);
    return false;
  });
  return !Ended;
}

/// Whether output before \p Place, here or in a caller, may lack its line end.
bool Skipping::mayFollowOpenLine(const Node &Place, unsigned Callers) {
  const Node &Function = *Place.function();
  std::vector<const Node *> Opening;
  std::vector<const Node *> Closing;
  Function.find([&](const Node &N) {
    const auto Printed = N.Parent && N.withCasts()->Parent->isStatement()
                             ? printoutOf(N)
                             : std::nullopt;
    if (Printed && Printed->endsLine(false))
      Closing.push_back(&N);
    else if (Printed && !Printed->endsLine(true))
      Opening.push_back(&N);
    else if (const Node *Helper = N.Is == Node::Call && Callers > 0
                                      ? E.Code.definitionOf(N)
                                      : nullptr;
             Helper && mayEndOnOpenLine(*Helper))
      Opening.push_back(&N);
    return false;
  });
  const Flow &Paths = E.flow(Place);
  if (llvm::any_of(Opening, [&](const Node *Each) {
        return Paths.reaches(*Each, Place, Closing);
      }))
    return true;
  return Callers > 0 && Paths.reaches(Place, Closing) &&
         Function.In->root().find([&](const Node &N) {
           return N.Is == Node::Call && N.Name == Function.Name &&
                  N.function() && mayFollowOpenLine(N, Callers - 1);
         });
}

bool Skipping::printsWholeLines(const Node &First) {
  return !(LineIsOpen || (PrintsText && mayFollowOpenLine(First, 2))) ||
         E.refuse("a guard would skip part of a line of output");
}

const Node *lastStatusTest(Editor &E, const Node &Call) {
  const llvm::SaveAndRestore Unchanged(E.Refusal);
  const Node *Last = Call.statement();
  Skipping Status(E, Call);
  Status.allows(*Last);
  // A statement that shows the status first is a test of it too.
  while (Last->next() && Status.touchesStatus(*Last->next()) &&
         !Last->next()->find([](const Node &N) {
           return N.Api && N.Api->Does != api::Action::Inspect &&
                  N.Api->Does != api::Action::Destroy;
         }) &&
         Status.allows(*Last->next()))
    Last = Last->next();
  return Last;
}

} // namespace cujit::fix
