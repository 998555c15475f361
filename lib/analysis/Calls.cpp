// Calls: finding the callee, entering it, or giving up on what it may touch.
#include "lib/analysis/Dependence.h"
#include "lib/analysis/Modules.h"
#include "lib/analysis/Operation.h"
#include "lib/analysis/Sequences.h"
#include "lib/analysis/Versions.h"
#include "lib/api/Hints.h"

using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

static constexpr unsigned MaxCallDepth = 12;
/// A function this small is entered even if it seems to have no bearing.
static constexpr unsigned SmallFunction = 100;
/// One this small, such as a getter, costs no more than giving up on it.
static constexpr unsigned TinyFunction = 24;
static constexpr unsigned MaxDepthForSmall = 4;
static constexpr unsigned MaxDistanceToApi = 3;
static constexpr unsigned LargeFunction = 2000;
/// After this many steps in functions that call no API function, such a one is
/// entered only if it is handed a tracked value.
static constexpr size_t MaxDetourSteps = 10'000;

static bool isStatus(const State &S, const Value &V) {
  const Symbol Unknown = V.asSymbol();
  return Unknown && S.info(Unknown).From == Origin::Status;
}

/// Whether \p Test holds of an argument or of something that one refers to.
static bool anyReachable(const Operation &Now,
                         llvm::function_ref<bool(const Value &)> Test) {
  bool Found = false;
  Now.Path.forEachReachable(Now.Args,
                            [&](const Value &V) { Found = Found || Test(V); });
  return Found;
}

bool isWorthEntering(const Operation &Now, const ir::Function &Callee) {
  if (Now.Scope.Call->Depth >= MaxCallDepth ||
      Callee.Purpose == ir::Function::Generator || Callee.Blocks.empty())
    return false;
  for (const Activation *Outer = Now.Scope.Call; Outer; Outer = Outer->Caller)
    if (Outer->Fn == &Callee)
      return false;
  const Program &Code = Now.Engine.program();
  auto Matters = [&](const Value &V) {
    return Now.Path.isTracked(V) || isStatus(Now.Path, V) ||
           Now.Path.findHandle(V.asSymbol());
  };
  // A large function is a root itself, and gains only from what it is handed.
  if (Callee.Size > LargeFunction)
    return Code.distance(Callee) <= 1 && llvm::any_of(Now.Args, Matters);
  if (Code.distance(Callee) <= MaxDistanceToApi)
    return true;
  if (Callee.HandlesFiles || llvm::any_of(Now.Args, Matters))
    return true;
  if (Callee.Size <= TinyFunction && Code.touchesApi(Now.Scope.function()))
    return true;
  return Now.Engine.detourSteps() < MaxDetourSteps &&
         ((Callee.Size <= SmallFunction &&
           Now.Scope.Call->Depth < MaxDepthForSmall) ||
          anyReachable(Now, Matters));
}

Value applyFunction(Operation &Now, const ir::Function &Callee,
                    llvm::ArrayRef<Value> Args,
                    llvm::ArrayRef<ObjectId> Captured, const Value &Result) {
  Frame Inner;
  Inner.Call = Now.Path.world().activation(Now.Scope.Call, &Now.Op,
                                           Now.Scope.Tick, Callee);
  Inner.Captured.assign(Captured.begin(), Captured.end());
  llvm::SmallVector<Value> Given(Args);
  Given.resize(Callee.Parameters);
  const unsigned Depth = Inner.Call->Depth;

  const StringRef InFlight = Now.Path.Exception;
  const Step *Entry = Now.Path.Trace;
  Outcomes After =
      Now.Engine.call(std::move(Inner), Given, std::move(Now.Path));
  for (State &S : After.Normal) {
    const Value Returned = takeResult(S, Depth);
    if (After.Normal.size() > 1)
      inheritDecisions(S, Entry, Returned);
    S.Exception = InFlight;
    Now.fork(std::move(S), Result.Is == Value::Unset ? Returned : Result);
  }
  for (State &S : After.Thrown) {
    takeResult(S, Depth);
    const StringRef Class = S.Exception;
    Now.forkThrow(std::move(S), Class);
  }
  return Now.abandon();
}

