// Calls of API functions, of methods, and of the project's own functions.
#include "lib/api/Names.h"
#include "lib/models/Groups.h"
#include "lib/models/Recipe.h"
#include "lib/python/Lowering.h"

using cujit::ir::Builtin;
using cujit::ir::Reg;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::python {

static Ast firstName(Ast Node) {
  while (Node.is("attribute"))
    Node = Node.field("object");
  return Node;
}

/// Whether a module's name is given to something else, such as a proxy.
static bool isRebound(const Module &Names, StringRef Name) {
  bool Rebound = false;
  if (Names.Globals.contains(Name))
    Names.Source.root().walk([&](Ast Node) {
      if (Node.is("assignment") && Node.field("left").text() == Name)
        Rebound |= !Node.field("right").is("none");
      return !Rebound;
    });
  return Rebound;
}

/// Whether \p Callee is a function of cuda.bindings or hip-python themselves.
static bool isOwnBinding(Module &Names, Ast Callee, const ApiName &Called) {
  const StringRef Root = firstName(Callee).text();
  if (Called.Declared || Called.Binding != ir::Convention::Tuple ||
      !Names.isImported(Root) || isRebound(Names, Root) ||
      Names.AssignedAttributes.contains(Callee.lastName()))
    return false;
  const std::string Dotted = Names.dotted(Callee);
  if (!isOneOf(StringRef(Dotted).rsplit('.').first,
               {"cuda.bindings.nvrtc", "cuda.bindings.driver",
                "cuda.bindings.runtime", "cuda.nvrtc", "cuda.cuda",
                "cuda.cudart", "hip.hip", "hip.hiprtc"}))
    return false;
  // The project may have a module of that name itself.
  const std::optional<ir::Import> Own = Names.findImport(Dotted);
  return !Own || !Own->Home.ends_with(".py");
}

Reg Lowering::apiValue(const ApiName &Named, Ast Where) {
  ir::Op O;
  O.Code = ir::Opcode::Function;
  O.Api = Named.Api;
  O.Binding = Named.Binding;
  O.NameAt =
      Names.span(Where.is("attribute") ? Where.field("attribute") : Where);
  return B.emit(std::move(O));
}

std::optional<Reg> Lowering::functionValue(Ast Node) {
  if (const ApiName Named = Names.apiNamedBy(Node, std::nullopt); Named.Api)
    return apiValue(Named, Node);
  if (!Node.is("identifier") || !Names.Functions.contains(Node.text()))
    return std::nullopt;
  ir::Op O;
  O.Code = ir::Opcode::Function;
  O.Name = Node.text().str();
  return B.emit(std::move(O));
}

void Lowering::addArguments(ir::Op &O, Asts Args) {
  O.Code = ir::Opcode::Call;
  for (const Ast Arg : Args) {
    const bool Spreads = Arg.type().ends_with("splat");
    const Ast Passed = Arg.is("keyword_argument") ? Arg.field("value") : Arg;
    O.Args.push_back(value(Spreads ? Arg.child(0) : Passed));
    // Past a keyword or a star, an argument's position is no longer plain.
    if (Arg.is("keyword_argument"))
      O.Keywords.push_back(Arg.field("name").text().str());
    else if (Spreads || !O.Keywords.empty())
      O.Keywords.emplace_back(
          Arg.is("list_splat") && O.Keywords.empty() ? "*" : "**");
  }
}

Reg Lowering::finishCall(ir::Op O, Asts Args) {
  addArguments(O, Args);
  return B.emit(std::move(O));
}

Reg Lowering::callApi(Ast Node, Ast Callee, const ApiName &Called, Asts Args) {
  llvm::SmallVector<Ast, 4> Passed(Args);
  if (Called.Declared && !Called.Declared->Positions.empty()) {
    Passed.clear();
    for (const unsigned Position : Called.Declared->Positions)
      if (Position < Args.size())
        Passed.push_back(Args[Position]);
  }
  ir::Op O;
  O.Api = Called.Api;
  O.Binding = Called.Binding;
  O.NameAt =
      Names.span(Callee.is("attribute") ? Callee.field("attribute") : Callee);
  // On an API call, System says that no wrapper stands in between.
  const bool IsVendors =
      isOwnBinding(Names, Callee, Called) && !isLocal(firstName(Callee));
  if (IsVendors &&
      llvm::none_of(Args, [](Ast A) { return A.type().ends_with("splat"); }))
    O.Flags = ir::System;
  // A wrapper's result is the bare size, unless its caller takes it apart.
  const StringRef Before =
      Names.Source.code().take_front(Node.begin()).rsplit('\n').second;
  if (Called.Declared && O.Binding == ir::Convention::Tuple &&
      !Before.split('=').first.contains(',') &&
      (Before.rtrim().ends_with("=") || Before.trim().empty()))
    O.Binding = ir::Convention::Raises;
  // A method that only has the name may take the tuple apart, as a checker
  // does.
  const bool MayBeChecked = !Called.Declared &&
                            O.Binding == ir::Convention::Tuple &&
                            Called.Api->Does == api::Action::QuerySize &&
                            !Names.returnsTuples(Callee.field("object"));
  // An object of the project's own may raise, whatever its methods are called.
  const bool MayRaise =
      Called.Declared || (O.Binding == ir::Convention::Tuple && !IsVendors);
  const Reg Result = finishCall(std::move(O), Passed);
  if (MayRaise)
    B.builtin(Builtin::Inspect, Result);
  return MayBeChecked ? B.unknown(Result) : Result;
}

Reg Lowering::callMethod(Ast Callee, Asts Args) {
  const StringRef Name = Callee.lastName();
  const Ast Receiver = Callee.field("object");
  if (Name == "from_buffer" && !Args.empty())
    return B.builtin(Builtin::Data, value(Args[0]));
  if (Name == "from_buffer_copy" && Args.size() == 1)
    return B.builtin(
        Builtin::Convert,
        {value(Args[0]), B.builtin(Builtin::Size, value(Receiver))},
        Storage::CBuffer);
  if (Name == "__new__" && !Args.empty())
    return B.named(Builtin::NewObject, Args[0].text() == "cls"
                                           ? StringRef(EnclosingClass)
                                           : Args[0].text());
  models::Method Model = models::findPythonMethod(Name);
  if (Name == "replace" && Args.size() == 2 &&
      stringValue(Args[0]) == std::string(1, '\0') &&
      stringValue(Args[1]) == "")
    Model = {Builtin::Strip, 1};
  // A path's open() is known by its mode.
  if (Name == "open" && !Args.empty() &&
      llvm::is_contained({"w", "wb", "a", "ab", "r", "rb"},
                         stringValue(Args[0]).value_or("")))
    Model = {Builtin::Gather, 0, Storage::File};
  ir::Op O;
  O.Flags = ir::Method | Model.Flags;
  O.Name = Name.str();
  O.Which = Model.Does;
  O.Kind = Model.Kind;
  O.Number = 1;
  // super().method(...) runs a base's method on this object.
  if (Receiver.is("call") && Receiver.field("function").text() == "super" &&
      !Fn.Class.empty()) {
    O = ir::Op();
    for (const std::string &Base : Names.Result.Classes[Fn.Class].Bases)
      if (O.Name.empty())
        O.Name = Base + "." + Name.str();
    O.Args.push_back(B.load(B.variable(0)));
    return finishCall(std::move(O), Args);
  }
  if (Name == "release" && isLock(Receiver))
    B.named(Builtin::Lock, "release");
  O.Args.push_back(value(Receiver));
  addArguments(O, Args.take_front(Model.Arguments));
  if (!Names.SubclassMethods.contains(Name))
    return B.emit(std::move(O));
  const Reg IsOverridden = B.named(Builtin::IsInstance, Name, O.Args[0]);
  B.lastOp().Flags = ir::Method;
  const Reg Result = B.newRegister();
  B.ifElse(
      IsOverridden,
      [&] { B.copy(Result, B.named(Builtin::Unknown, Name, O.Args)); },
      [&] { B.copy(Result, B.emit(O)); });
  return Result;
}

Reg Lowering::call(Ast Node) {
  return callWith(Node, Node.field("function").withoutParentheses(),
                  argumentsOf(Node));
}

Reg Lowering::callWith(Ast Node, Ast Callee, Asts Args) {
  const bool IsOwnMethod = Callee.field("object").text() == "self" &&
                           Names.OwnMethods.contains(Callee.lastName());
  const ApiName Called = Names.apiNamedBy(Callee, Args.size());
  if (Called.Api && (Called.Declared || !IsOwnMethod))
    return callApi(Node, Callee, Called, Args);

  if (Names.Source.IsCython && Callee.text() == "vector[char]" && !Args.empty())
    return B.builtin(Builtin::Allocate, values(Args).front(), Storage::Vector);

  // A finaliser that is registered to delete a file will delete it.
  for (size_t I = 0; I + 1 < Args.size(); ++I)
    if (models::isIn(models::Group::Deletes, Names.dotted(Args[I])))
      return B.builtin(Builtin::Delete, value(Args[I + 1]));

  const Ast Root = firstName(Callee);
  const bool IsStatic =
      Root.is("identifier") && !isLocal(Root) &&
      (!Names.Globals.contains(Root.text()) || Names.isImported(Root.text()));
  const std::string Dotted =
      IsStatic || Callee.field("object").lastName().ends_with("ffi")
          ? Names.dotted(Callee)
          : "";
  ir::Op O;
  if (IsStatic && !Names.isImported(Root.text()) &&
      (Names.Functions.contains(Root.text()) ||
       Names.Result.Classes.count(Root.text())) &&
      Callee.lastName() != "__new__") {
    const bool Constructs =
        Callee.is("identifier") && Names.Result.Classes.count(Root.text());
    O.Name = Dotted;
    if (!Constructs)
      return finishCall(std::move(O), Args);
    if (const auto Made = dataclass(Names.definitionOf(Callee), Args))
      return *Made;
    const Reg Object = B.named(Builtin::NewObject, Dotted);
    O.Flags = ir::Method;
    O.Name = "__init__";
    O.Args.push_back(Object);
    finishCall(std::move(O), Args);
    return Object;
  }
  if (const auto Bound =
          Dotted == "functools.partial" ? partial(Args) : std::nullopt)
    return *Bound;
  if (const auto Known =
          Dotted.empty() ? std::nullopt : libraryCall(Dotted, Args))
    return *Known;
  if (IsStatic && (Callee.is("identifier") || Names.isImported(Root.text()))) {
    const std::optional<ir::Import> Found = Names.findImport(Dotted);
    O.Name = Found ? Found->Name : Dotted;
    O.Home = Found ? Found->Home : "";
    O.Flags =
        models::isIn(models::Group::KeepsNoArgument, Dotted) ? ir::System : 0;
    return finishCall(std::move(O), Args);
  }
  if (Callee.is("attribute"))
    return callMethod(Callee, Args);
  O.Flags = ir::Indirect;
  O.Name = Callee.lastName().str();
  O.NameAt = Names.span(Callee);
  O.Args.push_back(value(Callee));
  return finishCall(std::move(O), Args);
}

} // namespace cujit::python
