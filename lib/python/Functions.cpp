// Definitions of functions and classes, and the variables of each function.
#include "lib/api/Hints.h"
#include "lib/models/Groups.h"
#include "lib/python/Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::ir::BlockId;
using cujit::ir::Builtin;
using cujit::ir::Reg;
using llvm::StringRef;

namespace cujit::python {

void Lowering::lowerModule(Module &Names) {
  ir::Function &Fn = Names.Result.addFunction("<module>");
  Fn.Purpose = ir::Function::Main;
  Fn.IsLocal = true;
  Fn.Where = Names.span(Names.Source.root());
  Lowering Top(Names, Fn, nullptr);
  Top.block(Names.Source.root());
  Top.B.finish();
}

static bool hasDecorator(llvm::ArrayRef<Ast> Decorators, StringRef Name) {
  return llvm::any_of(
      Decorators, [&](Ast Each) { return Each.child(0).lastName() == Name; });
}

static ir::Function::Role purposeOf(StringRef Name, bool IsMethod) {
  if (!IsMethod)
    return Name == "main" ? ir::Function::Main : ir::Function::Ordinary;
  if (Name == "__init__" || Name == "__cinit__")
    return ir::Function::Constructor;
  if (Name == "__del__" || Name == "__dealloc__")
    return ir::Function::Destructor;
  return Name == "__exit__" || api::hintsAlone(api::Hint::Closes, Name)
             ? ir::Function::Closer
             : ir::Function::Ordinary;
}

unsigned Lowering::declare(Ast Name) {
  auto [Slot, IsNew] = Variables.try_emplace(Name.text());
  if (IsNew)
    Slot->second = B.addVariable(Name.text());
  if (const auto *Declared = Names.Source.declarationAt(Name.begin()))
    DeclaredTypes[Name.text()] = Declared->Type;
  return Slot->second;
}

void Lowering::declareParameters(Ast Parameters) {
  llvm::SmallVector<std::pair<unsigned, Ast>> Defaults;
  for (const Ast Parameter : Parameters.children()) {
    Ast Name;
    Parameter.walk([&](Ast Part) {
      if (!Name && Part.is("identifier"))
        Name = Part;
      return !Name;
    });
    if (!Name)
      continue;
    const unsigned Index = declare(Name);
    if (Parameter.text().starts_with("*") &&
        !Parameter.text().starts_with("**"))
      Fn.RestParameter = static_cast<int>(Index);
    const std::string Type =
        Parameter.field("type")
            ? Parameter.field("type").text().trim("\"'").str()
            : DeclaredTypes.lookup(Name.text());
    if (Names.Result.Classes.count(Type))
      Fn.Variables[Index].Class = Type;
    if (const Ast Default = Parameter.field("value"))
      Defaults.emplace_back(Index, Default);
  }
  Fn.Parameters = Fn.Variables.size();
  for (const auto &Each : Defaults) {
    // A default is evaluated where no parameter is in scope.
    const llvm::SaveAndRestore Outside(Variables, {});
    B.ifElse(B.builtin(Builtin::Missing, B.variable(Each.first)),
             [&] { B.store(B.variable(Each.first), value(Each.second)); });
  }
}

/// A test that is skipped on a condition does not run where it holds.
void Lowering::applySkips(Asts Decorators) {
  for (const Ast Decorator : Decorators) {
    const Ast Call = Decorator.child(0);
    const StringRef Name =
        Call.is("call") ? Call.field("function").lastName() : "";
    if ((!Name.equals_insensitive("skipif") && Name != "skipUnless") ||
        argumentsOf(Call).empty())
      continue;
    B.ifElse(
        [&](BlockId Yes, BlockId No) {
          condition(argumentsOf(Call)[0], Name == "skipUnless" ? No : Yes,
                    Name == "skipUnless" ? Yes : No);
        },
        [&] { B.stop(); });
  }
}

/// The names that a body binds, and those that it declares to be outer ones.
static void collectBindings(Ast Body, std::vector<Ast> &Bound,
                            llvm::StringSet<> &Outer) {
  auto Bind = [&](Ast Name) { Bound.push_back(Name); };
  Body.walk([&](Ast Node) {
    const StringRef Type = Node.type();
    if (Type == "assignment" || Type == "augmented_assignment" ||
        Type == "for_statement")
      forEachBoundName(Node.field("left"), Bind);
    else if (Type == "named_expression" || Type == "function_definition")
      forEachBoundName(Node.field("name"), Bind);
    else if (Type == "as_pattern_target" || Type == "case_pattern")
      forEachBoundName(Node, Bind);
    else if (Type == "expression_statement" && Node.child(0).is("identifier") &&
             Node.text() == Node.child(0).text())
      Bound.push_back(Node.child(0));
    else if (Type == "global_statement" || Type == "nonlocal_statement")
      forEachBoundName(Node, [&](Ast Name) { Outer.insert(Name.text()); });
    return Type != "function_definition" && Type != "class_definition" &&
           Type != "lambda";
  });
}

void Lowering::lowerBody(Ast Node, Asts Decorators, const Lowering &Outer,
                         std::vector<std::string> &Captured) {
  const Ast Body = Node.field("body");
  std::vector<Ast> Bound;
  llvm::StringSet<> Foreign;
  collectBindings(Body, Bound, Foreign);
  llvm::erase_if(Bound, [&](Ast Name) {
    return Foreign.contains(Name.text()) || Names.isImported(Name.text());
  });
  llvm::StringSet<> Own;
  for (const Ast Name : Bound)
    Own.insert(Name.text());

  declareParameters(Node.field("parameters"));
  if (!Outer.Variables.empty())
    Body.walk([&](Ast Part) {
      if (Part.is("identifier") && Outer.Variables.contains(Part.text()) &&
          !Own.contains(Part.text()) && !Variables.contains(Part.text())) {
        Variables[Part.text()] = B.addVariable(Part.text());
        Captured.push_back(Part.text().str());
      }
      return true;
    });
  Fn.Captures = Captured.size();
  for (const Ast Name : Bound)
    declare(Name);

  applySkips(Decorators);
  if (Node.is("lambda"))
    B.returnValue(value(Body));
  else
    block(Body);
  // What it returns may have been lost.
  if (Body.hasError())
    B.returnValue(B.unknown());
  B.finish();
}

/// Whether a call of the decorated name still runs the function as written.
static bool keepsFunction(const Module &Names, Ast Decorator) {
  const Ast Used = Decorator.child(0);
  const std::string Dotted =
      Names.dotted(Used.is("call") ? Used.field("function") : Used);
  if (Names.Functions.contains(Dotted))
    return false;
  return models::isIn(models::Group::KeepsFunction, Dotted) ||
         models::isIn(models::Group::KeepsFunctionAlone,
                      decoratorName(Decorator));
}

/// Whether a call of its name may run something else.
bool Lowering::isReplaced(Ast Node, Asts Decorators,
                          StringRef ClassName) const {
  if (!llvm::all_of(Decorators,
                    [&](Ast Each) { return keepsFunction(Names, Each); }))
    return true;
  const StringRef Name = Node.field("name").text();
  if (ClassName.empty())
    return IsTopLevel && !Node.is("lambda") &&
           (Names.Globals.contains(Name) ||
            (Names.Definitions.contains(Name) &&
             Names.Definitions.lookup(Name).text().data() !=
                 (Decorators.empty() ? Node : Decorators[0]).text().data()));
  const auto Statements = Node.field("body").children();
  return Names.AssignedAttributes.contains(Name) ||
         Names.AssignedAttributes.contains((ClassName + "." + Name).str()) ||
         (!Statements.empty() && Statements.size() <= 2 &&
          Statements.back().text().starts_with("raise NotImplementedError"));
}

Reg Lowering::function(Ast Node, Asts Decorators, StringRef ClassName) {
  const StringRef Name =
      Node.is("lambda") ? "<lambda>" : Node.field("name").text();
  const StringRef Scope = ClassName.empty() ? StringRef(Fn.Name) : ClassName;
  const std::string Qualified =
      Scope.empty() ? Name.str() : (Scope + "." + Name).str();
  // No call finds a function that is replaced, but it is still a root.
  const bool IsReplaced = isReplaced(Node, Decorators, ClassName);
  const std::string Key =
      IsReplaced || Names.Result.find(Qualified)
          ? Qualified + "#" + std::to_string(Names.Result.functions().size())
          : Qualified;
  const bool IsMethod = !ClassName.empty() &&
                        !hasDecorator(Decorators, "staticmethod") &&
                        !Node.field("parameters").children().empty();

  ir::Function &Inner = Names.Result.addFunction(Key);
  Inner.LinkName = Inner.Name = Qualified;
  Inner.Where = Names.span(Node);
  Inner.Class = IsMethod ? ClassName.str() : "";
  Inner.Purpose = purposeOf(Name, IsMethod);
  Inner.IsLocal = ClassName.empty() && (!IsTopLevel || Node.is("lambda"));
  if (!ClassName.empty())
    Names.Result.Classes[ClassName.str()].Methods.try_emplace(
        Name, IsReplaced ? Qualified : Key);

  Lowering Nested(Names, Inner, this);
  Nested.EnclosingClass = ClassName.empty() ? EnclosingClass : ClassName.str();
  if (const auto Type = Names.Source.Masked.ReturnTypes.find(
          Node.field("name") ? Node.field("name").begin() : ~0U);
      Type != Names.Source.Masked.ReturnTypes.end())
    Nested.ReturnType = Type->second;
  std::vector<std::string> Captured;
  Nested.lowerBody(Node, Decorators, *this, Captured);
  if (!Inner.IsLocal)
    return ir::NoReg;

  ir::Op Closure;
  Closure.Code = ir::Opcode::Function;
  Closure.Name = Key;
  for (const std::string &Each : Captured) {
    Fn.Variables[Variables[Each]].Captured = true;
    Closure.Args.push_back(B.variable(Variables[Each]));
  }
  const Reg Made = B.emit(std::move(Closure));
  return IsReplaced ? B.unknown(Made) : Made;
}

void Lowering::classDefinition(Ast Node) {
  const StringRef Name = Node.field("name").text();
  ir::Class &Declared = Names.Result.Classes[Name.str()];
  for (const Ast Base : Node.field("superclasses").children())
    Declared.Bases.push_back(Base.text().str());
  Node.field("body").walk([&](Ast Member) {
    const bool Defines = Member.type().ends_with("_definition");
    if (Defines)
      definition(Member, {}, Name);
    return !Defines && !Member.is("expression_statement");
  });
}

void Lowering::definition(Ast Node, Asts Decorators, StringRef ClassName) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Nesting > ir::MaxNesting)
    return;
  if (Node.is("decorated_definition"))
    return definition(Node.field("definition"),
                      llvm::ArrayRef<Ast>(Node.children()).drop_back(),
                      ClassName);
  if (Node.is("class_definition"))
    return classDefinition(Node);
  if (const Reg Closure =
          Node ? function(Node, Decorators, ClassName) : ir::NoReg)
    assign(Node.field("name"), Closure);
}

} // namespace cujit::python