/// Matches arguments, from \p First on, to parameters by position and keyword.
static llvm::SmallVector<Value> bind(Operation &Now, const ir::Function &Callee,
                                     size_t First, const Value &Self) {
  llvm::SmallVector<Value> Given;
  if (Self.Is != Value::Unset)
    Given.push_back(Self);
  const size_t FirstKeyword = Now.Args.size() - Now.Op.Keywords.size();
  llvm::append_range(
      Given, llvm::ArrayRef(Now.Args).slice(First, FirstKeyword - First));
  bool HasUnknownOnes = false;
  for (const auto &[Index, Keyword] : llvm::enumerate(Now.Op.Keywords)) {
    if (!StringRef(Keyword).starts_with("*"))
      continue;
    const Object *Spread = Now.Path.find(Now.Args[FirstKeyword + Index].Target);
    if (Keyword == "*" && Spread && !Spread->HasUnlistedItems &&
        !Spread->HasOptionalItems && Spread->isGrowable()) {
      for (const Item &Element : Spread->Items)
        Given.push_back(Element.Held);
    } else {
      HasUnknownOnes = true;
      Now.escape(Now.Args[FirstKeyword + Index]);
    }
  }
  if (const auto Rest = static_cast<size_t>(Callee.RestParameter);
      Rest < Callee.Parameters) {
    llvm::SmallVector<Argument> Surplus;
    for (size_t I = Rest; I < Given.size(); ++I)
      Surplus.push_back({Given[I], nullptr});
    Given.resize(Rest);
    Given.push_back(HasUnknownOnes ? Now.unknown()
                                   : gather(Now, Storage::Tuple, Surplus));
  }
  for (size_t I = Callee.Parameters; I < Given.size(); ++I)
    Now.use(Use::Escape, {Given[I], nullptr});
  Given.resize(Callee.Parameters);
  for (const auto &[Index, Keyword] : llvm::enumerate(Now.Op.Keywords)) {
    const Value &Passed = Now.Args[FirstKeyword + Index];
    const auto Parameters =
        llvm::ArrayRef(Callee.Variables).take_front(Callee.Parameters);
    const auto *Match =
        llvm::find_if(Parameters, [&, &Name = Keyword](const ir::Variable &V) {
          return V.Name == Name;
        });
    if (Match != Parameters.end())
      Given[Match - Parameters.begin()] = Passed;
    else if (Keyword != "*")
      Now.escape(Passed);
  }
  if (HasUnknownOnes)
    for (Value &Each : Given)
      if (Each.Is == Value::Unset)
        Each = Now.unknown();
  return Given;
}

/// An unknown function that is given a binding's (status, results...) tuple is
/// taken to be a checker: it raises on failure and returns the results.
static std::optional<Value> applyChecker(Operation &Now) {
  for (const Value &Arg : Now.Args) {
    const Object *Tuple = Now.Path.find(Arg.Target);
    if (!Tuple || Tuple->Kind != Storage::Tuple || Tuple->Items.empty() ||
        !isStatus(Now.Path, Tuple->Items[0].Held))
      continue;
    llvm::SmallVector<Argument> Results;
    for (const Item &Element : llvm::drop_begin(Tuple->Items))
      Results.push_back({Element.Held, Element.Where});
    const Term Status = Tuple->Items[0].Held.Amount;
    if (State Failed = Now.Path;
        Now.Op.has(ir::InTry) &&
        Failed.Known.assume(Fact::differs(Status, 0))) {
      Failed.Unsure = true;
      Now.forkThrow(std::move(Failed));
    }
    if (!Now.Path.Known.assume(Fact::equal(Status, 0)))
      return Now.abandon();
    if (Results.empty())
      return Value::none();
    return Results.size() == 1 ? Results[0].Held
                               : gather(Now, Storage::Tuple, Results);
  }
  return std::nullopt;
}

/// A closure, or a guard whose text did not parse, may use a variable later.
static void keepVariables(Operation &Now, const Value &Arg) {
  const Object *Given = Now.Path.find(Arg.Target);
  if (!Given || !(Given->Callable ||
                  (Given->Kind == Storage::Cell && Now.Op.has(ir::Unparsed))))
    return;
  for (const Item &Cell : Given->Callable
                              ? llvm::to_vector(Given->Items)
                              : llvm::SmallVector<Item>{{Arg, nullptr}})
    if (Cell.Held.isReference())
      Now.Path.edit(Cell.Held.Target).External = true;
}

