#include "lib/python/launch/Interpreter.h"
#include "lib/python/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;

namespace cujit::python::launch {

static constexpr unsigned TopLevelSteps = 100000;
static constexpr unsigned RootSteps = 20000;

static constexpr unsigned Rounds = 3;

static bool namesKernelCall(StringRef Code) {
  return llvm::any_of(std::array{"RawKernel", "get_function", "get_kernel",
                                 "LaunchKernel", "prepared_", "LaunchConfig",
                                 "GetFunction", "GetKernel", "GetLoweredName"},
                      [&](StringRef Word) { return Code.contains(Word); });
}

bool mayLaunch(StringRef Code) {
  return namesKernelCall(Code) || mayHaveLaunchForm(Code);
}

bool mayLaunch(const Tree &Source) {
  if (namesKernelCall(Source.code()))
    return true;
  // A kernel from another module shows only by the form of its call.
  bool Seen = false;
  Source.root().walk([&](Ast Node) {
    if (Node.is("keyword_argument"))
      Seen |= Node.field("name").text() == "block";
    if (Node.is("call"))
      Seen |= Node.field("function").lastName() == "launch";
    if (const auto Given = Node.is("argument_list")
                               ? Node.children()
                               : llvm::SmallVector<Ast, 4>();
        Given.size() >= 3)
      Seen |= Given[2].is("tuple") || Given[2].is("list") ||
              (Given[0].is("tuple") && Given[1].is("tuple")) ||
              Given[1].text().contains_insensitive("block") ||
              Given[2].lastName().ends_with("args");
    return !Seen && !Node.is("string");
  });
  return Seen;
}

void findLaunches(const Tree &Source, ir::Unit &Unit, ir::Workspace *Files,
                  kernel::Uses &Found) {
  Interpreter(Unit, Files, Found).run(Source);
}

void Interpreter::run(const Tree &Source) {
  if (!mayReachKernel(Unit.MainFile, Source.code(), Files, Finder))
    return;
  Main = &Modules.emplace_back();
  Main->Path = Unit.MainFile;
  Main->Source = &Source;
  runTopLevel(*Main);
  const Mark Start = mark();
  const Summary AtTopLevel = Current;
  const size_t RootCount = Roots.size();
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    rollBack(Start);
    Roots.resize(RootCount);
    NeedsAnotherRound = false;
    runRound();
    Before = std::exchange(Current, AtTopLevel);
    if (!NeedsAnotherRound)
      break;
  }
  for (kernel::Launch &Each : Found.Launches)
    Each.HasDefaultSharedLimit &= !RaisesSharedLimit;
}

void Interpreter::survey(File &Module) {
  const StringRef Code = Module.Source->code();
  Module.UsesPyCuda = Code.contains("pycuda");
  Module.UsesCuPy = Code.contains("cupy");
  Module.UsesBindings =
      Code.contains("cuda.bindings") || Code.contains("from cuda ");
  for (const StringRef Word : {"max_dynamic_shared_size_bytes",
                               "MAX_DYNAMIC_SHARED", "MaxDynamicShared"})
    RaisesSharedLimit |= Code.contains(Word);
  unsigned ConstructorEnd = 0;
  auto NoteTarget = [&](Ast Target) {
    if (Target.is("attribute") && (Target.begin() >= ConstructorEnd ||
                                   Target.field("object").text() != "self"))
      Reassigned.insert(Target.lastName());
    if (Target.is("subscript") && Target.begin() >= ConstructorEnd)
      Mutated.insert(Target.field("value").lastName());
    return !Target.is("attribute") && !Target.is("subscript");
  };
  Module.Source->root().walk([&](Ast Node) {
    const StringRef Kind = Node.type();
    if (Kind == "assignment" || Kind == "augmented_assignment") {
      Node.field("left").walk(NoteTarget);
    } else if (Kind == "function_definition") {
      if (Node.field("name").text() == "__init__")
        ConstructorEnd = Node.end();
    } else if (Kind == "attribute") {
      if (Node.begin() >= ConstructorEnd &&
          llvm::is_contained({"append", "extend", "insert", "pop", "remove",
                              "clear", "update", "setdefault", "reverse"},
                             Node.lastName()))
        Mutated.insert(Node.field("object").lastName());
    } else if (Kind == "global_statement" || Kind == "nonlocal_statement") {
      for (const Ast Name : Node.children())
        (Kind == "global_statement" ? Module.Globals : Module.Nonlocals)
            .insert(Name.text());
    } else if (Kind == "print_statement") {
      Module.IsPython2 = true;
    }
    return Kind != "string";
  });
}

void Interpreter::runTopLevel(File &Module) {
  survey(Module);
  Module.Top = &newFrame(&Module, nullptr);
  const SaveAndRestore InTop(F, Module.Top);
  const SaveAndRestore Alone(Stack, {F});
  const SaveAndRestore Uncalled(Callers, {});
  const SaveAndRestore NoRoot(RootStart, 0U);
  const SaveAndRestore NoBranch(BranchStart, Clock);
  const unsigned Start = Steps;
  const unsigned Limit = std::exchange(StepLimit, Steps + TopLevelSteps);
  block(Module.Source->root());
  F->IsRunning = false;
  StepLimit = Limit + Steps - Start;
}

