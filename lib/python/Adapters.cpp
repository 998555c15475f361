// The parts of the standard library that call the user's code: contextmanager,
// dataclass, partial and to_thread.
#include "lib/api/Names.h"
#include "lib/python/Lowering.h"
#include "lib/python/Scopes.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::ir::Builtin;
using cujit::ir::Reg;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::python {

static constexpr size_t MaxInlinedGenerators = 4;

namespace {

struct Slot {
  StringRef Name;
  Ast Default;
  Ast Given;
};

} // namespace

static bool holds(Ast Node, std::initializer_list<StringRef> Types) {
  bool Found = false;
  Node.walk([&](Ast Part) {
    Found = Found || llvm::is_contained(Types, Part.type());
    return !Found;
  });
  return Found;
}

/// None if a parameter has a star.
static std::optional<llvm::SmallVector<Slot>> parametersOf(Ast Function) {
  llvm::SmallVector<Slot> Slots;
  for (const Ast Each : Function.field("parameters").children()) {
    if (Each.text().starts_with("*") || !parameterName(Each))
      return std::nullopt;
    Slots.push_back({parameterName(Each).text(), Each.field("value"), {}});
  }
  return Slots;
}

/// False if an argument has a star or fits no slot.
static bool matchArguments(llvm::MutableArrayRef<Slot> Slots,
                           llvm::ArrayRef<Ast> Args) {
  for (const auto &[Index, Arg] : llvm::enumerate(Args)) {
    size_t At = Index;
    if (Arg.is("keyword_argument")) {
      const StringRef Keyword = Arg.field("name").text();
      At = llvm::find_if(Slots,
                         [&](const Slot &S) { return S.Name == Keyword; }) -
           Slots.begin();
    }
    if (At >= Slots.size() || Arg.type().ends_with("splat"))
      return false;
    Slots[At].Given = Arg;
  }
  return true;
}

/// The yield that \p Block is sure to reach. \p GoesOn is set if anything but
/// cleanups follows it.
static Ast plainYield(Ast Block, bool &GoesOn) {
  auto Statements = Block.children();
  while (true) {
    const auto *Holder = llvm::find_if(
        Statements, [](Ast Each) { return holds(Each, {"yield"}); });
    if (Holder == Statements.end())
      return {};
    GoesOn |= Holder + 1 != Statements.end();
    if (Holder->is("expression_statement") && Holder->child(0).is("yield"))
      return Holder->child(0);
    if (!Holder->is("try_statement") && !Holder->is("with_statement"))
      return {};
    GoesOn |= llvm::any_of(Holder->children(),
                           [](Ast Part) { return Part.is("else_clause"); });
    Statements = Holder->field("body").children();
  }
}

/// The generator's body is lowered in place, with the block at its yield.
bool Lowering::withGenerator(Ast Manager, Ast Alias, Ast Body,
                             llvm::function_ref<void()> Rest) {
  const Ast Callee = Manager.is("call") ? Manager.field("function") : Ast();
  const Ast Defined = isLocal(Callee) ? Ast() : Names.definitionOf(Callee);
  if (!isDecoratedWith(Defined, "contextmanager") ||
      Defined.children().size() != 2 || Defined.hasError() ||
      Names.Source.IsCython || AtYield.size() == MaxInlinedGenerators)
    return false;
  const Ast Generator = undecorated(Defined);
  const Ast Code = Generator.field("body");
  unsigned Yields = 0;
  Code.walk([&](Ast Part) {
    Yields += Part.is("yield");
    return !Part.is("yield");
  });
  bool GoesOn = false;
  const Ast Yield = Yields == 1 ? plainYield(Code, GoesOn) : Ast();
  auto Slots = parametersOf(Generator);
  // A jump out of the block resumes the generator, which inlining would skip.
  if (!Yield || AtYield.count(Yield.begin()) || !Slots ||
      !matchArguments(*Slots, argumentsOf(Manager)) ||
      holds(Code, {"return_statement", "function_definition", "lambda",
                   "class_definition", "global_statement"}) ||
      (GoesOn && holds(Body, {"return_statement", "break_statement",
                              "continue_statement"})))
    return false;

  llvm::StringMap<unsigned> Own;
  Scope Top(Names.Source, Ast(), nullptr);
  Scope Inner(Names.Source, Generator, &Top);
  auto Bound = llvm::to_vector(Inner.names().keys());
  llvm::sort(Bound);
  for (const StringRef Name : Bound)
    if (!Names.isImported(Name))
      Own[Name] = B.addVariable(Name);
  for (const Slot &Each : *Slots)
    if (Each.Given && Own.contains(Each.Name))
      B.store(B.variable(Own[Each.Name]), value(Each.Given));

  const llvm::StringMap<unsigned> Callers = Variables;
  const bool WasTopLevel = IsTopLevel;
  const llvm::SaveAndRestore Inside(Variables, {});
  const llvm::SaveAndRestore InFunction(IsTopLevel, false);
  for (const Slot &Each : *Slots)
    if (!Each.Given && Own.contains(Each.Name))
      B.store(B.variable(Own[Each.Name]), value(Each.Default));
  Variables = std::move(Own);
  auto Resume = [&](Reg Yielded) {
    const llvm::SaveAndRestore Outside(Variables, Callers);
    const llvm::SaveAndRestore Level(IsTopLevel, WasTopLevel);
    if (Alias)
      assign(Alias, Yielded);
    Rest();
  };
  AtYield.emplace(Yield.begin(), Resume);
  block(Code);
  AtYield.erase(Yield.begin());
  return true;
}

/// The __init__ that @dataclass writes.
std::optional<Reg> Lowering::dataclass(Ast Class, Asts Args) {
  const Ast Plain = undecorated(Class);
  if (!isDecoratedWith(Class, "dataclass") || Class.children().size() != 2 ||
      Class.child(0).text().contains("init") ||
      !Plain.field("superclasses").children().empty())
    return std::nullopt;
  llvm::SmallVector<Slot> Fields;
  bool HasPostInit = false;
  for (const Ast Member : Plain.field("body").children()) {
    const StringRef Method = undecorated(Member).field("name").text();
    const Ast Declared =
        Member.is("expression_statement") ? Member.child(0) : Ast();
    const StringRef Type = Declared.field("type").text();
    if (Method == "__init__" || Type.contains("InitVar") ||
        Type.contains("KW_ONLY") ||
        (Declared && Declared.text().contains("kw_only")))
      return std::nullopt;
    HasPostInit |= Method == "__post_init__";
    const Ast Default = Declared.field("right");
    const bool IsLeftOut =
        Default.is("call") && llvm::any_of(argumentsOf(Default), [](Ast Arg) {
          return Arg.field("name").text() == "init" &&
                 !Arg.field("value").is("true");
        });
    if (!Type.empty() && !Type.contains("ClassVar") && !IsLeftOut)
      Fields.push_back({Declared.field("left").text(), Default, {}});
  }
  if (!matchArguments(Fields, Args))
    return std::nullopt;
  const Reg Object = B.named(Builtin::NewObject, Plain.field("name").text());
  for (const Slot &Each : Fields) {
    const bool IsLiteral =
        isOneOf(Each.Default.type(), {"integer", "none", "true", "false"});
    if (const Ast Held = Each.Given || !IsLiteral ? Each.Given : Each.Default) {
      const Reg Stored = value(Held);
      B.store(B.field(Object, Each.Name), Stored);
    }
  }
  if (HasPostInit) {
    ir::Op O;
    O.Flags = ir::Method;
    O.Name = "__post_init__";
    O.Args.push_back(Object);
    finishCall(std::move(O), {});
  }
  return Object;
}

/// A closure over the function and the given arguments, which takes the rest.
std::optional<Reg> Lowering::partial(Asts Args) {
  if (Args.empty() || isLocal(Args[0]))
    return std::nullopt;
  const bool IsApi = Names.apiNamedBy(Args[0], std::nullopt).Api != nullptr;
  const Ast Defined = undecorated(Names.definitionOf(Args[0]));
  auto Slots = Defined.is("function_definition") && !IsApi
                   ? parametersOf(Defined)
                   : std::nullopt;
  auto IsPositional = [](Ast Arg) {
    return !Arg.is("keyword_argument") && !Arg.type().ends_with("splat");
  };
  if (IsApi ? !llvm::all_of(Args, IsPositional)
            : !Slots || !matchArguments(*Slots, Args.drop_front()))
    return std::nullopt;

  ir::Op Closure;
  Closure.Code = ir::Opcode::Function;
  Closure.Name = "<partial>#" + std::to_string(Names.Result.functions().size());
  ir::Function &Inner = Names.Result.addFunction(Closure.Name);
  Inner.LinkName = Inner.Name = Fn.Name;
  Inner.Where = B.Here;
  Inner.IsLocal = true;
  ir::Builder Code(Inner);
  auto Read = [&](unsigned Index) { return Code.load(Code.variable(Index)); };
  auto Capture = [&](Ast Arg) {
    const Reg Held = value(Arg);
    const unsigned Cell = B.addVariable();
    Fn.Variables[Cell].Captured = true;
    B.store(B.variable(Cell), Held);
    Closure.Args.push_back(B.variable(Cell));
    ++Inner.Captures;
    return Code.spanned(Read(Code.addVariable()), Names.span(Arg));
  };
  ir::Op Call;
  Call.Code = ir::Opcode::Call;
  if (IsApi) {
    Inner.RestParameter = static_cast<int>(Code.addVariable());
    Inner.Parameters = 1;
    Call.Flags = ir::Indirect;
    Call.Args.push_back(Capture(Args[0]));
    llvm::SmallVector<Reg> Given;
    for (const Ast Arg : Args.drop_front())
      Given.push_back(Capture(Arg));
    const Reg All = Code.builtin(Builtin::Gather, Given, Storage::List);
    Code.builtin(Builtin::Append, {All, Read(0)});
    Call.Args.push_back(All);
    Call.Keywords.emplace_back("*");
  } else {
    for (const Slot &Each : *Slots)
      if (!Each.Given || Each.Given.is("keyword_argument"))
        Code.addVariable(Each.Name);
    Inner.Parameters = Inner.Variables.size();
    Call.Name = Args[0].text().str();
    unsigned Next = 0;
    for (const Slot &Each : *Slots) {
      if (Each.Given.is("keyword_argument")) {
        const Reg Preset = Capture(Each.Given);
        Code.ifElse(Code.builtin(Builtin::Missing, Code.variable(Next)),
                    [&] { Code.store(Code.variable(Next), Preset); });
      }
      Call.Args.push_back(Each.Given && IsPositional(Each.Given)
                              ? Capture(Each.Given)
                              : Read(Next++));
    }
  }
  Code.returnValue(Code.emit(std::move(Call)));
  Code.finish();
  return B.emit(std::move(Closure));
}

/// Work that is awaited at once runs in order, as a plain call does.
std::optional<Reg> Lowering::callInThread(Ast Awaited) {
  if (!Awaited.is("call"))
    return std::nullopt;
  const Ast Callee = Awaited.field("function");
  const auto Args = argumentsOf(Awaited);
  const bool HasExecutor = Callee.lastName() == "run_in_executor";
  const size_t At = HasExecutor ? 1 : 0;
  if ((!HasExecutor && Names.dotted(Callee) != "asyncio.to_thread") ||
      Args.size() <= At || Args[At].is("keyword_argument") ||
      Args[At].type().ends_with("splat"))
    return std::nullopt;
  return callWith(Awaited, Args[At], Asts(Args).drop_front(At + 1));
}

} // namespace cujit::python
