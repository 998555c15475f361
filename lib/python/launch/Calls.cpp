// Calls, and the functions of the project.
#include "lib/python/Scopes.h"
#include "lib/python/launch/Arrays.h"
#include "lib/python/launch/Interpreter.h"
#include "lib/python/launch/Texts.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;

namespace cujit::python::launch {

/// Decorators after which a call has the same arguments and result.
static constexpr StringRef Transparent[] = {
    "memoize",  "memoized",       "lru_cache", "cache",
    "cached",   "no_grad",        "wraps",     "context_dependent_memoize",
    "override", "inference_mode", "final",     "memoize_method",
    "annotate", "abstractmethod", "profile",   "first_arg_dependent_memoize",
    "setter"};

Value Interpreter::defineFunction(Ast Node, llvm::ArrayRef<Ast> Decorators) {
  Object *Made = make();
  Made->Definition = Node;
  Made->Outer = F->IsClass ? F->Outer : F;
  for (const Ast Each : Node.field("parameters").children())
    if (const Ast Default = Each.field("value"))
      Made->Defaults[parameterName(Each).text()] = evaluate(Default);
  for (const Ast Each : Decorators) {
    const StringRef Name = decoratorName(Each);
    if (Name == "staticmethod")
      Made->Binds = Object::Static;
    else if (Name == "classmethod")
      Made->Binds = Object::OfClass;
    else if (Name.ends_with("property"))
      Made->Binds = Object::Property;
    else
      Made->IsWrapped |=
          Name == "setter" || !llvm::is_contained(Transparent, Name);
  }
  if (F->IsClass)
    F->Function->Items.emplace_back(Value::Function, Made);
  else if (F->In == Main && Callers.empty())
    Roots.push_back(Made);
  return {Value::Function, Made};
}

Arguments Interpreter::argumentsOf(Ast Call) {
  Arguments Given;
  for (const Ast Each : python::argumentsOf(Call)) {
    const bool IsNamed = Each.is("keyword_argument");
    const Ast Written = IsNamed                           ? Each.field("value")
                        : Each.type().ends_with("_splat") ? Each.child(0)
                                                          : Each;
    Value Item = evaluate(Written);
    Item.Where = span(Written);
    if (IsNamed) {
      Given.Keywords[Each.field("name").text()] = Item;
    } else if (Each.is("dictionary_splat")) {
      if (Item.Is == Value::Dict && Item.Ref->IsComplete)
        for (const auto &[Key, Entry] : Item.Ref->Entries)
          Given.Keywords[keep(Key.substr(1))] = Entry;
      else
        Given.HasAllKeywords = false;
    } else if (!Given.HasAllPositional) {
      escape(Item);
    } else if (Each.is("list_splat")) {
      if (Item.isSequence())
        llvm::append_range(Given.Positional, Item.Ref->Items);
      Given.HasAllPositional = Item.items() != nullptr;
    } else {
      Given.Positional.push_back(Item);
    }
  }
  return Given;
}

Value Interpreter::call(Ast Node) {
  const Ast Callee = Node.field("function");
  if (!Callee.is("attribute")) {
    const Value Called = evaluate(Callee);
    return callValue(Called, argumentsOf(Node), Node);
  }
  const StringRef Name = Callee.lastName();
  const Ast Owner = Callee.field("object");
  if (Owner.field("function").text() == "super") {
    const Value Called = inherited(Name, Callee);
    return callValue(Called, argumentsOf(Node), Node);
  }
  const Value Self = evaluate(Owner);
  Arguments Given = argumentsOf(Node);
  switch (Self.Is) {
  case Value::Text:
  case Value::Template:
  case Value::OpenFile:
    if (Self.Is == Value::OpenFile || Self.IsPath)
      return callPathMethod(Self, Name, Given);
    Steps += Self.String->Characters.size() / 4096;
    return callTextMethod(Self, Name, Given);
  case Value::Tuple:
  case Value::List:
  case Value::Dict:
    return callContainerMethod(Self, Name, Given);
  case Value::Program:
  case Value::Image:
  case Value::Kernel:
    return callCodeMethod(Self, Name, Given, Node);
  case Value::External:
  case Value::Class:
  case Value::Instance:
  case Value::Dtype:
    return callValue(attribute(Self, Name, Callee), std::move(Given), Node);
  default:
    break;
  }
  if (std::optional<Value> Result = callArrayMethod(Self, Name, Given))
    return *Result;
  if (Name == "get_function" || Name == "get_kernel")
    return callCodeMethod(Self, Name, Given, Node);
  if (F->In->UsesBindings)
    if (std::optional<Value> Result = callBinding(Name, Given, Node))
      return *Result;
  if (Name == "get" && !Self.isKnown()) {
    escape(Given);
    return Value::cached();
  }
  return callValue({}, std::move(Given), Node);
}

Value Interpreter::callValue(const Value &Callee, Arguments Given, Ast Call) {
  const Value First = Given.get(0);
  // Whatever takes a binding's whole result checks it and gives the rest.
  if (First.IsResult && !Callee.names("len")) {
    const std::vector<Value> &Items = First.Ref->Items;
    return Items.size() == 2 ? Items[1] : Value();
  }
  if (Callee.Is == Value::Kernel) {
    launchKernel(Callee, Given, Call);
    return {};
  }
  if (Callee.Is == Value::Function) {
    if (Callee.Target)
      Given.Positional.insert(Given.Positional.begin(), *Callee.Target);
    // One long call must not keep the root from its short ones.
    constexpr unsigned ShortCall = 400;
    if (isSpent() && Stack.size() == 1 && Steps < FileSteps)
      StepLimit = Steps + ShortCall;
    if (!Callee.Ref->IsWrapped && !isSpent())
      return enter(*Callee.Ref, Given, Call);
  } else if (Callee.Is == Value::Class) {
    return construct(*Callee.Ref, std::move(Given), Call);
  } else if (Callee.Is == Value::Instance) {
    if (const Value Method = attribute(Callee, "__call__", Call);
        Method.Is == Value::Function)
      return callValue(Method, std::move(Given), Call);
  } else if (Callee.Is == Value::CtypesArrayType) {
    Value Made = Value::array(Library::Any, Type::pointer());
    Made.Ref = sequence(Value::List, Given.Positional,
                        Given.HasAllPositional &&
                            Callee.Integer == int64_t(Given.Positional.size()))
                   .Ref;
    return Made;
  } else if (Callee.Is == Value::Dtype) {
    return convert(Callee.Of, Value::Scalar, First);
  } else if (Callee.Is == Value::External) {
    const StringRef Name = Callee.Name;
    std::optional<Value> Result = callCompiler(Name, Given, Call);
    if (!Result && (Name.starts_with("cuda.") || Name.starts_with("hip.")))
      Result = callBinding(Name.rsplit('.').second, Given, Call);
    if (!Result)
      Result = callBuiltin(Name, Given);
    if (!Result)
      Result = callArrayFunction(Name, Given);
    if (Result && Result->Is == Value::Array && Result->Ref)
      Result->Ref =
          sequence(Value::List, Result->Ref->Items, Result->Ref->IsComplete)
              .Ref;
    if (Result)
      return *Result;
  }
  escape(Given);
  return {};
}

void Interpreter::bindParameters(Object &Function, const Arguments &Given) {
  size_t Next = 0;
  Names Unused = Given.Keywords;
  for (const Ast Each : Function.Definition.field("parameters").children()) {
    const StringRef Name = parameterName(Each).text();
    if (Each.text().starts_with("**")) {
      Value Rest(Value::Dict, make());
      for (const auto &[Key, Item] : Unused)
        Rest.Ref->Entries["'" + Key.str()] = Item;
      Rest.Ref->IsComplete = Given.HasAllKeywords;
      bind(Name, Rest);
    } else if (Each.text().starts_with("*")) {
      const auto Rest =
          llvm::ArrayRef(Given.Positional)
              .drop_front(std::min(Next, Given.Positional.size()));
      if (!Name.empty())
        bind(Name, sequence(Value::Tuple, Rest, Given.HasAllPositional));
      Next = ByKeyword;
    } else if (!Name.empty()) {
      const auto Default = Function.Defaults.find(Name);
      Value Item = Given.get(Next, Name);
      if (!Given.find(Next, Name) && Given.lacks(Next, Name) &&
          Default != Function.Defaults.end())
        Item = Default->second;
      Unused.erase(Name);
      bind(Name, Item);
      Next += Next == ByKeyword ? 0 : 1;
    }
  }
}

Value Interpreter::enter(Object &Function, const Arguments &Given, Ast Call) {
  constexpr size_t Deepest = 8;
  if (Stack.size() >= Deepest || llvm::any_of(Stack, [&](const Frame *Each) {
        return Each->Function == &Function;
      })) {
    escape(Given);
    return {};
  }
  const SaveAndRestore Outer(Callers);
  if (Call)
    Callers.insert(Callers.begin(), span(Call));
  const SaveAndRestore Branch(BranchStart);
  const SaveAndRestore Inside(F, &newFrame(Function.Outer->In, Function.Outer));
  Stack.push_back(F);
  F->Function = &Function;
  F->Self = Given.get(0);
  bindParameters(Function, Given);
  const Ast Body = Function.Definition.field("body");
  Value Result = Value::None;
  if (Function.Definition.is("lambda"))
    Result = evaluate(Body);
  else
    block(Body);
  if (F->IsDead)
    Result = F->Result.value_or(Value());
  else if (F->Result)
    Result = join(*F->Result, Result);
  // One that only gives None is there to be overridden.
  if (Result.Is == Value::None)
    Result = {};
  F->IsRunning = false;
  F->Locals.clear();
  if (!Body.text().contains("def") && !Body.text().contains("lambda"))
    F->Ever.clear();
  Stack.pop_back();
  return Result;
}

} // namespace cujit::python::launch