void Interpreter::runRound() {
  // A root adds the functions that it defines.
  for (size_t Next = 0; Next < Roots.size();) {
    Object &Root = *Roots[Next++];
    if (!Root.Definition.is("class_definition")) {
      if (!Root.Owner)
        runRoot(Root, nullptr);
      continue;
    }
    for (Object *Class : lineage(Root))
      for (const Value &Method : Class->Items)
        runRoot(*Method.Ref, &Root);
    Current.Classes.push_back(&Root);
  }
}

void Interpreter::runRoot(Object &Function, Object *Class) {
  RootStart = BranchStart = ++Clock;
  StepLimit = Steps + (Steps > FileSteps ? RootSteps / 20 : RootSteps);
  Arguments Given;
  Given.HasAllPositional = Given.HasAllKeywords = false;
  if (Class && Function.Binds == Object::OfClass) {
    Given.Positional.emplace_back(Value::Class, Class);
  } else if (Class && Function.Binds != Object::Static) {
    Object *Self = make();
    Self->Owner = Class;
    Self->IsAnyInstance = true;
    Given.Positional.emplace_back(Value::Instance, Self);
  }
  // A method that the class overrides runs only if that calls it.
  const StringRef Name = Function.Definition.field("name").text();
  const bool IsOverridden =
      Class && Function.Owner != Class && Class->Entries.count(Name) != 0;
  const Mark Start = mark();
  if (!IsOverridden || Name != "__init__")
    enter(Function, Given, Ast());
  if (IsOverridden)
    rollBack(Start);
}

Object *Interpreter::make() {
  Objects.emplace_back().MadeAt = ++Clock;
  return &Objects.back();
}

Value Interpreter::sequence(Value::Kind Is, std::vector<Value> Items,
                            bool IsComplete) {
  Value Made(Is, make());
  Made.Ref->Items = std::move(Items);
  Made.Ref->IsComplete = IsComplete;
  return Made;
}

Frame &Interpreter::newFrame(File *In, Frame *Outer) {
  Frame &Made = Frames.emplace_back();
  Made.In = In;
  Made.Outer = Outer;
  Made.StartedAt = ++Clock;
  return Made;
}

void Interpreter::rollBack(Mark To) {
  Found.Lookups.resize(To.Lookups);
  Found.Launches.resize(To.Launches);
}

bool Interpreter::isCertain(const Object &Changed) {
  NeedsAnotherRound |= Changed.MadeAt < RootStart;
  return Changed.MadeAt >= BranchStart;
}

void Interpreter::escape(const Arguments &Given) {
  for (const Value &Each : Given.Positional)
    escape(Each);
  for (const auto &Each : Given.Keywords)
    escape(Each.second);
}

/// A global that some function assigns.
Value Interpreter::readGlobal(File &Module, StringRef Name) {
  NeedsAnotherRound = true;
  const auto Assigned = Before.Globals.find({&Module, Name});
  if (&Module != Main || Assigned == Before.Globals.end())
    return Value::cached();
  const auto Initial = Module.Top->Ever.find(Name);
  const Value Result = Initial == Module.Top->Ever.end()
                           ? Assigned->second
                           : join(Initial->second, Assigned->second);
  return Result.Is == Value::None || Result.Is == Value::List ? Value()
                                                              : Result;
}

Value Interpreter::lookUp(StringRef Name) {
  if (F->In->Nonlocals.contains(Name))
    return {};
  for (Frame *Scope = F; Scope; Scope = Scope->Outer) {
    if (Scope != F && !Scope->Outer && Scope->In->Globals.contains(Name))
      return readGlobal(*Scope->In, Name);
    // A function may be called at any time after it is defined.
    const bool IsImported = !Scope->Outer && Scope->In != Main;
    const Names &Known =
        Scope->IsRunning || IsImported ? Scope->Locals : Scope->Ever;
    if (const auto Bound = Known.find(Name); Bound != Known.end())
      return resolve(Value(Bound->second));
  }
  if (Name == "__file__")
    return Value::text(F->In->Path);
  if (Name == "__name__")
    return F->In == Main ? Value::external(Name) : Value::text("module");
  if (std::optional<Value> Starred = starImported(*F->In, Name, 0))
    return *Starred;
  return Value::external(Name);
}

void Interpreter::bind(StringRef Name, const Value &Given) {
  if (Given.Life)
    Given.Life->MayBeHeld = true;
  // What is remembered as `cache[key]` goes with either name.
  if (F->HasItems)
    for (auto Each = F->Locals.begin(); Each != F->Locals.end();)
      Each = Each->first.ends_with("]") && Each->first.contains(Name)
                 ? F->Locals.erase(Each)
                 : std::next(Each);
  F->Locals[Name] = Given;
  {
    const SaveAndRestore Past(JoinsLiveValues, false);
    joinInto(F->Ever, Name, Given);
  }
  if (!llvm::is_contained(F->Globals, Name))
    return;
  hold(Given);
  const auto [Slot, IsNew] = Current.Globals.try_emplace({F->In, Name}, Given);
  if (!IsNew)
    Slot->second = join(Slot->second, Given);
  if (F->In->Top->IsRunning)
    joinInto(F->In->Top->Locals, Name, Given);
}

} // namespace cujit::python::launch
