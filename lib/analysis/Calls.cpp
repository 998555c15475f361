// Calls: finding the callee, entering it, or giving up on what it may touch.
#include "lib/analysis/Dependence.h"
#include "lib/analysis/Operation.h"
#include "lib/analysis/Sequences.h"
#include "lib/api/Hints.h"

using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

static constexpr unsigned MaxCallDepth = 12;
/// A function this small is entered even if it seems to have no bearing.
static constexpr unsigned SmallFunction = 100;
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
static bool anyReachable(const Operation &X,
                         llvm::function_ref<bool(const Value &)> Test) {
  bool Found = false;
  X.S.forEachReachable(X.Args,
                       [&](const Value &V) { Found = Found || Test(V); });
  return Found;
}

bool isWorthEntering(const Operation &X, const ir::Function &Callee) {
  if (X.F.Call->Depth >= MaxCallDepth ||
      Callee.Purpose == ir::Function::Generator || Callee.Blocks.empty())
    return false;
  for (const Activation *Outer = X.F.Call; Outer; Outer = Outer->Caller)
    if (Outer->Fn == &Callee)
      return false;
  const Program &Code = X.Engine.program();
  auto Matters = [&](const Value &V) {
    return X.S.isTracked(V) || isStatus(X.S, V) || X.S.findHandle(V.asSymbol());
  };
  // A large function is a root itself, and gains only from what it is handed.
  if (Callee.Size > LargeFunction)
    return Code.distance(Callee) <= 1 && llvm::any_of(X.Args, Matters);
  if (Code.distance(Callee) <= MaxDistanceToApi)
    return true;
  if (Callee.HandlesFiles || llvm::any_of(X.Args, Matters))
    return true;
  return X.Engine.detourSteps() < MaxDetourSteps &&
         ((Callee.Size <= SmallFunction &&
           X.F.Call->Depth < MaxDepthForSmall) ||
          anyReachable(X, Matters));
}

Value applyFunction(Operation &X, const ir::Function &Callee,
                    llvm::ArrayRef<Value> Args,
                    llvm::ArrayRef<ObjectId> Captured, const Value &Result) {
  Frame Inner;
  Inner.Call = X.S.world().activation(X.F.Call, &X.O, X.F.Tick, Callee);
  Inner.Captured.assign(Captured.begin(), Captured.end());
  llvm::SmallVector<Value> Given(Args);
  Given.resize(Callee.Parameters);
  const unsigned Depth = Inner.Call->Depth;

  const StringRef InFlight = X.S.Exception;
  const Step *Entry = X.S.Trace;
  Outcomes After = X.Engine.call(std::move(Inner), Given, std::move(X.S));
  for (State &S : After.Normal) {
    const Value Returned = takeResult(S, Depth);
    if (After.Normal.size() > 1)
      inheritDecisions(S, Entry, Returned);
    S.Exception = InFlight;
    X.fork(std::move(S), Result.Is == Value::Unset ? Returned : Result);
  }
  for (State &S : After.Thrown) {
    takeResult(S, Depth);
    const StringRef Class = S.Exception;
    X.forkThrow(std::move(S), Class);
  }
  return X.abandon();
}

/// Matches arguments, from \p First on, to parameters by position and keyword.
static llvm::SmallVector<Value> bind(Operation &X, const ir::Function &Callee,
                                     size_t First, const Value &Self) {
  llvm::SmallVector<Value> Given;
  if (Self.Is != Value::Unset)
    Given.push_back(Self);
  const size_t FirstKeyword = X.Args.size() - X.O.Keywords.size();
  llvm::append_range(Given,
                     llvm::ArrayRef(X.Args).slice(First, FirstKeyword - First));
  bool HasUnknownOnes = false;
  for (const auto &[Index, Keyword] : llvm::enumerate(X.O.Keywords)) {
    if (!StringRef(Keyword).starts_with("*"))
      continue;
    const Object *Spread = X.S.find(X.Args[FirstKeyword + Index].Target);
    if (Keyword == "*" && Spread && !Spread->Open && !Spread->Loose &&
        Spread->isGrowable()) {
      for (const Item &Element : Spread->Items)
        Given.push_back(Element.Held);
    } else {
      HasUnknownOnes = true;
      X.escape(X.Args[FirstKeyword + Index]);
    }
  }
  if (const auto Rest = static_cast<size_t>(Callee.RestParameter);
      Rest < Callee.Parameters) {
    llvm::SmallVector<Argument> Surplus;
    for (size_t I = Rest; I < Given.size(); ++I)
      Surplus.push_back({Given[I], nullptr});
    Given.resize(Rest);
    Given.push_back(HasUnknownOnes ? X.unknown()
                                   : gather(X, Storage::Tuple, Surplus));
  }
  for (size_t I = Callee.Parameters; I < Given.size(); ++I)
    X.use(Use::Escape, {Given[I], nullptr});
  Given.resize(Callee.Parameters);
  for (const auto &[Index, Keyword] : llvm::enumerate(X.O.Keywords)) {
    const Value &Passed = X.Args[FirstKeyword + Index];
    const auto Parameters =
        llvm::ArrayRef(Callee.Variables).take_front(Callee.Parameters);
    const auto *Match =
        llvm::find_if(Parameters, [&, &Name = Keyword](const ir::Variable &V) {
          return V.Name == Name;
        });
    if (Match != Parameters.end())
      Given[Match - Parameters.begin()] = Passed;
    else if (Keyword != "*")
      X.escape(Passed);
  }
  if (HasUnknownOnes)
    for (Value &Each : Given)
      if (Each.Is == Value::Unset)
        Each = X.unknown();
  return Given;
}

