#include "lib/python/Module.h"
#include "lib/api/Hints.h"
#include "lib/files/Archived.h"
#include "lib/models/Groups.h"
#include "llvm/Support/Path.h"

using cujit::ir::Convention;
using llvm::StringRef;

namespace cujit::python {

llvm::SmallVector<Ast, 4> argumentsOf(Ast Call) {
  const Ast List = Call.field("arguments");
  return List.is("argument_list") ? List.children()
                                  : llvm::SmallVector<Ast, 4>{List};
}

Ast undecorated(Ast Definition) {
  return Definition.is("decorated_definition") ? Definition.field("definition")
                                               : Definition;
}

StringRef decoratorName(Ast Decorator) {
  const Ast Used = Decorator.child(0);
  return (Used.is("call") ? Used.field("function") : Used).lastName();
}

bool isDecoratedWith(Ast Definition, StringRef Name) {
  return llvm::any_of(Definition.children(), [&](Ast Part) {
    return Part.is("decorator") && decoratorName(Part) == Name;
  });
}

void forEachBoundName(Ast Target, llvm::function_ref<void(Ast)> Visit) {
  Target.walk([&](Ast Part) {
    if (Part.is("identifier"))
      Visit(Part);
    return !Part.is("attribute") && !Part.is("subscript");
  });
}

static size_t inputCount(const api::Function &Api) {
  return llvm::count_if(Api.Parameters, [](const api::Parameter &P) {
    return !api::isResult(P.Use);
  });
}

Module::Module(const Tree &Source, const api::Recognizer &Names,
               ir::Unit &Result)
    : Source(Source), Result(Result), Names(Names) {
  const StringRef Code = Source.code();
  InstallsCheckers = Code.contains("errcheck");
  UsesCtypes = Code.contains("ctypes");
  Result.UsesThreads =
      Code.contains("threading") || Code.contains("concurrent.futures");
  Source.root().walk([&](Ast Node) {
    surveyTopLevel(Node);
    return !Node.type().ends_with("_definition") &&
           !Node.is("expression_statement");
  });
  Source.root().walk([&](Ast Node) {
    survey(Node);
    return !Node.is("string");
  });
  for (const auto &[Name, Dotted] : Aliases)
    if (StringRef(Dotted).starts_with(".") ||
        llvm::sys::path::stem(Result.MainFile) == "__init__")
      if (auto Found = findImport(Dotted))
        Result.Imports[Name] = std::move(*Found);
  listRetrievals();
  listBuiltNames();
  listBareNames();
}

void Module::surveyTopLevel(Ast Node) {
  if (Node.type().ends_with("_definition") &&
      !isDecoratedWith(Node, "overload")) {
    const auto [Slot, IsNew] =
        Definitions.try_emplace(undecorated(Node).field("name").text(), Node);
    if (!IsNew)
      Slot->second = Ast();
  }
  Node = undecorated(Node);
  if (Node.is("function_definition"))
    Functions.insert(Node.field("name").text());
  if (Node.is("class_definition"))
    Result.Classes.try_emplace(Node.field("name").text().str());
  if (Node.is("for_statement"))
    forEachBoundName(Node.field("left"),
                     [&](Ast Name) { Globals.insert(Name.text()); });
  const Ast Assignment =
      Node.is("expression_statement") ? Node.child(0) : Ast();
  if (!Assignment.is("assignment") && !Assignment.is("augmented_assignment"))
    return;
  const Ast Target = Assignment.field("left");
  forEachBoundName(Target, [&](Ast Name) {
    const bool IsOnly = Globals.insert(Name.text()).second &&
                        Target.is("identifier") && Assignment.is("assignment");
    Constants[Name.text()] = IsOnly ? Assignment.field("right") : Ast();
  });
}

void Module::surveyClass(Ast Class) {
  const bool Derives =
      llvm::any_of(Class.field("superclasses").children(), [&](Ast Base) {
        return Result.Classes.count(Base.text()) != 0;
      });
  Class.field("body").walk([&](Ast Part) {
    const Ast Target = Part.is("assignment") ? Part.field("left") : Ast();
    if (Target.field("object").text() == "self")
      AssignedAttributes.insert(
          (Class.field("name").text() + "." + Target.lastName()).str());
    if (Derives && Part.is("function_definition"))
      SubclassMethods.insert(Part.field("name").text());
    return !Part.is("class_definition") && !Part.is("assignment");
  });
}

void Module::noteTupleUse(Ast Used) {
  const Ast Callee = Used.is("call") ? Used.field("function") : Ast();
  if (Callee.is("attribute") && api::findFunction(Callee.lastName()))
    TupleReceivers.insert(Callee.field("object").text());
}

bool Module::returnsTuples(Ast Receiver) const {
  return !Receiver || TupleReceivers.contains(Receiver.text()) ||
         isImported(Receiver.text().split('.').first);
}

Ast Module::definitionOf(Ast Name) const {
  return Name.is("identifier") && !Globals.contains(Name.text()) &&
                 !isImported(Name.text())
             ? Definitions.lookup(Name.text())
             : Ast();
}

void Module::survey(Ast Node) {
  const StringRef Type = Node.type();
  if (Type == "class_definition")
    surveyClass(Node);
  if (Type == "subscript" || Type == "match_statement")
    noteTupleUse(Node.child(0));
  if (Type == "import_statement" || Type == "import_from_statement") {
    addImport(Node);
  } else if (Type == "assignment") {
    addAssignment(Node);
  } else if (Type == "function_definition") {
    OwnMethods.insert(Node.field("name").text());
  } else if (Type == "global_statement") {
    for (const Ast Name : Node.children()) {
      Globals.insert(Name.text());
      Constants[Name.text()] = Ast();
    }
  } else if (Type == "call") {
    // A checker takes the tuple; these take a size.
    if (!models::isIn(models::Group::TakesSize,
                      Node.field("function").lastName()))
      for (const Ast Arg : argumentsOf(Node))
        noteTupleUse(Arg);
    const api::Function *Api =
        api::findFunction(Node.field("function").lastName());
    // A wrapper class's own methods say nothing about the binding beneath.
    if (Api && inputCount(*Api) != Api->Parameters.size() &&
        Node.field("function").field("object").text() != "self") {
      SawTupleCall |= argumentsOf(Node).size() == inputCount(*Api);
      SawForeignCall |= argumentsOf(Node).size() == Api->Parameters.size();
    }
  } else if (Type == "class_definition" && Source.IsCython) {
    for (const Ast Member : Node.field("body").children())
      if (const auto *Declared = Source.declarationAt(Member.begin()))
        FieldTypes[Member.text()] = Declared;
  }
}

void Module::addImport(Ast Statement) {
  const Ast From = Statement.field("module_name");
  std::string Prefix = From.text().str();
  llvm::erase(Prefix, ' ');
  if (From && !StringRef(Prefix).ends_with("."))
    Prefix += '.';
  const auto Parts = Statement.children();
  for (const Ast Item : llvm::drop_begin(Parts, From ? 1 : 0)) {
    if (Item.is("wildcard_import"))
      StarImports.push_back(Prefix);
    else if (Item.is("aliased_import"))
      Aliases.try_emplace(Item.field("alias").text(),
                          Prefix + Item.field("name").text().str());
    else if (const StringRef First = Item.text().split('.').first;
             Item.is("dotted_name"))
      Aliases.try_emplace(First, Prefix + First.str());
  }
}

/// Notes libraries that are opened, and modules that get another name.
void Module::addAssignment(Ast Assignment) {
  const Ast Target = Assignment.field("left");
  const Ast Value = Assignment.field("right");
  const StringRef Callee =
      Value.is("call") ? Value.field("function").lastName() : "";
  if (models::isIn(models::Group::LoadsLibrary, Callee))
    PlainLibraries.insert(Target.lastName());
  if (models::isIn(models::Group::MakesLock, Callee))
    Locks.insert(Target.lastName());
  if (Target.is("attribute") && Target.field("object").text() != "self")
    AssignedAttributes.insert(Target.lastName());
  if (Target.type().contains("pattern") ||
      (api::findFunction(Callee) &&
       Source.code().contains((Target.text() + "[").str())))
    noteTupleUse(Value);
  if (!Target.is("identifier"))
    return;
  if (api::hints(api::Hint::Imports, Callee) && !argumentsOf(Value).empty())
    if (const auto Name = stringValue(argumentsOf(Value)[0]))
      Aliases.try_emplace(Target.text(), *Name);
  const std::string Other = dotted(Value);
  const auto IsBinding = [](StringRef Name) {
    return llvm::is_contained(
        {"nvrtc", "driver", "nvvm", "nvjitlink", "nvfatbin", "hiprtc"}, Name);
  };
  if ((StringRef(Other).starts_with("cuda.") ||
       StringRef(Other).starts_with("hip.")) &&
      IsBinding(StringRef(Other).rsplit('.').second))
    Aliases.try_emplace(Target.text(), Other);
}

std::string Module::dotted(Ast Name) const {
  std::string Tail;
  for (; Name.is("attribute"); Name = Name.field("object"))
    Tail.insert(0, "." + Name.field("attribute").text().str());
  if (!Name.is("identifier"))
    return "";
  const auto Alias = Aliases.find(Name.text());
  return (Alias == Aliases.end() ? Name.text().str() : Alias->second) + Tail;
}

StringRef Module::findModuleFile(StringRef Dotted) {
  auto [Slot, IsNew] = ModuleFiles.try_emplace(Dotted);
  if (!IsNew)
    return Slot->second;
  std::string Relative = Dotted.ltrim('.').str();
  std::replace(Relative.begin(), Relative.end(), '.', '/');
  const size_t Dots = Dotted.size() - Relative.size();
  StringRef Folder = llvm::sys::path::parent_path(Result.MainFile);
  for (size_t Up = 1; Up < Dots; ++Up)
    Folder = llvm::sys::path::parent_path(Folder);
  // Any folder above the file may be on the module path.
  for (; !Folder.empty();
       Folder = Dots ? "" : llvm::sys::path::parent_path(Folder)) {
    for (const StringRef Ending : {".py", "/__init__.py", ".pyx"}) {
      llvm::SmallString<256> Candidate(Folder);
      llvm::sys::path::append(Candidate, Relative + Ending.str());
      llvm::sys::path::remove_dots(Candidate);
      if (files::isFile(Candidate))
        return Slot->second = Result.intern(Candidate);
    }
  }
  return "";
}

std::optional<ir::Import> Module::findImport(StringRef Dotted) {
  const size_t Dots = Dotted.size() - Dotted.ltrim('.').size();
  const size_t Last = Dotted.rfind('.');
  if (Last == StringRef::npos) {
    for (const std::string &Star : StarImports)
      if (auto Found = findImport(Star + Dotted.str()))
        return Found;
    return std::nullopt;
  }
  const StringRef Home =
      findModuleFile(Dotted.take_front(std::max(Last, Dots)));
  if (Home.empty())
    return std::nullopt;
  return ir::Import{Home, Dotted.substr(Last + 1).str()};
}

Ast Module::constant(StringRef Name) const {
  const Ast Value = Constants.lookup(Name);
  bool IsSimple = static_cast<bool>(Value);
  unsigned Size = 0;
  Value.walk([&](Ast Part) {
    constexpr unsigned MaxNodes = 200;
    const StringRef Callee =
        Part.is("call") ? Part.field("function").lastName() : "";
    // A flag that is written as a constant is there to be switched.
    IsSimple &=
        ++Size < MaxNodes &&
        !llvm::is_contained({"true", "false", "none", "lambda"}, Part.type()) &&
        (!Part.is("dictionary") || api::isNamedIn(Part.text())) &&
        (!Part.is("call") || models::isIn(models::Group::MakesBuffer, Callee) ||
         (Callee == "partial" && api::isNamedIn(Part.text())));
    return IsSimple && !Part.is("string");
  });
  return IsSimple ? Value : Ast();
}

Convention Module::conventionOf(const api::Function &Api, Ast Receiver,
                                StringRef Dotted,
                                std::optional<size_t> Arguments) const {
  const bool IsBinding =
      (Dotted.starts_with("cuda.") || Dotted.starts_with("hip.")) &&
      !Dotted.contains(".cy") && !Dotted.contains(".chip");
  const bool HasResults = inputCount(Api) != Api.Parameters.size();
  bool ReturnsTuple =
      IsBinding ||
      (!Source.IsCython && (SawTupleCall || (!SawForeignCall && !UsesCtypes &&
                                             !Source.code().contains("ffi"))));
  if (HasResults && Arguments)
    ReturnsTuple = *Arguments == inputCount(Api);
  if (ReturnsTuple)
    return Convention::Tuple;
  if (Source.IsCython)
    return Convention::C;
  return !InstallsCheckers && PlainLibraries.contains(Receiver.lastName())
             ? Convention::Foreign
             : Convention::MaybeChecked;
}

const api::Function *Module::snakeFunction(Ast Callee, StringRef Dotted) const {
  const auto [Owner, Name] = Dotted.rsplit('.');
  if (Dotted.starts_with("cuda.bindings."))
    return api::findSnakeFunction(Owner.rsplit('.').second, Name);
  for (const StringRef Star : StarImports)
    if (Callee.is("identifier") && Star.starts_with("cuda.bindings."))
      if (const api::Function *Api = api::findSnakeFunction(
              Star.drop_back().rsplit('.').second, Callee.text()))
        return Api;
  // The module is often loaded on demand and kept under its own name.
  Ast Receiver = Callee.field("object");
  if (Receiver.is("call"))
    Receiver = Receiver.field("function");
  if (!Callee.is("attribute") ||
      (Receiver.is("identifier") && Callee.field("object").is("identifier") &&
       isImported(Receiver.text())))
    return nullptr;
  for (const api::LibraryInfo &Lib : api::libraries())
    if (!Lib.SnakeModule.empty() &&
        Receiver.lastName().contains(Lib.SnakeModule) &&
        Source.code().contains("bindings"))
      return api::findSnakeFunction(Lib.SnakeModule, Callee.lastName());
  return nullptr;
}

ApiName Module::apiCalled(StringRef Name, Ast Receiver) const {
  const api::Function *Api = api::findFunction(Name);
  return Api ? ApiName{Api,
                       conventionOf(*Api, Receiver, dotted(Receiver) + ".",
                                    std::nullopt),
                       nullptr}
             : ApiName();
}

ApiName Module::apiNamedBy(Ast Callee, std::optional<size_t> Arguments) const {
  const std::string Dotted = dotted(Callee);
  const StringRef Name = Dotted.empty()
                             ? Callee.lastName()
                             : StringRef(Dotted).substr(Dotted.rfind('.') + 1);
  ApiName Found;
  Found.Declared = Names.findWrapper(Dotted.empty() ? Name : Dotted);
  if (Found.Declared && !Found.Declared->Positions.empty())
    return {Found.Declared->Target, Convention::MaybeChecked, Found.Declared};
  if (Found.Declared)
    Found.Api = Found.Declared->Target;
  else if (!Callee.is("identifier") || !Functions.contains(Name))
    Found.Api = api::findFunction(Name);
  if (Found.Api)
    Found.Binding =
        conventionOf(*Found.Api, Callee.field("object"), Dotted, Arguments);
  else if ((Found.Api = snakeFunction(Callee, Dotted)))
    Found.Binding = Convention::Raises;
  if (!Found.Api || !Arguments)
    return Found;
  const bool ReturnsResults =
      Found.Binding == Convention::Tuple || Found.Binding == Convention::Raises;
  return *Arguments == (ReturnsResults ? inputCount(*Found.Api)
                                       : Found.Api->Parameters.size())
             ? Found
             : ApiName();
}

} // namespace cujit::python
