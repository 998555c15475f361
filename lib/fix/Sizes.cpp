#include "lib/fix/Sizes.h"
#include "lib/fix/Variables.h"

using cujit::api::Role;
using llvm::StringRef;

namespace cujit::fix {

QueriedSize::QueriedSize(Editor &E, const ir::Span &Where) : E(E) {
  const Node *Call = E.at(Where, Node::Call);
  if (!Call || !Call->Api || Call->FromMacro || !Call->function())
    return;
  Query = Call;
  Kept = receivedFrom(*Query, Role::SizeOut);
}

std::optional<std::string> QueriedSize::at(const Node &Place) const {
  if (!Kept || !E.flow(Place).dominates(*Query, Place) ||
      (!E.isPython() && !isVisibleAt(*Kept->Variable, Place)))
    return std::nullopt;
  const Flow &Paths = E.flow(Place);
  const bool IsIndirect = StringRef(Kept->Expression).starts_with("*");
  for (const Node *Each : mentionsOf(*Kept->Variable)) {
    if (Each->coincides(*Kept->Variable) ||
        (!mayChange(*Each) &&
         !(IsIndirect && isDefinition(*Each->Parent) &&
           Each->Parent->Parent->Is == Node::Assign &&
           Each->Parent->Parent->child(0) == Each->Parent)))
      continue;
    if (Each->function() != Place.function()
            ? Kept->Variable->IsLocal
            : Paths.reaches(*Query, *Each) &&
                  Paths.reaches(*Each, Place, Query))
      return std::nullopt;
  }
  // A field or a global may change in any call that is out of view.
  if (!Kept->Variable->IsLocal && Place.function()->Parent &&
      Place.function()->find([&](const Node &N) {
        return N.Is == Node::Call && !N.Api && !modelOf(N) && !N.FromMacro &&
               N.Begin >= Query->statement()->End && N.End <= Place.Begin;
      }))
    return std::nullopt;
  return Kept->Expression;
}

std::optional<int64_t> QueriedSize::excessOf(const Node &Written) const {
  const Node &Value = *Written.withoutCasts();
  if (!Query)
    return std::nullopt;
  if (Value.Is == Node::Binary && isOneOf(Value.Name, {"+", "-"}) &&
      Value.child(1)->Constant) {
    const std::optional<int64_t> Left = excessOf(*Value.child(0));
    const int64_t Right = *Value.child(1)->Constant;
    return Left ? std::optional(*Left + (Value.Name == "+" ? Right : -Right))
                : std::nullopt;
  }
  if (Kept && Value.text() == Kept->Expression)
    return at(Value) ? std::optional(0) : std::nullopt;
  if (Value.Is == Node::Assign && Value.Name == ":=")
    return excessOf(*Value.child(1));
  // A binding's result, as it comes from a checker or out of its tuple.
  if (E.isPython() && !argumentOf(*Query, Role::SizeOut) &&
      (Query->Binding == ir::Convention::Raises
           ? &Value == Query
           : &Value == Query->Parent && Value.Is != Node::Assign &&
                 !modelOf(Value)))
    return 0;
  const Node *Copied = Value.Is == Node::Identifier && isPrivate(Value)
                           ? soleValueOf(Value)
                           : nullptr;
  if (!Copied || Copied->mentions(Value) ||
      !E.flow(Value).dominates(*Copied, Value) ||
      E.flow(Value).reaches(*Query, Value, Copied))
    return std::nullopt;
  return excessOf(*Copied);
}

bool QueriedSize::bounds(const Node &Written) const {
  const Node &Value = *Written.withoutCasts();
  if (const std::optional<int64_t> Excess = excessOf(Value))
    return *Excess <= 0;
  if (isOneOf(Value.Library, {"min", "builtins.min"}))
    return llvm::any_of(argumentsOf(Value),
                        [&](const Node *Each) { return bounds(*Each); });
  const Node *Copied =
      Value.Is == Node::Identifier ? soleValueOf(Value) : nullptr;
  return Copied && Copied->End <= Value.Begin && bounds(*Copied);
}

/// Whether the statement can neither change a program nor leave, unless for
/// want of memory.
static bool isInert(const Node &Statement, const Node &Handle) {
  return !Statement.find([&](const Node &N) {
    const Node *If = N.enclosing(Node::If);
    if (If && Statement.contains(*If) && If->child(1)->contains(N) &&
        If->child(0)->find([](const Node &Part) {
          return Part.Holds == Type::Pointer && Part.IsLocal &&
                 isTested(Part) && Part.Parent->Is != Node::If;
        }) &&
        !If->mentions(Handle))
      return false;
    if (N.Identity == Handle.Identity && mayChange(N))
      return true;
    if (N.Is == Node::Call)
      return N.Api ? !N.Api->Fetches : !modelOf(N) && !N.FromMacro;
    return (N.Is == Node::Return || N.Is == Node::Jump || N.Is == Node::Throw ||
            N.Is == Node::Label || N.Is == Node::Hidden ||
            N.Is == Node::Yield) &&
           !N.FromMacro;
  });
}

/// Whether a query before \p Statement is made just when \p Call is, on the
/// same compile.
static bool canQueryAt(Editor &E, const Node &Statement, const Node &Call,
                       const Node &Handle) {
  const Node *Own = Call.ancestorIn(*Statement.Parent);
  if (!Own || Own->Begin < Statement.Begin ||
      (Own == &Statement && !isPure(Handle)))
    return false;
  // A macro may test its argument in any way, but runs it.
  if (Own != Call.statement() ? !runsWith(Call, *Own)
                              : !Own->FromMacro && !runsWith(Call, *Own))
    return false;
  const Node *Variable = variableBehind(&Handle);
  if (!Variable || !isVisibleAt(*Variable, Statement))
    return Own == &Statement && isPure(Handle) &&
           E.file().armOf(Statement).covers(Call);
  for (const Node *Each = &Statement; Each != Own; Each = Each->next())
    if (Each != &Statement && !isInert(*Each, *Variable))
      return false;
  return !Own->find([&](const Node &N) {
    return N.End <= Call.Begin && N.Is == Node::Call && !modelOf(N) &&
           !N.FromMacro && !N.coincides(Call);
  });
}

static std::optional<std::string>
addQuery(Editor &E, const Node &Call, const Node &Statement, Lines &Added) {
  const api::Output &Output = *Call.Api->Fetches;
  const api::Function &Query = *api::findFunction(Output.Query);
  const Node *Handle = argumentOf(Call, Role::Handle);
  if (!Handle || !isPure(*Handle) || E.Code.edition() == Edition::Cython ||
      !canQueryAt(E, Statement, Call, *Handle)) {
    E.refuse("a query before " + quoted(Statement) +
             " may not give the size of what is fetched");
    return std::nullopt;
  }
  const auto Callee = siblingCallee(E, Call, Query);
  if (!Callee)
    return std::nullopt;
  std::string Name =
      E.freshName(*Call.function(), Output.isLog() ? "log_size" : "code_size");
  const std::string Start = (*Callee + "(" + Handle->text()).str();
  const Checker Check = checkerOf(E, Call, Query);
  if (!E.isPython()) {
    if (!declare(E, Statement, "size_t " + Name, "0", Added))
      return std::nullopt;
    Added.push_back(Check.around(Start + ", &" + Name + ")") + ";");
  } else if (Call.Binding == ir::Convention::Raises) {
    Added.push_back(Name + " = " + Start + ")");
  } else if (Call.Binding == ir::Convention::Tuple) {
    Added.push_back(
        Name + " = " +
        (Check.Unwraps ? Check.around(Start + ")") : Start + ")[1]"));
  } else {
    const auto Type = imported(E, "ctypes", "c_size_t", Call);
    const auto Address = imported(E, "ctypes", "byref", Call);
    if (!Type || !Address)
      return std::nullopt;
    Added.push_back(Name + " = " + *Type + "()");
    Added.push_back(Check.around(Start + ", " + *Address + "(" + Name + "))"));
    return Name + ".value";
  }
  return Name;
}

static bool isStatusDropped(const Node &Call) {
  return Call.withCasts()->Parent == Call.statement() &&
         !Call.statement()->FromMacro;
}

std::optional<std::string> obtainSize(Editor &E, const Retrieval &Fetch,
                                      const Node &Statement, Lines &Added) {
  const QueriedSize Size(E, Fetch.Query);
  // Some queries fail and leave the size unset.
  if (const auto Known = Size.at(Statement);
      Known && (Fetch.Api->Fetches->EmptySize || E.isPython() ||
                !isStatusDropped(*Size.query())))
    return Known;
  const Node &Call = *E.at(Fetch.Call, Node::Call);
  if (Call.Api != Fetch.Api) {
    E.refuse(quoted(*Call.child(0)) + " may stand for more than one function");
    return std::nullopt;
  }
  if (E.Done == Kind::SizeFromQuery)
    E.Done = Kind::AddQuery;
  return addQuery(E, Call, Statement, Added);
}

bool needsSpareByte(Editor &E, const Retrieval &Fetch, bool HasFloor) {
  const api::Output &Output = *Fetch.Api->Fetches;
  if (E.isPython() || HasFloor)
    return Output.isLog() && Output.EmptySize == 0;
  // A failed query leaves 0, and an empty container has no storage.
  return Output.EmptySize != 1 ||
         (!Fetch.Query.isValid() &&
          isStatusDropped(*E.at(Fetch.Call, Node::Call)));
}

const Use *findUseOfLength(Editor &E, llvm::ArrayRef<Use> Uses,
                           const Retrieval &Fetch, bool Zeroed) {
  const Node &Call = *E.at(Fetch.Call, Node::Call);
  const QueriedSize Size(E, Fetch.Query);
  const auto *Found = llvm::find_if_not(Uses, [&](const Use &U) {
    switch (U.How) {
    case Use::Sizing:
    case Use::NullTest:
    case Use::Release:
    case Use::CString:
    case Use::FirstByte:
      return true;
    case Use::Fill:
      return U.By->coincides(Call);
    case Use::Trimmed:
      return Zeroed;
    case Use::Counted:
    case Use::Written:
      return U.Count && Size.bounds(*U.Count);
    case Use::Element:
      return U.Count && Size.excessOf(*U.Count).value_or(0) == -1;
    default:
      return false;
    }
  });
  return Found == Uses.end() ? nullptr : Found;
}

const Node *bufferOf(const Node &Allocation) {
  const models::Function *Model = modelOf(Allocation);
  if (Model && Model->role(0) == models::Role::Sized)
    return variableBehind(receiverOf(Allocation));
  const Node *Whole = &Allocation;
  // Python wraps a repetition in a constructor, or calls an array type.
  while (Whole->Parent->Is == Node::Call &&
         lengthOperand(*Whole->Parent) == lengthOperand(Allocation))
    Whole = Whole->Parent;
  const Node *Target = targetOf(*Whole);
  return Target && Target->Identity ? Target : nullptr;
}

bool clearAllocation(Editor &E, const Node &Allocation) {
  const Nodes Args = argumentsOf(Allocation);
  if (Allocation.Library == "malloc") {
    const Node &Callee = *Allocation.child(0);
    return E.replace(Callee, Callee.text().drop_back(Allocation.Name.size()) +
                                 "calloc") &&
           E.surround(*Args[0], "", ", 1");
  }
  if (Allocation.Is == Node::New)
    return !Allocation.text().ends_with("]") ||
           E.surround(Allocation, "", "()");
  const bool IsContainer =
      Allocation.Is == Node::Construct || Allocation.Name == "resize";
  return E.isPython() ||
         isOneOf(Allocation.Library, {"calloc", "make_unique"}) ||
         (IsContainer && (Args.size() == 1 || isNumber(Args[1], 0))) ||
         E.refuse(quoted(Allocation) + " does not clear its memory");
}

bool addSpareByte(Editor &E, const Node &Allocation) {
  const Node *Length = lengthOperand(Allocation);
  if (!Length || Allocation.FromMacro)
    return E.refuse("the length in " + quoted(Allocation) + " is not plain");
  const bool IsLoose =
      Length->Is == Node::Choice || Length->Is == Node::Assign ||
      (Length->Is == Node::Binary && !isOneOf(Length->Name, {"+", "-", "*"}));
  return E.surround(*Length, IsLoose ? "(" : "", IsLoose ? ") + 1" : " + 1") &&
         clearAllocation(E, Allocation);
}

} // namespace cujit::fix
