// Statements, and how control flows through them.
#include "lib/python/Module.h"
#include "lib/python/launch/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;

namespace cujit::python::launch {

void Interpreter::block(Ast Node) {
  const SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Nesting > 200)
    return forget(Node);
  for (const Ast Each : Node.children()) {
    // Only generated code goes on for this long after its steps are spent.
    F->IsDead |= Steps > StepLimit + FileSteps;
    if (!F->IsDead)
      statement(Each);
  }
}

/// Makes unknown all that code which is not run could change.
void Interpreter::forget(Ast Node) {
  Node.walk([&](Ast Part) {
    const auto Bound =
        Part.is("identifier") ? F->Locals.find(Part.text()) : F->Locals.end();
    if (Bound != F->Locals.end() && Bound->second.Is != Value::External) {
      escape(Bound->second);
      bind(Part.text(), {});
    }
    return true;
  });
}

void Interpreter::statement(Ast Node) {
  ++Steps;
  const StringRef Kind = Node.type();
  if (Kind == "ERROR" || (Node.hasError() && Kind == "expression_statement")) {
    forget(Node);
  } else if (Kind == "expression_statement" || Kind == "print_statement") {
    for (const Ast Each : Node.children())
      if (!Each.is("string"))
        evaluate(Each);
  } else if (Kind == "if_statement") {
    auto Others = Node.children();
    llvm::erase_if(Others, [](Ast Part) {
      return !Part.is("elif_clause") && !Part.is("else_clause");
    });
    conditional(Node.field("condition"), Node.field("consequence"), Others);
  } else if (Kind == "return_statement") {
    const Value Given = Node.child(0) ? evaluate(Node.child(0)) : Value::None;
    F->Result = F->Result ? join(*F->Result, Given) : Given;
    F->IsDead = true;
  } else if (Kind == "raise_statement") {
    F->IsDead = true;
  } else if (Kind == "assert_statement") {
    F->IsDead = test(Node.child(0)) == false;
  } else if (Kind == "break_statement" || Kind == "continue_statement") {
    (Kind == "break_statement" ? F->Breaks : F->Continues).push_back(*F);
    F->IsDead = true;
  } else if (Kind == "for_statement" || Kind == "while_statement") {
    loop(Node);
  } else if (Kind == "try_statement") {
    tryStatement(Node);
  } else if (Kind == "with_statement") {
    withStatement(Node);
  } else if (Kind == "import_statement" || Kind == "import_from_statement") {
    importNames(Node);
  } else if (Kind.ends_with("_definition")) {
    const Ast Plain = undecorated(Node);
    auto Decorators = Node.children();
    llvm::erase_if(Decorators, [](Ast Part) { return !Part.is("decorator"); });
    bind(Plain.field("name").text(), Plain.is("class_definition")
                                         ? defineClass(Plain, Decorators)
                                         : defineFunction(Plain, Decorators));
  } else if (Kind == "global_statement" && F->Outer) {
    for (const Ast Name : Node.children()) {
      F->Globals.push_back(Name.text());
      F->Locals[Name.text()] = readGlobal(*F->In, Name.text());
    }
  } else if (Kind == "match_statement") {
    forget(Node.field("subject"));
    for (const Ast Case : Node.field("body").children())
      either(
          [&] {
            forget(Case.child(0));
            block(Case.field("consequence"));
          },
          [] {});
  } else if (Kind == "delete_statement" || Kind == "exec_statement") {
    forget(Node);
  }
}

/// Decides a condition, or else forgets what it may rule out.
std::optional<bool> Interpreter::test(Ast Condition) {
  if (const std::optional<bool> Truth = evaluate(Condition).truth())
    return Truth;
  const bool TestsType = llvm::any_of(
      std::array{"type", "isinstance", "hasattr", "isscalar", "itemsize",
                 "iscomplex", "isreal", "is_"},
      [&](StringRef Word) { return Condition.text().contains(Word); });
  Condition.walk([&](Ast Part) {
    if (!Part.is("identifier"))
      return true;
    for (Frame *Scope = F; Scope; Scope = Scope->Outer) {
      const auto Bound = Scope->Locals.find(Part.text());
      if (Bound == Scope->Locals.end())
        continue;
      Value Loose = Scope == F ? Bound->second : lookUp(Part.text());
      if (Loose.isPythonNumber() || Loose.Is == Value::Scalar ||
          (TestsType && Loose.Is == Value::Array)) {
        Loose.Integer.reset();
        Loose.Real.reset();
        F->Locals[Part.text()] = TestsType ? Value() : Loose;
      } else if (Loose.Is == Value::Tuple && Loose.items()) {
        std::vector<Value> Items = *Loose.items();
        for (Value &Item : Items)
          Item.Integer.reset();
        F->Locals[Part.text()] = sequence(Value::Tuple, std::move(Items));
      }
      break;
    }
    return false;
  });
  return std::nullopt;
}