Value applyUnknown(Operation &Now) {
  noteUnknownCall(Now.Path, Now.Op.Name);
  if (Now.language().FailuresRaise)
    if (const auto Checked = applyChecker(Now))
      return *Checked;
  const bool IsSystem = Now.Op.has(ir::System);
  Value Result =
      Now.Op.has(ir::Pure)
          ? pureResult(Now, Now.Op.Name)
          : Now.unknown(Now.Args, api::hints(api::Hint::Version, Now.Op.Name)
                                      ? Origin::OtherVersion
                                      : Origin::Result);
  doubtReturn(Now);
  for (const auto &[Index, Arg] : llvm::enumerate(Now.Args)) {
    Now.use(Now.Op.has(ir::Pure) ? Use::Peek : Use::Escape,
            Now.argument(Index));
    if (const Object *Cell = Now.Path.find(Arg.Target);
        Cell && Cell->Kind == Storage::Cell && !Cell->Items.empty())
      Now.use(Use::Escape, {Cell->Items[0].Held, Now.argument(Index).Where});
    if (!IsSystem && !Now.Op.has(ir::Pure))
      Now.Path.forEachReachable(Arg, [&](const Value &Each) {
        if (Each.isNumber())
          for (const Symbol Source : Now.Path.sourcesOf(Each))
            if (Now.Path.isTracked(Term::of(Source)) ||
                versionHolding(Now.Path.world(), Source))
              Now.Path.obscure(Source);
      });
    if (!Now.Op.has(ir::Pure) || Now.Path.findHandle(Arg.asSymbol()))
      Now.escape(Arg);
    keepVariables(Now, Arg);
  }
  for (const auto &[Index, Arg] : llvm::enumerate(Now.Args))
    if (!Now.Op.has(ir::Pure) &&
        (Index >= 64 || !(Now.Op.ReadOnlyArgs >> Index & 1))) {
      Now.invalidate(Arg);
      // What it writes to a buffer or an object may come from any argument.
      if (const Object *Buffer = Now.Path.find(Arg.Target);
          Buffer && !Buffer->ReadOnly &&
          (Arg.Raw || Buffer->Kind == Storage::Record))
        Now.Path.edit(Arg.Target).Sources = Now.Path.sourcesOf(Result);
    }
  // A list's own methods that are not modelled take elements out.
  if (const Object *List = Now.Op.has(ir::Method) && !Now.Op.has(ir::Pure)
                               ? Now.Path.find(Now.arg(0).Target)
                               : nullptr;
      List && List->Kind == Storage::List)
    Now.Path.edit(Now.arg(0).Target).Items.clear();

  if (Now.Op.has(ir::NoReturn)) {
    Now.forkThrow(Now.Path);
    return Now.abandon();
  }
  if (Now.Op.has(ir::InTry) && !IsSystem) {
    State Raised = Now.Path;
    Raised.Unsure = true;
    Now.forkThrow(std::move(Raised));
  }
  return Result;
}

/// Loading another file is worth it for what bears on a handle or a size.
static bool justifiesSearch(const Operation &Now) {
  return api::isNamedIn(Now.Op.Name) ||
         llvm::any_of(Now.Args, [&](const Value &Arg) {
           const Object *O = Now.Path.find(Arg.Target);
           if (O && Now.language().FailuresRaise && O->Kind == Storage::Tuple &&
               !O->Items.empty())
             return isStatus(Now.Path, O->Items[0].Held);
           if (O && O->Callable)
             return O->Callable->Api != nullptr || Now.language().ImportsNames;
           const Handle *H = Now.Path.findHandle(Arg.asSymbol());
           return isStatus(Now.Path, Arg) ||
                  (H && (H->Is == Handle::Builder || H->Code)) ||
                  (Arg.isNumber() && Now.Path.isTracked(Arg));
         });
}