/// An unknown function that is given a binding's (status, results...) tuple is
/// taken to be a checker: it raises on failure and returns the results.
static std::optional<Value> applyChecker(Operation &X) {
  for (const Value &Arg : X.Args) {
    const Object *Tuple = X.S.find(Arg.Target);
    if (!Tuple || Tuple->Kind != Storage::Tuple || Tuple->Items.empty() ||
        !isStatus(X.S, Tuple->Items[0].Held))
      continue;
    llvm::SmallVector<Argument> Results;
    for (const Item &Element : llvm::drop_begin(Tuple->Items))
      Results.push_back({Element.Held, Element.Where});
    const Term Status = Tuple->Items[0].Held.Amount;
    if (State Failed = X.S;
        X.O.has(ir::InTry) && Failed.Known.assume(Fact::differs(Status, 0))) {
      Failed.Unsure = true;
      X.forkThrow(std::move(Failed));
    }
    if (!X.S.Known.assume(Fact::equal(Status, 0)))
      return X.abandon();
    if (Results.empty())
      return Value::none();
    return Results.size() == 1 ? Results[0].Held
                               : gather(X, Storage::Tuple, Results);
  }
  return std::nullopt;
}

/// A closure, or a guard whose text did not parse, may use a variable later.
static void keepVariables(Operation &X, const Value &Arg) {
  const Object *Given = X.S.find(Arg.Target);
  if (!Given || !(Given->Callable ||
                  (Given->Kind == Storage::Cell && X.O.has(ir::Unparsed))))
    return;
  for (const Item &Cell : Given->Callable
                              ? llvm::to_vector(Given->Items)
                              : llvm::SmallVector<Item>{{Arg, nullptr}})
    if (Cell.Held.isReference())
      X.S.edit(Cell.Held.Target).External = true;
}

Value applyUnknown(Operation &X) {
  if (X.isPython())
    if (const auto Checked = applyChecker(X))
      return *Checked;
  const bool IsSystem = X.O.has(ir::System);
  Value Result =
      X.O.has(ir::Pure)
          ? pureResult(X, X.O.Name)
          : X.unknown(X.Args, api::hints(api::Hint::Version, X.O.Name)
                                  ? Origin::OtherVersion
                                  : Origin::Result);
  doubtReturn(X);
  for (const auto &[Index, Arg] : llvm::enumerate(X.Args)) {
    X.use(X.O.has(ir::Pure) ? Use::Peek : Use::Escape, X.argument(Index));
    if (const Object *Cell = X.S.find(Arg.Target);
        Cell && Cell->Kind == Storage::Cell && !Cell->Items.empty())
      X.use(Use::Escape, {Cell->Items[0].Held, X.argument(Index).Where});
    if (!IsSystem && !X.O.has(ir::Pure))
      X.S.forEachReachable(Arg, [&](const Value &Each) {
        if (Each.isNumber())
          for (const Symbol Source : X.S.sourcesOf(Each))
            if (X.S.isTracked(Term::of(Source)) ||
                X.S.info(Source).From == Origin::Version)
              X.S.obscure(Source);
      });
    if (!X.O.has(ir::Pure) || X.S.findHandle(Arg.asSymbol()))
      X.escape(Arg);
    keepVariables(X, Arg);
  }
  for (const auto &[Index, Arg] : llvm::enumerate(X.Args))
    if (!X.O.has(ir::Pure) &&
        (Index >= 64 || !(X.O.ReadOnlyArgs >> Index & 1))) {
      X.invalidate(Arg);
      // What it writes to a buffer may come from any other argument.
      if (const Object *Buffer = X.S.find(Arg.Target);
          Buffer && Arg.Raw && !Buffer->ReadOnly)
        X.S.edit(Arg.Target).Sources = X.S.sourcesOf(Result);
    }
  // A list's own methods that are not modelled take elements out.
  if (const Object *List = X.O.has(ir::Method) && !X.O.has(ir::Pure)
                               ? X.S.find(X.arg(0).Target)
                               : nullptr;
      List && List->Kind == Storage::List)
    X.S.edit(X.arg(0).Target).Items.clear();

  if (X.O.has(ir::NoReturn)) {
    X.forkThrow(X.S);
    return X.abandon();
  }
  if (X.O.has(ir::InTry) && !IsSystem) {
    State Raised = X.S;
    Raised.Unsure = true;
    X.forkThrow(std::move(Raised));
  }
  return Result;
}