void Interpreter::either(llvm::function_ref<void()> One,
                         llvm::function_ref<void()> Other) {
  State Kept = *F;
  {
    const SaveAndRestore Branch(BranchStart, ++Clock);
    One();
    std::swap<State>(Kept, *F);
    BranchStart = ++Clock;
    Other();
  }
  joinInto(Kept, *F);
  static_cast<State &>(*F) = std::move(Kept);
  // After a return on one way, the caller cannot count on what follows.
  if (F->Result)
    BranchStart = std::max(BranchStart, F->StartedAt);
}

void Interpreter::conditional(Ast Condition, Ast Body,
                              llvm::ArrayRef<Ast> Others) {
  auto Otherwise = [&] {
    if (Others.empty())
      return;
    if (Others.front().is("else_clause"))
      block(Others.front().field("body"));
    else
      conditional(Others.front().field("condition"),
                  Others.front().field("consequence"), Others.drop_front());
  };
  const SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Nesting > 200) {
    forget(Body);
    for (const Ast Each : Others)
      forget(Each);
    return;
  }
  const std::optional<bool> Truth = test(Condition);
  if (!Truth)
    either([&] { block(Body); }, Otherwise);
  else if (*Truth)
    block(Body);
  else
    Otherwise();
}

static bool isSameKnowledge(const Value &Left, const Value &Right) {
  return Left.Is == Right.Is && Left.Of == Right.Of &&
         Left.Integer == Right.Integer && Left.Real == Right.Real &&
         Left.From == Right.From && Left.IsNotNegative == Right.IsNotNegative &&
         (!Left.String ||
          Left.String->Characters == Right.String->Characters) &&
         (!Left.isCode() || !Left.Ref->Code.From == !Right.Ref->Code.From) &&
         (!Left.isSequence() ||
          (Left.Ref->IsComplete == Right.Ref->IsComplete &&
           llvm::equal(Left.Ref->Items, Right.Ref->Items,
                       [](const Value &A, const Value &B) {
                         return A.Is == B.Is && A.Of == B.Of &&
                                A.Integer == B.Integer;
                       })));
}

/// Runs \p Body until that teaches nothing, and keeps the last run's records.
void Interpreter::repeat(Ast Node, llvm::function_ref<void()> Body) {
  const SaveAndRestore OuterBreaks(F->Breaks, {});
  const SaveAndRestore OuterContinues(F->Continues, {});
  const Mark Start = mark();
  for (unsigned Pass = 0;; ++Pass) {
    constexpr unsigned MostPasses = 4;
    const bool IsLast = Pass == MostPasses || isSpent();
    if (IsLast)
      forget(Node);
    rollBack(Start);
    const State Entry = *F;
    {
      const SaveAndRestore Branch(BranchStart, ++Clock);
      Body();
    }
    for (const State &Each : std::exchange(F->Continues, {}))
      joinInto(*F, Each);
    joinInto(*F, Entry);
    // The first run may have changed objects.
    if (IsLast ||
        (Pass > 0 && llvm::all_of(Entry.Locals, [&](const auto &Each) {
           return isSameKnowledge(Each.second, F->Locals[Each.first]);
         })))
      break;
  }
  for (const State &Each : F->Breaks)
    joinInto(*F, Each);
}

void Interpreter::loop(Ast Node) {
  const Ast Body = Node.field("body");
  const Ast Target = Node.field("left");
  const Value Iterable = evaluate(Node.field("right"));
  const auto Items = itemsOf(Iterable);
  constexpr size_t MostUnrolled = 24;
  if (Items && Items->size() <= MostUnrolled && !isSpent() &&
      !Body.text().contains("break") && !Body.text().contains("continue")) {
    for (const Value &Item : *Items) {
      assign(Target, Item);
      block(Body);
    }
  } else {
    repeat(Node, [&] {
      if (Target)
        assign(Target, anyItem(Iterable));
      else
        test(Node.field("condition"));
      block(Body);
    });
  }
  if (const Ast Else = Node.field("alternative"))
    either([&] { block(Else.field("body")); }, [] {});
}

