// Builtins, API functions, the methods of tables, and other calls.
#include "lib/analysis/caches/Flow.h"
#include "lib/api/Hints.h"
#include "lib/api/Names.h"

using cujit::api::Action;
using cujit::api::Role;
using cujit::ir::Builtin;
using llvm::StringRef;

namespace cujit::analysis::caches {

static constexpr unsigned MaxDepth = 8;
/// A larger function is entered only if it leads to an API call.
static constexpr unsigned MaxHelperSize = 400;

StringRef shortName(const ir::Op &Call) {
  const StringRef Name = calleeOf(Call);
  return Name.substr(Name.find_last_of(":.") + 1);
}

bool namesContext(StringRef Name) {
  return llvm::any_of(
      std::initializer_list<StringRef>{"dev", "ctx", "context", "gpu"},
      [&](StringRef Part) { return Name.contains_insensitive(Part); });
}

Made Flow::builtin(const ir::Op &Op, Values Args) {
  if (Args.empty()) {
    Made Result = fresh();
    if (Op.Which == Builtin::NewObject) {
      Nodes.back().Class = Op.Name;
      Nodes.back().Owner = Now.In->Fn->Owner;
    } else if (Op.Which == Builtin::Unknown || Op.Which == Builtin::Inspect ||
               Op.Which == Builtin::TempPath) {
      Result.May = named(Cause::Outside, "");
    }
    Nodes.back().IsFile = Op.Kind == ir::Storage::File;
    return Result;
  }
  Made First = Args[0];
  const Values Rest = Args.drop_front();
  switch (Op.Which) {
  case Builtin::Unknown:
    return callUnknown(Op, Args);
  case Builtin::Identity:
  case Builtin::Typed:
  case Builtin::Unbox:
  case Builtin::Reach:
  case Builtin::Data:
  case Builtin::End:
  case Builtin::Retarget:
  case Builtin::Reallocate:
    return First;
  case Builtin::Doubt:
  case Builtin::Destroy:
  case Builtin::Disown:
  case Builtin::Own:
  case Builtin::Reserve:
  case Builtin::Missing:
    return {};
  case Builtin::Once: {
    Made Static = global("once " + Op.Name);
    keep(Stored::Static, Static, Tags(), First);
    Static |= First;
    return Static;
  }
  case Builtin::CopyObject:
  case Builtin::Resize:
  case Builtin::Shrink:
  case Builtin::Append:
  case Builtin::Assign:
  case Builtin::Splice:
  case Builtin::CopyBytes:
  case Builtin::FillBytes:
    write(First, whole(Rest));
    return First;
  case Builtin::Push:
    write(First, Rest.empty() ? Made() : Rest[0]);
    return First;
  case Builtin::Item: {
    Made Found = lookUp(First, Rest);
    for (const NodeId Id : First.Refs)
      if (!Nodes[Id].Lasts)
        Found |= Nodes[Id].Held;
    return Found;
  }
  case Builtin::SetItem: {
    keep(Stored::Table, First, whole(Args[1]).May, Args[2]);
    Made Added = whole(Args[1]);
    Added |= Args[2];
    Added |= Made(Control);
    for (const NodeId Id : First.Refs)
      Nodes[Id].Held |= Added;
    return {};
  }
  case Builtin::Gather: {
    if (Op.Kind == ir::Storage::File) {
      Made File = fresh(lookForFile(First));
      Nodes.back().IsFile = true;
      Reads.emplace_back(whole(First).May, File.Refs[0]);
      return File;
    }
    Made Items;
    for (const Made &Each : Args)
      Items |= Each;
    return fresh(std::move(Items));
  }
  case Builtin::Inspect:
    return lookForFile(whole(Args));
  case Builtin::Derive:
    return Op.Name == "in" && Args.size() == 2 ? whole(lookUp(Args[1], First))
                                               : fresh(whole(Args));
  case Builtin::Write: {
    const Made Parts = whole(Rest);
    if (Op.Kind == ir::Storage::File ||
        llvm::any_of(First.Refs, [&](NodeId Id) { return Nodes[Id].IsFile; }))
      keep(Stored::File, Made(), whole(First).May, Parts);
    for (const NodeId Id : First.Refs) {
      Nodes[Id].IsWritten = true;
      if (!Nodes[Id].IsFile && Op.Kind != ir::Storage::File)
        (Nodes[Id].Held |= Parts) |= Made(Control);
    }
    return First;
  }
  case Builtin::ReadFile:
    if (llvm::none_of(First.Refs, [&](NodeId Id) { return Nodes[Id].IsFile; }))
      Reads.emplace_back(whole(First).May, std::nullopt);
    if (!Rest.empty())
      write(Rest[0], whole(First));
    return fresh(whole(First));
  default:
    return fresh(whole(Args));
  }
}

Made Flow::callApi(const ir::Op &Named, Values Args) {
  const api::Function &Fn = *Named.Api;
  const bool Returns = Named.Binding == ir::Convention::Tuple ||
                       Named.Binding == ir::Convention::Raises;
  const bool Loads = Fn.Does == Action::LoadImage;
  Made Source;
  Made Options;
  Made Builds;
  Made Outputs;
  for (const api::Parameter &Each : Fn.Parameters) {
    if (Args.empty() || (Returns && api::isResult(Each.Use)))
      continue;
    const Made &Given = Args.front();
    Args = Args.drop_front();
    if (api::isResult(Each.Use) || Each.Use == Role::Destination)
      Outputs.Refs.append(Given.Refs);
    else if (Each.Use == Role::Handle || Each.Use == Role::Kernel)
      Builds |= Given;
    else if (Each.Use == Role::Options)
      Options = whole(Given);
    else if (Each.Use == Role::Source || Each.Use == Role::Image ||
             (Loads && Each.Use == Role::String) ||
             (Each.Use == Role::Other && Each.Type.starts_with("const")))
      Source |= whole(Given);
  }
  Tags Result = only(whole(Builds).May, {Cause::Build});
  if (Fn.Does == Action::Create || Loads) {
    Result = add(Cause::Build);
    Causes.back().IsPerContext = Loads && !Fn.Name.contains("Library");
  }
  if (Loads)
    Reads.emplace_back(Source.May, std::nullopt);
  if (Loads || Fn.Does == Action::Create || Fn.Does == Action::Compile ||
      Fn.Does == Action::AddInput) {
    for (const unsigned Each : Result.set_bits()) {
      Cause &Build = Causes[Each];
      Build.From |= Source;
      Build.Options |= Options;
      Build.Control |= Control;
      if (Options.May.any())
        Build.At = Now.At;
    }
    const Tags Earlier = only(Source.May, {Cause::Build});
    Result |= Earlier;
    for (const NodeId Id : Builds.Refs)
      Nodes[Id].Held.May |= Earlier;
  }
  const bool GivesCode =
      Fn.Fetches ? Fn.Does == Action::Retrieve && !Fn.Fetches->isLog()
                 : Fn.Does != Action::GetName;
  Made Code = fresh(GivesCode ? Made(Result) : Made());
  if (!Outputs.Refs.empty())
    write(Outputs, Code);
  return Returns ? fresh(Code) : Made();
}

std::optional<Made> Flow::callContainer(const ir::Op &Op, Values Args) {
  const StringRef Name = shortName(Op);
  if (Args.size() < 2)
    return std::nullopt;
  if (isOneOf(Name, {"copy", "copy_if", "transform"}) && Op.has(ir::System) &&
      Args.size() > 2) {
    write(Args[2], whole(Args[0]));
    return Args[2];
  }
  if (Name == "operator=" && Op.has(ir::System)) {
    write(Args[0], whole(Args[1]));
    return Args[0];
  }
  if (llvm::none_of(Args[0].Refs, [&](NodeId Id) { return Nodes[Id].Lasts; }) ||
      !(Op.has(ir::Method) || Op.has(ir::System)))
    return std::nullopt;
  if (isOneOf(Name, {"get", "find", "count", "contains", "at", "operator[]"}))
    return lookUp(Args[0], Args.drop_front());
  if (!isOneOf(Name, {"setdefault", "emplace", "try_emplace", "insert",
                      "insert_or_assign"}))
    return std::nullopt;
  // A pair holds the key and the value alike.
  Made Found = lookUp(Args[0], Args[1]);
  keep(Stored::Table, Args[0], whole(Args[1]).May, whole(Args.drop_front()));
  return Found;
}

Made Flow::callUnknown(const ir::Op &Op, Values Args) {
  if (auto Known = callContainer(Op, Args))
    return std::move(*Known);
  const StringRef Name = shortName(Op);
  Made All = whole(Args);
  All.May |= named(namesContext(Name) ? Cause::Context : Cause::Outside, "");
  // Only the library's functions, and a value's own methods, are trusted to
  // give something that varies with what they get.
  if (!Op.has(ir::System))
    All.Sure = Op.has(ir::Method) ? whole(Args.take_front()).Sure : Tags();
  Made Result = fresh(All);
  if (isOneOf(Name, {"stat", "lstat"}) && !Args.empty())
    return lookForFile(Args[0]);
  if (Op.has(ir::Pure) || api::hints(api::Hint::Logs, Name))
    return Result;
  Tags Spread = All.May;
  Spread.reset(only(Spread, {Cause::Build, Cause::Looked, Cause::Literal}));
  Spread |= Control;
  for (const auto &[Index, Arg] : llvm::enumerate(Args)) {
    if (Index < 64 && (Op.ReadOnlyArgs >> Index & 1))
      continue;
    for (const NodeId Id : Arg.Refs)
      Nodes[Id].Held.May |= Spread;
    // It may be an iterator or a reference into its argument.
    if (Op.has(ir::System))
      Result |= Arg;
  }
  return Result;
}

Made Flow::callBody(const ir::Op &Op, const ir::Function *Callee, Values Args,
                    llvm::ArrayRef<NodeId> Captured) {
  bool Enters =
      Callee && Now.In->Depth < MaxDepth && !Callee->Blocks.empty() &&
      Callee->Purpose != ir::Function::Generator &&
      Op.Keywords.size() <= Args.size() &&
      (Callee->Size <= MaxHelperSize || Engine.program().touchesApi(*Callee));
  for (const Activation *Outer = Now.In; Outer; Outer = Outer->Caller)
    Enters &= Outer->Fn != Callee;
  if (!Enters)
    return callUnknown(Op, Args);
  llvm::SmallVector<Made, 4> Given(Callee->Parameters);
  const size_t FirstKeyword = Args.size() - Op.Keywords.size();
  const auto Rest = static_cast<size_t>(Callee->RestParameter);
  for (size_t I = 0; I < Args.size(); ++I) {
    size_t Position = std::min(I, Rest);
    if (I >= FirstKeyword)
      for (Position = 0; Position < Given.size(); ++Position)
        if (Callee->Variables[Position].Name == Op.Keywords[I - FirstKeyword])
          break;
    if (Position < Given.size()) {
      Given[Position] |= Position == Rest ? fresh(Args[I]) : Args[I];
      continue;
    }
    // What is spread out may go to any parameter.
    for (Made &Each : Given)
      Each.May |= whole(Args[I]).May;
  }
  return enter(*Callee, Given, Captured);
}

Made Flow::call(const ir::Op &Op, Values Args) {
  Program &Code = Engine.program();
  const ir::Unit &Unit = *Now.In->Fn->Owner;
  if (Op.has(ir::Indirect)) {
    for (const NodeId Id : Args[0].Refs)
      if (const Node &Closure = Nodes[Id]; Closure.Callable)
        return Closure.Callable->Api
                   ? callApi(*Closure.Callable, Args.drop_front())
                   : callBody(Op,
                              Code.resolve(*Closure.Owner, *Closure.Callable,
                                           /*Search=*/false),
                              Args.drop_front(), Closure.Captured);
    // A ctypes array type is called with the elements.
    return Op.Name.empty() || Op.Keywords == std::vector<std::string>{"*"}
               ? fresh(whole(Args))
               : callUnknown(Op, Args);
  }
  if (Op.Api)
    return callApi(Op, Args);
  if (!Op.has(ir::Method))
    return callBody(Op, Code.resolve(Unit, Op, /*Search=*/false), Args);
  for (const NodeId Id : Args[0].Refs)
    if (const Node &Self = Nodes[Id]; Self.Owner && !Self.Class.empty())
      if (const ir::Function *Own = Self.Owner->findMethod(Self.Class, Op.Name))
        return callBody(Op, Own, Args.drop_front(Own->Class.empty() ? 1 : 0));
  return builtin(Op, Args);
}

} // namespace cujit::analysis::caches
