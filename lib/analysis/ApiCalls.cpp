// What a call of an API function does to handles, sizes and buffers.
#include "lib/analysis/ApiLists.h"
#include "lib/analysis/CompileOptions.h"
#include "lib/analysis/Launches.h"
#include "lib/analysis/Modules.h"
#include "lib/analysis/Provenance.h"
#include "lib/analysis/ResultTuples.h"
#include "lib/analysis/Sequences.h"
#include "lib/analysis/Versions.h"
#include "lib/api/Modules.h"

using cujit::api::Action;
using cujit::api::Role;
using cujit::ir::Convention;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {
namespace {

class ApiModel {
public:
  ApiModel(Operation &Now, const ir::Op &Named)
      : Now(Now), Path(Now.Path), Fn(*Named.Api) {
    Call.Fn = &Fn;
    Call.At = Now.place();
    Call.Binding = Named.Binding;
    Call.NamedAt = &Named == &Now.Op ? nullptr : &Named;
  }

  bool bindArguments(size_t First);
  Value apply();

private:
  bool returnsResults() const {
    return Call.Binding == Convention::Tuple ||
           Call.Binding == Convention::Raises;
  }
  Value handleValue();
  Handle *handle();
  void readInputs();
  void applyJitOptions();
  void setResult(const Argument *Address, const Value &Result);
  void setResult(Role R, const Value &Result) {
    setResult(Call.argument(R), Result);
  }
  void setOtherResults();
  Symbol outputSize(const api::Output &Output);
  void create();
  void retrieve();
  void takeEffect();
  Value finish();

  Operation &Now;
  State &Path;
  const api::Function &Fn;
  ApiCall Call;
  llvm::SmallVector<Argument> Results;
  llvm::SmallVector<Value, 0> Retained;
};

} // namespace

/// The arguments of `function(*args)` or `function(*args, **keywords)`.
static std::optional<llvm::SmallVector<Item>>
forwardedArguments(const Operation &Now, size_t First) {
  const std::vector<std::string> &Spreads = Now.Op.Keywords;
  const Object *Tuple = Now.Path.find(Now.arg(First).Target);
  if (Spreads.empty() || Spreads.size() > 2 || Spreads[0] != "*" ||
      Spreads.back()[0] != '*' || Now.Args.size() - First != Spreads.size() ||
      !Tuple || !Tuple->isGrowable() || Tuple->HasUnlistedItems ||
      Tuple->HasOptionalItems)
    return std::nullopt;
  return llvm::SmallVector<Item>(Tuple->Items);
}

bool ApiModel::bindArguments(size_t First) {
  llvm::SmallVector<size_t> Wanted;
  for (const auto &[Index, Param] : llvm::enumerate(Fn.Parameters))
    if (!returnsResults() || !api::isResult(Param.Use))
      Wanted.push_back(Index);
  Call.Args.resize(Fn.Parameters.size());
  if (const auto Forwarded = forwardedArguments(Now, First)) {
    if (Forwarded->size() != Wanted.size())
      return false;
    for (const auto &[Position, Given] : llvm::zip(Wanted, *Forwarded))
      Call.Args[Position] = {Given.Held, Given.Where};
    // The fault lies with the wrapper's caller.
    if (Call.NamedAt && Now.Scope.Call->Caller) {
      Call.At = {Now.Scope.Call->CallSite, Now.Scope.Call->Caller};
      Call.NamedAt = nullptr;
    }
    return true;
  }
  if (Now.Args.size() - First != Wanted.size())
    return false;
  const size_t FirstKeyword = Now.Args.size() - Now.Op.Keywords.size();
  for (size_t I = First; I < Now.Args.size(); ++I) {
    size_t Position = Wanted[I - First];
    if (I >= FirstKeyword) {
      const auto Match =
          llvm::find_if(Fn.Parameters, [&](const api::Parameter &P) {
            return P.Name == Now.Op.Keywords[I - FirstKeyword];
          });
      if (Match == Fn.Parameters.end())
        return false;
      Position = Match - Fn.Parameters.begin();
    }
    Call.Args[Position] = Now.argument(I);
  }
  // A keyword that repeats an argument leaves another one out.
  return llvm::all_of(Wanted, [&](size_t Position) {
    return Call.Args[Position].Held.Is != Value::Unset;
  });
}

Value ApiModel::handleValue() {
  if (const Argument *Direct = Call.argument(Role::Handle))
    return Now.unbox(Direct->Held);
  const Argument *Address = Call.argument(Role::HandleAddress);
  if (!Address)
    return moduleOfKernel(Now, Call);
  const Object *Cell = Path.objectOf(Address->Held);
  if (Cell && Cell->Kind == Storage::Tuple)
    return Address->Held;
  const bool IsPointer =
      !Now.language().BoxesScalars ||
      (Cell && Address->Held.isReference() && Cell->Kind != Storage::Box);
  return IsPointer && !Address->Held.isNull() ? Now.load(Address->Held)
                                              : Now.unbox(Address->Held);
}

/// The call's handle, which is added to the path if it comes from elsewhere.
Handle *ApiModel::handle() {
  const Symbol Id = Call.HandleValue.asSymbol();
  if (!Id)
    return nullptr;
  if (!Path.findHandle(Id) &&
      (!api::isAboutModules(Fn) || namesOneModule(Path, Id))) {
    Handle &Added = Path.Handles.emplace_back();
    Added.Id = Id;
    Added.Is = api::isAboutModules(Fn) ? Handle::Module : Handle::Builder;
    Added.Lib = Fn.Lib;
  }
  return Path.findHandle(Id);
}

void ApiModel::readInputs() {
  for (const auto &[Param, Arg] : llvm::zip(Fn.Parameters, Call.Args)) {
    const Argument Given{Now.unbox(Arg.Held), Arg.Where};
    switch (Param.Use) {
    case Role::String:
    case Role::KernelName:
    case Role::Source:
    case Role::ProgramName:
      Now.use(Use::CString, Given, std::nullopt, Storage::Unknown, &Call);
      break;
    case Role::Image: {
      const Argument *Size = Call.argument(Role::ImageSize);
      Now.use(Use::Image, Given,
              Size ? std::optional(Now.numberOf(Size->Held)) : std::nullopt,
              Storage::Unknown, &Call);
      break;
    }
    case Role::Options:
    case Role::Headers:
      Now.use(Use::Peek, Given, std::nullopt, Storage::Unknown, &Call);
      for (const Item &Element : elements(
               Path, &Arg,
               Call.argument(Param.Use == Role::Options ? Role::OptionCount
                                                        : Role::HeaderCount)))
        Now.use(Use::CString, {Element.Held, Element.Where}, std::nullopt,
                Storage::Unknown, &Call);
      break;
    case Role::KernelParams:
    case Role::Extra:
    case Role::Other:
      Now.use(Use::Peek, Given, std::nullopt, Storage::Unknown, &Call);
      break;
    default:
      break;
    }
  }
  // Destroying the link state is the one call that leaves its options alone.
  if (const Handle *H = handle(); H && Fn.Does != Action::Destroy)
    for (const Value &Kept : llvm::to_vector(H->Retained))
      Now.use(Use::Peek, {Kept, nullptr}, std::nullopt, Storage::Unknown,
              &Call);
}

void ApiModel::applyJitOptions() {
  const Argument *Values = Call.argument(Role::JitValues);
  const Argument *Count = Call.argument(Role::JitCount);
  if (!Values || Count->Held.isNull())
    return;
  const llvm::SmallVector<Item> Keys =
      elements(Path, Call.argument(Role::JitKeys), Count);
  const llvm::SmallVector<Item> Given = elements(Path, Values, Count);
  llvm::SmallVector<JitOption> Options;
  llvm::SmallVector<size_t> SizeSlots;
  for (size_t I = 0; I < std::min(Keys.size(), Given.size()); ++I) {
    const auto Key = Now.unbox(Keys[I].Held).asConstant();
    if (!Key || Given[I].Held.Is == Value::Unset)
      continue;
    const bool ByAddress = Given[I].Held.Raw && Now.language().BoxesScalars;
    Options.push_back({*Key,
                       {ByAddress ? Given[I].Held : Now.unbox(Given[I].Held),
                        Given[I].Where}});
    if (*Key == api::JitInfoLogSize || *Key == api::JitErrorLogSize)
      SizeSlots.push_back(I);
  }
  Now.Engine.notify(&Observer::onJitOptions, Call,
                    llvm::ArrayRef<JitOption>(Options), Path);

  // cuda.bindings makes its own array, and keeps what is in it alive.
  if (Now.language().HasPointers)
    Retained.push_back(Values->Held);
  for (const JitOption &Log : Options) {
    if (Log.Key != api::JitInfoLog && Log.Key != api::JitErrorLog)
      continue;
    const auto *Size = llvm::find_if(
        Options, [&](const JitOption &O) { return O.Key == Log.Key + 1; });
    Now.use(Use::Peek, Log.Given, std::nullopt, Storage::Unknown, &Call);
    if (Size != Options.end() && Size->Given.Held.isNumber())
      Now.Engine.notify(&Observer::onWrite,
                        Write{&Call, nullptr, Log.Given,
                              Size->Given.Held.Amount, Size->Given.Where,
                              false},
                        Path);
    Retained.push_back(Log.Given.Held);
    if (Path.find(Log.Given.Held.Target) &&
        !Path.find(Log.Given.Held.Target)->DiedAt)
      Now.invalidate(Value::reference(Log.Given.Held.Target, /*Raw=*/true));
  }
  if (!returnsResults() && Fn.Does != Action::Create)
    for (const size_t Slot : SizeSlots)
      Path.edit(Path.idOf(Values->Held)).Items[Slot].Held =
          Now.unknown({}, Origin::UsedLength);
}

void ApiModel::setResult(const Argument *Address, const Value &Result) {
  if (returnsResults())
    return Results.push_back({Result, &Now.Op.Where});
  if (!Address || Address->Held.isNull())
    return;
  // An unknown Python object that a result is written to is a ctypes scalar.
  if (const ObjectId Id = Path.idOf(Address->Held);
      Now.language().BoxesScalars && Path.find(Id) &&
      Path.find(Id)->Kind == Storage::Unknown)
    Path.edit(Id).Kind = Storage::Box;
  Now.store(Address->Held, {Result, &Now.Op.Where});
}

/// One symbol for each output of each handle, from one compile to the next.
Symbol ApiModel::outputSize(const api::Output &Output) {
  const Handle *H = handle();
  SymbolInfo Info;
  Info.From = Origin::OutputSize;
  Info.Bounds = Range::atLeast(Output.EmptySize.value_or(1));
  Info.Api = api::findFunction(Output.Query);
  Info.Handle = H ? H->Id : NoSymbol;
  Info.Generation = H ? H->CompileStatus : NoSymbol;
  const Symbol Version = H && H->GrownBy ? H->GrownBy : Info.Generation;
  return Path.world().symbol({&Output, nullptr, Info.Handle, Version}, Info);
}

void ApiModel::create() {
  SymbolInfo Info;
  Info.From = Origin::Handle;
  Info.Bounds = Range::atLeast(1);
  Handle Made;
  Made.Id = Now.newSymbol(Info);
  Made.Lib = Fn.Lib;
  Made.CreatedAt = Call.At;
  Made.Creator = &Fn;
  Made.CreateStatus = Call.Status;
  Made.Options = Call.Options;
  Made.Retained = Retained;
  if (const Argument *Name = Call.argument(Role::ProgramName);
      Name && Path.objectOf(Now.unbox(Name->Held))) {
    // The name's storage may be gone by the time that it is asked about.
    Object Copy = *Path.objectOf(Now.unbox(Name->Held));
    Copy.External = false;
    Made.Name = Now.make(std::move(Copy));
  }
  if (const Argument *Source = Call.argument(Role::Source))
    if (const Object *Text = Path.objectOf(Source->Held);
        Text && Text->hasExactText())
      Made.MayInclude = StringRef(Text->Text).contains("include");
  Path.world().editInfo(Call.Status).Handle = Made.Id;
  llvm::erase_if(Path.Handles,
                 [&](const Handle &Old) { return Old.Id == Made.Id; });
  Path.Handles.push_back(Made);
  followSource(Now, Call, Made.Id);
  setResult(Role::HandleOut, Value::symbol(Made.Id));
}

void ApiModel::retrieve() {
  const api::Output &Output = *Fn.Fetches;
  Argument Destination = *Call.argument(Role::Destination);
  Destination.Held = Now.unbox(Destination.Held);
  const Symbol Size = outputSize(Output);
  const Handle *H = handle();
  const bool Binary =
      Output.isBinary() ||
      (Output.Holds == api::Content::PtxOrBinary && H &&
       findOption(H->Options.get(), OptionKind::LinkTimeOptimise));
  Now.Engine.notify(
      &Observer::onWrite,
      Write{&Call, &Output, Destination, Term::of(Size), nullptr, Binary},
      Path);

  const Value &Pointer = Destination.Held;
  const ObjectId Id = Path.idOf(Pointer);
  if (!Path.find(Id) || Output.Holds == api::Content::Integers)
    return Now.invalidate(Value::reference(Id, /*Raw=*/true));
  HeldOutput Fetched{&Output, Call.At,
                     Size,    Pointer.isReference() ? Pointer.Amount : Term(0),
                     Binary,  Output.Terminated && !Binary};
  Object &Buffer = Path.edit(Id);
  if (Buffer.Holds && Buffer.Holds->Start == Fetched.Start &&
      !Buffer.Holds->WasRead)
    Fetched.Overwrote = Buffer.Holds->FetchedAt.At;
  Buffer.Holds = Fetched;
  Path.FailureSinceFetch &= Output.isLog();
  Buffer.Items.clear();
  Buffer.Text.assign(1, ir::Hole);
  Buffer.SameAs = Buffer.CopyOf = NoSymbol;
  Buffer.Unterminated = false;
  if (const Object *Cell = Path.find(Pointer.Via);
      Cell && Cell->Items.size() == 1 && Cell->Items[0].Held.Target == Id &&
      (Cell->Items[0].Held.Raw || !Now.language().VariablesOwnObjects))
    Path.edit(Pointer.Via).Items[0].Held.Expects = Call.At.At;
}

void ApiModel::takeEffect() {
  Handle *H = handle();
  if (H && H->Is == Handle::Builder && !api::isAboutModules(Fn))
    followSource(Now, Call, H->Id);
  switch (Fn.Does) {
  case Action::Launch:
    return launch(Now, Call);
  case Action::Configure:
    return configureKernel(Path);
  case Action::Create:
    return create();
  case Action::Destroy:
    if (H && !H->DestroyedAt)
      H->DestroyedAt = Call.At;
    // hiprtc leaves the handle set.
    if (const Argument *Address = Call.argument(Role::HandleAddress);
        Address && !returnsResults() && Fn.Lib != api::Library::Hiprtc &&
        (Address->Held.isReference() || !Now.language().BoxesScalars))
      setResult(Role::HandleAddress, Value::number(0));
    return;
  case Action::Compile:
    if (H) {
      H->CompiledAt = Call.At;
      H->Compiler = &Fn;
      H->CompileStatus = Call.Status;
      H->GrownBy = NoSymbol;
      H->Queries.clear();
      if (Call.Options)
        H->Options = Call.Options;
    }
    return;
  case Action::AddInput:
    if (H && H->InputStatuses.size() < 8)
      H->InputStatuses.push_back(Call.Status);
    if (H && !H->Queries.empty())
      H->GrownBy = Call.Status;
    return;
  case Action::QuerySize:
    if (H) {
      llvm::erase_if(H->Queries,
                     [&](const auto &Old) { return Old.first == Fn.Fetches; });
      H->Queries.emplace_back(Fn.Fetches, &Now.Op);
    }
    return setResult(Role::SizeOut, Value::symbol(outputSize(*Fn.Fetches)));
  case Action::Retrieve:
    return retrieve();
  case Action::QueryVersion: {
    const VersionSymbols Version = versionFrom(Path.world(), Fn);
    if (Fn.position(Role::VersionOut))
      return setResult(Role::VersionOut, Value::number(Version.packed()));
    setResult(Role::MajorOut, Value::symbol(Version.Major));
    return setResult(Role::MinorOut, Value::symbol(Version.Minor));
  }
  default:
    return;
  }
}

void ApiModel::setOtherResults() {
  for (const auto &[Index, Param] : llvm::enumerate(Fn.Parameters)) {
    if (Index == 0 && api::isAboutModules(Fn) && api::isResult(Param.Use))
      setResult(&Call.Args[Index], loadedResult(Now, Call));
    else if (Param.Use == Role::OtherOut)
      setResult(&Call.Args[Index], Now.unknown({}, Origin::Result));
    if (Param.Use != Role::BorrowedOut)
      continue;
    // cuda.bindings copies a name, but not a linked image; hip-python neither.
    const bool IsCopy = returnsResults() && Fn.Does == Action::GetName &&
                        Fn.Lib == api::Library::Nvrtc;
    Object Borrowed;
    Borrowed.Kind = IsCopy ? Storage::Bytes : Storage::Heap;
    Borrowed.Lender = IsCopy ? NoSymbol : Call.HandleValue.asSymbol();
    if (Fn.Does == Action::GetName && Now.language().HasPointers)
      Borrowed.Text = loweredNameText(Path, Call);
    setResult(Param.Use, Now.make(std::move(Borrowed)));
  }
}

Value ApiModel::finish() {
  const Term Status = Term::of(Call.Status);
  const bool Raises =
      Call.Binding == Convention::Raises ||
      (Call.Binding == Convention::MaybeChecked && Now.Op.has(ir::Discarded));
  if (Raises) {
    State Failed = Path;
    Failed.Unsure |= Call.Binding == Convention::MaybeChecked;
    Failed.FailureSinceFetch = true;
    Failed.OtherFailure |= Fn.Does != Action::Compile;
    if (Failed.Known.assume(Fact::differs(Status, 0)))
      Now.forkThrow(std::move(Failed));
    if (!Path.Known.assume(Fact::equal(Status, 0)))
      return Now.abandon();
  }
  if (Call.Binding == Convention::Tuple)
    Results.insert(Results.begin(), {Value::number(Status), &Now.Op.Where});
  else if (Call.Binding != Convention::Raises)
    return Value::number(Status);
  else if (Results.size() <= 1)
    return Results.empty() ? Value::none() : Results[0].Held;
  return gather(Now, Storage::Tuple, Results);
}

Value ApiModel::apply() {
  Call.HandleValue = handleValue();
  // A handle within something else, such as a result tuple, is lost to view.
  if (Call.HandleValue.isReference())
    Now.escape(Call.HandleValue);
  SymbolInfo Info;
  Info.From = Origin::Status;
  Info.Bounds = Range::atLeast(0);
  Info.Api = &Fn;
  Info.MadeAt = &Now.Op;
  if (Fn.Does == Action::Compile)
    Info.Handle = Call.HandleValue.asSymbol();
  Call.Status = Now.newSymbol(Info);
  Call.Options = readOptions(Now, Call);
  handle();

  noticeTupleArguments(Now, Call);
  Now.Engine.notify(&Observer::onCall, Call, Path);
  readInputs();
  applyJitOptions();
  takeEffect();
  setOtherResults();
  return finish();
}

std::optional<Value> applyApi(Operation &Now, const ir::Op &Named,
                              size_t First) {
  ApiModel Model(Now, Named);
  if (!Model.bindArguments(First))
    return std::nullopt;
  return Model.apply();
}

} // namespace cujit::analysis