static Value enter(Operation &Now, const ir::Function *Callee, size_t First,
                   Value Self = {}, llvm::ArrayRef<ObjectId> Captured = {}) {
  if (!Callee || !isWorthEntering(Now, *Callee))
    return applyUnknown(Now);
  Value Result;
  if (Now.language().ClassesAreCallable &&
      Callee->Purpose == ir::Function::Constructor && Self.Is == Value::Unset &&
      !StringRef(Now.Op.Name).ends_with("__")) {
    Object Made;
    Made.Kind = Storage::Record;
    Made.Class = Callee->Class;
    Made.Home = Callee->Owner;
    Made.External = true;
    Result = Self = Now.make(std::move(Made));
  }
  return applyFunction(Now, *Callee, bind(Now, *Callee, First, Self), Captured,
                       Result);
}

/// Calling a ctypes array type gives an array that starts with the arguments.
static Value instantiateArray(Operation &Now, Object Array) {
  Array.MadeAt = &Now.Op;
  Array.Static = Array.External = false;
  for (size_t I = 1; I < Now.Args.size() - Now.Op.Keywords.size(); ++I)
    Array.Items.push_back({Now.arg(I), Now.argument(I).Where});
  if (const Object *Spread = Now.Op.Keywords.empty()
                                 ? nullptr
                                 : Now.Path.find(Now.Args.back().Target)) {
    llvm::append_range(Array.Items, Spread->Items);
    Array.HasOptionalItems = Spread->HasOptionalItems;
    Array.HasUnlistedItems =
        Spread->HasUnlistedItems || Spread->Length != Array.Length;
  }
  return Now.make(std::move(Array));
}

static Value callValue(Operation &Now, const Value &Callee) {
  const Object *Closure = Now.Path.find(Callee.Target);
  if (Closure && Closure->Kind == Storage::CBuffer)
    return instantiateArray(Now, *Closure);
  if (!Closure || !Closure->Callable)
    return applyUnknown(Now);
  const ir::Op &Named = *Closure->Callable;
  if (Named.Api) {
    const auto Result = applyApi(Now, Named, 1);
    return Result ? *Result : applyUnknown(Now);
  }
  llvm::SmallVector<ObjectId> Captured;
  for (const Item &Cell : Closure->Items)
    Captured.push_back(Now.Path.idOf(Cell.Held)
                           ? Now.Path.idOf(Cell.Held)
                           : Now.Path.world().freshObject());
  return enter(
      Now,
      Now.Engine.program().resolve(*Closure->Home, Named, justifiesSearch(Now)),
      1, {}, Captured);
}

static Value callMethod(Operation &Now) {
  const Value Self = Now.arg(0);
  const Object *Receiver = Now.Path.objectOf(Self);
  const ir::Function *Method = nullptr;
  if (Receiver && Receiver->Home && !Receiver->Class.empty())
    Method = Receiver->Home->findMethod(Receiver->Class, Now.Op.Name);
  if (!Method && Receiver)
    for (const ObjectId Field :
         Now.Path.world().identity(Now.Path.idOf(Self)).Fields)
      if (const Object *Cell = Now.Path.find(Field);
          Now.Path.world().identity(Field).Name == Now.Op.Name &&
          !Cell->Items.empty())
        return callValue(Now, Cell->Items[0].Held);
  if (!Method && Now.Op.Which != ir::Builtin::Unknown)
    return applyBuiltin(Now);
  if (!Method && (!Receiver || Receiver->Class.empty()))
    Method = Now.Engine.program().onlyMethod(Now.unit(), Now.Op.Name);
  return enter(Now, Method, 1,
               Method && !Method->Class.empty() ? Self : Value());
}

Value applyCall(Operation &Now) {
  if (Now.Op.has(ir::Indirect))
    return callValue(Now, Now.arg(0));
  if (Now.Op.has(ir::Method))
    return callMethod(Now);
  if (Now.Op.Api) {
    const auto Result = applyApi(Now, Now.Op, 0);
    return Result ? *Result : applyUnknown(Now);
  }
  Program &Code = Now.Engine.program();
  const ir::Function *Callee =
      Code.resolve(Now.unit(), Now.Op, /*Search=*/false);
  if (!Callee && justifiesSearch(Now))
    Callee = Code.resolve(Now.unit(), Now.Op, /*Search=*/true);
  if (Callee && Now.Op.has(ir::NoReturn) && !Code.touchesApi(*Callee) &&
      Callee->Size > SmallFunction)
    Callee = nullptr;
  return enter(Now, Callee, 0);
}

} // namespace cujit::analysis