/// The call that is all of a `try` block, if no handler raises.
static Ast attemptedCall(Ast Try) {
  const auto Body = Try.field("body").children();
  bool Catches = false;
  bool Raises = false;
  Try.walk([&](Ast Part) {
    Catches |= Part.type().starts_with("except");
    Raises |= Part.is("raise_statement");
    return true;
  });
  if (Body.size() != 1 || !Catches || Raises)
    return {};
  const Ast Whole = Body.front().child(0);
  return Whole.is("assignment") ? Whole.field("right") : Whole;
}

void Interpreter::tryStatement(Ast Node) {
  State Failed = *F;
  {
    const SaveAndRestore Attempting(Attempt, attemptedCall(Node));
    block(Node.field("body"));
  }
  joinInto(Failed, {F->Locals, false});
  const auto Clauses = Node.children();
  for (const Ast Clause : Clauses)
    if (Clause.is("else_clause"))
      block(Clause.field("body"));
  for (const Ast Clause : Clauses) {
    if (Clause.type().starts_with("except")) {
      either([] {},
             [&] {
               static_cast<State &>(*F) = Failed;
               block(Clause.children().back());
             });
    } else if (Clause.is("finally_clause")) {
      const bool WasDead = std::exchange(F->IsDead, false);
      block(Clause.child(0));
      F->IsDead |= WasDead;
    }
  }
}

void Interpreter::withStatement(Ast Node) {
  SaveAndRestore Expecting(ExpectsFailure);
  for (const Ast Item : Node.child(0).children()) {
    const Ast Manager = Item.field("value").withoutParentheses();
    const bool IsNamed = Manager.is("as_pattern");
    const Ast Made = IsNamed ? Manager.child(0) : Manager;
    const Value Given = evaluate(Made);
    if (Made.field("function").lastName().contains_insensitive("raises"))
      ++ExpectsFailure;
    if (IsNamed)
      assign(Manager.field("alias").child(0),
             Given.Is == Value::OpenFile || Given.isCode() ? Given : Value());
  }
  block(Node.field("body"));
  if (ExpectsFailure > Expecting.get())
    F->IsDead = false;
}

void Interpreter::unpack(Ast Target, const Value &Given) {
  const auto Parts = Target.children();
  const auto Items = itemsOf(Given);
  const bool HasStar = llvm::any_of(
      Parts, [](Ast Part) { return Part.type().starts_with("list_splat"); });
  if (HasStar)
    hold(Given);
  bool IsAfterStar = false;
  for (size_t Index = 0; Index < Parts.size(); ++Index) {
    if (Parts[Index].type().starts_with("list_splat")) {
      IsAfterStar = true;
      assign(Parts[Index].child(0), {});
    } else if (Items && (HasStar ? Items->size() + 1 >= Parts.size()
                                 : Items->size() == Parts.size())) {
      assign(
          Parts[Index],
          (*Items)[IsAfterStar ? Items->size() + Index - Parts.size() : Index]);
    } else {
      // A checker may have left a binding's result in a tuple.
      assign(Parts[Index], Given.isCode() ? Given : anyItem(Given));
    }
  }
}

void Interpreter::assign(Ast Target, const Value &Given) {
  const SaveAndRestore Deeper(Nesting, Nesting + 1);
  const StringRef Kind = Nesting > 220 ? "" : Target.type();
  if (Kind == "identifier") {
    if (const auto Old = F->Locals.find(Target.text());
        Old != F->Locals.end() && Old->second.isSequence())
      for (const Value &Item : Old->second.Ref->Items)
        if (Item.Life)
          Item.Life->DroppedAt = span(Target);
    bind(Target.text(), Given);
  } else if (Kind == "attribute") {
    const Ast Owner = Target.field("object");
    const Value Changed = evaluate(Owner);
    if (Changed.Is == Value::Array || Changed.Is == Value::Ctypes) {
      Value Loose(Changed.Is,
                  Target.lastName() == "dtype" ? Type() : Changed.Of);
      Loose.From = Changed.From;
      assign(Owner, Loose);
    } else {
      setAttribute(Changed, Target.lastName(), Given);
    }
  } else if (Kind == "subscript") {
    setItem(Target, Given);
  } else if (Kind == "parenthesized_expression" ||
             (Kind == "tuple_pattern" && !Target.text().contains(','))) {
    assign(Target.child(0), Given);
  } else if (Kind.contains("pattern") || Kind == "tuple" || Kind == "list") {
    unpack(Target, Given);
  }
}

} // namespace cujit::python::launch