/// Loading another file is worth it for what bears on a handle or a size.
static bool justifiesSearch(const Operation &X) {
  return api::isNamedIn(X.O.Name) ||
         llvm::any_of(X.Args, [&](const Value &Arg) {
           const Object *O = X.S.find(Arg.Target);
           if (O && X.isPython() && O->Kind == Storage::Tuple &&
               !O->Items.empty())
             return isStatus(X.S, O->Items[0].Held);
           if (O && O->Callable)
             return O->Callable->Api != nullptr || X.isPython();
           return isStatus(X.S, Arg) || X.S.findHandle(Arg.asSymbol()) ||
                  (Arg.isNumber() && X.S.isTracked(Arg));
         });
}

static Value enter(Operation &X, const ir::Function *Callee, size_t First,
                   Value Self = {}, llvm::ArrayRef<ObjectId> Captured = {}) {
  if (!Callee || !isWorthEntering(X, *Callee))
    return applyUnknown(X);
  Value Result;
  if (X.isPython() && Callee->Purpose == ir::Function::Constructor &&
      Self.Is == Value::Unset && !StringRef(X.O.Name).ends_with("__")) {
    Object Made;
    Made.Kind = Storage::Record;
    Made.Class = Callee->Class;
    Made.Home = Callee->Owner;
    Made.External = true;
    Result = Self = X.make(std::move(Made));
  }
  return applyFunction(X, *Callee, bind(X, *Callee, First, Self), Captured,
                       Result);
}

/// Calling a ctypes array type gives an array that starts with the arguments.
static Value instantiateArray(Operation &X, Object Array) {
  Array.MadeAt = &X.O;
  Array.Static = Array.External = false;
  for (size_t I = 1; I < X.Args.size() - X.O.Keywords.size(); ++I)
    Array.Items.push_back({X.arg(I), X.argument(I).Where});
  if (const Object *Spread =
          X.O.Keywords.empty() ? nullptr : X.S.find(X.Args.back().Target)) {
    llvm::append_range(Array.Items, Spread->Items);
    Array.Loose = Spread->Loose;
    Array.Open = Spread->Open || Spread->Length != Array.Length;
  }
  return X.make(std::move(Array));
}

static Value callValue(Operation &X, const Value &Callee) {
  const Object *Closure = X.S.find(Callee.Target);
  if (Closure && Closure->Kind == Storage::CBuffer)
    return instantiateArray(X, *Closure);
  if (!Closure || !Closure->Callable)
    return applyUnknown(X);
  const ir::Op &Named = *Closure->Callable;
  if (Named.Api) {
    const auto Result = applyApi(X, Named, 1);
    return Result ? *Result : applyUnknown(X);
  }
  llvm::SmallVector<ObjectId> Captured;
  for (const Item &Cell : Closure->Items)
    Captured.push_back(X.S.idOf(Cell.Held) ? X.S.idOf(Cell.Held)
                                           : X.S.world().freshObject());
  return enter(
      X, X.Engine.program().resolve(*Closure->Home, Named, justifiesSearch(X)),
      1, {}, Captured);
}

static Value callMethod(Operation &X) {
  const Value Self = X.arg(0);
  const Object *Receiver = X.S.objectOf(Self);
  const ir::Function *Method = nullptr;
  if (Receiver && Receiver->Home && !Receiver->Class.empty())
    Method = Receiver->Home->findMethod(Receiver->Class, X.O.Name);
  if (!Method && Receiver)
    for (const ObjectId Field : X.S.world().identity(X.S.idOf(Self)).Fields)
      if (const Object *Cell = X.S.find(Field);
          X.S.world().identity(Field).Name == X.O.Name && !Cell->Items.empty())
        return callValue(X, Cell->Items[0].Held);
  if (!Method && X.O.Which != ir::Builtin::Unknown)
    return applyBuiltin(X);
  if (!Method && (!Receiver || Receiver->Class.empty()))
    Method = X.Engine.program().onlyMethod(X.unit(), X.O.Name);
  return enter(X, Method, 1, Method && !Method->Class.empty() ? Self : Value());
}

Value applyCall(Operation &X) {
  if (X.O.has(ir::Indirect))
    return callValue(X, X.arg(0));
  if (X.O.has(ir::Method))
    return callMethod(X);
  if (X.O.Api) {
    const auto Result = applyApi(X, X.O, 0);
    return Result ? *Result : applyUnknown(X);
  }
  Program &Code = X.Engine.program();
  const ir::Function *Callee = Code.resolve(X.unit(), X.O, /*Search=*/false);
  if (!Callee && justifiesSearch(X))
    Callee = Code.resolve(X.unit(), X.O, /*Search=*/true);
  if (Callee && X.O.has(ir::NoReturn) && !Code.touchesApi(*Callee) &&
      Callee->Size > SmallFunction)
    Callee = nullptr;
  return enter(X, Callee, 0);
}

} // namespace cujit::analysis
