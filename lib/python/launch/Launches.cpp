// The calls that launch a kernel, and what they give it.
#include "lib/python/launch/Arrays.h"
#include "lib/python/launch/Interpreter.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using cujit::kernel::HostValue;
using cujit::kernel::Interface;
using cujit::kernel::Launch;

namespace cujit::python::launch {

static HostValue::Kind hostKindOf(const Value &Given) {
  static constexpr std::pair<Value::Kind, HostValue::Kind> Kinds[] = {
      {Value::None, HostValue::None},
      {Value::Bool, HostValue::PythonBool},
      {Value::Int, HostValue::PythonInt},
      {Value::Float, HostValue::PythonFloat},
      {Value::Complex, HostValue::PythonComplex},
      {Value::Scalar, HostValue::NumPyScalar},
      {Value::Ctypes, HostValue::Ctypes},
      {Value::DeviceMemory, HostValue::DeviceMemory}};
  static constexpr HostValue::Kind ByLibrary[] = {
      HostValue::Unknown, HostValue::HostArray, HostValue::CuPyArray,
      HostValue::GpuArray, HostValue::Tensor};
  for (const auto &[Own, Host] : Kinds)
    if (Given.Is == Own)
      return Host;
  return Given.Is == Value::Array ? ByLibrary[static_cast<size_t>(Given.From)]
                                  : HostValue::Unknown;
}

static HostValue hostValue(const Value &Given) {
  HostValue Made;
  Made.Is = hostKindOf(Given);
  Made.Where = Given.Where;
  if (Made.Is == HostValue::Unknown)
    return Made;
  Made.Of = Given.Of;
  if (Given.Copied)
    Made.Pointee = *Given.Copied;
  (Given.Is == Value::Array ? Made.Elements : Made.Integer) = Given.Integer;
  Made.Real = Given.Real;
  if (Given.Real == 0.0)
    Made.Integer = 0;
  Made.IsAddress = Given.IsAddress;
  Made.IsNotNegative = Given.IsNotNegative;
  return Made;
}

/// \p Given as the interface converts it to a declared type.
static HostValue converted(const Value &Given, Type To) {
  HostValue Made = hostValue(Given);
  Made.ConvertedFrom = Made.Is;
  Made.Is = HostValue::Stored;
  Made.Of = To;
  return Made;
}

static void addArguments(Launch &Made, llvm::ArrayRef<Value> Given,
                         bool IsAll) {
  for (const Value &Each : Given)
    Made.Arguments.push_back(hostValue(Each));
  Made.HasAllArguments = IsAll;
}

static kernel::Extents extentsOf(const Value &Given) {
  if (Given.constant())
    return {Given.constant(), 1, 1};
  kernel::Extents Made;
  if (Given.items() && Given.items()->size() <= 3)
    for (size_t Axis = 0; Axis < 3; ++Axis)
      Made[Axis] =
          Axis < Given.items()->size() ? (*Given.items())[Axis].constant() : 1;
  return Made;
}

static std::optional<int64_t> bytesOf(const Arguments &Given, size_t Index,
                                      StringRef Keyword) {
  return Given.lacks(Index, Keyword) ? 0 : Given.get(Index, Keyword).constant();
}

Launch Interpreter::startLaunch(const Value &Kernel, StringRef Api,
                                Interface Through) {
  Launch Made;
  Made.Api = Api;
  Made.Through = Through;
  Made.HasDefaultSharedLimit = Kernel.Is == Value::Kernel;
  if (Kernel.Is == Value::Kernel) {
    Made.Kernel = Kernel.Ref->Code;
  } else {
    Made.Kernel.Name = ir::Hole;
    Made.Kernel.WhyUnknown = "the kernel comes from code that is not in view";
  }
  return Made;
}

void Interpreter::record(Launch Made, Ast Call) {
  if (!describe(Made, Call))
    return;
  const StringRef Preferred =
      Made.Through == Interface::CuPy ? "cupy" : "numpy";
  for (const Frame *Scope = F; Scope; Scope = Scope->Outer)
    for (const auto &[Name, Bound] : Scope->Ever)
      if ((Bound.names(Preferred) ||
           (Made.NumPy.empty() &&
            (Bound.names("numpy") || Bound.names("cupy")))) &&
          !Bound.MayBeNone && lookUp(Name).names(Bound.Name))
        Made.NumPy = Name;
  Found.Launches.push_back(std::move(Made));
}

void Interpreter::launchKernel(const Value &Kernel, const Arguments &Given,
                               Ast Call) {
  const Interface Through = Kernel.Ref->Through;
  Launch Made = startLaunch(Kernel, Kernel.Ref->Api, Through);
  if (Through == Interface::CuPy) {
    Made.Grid = extentsOf(Given.get(0, "grid"));
    Made.Block = extentsOf(Given.get(1, "block"));
    Made.SharedBytes = bytesOf(Given, 3, "shared_mem");
    if (const Value List = Given.get(2, "args"); List.isSequence())
      addArguments(Made, List.Ref->Items, List.Ref->IsComplete);
  } else if (Through == Interface::PyCuda) {
    Made.Grid = extentsOf(Given.get(ByKeyword, "grid"));
    Made.Block = extentsOf(Given.get(ByKeyword, "block"));
    Made.SharedBytes = bytesOf(Given, ByKeyword, "shared");
    addArguments(Made, Given.Positional, Given.HasAllPositional);
  } else {
    return;
  }
  record(std::move(Made), Call);
}

static std::optional<std::vector<Type>> formatOf(const Value &Format) {
  std::vector<Type> Types;
  if (const std::optional<StringRef> Codes = Format.exactText())
    for (const char Code : *Codes)
      Types.push_back(structType(Code));
  else if (!Format.items())
    return std::nullopt;
  for (const Value &Each : Format.items() ? llvm::ArrayRef(*Format.items())
                                          : llvm::ArrayRef<Value>()) {
    const StringRef Code = Each.exactText().value_or("");
    // PyCUDA takes whatever is not one of NumPy's numbers for a pointer.
    const bool IsNumber =
        Each.Name.starts_with("numpy.") && dtypeOf(Each).Is != Type::Bool &&
        !Each.names("numpy.int") && !Each.names("numpy.float");
    Types.push_back(Code.size() == 1         ? structType(Code.front())
                    : IsNumber               ? dtypeOf(Each)
                    : Each.Is == Value::None ? Type::pointer()
                                             : Type());
  }
  if (!llvm::all_of(Types, [](Type Each) { return Each.isKnown(); }))
    return std::nullopt;
  return Types;
}

void Interpreter::prepare(Object &Kernel, const Value &Format) {
  const auto Types = formatOf(Format);
  const bool IsCertain = isCertain(Kernel);
  const bool Differs = Kernel.Preparations++ != 0 && Kernel.Prepared != Types;
  Kernel.Prepared = Differs && !IsCertain ? std::nullopt : Types;
}

void Interpreter::launchPrepared(const Value &Kernel, StringRef Name,
                                 const Arguments &Given, Ast Call) {
  Launch Made = startLaunch(Kernel, Kernel.Ref->Api, Interface::PyCudaPrepared);
  // An old form has no block, which `prepare` was given.
  const bool HasBlock = Given.get(1).Is == Value::Tuple;
  Made.Grid = extentsOf(Given.get(0));
  Made.Block = extentsOf(HasBlock ? Given.get(1) : Value());
  Made.SharedBytes = bytesOf(Given, ByKeyword, "shared_size");
  NeedsAnotherRound |= Kernel.Ref->MadeAt < RootStart;
  if (Kernel.Ref->Prepared) {
    size_t Next = Name == "prepared_async_call" ? 3 : 2;
    const bool Matches =
        Given.Positional.size() == Next + Kernel.Ref->Prepared->size();
    for (const Type Declared : *Kernel.Ref->Prepared)
      Made.Arguments.push_back(
          converted(Matches ? Given.get(Next++) : Value(), Declared));
    // With fewer values than its format has, the call fails.
    if (!Matches && HasBlock && Given.HasAllPositional &&
        Given.Positional.size() >= Next)
      Made.Arguments.resize(
          std::min(Made.Arguments.size(), Given.Positional.size() - Next));
    Made.HasAllArguments = true;
  }
  record(std::move(Made), Call);
}

void Interpreter::launchCore(const Arguments &Given, Ast Call) {
  // Before 0.2 the kernel came first, and the stream with the configuration.
  const bool IsOld = Given.get(0).Is == Value::Kernel;
  Launch Made = startLaunch(Given.get(IsOld ? 0 : 2), "cuda.core.launch",
                            Interface::Core);
  if (const Value Config = Given.get(1); Config.Is == Value::Settings) {
    Arguments Fields;
    Fields.HasAllKeywords = Config.Ref->IsComplete;
    for (const auto &[Name, Each] : Config.Ref->Entries)
      Fields.Keywords[Name] = Each;
    Made.Grid = extentsOf(Fields.get(0, "grid"));
    Made.Block = extentsOf(Fields.get(ByKeyword, "block"));
    Made.SharedBytes = bytesOf(Fields, ByKeyword, "shmem_size");
  }
  if (const size_t First = IsOld ? 2 : 3; Given.Positional.size() >= First)
    addArguments(Made, llvm::ArrayRef(Given.Positional).drop_front(First),
                 Given.HasAllPositional);
  record(std::move(Made), Call);
}

bool Interpreter::isReachable(const Lifetime &Life) const {
  llvm::SmallVector<const Value *> Left;
  for (const Frame *Running : Stack)
    for (const Frame *Scope = Running; Scope; Scope = Scope->Outer)
      for (const auto &Each : Scope->IsRunning ? Scope->Locals : Scope->Ever)
        Left.push_back(&Each.second);
  llvm::SmallPtrSet<const Object *, 8> Seen;
  while (!Left.empty()) {
    const Value &Next = *Left.pop_back_val();
    if (Next.Life.get() == &Life)
      return true;
    if (Next.Is == Value::Interior)
      Left.push_back(Next.Target.get());
    if (Next.Ref && Seen.insert(Next.Ref).second) {
      for (const Value &Item : Next.Ref->Items)
        Left.push_back(&Item);
      for (const auto &Entry : Next.Ref->Entries)
        Left.push_back(&Entry.second);
    }
  }
  return false;
}

void Interpreter::addAddresses(Launch &Made, const Object &List) {
  for (const Value &Address : List.Items) {
    HostValue &Item = Made.Arguments.emplace_back();
    if (Address.IsOnDevice) {
      Item.Is = HostValue::NotItsAddress;
      Item.IsAddress = true;
    } else if (const Value *Held = Address.Target.get()) {
      const bool IsOne = Held->Is == Value::Ctypes ||
                         (Held->Is == Value::Array && Held->Integer == 1);
      Item = converted({}, IsOne ? Held->Of : Type());
      // An address is kept in an integer.
      const Value &Content = Held->Ref && Held->Ref->Items.size() == 1
                                 ? Held->Ref->Items[0]
                                 : *Held;
      Item.IsAddress = Content.IsAddress;
      if (List.MadeAt >= RootStart && Held->Life && !Held->Life->MayBeHeld &&
          !isReachable(*Held->Life))
        Item.FreedAt = Held->Life->DroppedAt.isValid() ? Held->Life->DroppedAt
                                                       : Address.Where;
    }
    Item.Where = Address.Where;
  }
  Made.HasAllArguments = List.IsComplete;
}

/// One of the values of the bindings' tuple, with its type.
static HostValue declared(const Value &Given, const Value &As) {
  const Type To = As.Is == Value::External ? ctypeOf(As.Name) : Type();
  HostValue Made = converted(Given, To);
  if (Given.Is == Value::DeviceMemory && As.Is == Value::None)
    Made.Of = Type::pointer();
  else if (Given.Is == Value::DeviceMemory && To.Is == Type::Pointer &&
           Given.Name == "CUdeviceptr")
    Made.Is = HostValue::NotItsAddress;
  else if (Given.Is == Value::Ctypes && As.Is == Value::None)
    Made.Of = Given.Of;
  return Made;
}

void Interpreter::launchBinding(StringRef Name, const Arguments &Given,
                                Ast Call) {
  const bool IsEx = Name.ends_with("Ex");
  Launch Made =
      startLaunch(Given.get(IsEx ? 1 : 0, "f"), Name, Interface::Addresses);
  Made.IsHip = Name.starts_with("hip");
  for (size_t Axis = 0; Axis < 3 && !IsEx; ++Axis) {
    const std::string Ending = std::string("Dim") + "XYZ"[Axis];
    Made.Grid[Axis] = Given.get(1 + Axis, "grid" + Ending).constant();
    Made.Block[Axis] = Given.get(4 + Axis, "block" + Ending).constant();
    Made.SharedBytes = Given.get(7, "sharedMemBytes").constant();
  }
  const size_t Last = IsEx ? 2 : 9;
  Value List = Given.get(Last, "kernelParams");
  const Value Extra = Given.get(Last + 1, "extra");
  auto IsNull = [](const Value &Each) {
    return Each.Is == Value::None || Each.constant() == 0;
  };
  if (List.Target && List.Is != Value::Function)
    List = Value(*List.Target);
  const std::vector<Value> *Pair = List.items();
  if (IsNull(List) && Made.IsHip && Extra.isSequence()) {
    Made.Through = Interface::HipTuple;
    addArguments(Made, Extra.Ref->Items, Extra.Ref->IsComplete);
  } else if (IsNull(List)) {
    Made.HasAllArguments = IsNull(Extra);
  } else if (List.Is == Value::Array && List.Ref) {
    addAddresses(Made, *List.Ref);
  } else if (Pair && Pair->size() == 2 && (*Pair)[0].isSequence() &&
             !Made.IsHip) {
    Made.Through = Interface::BindingsTuple;
    const Value &Types = (*Pair)[1];
    for (const auto &[Index, Each] : llvm::enumerate((*Pair)[0].Ref->Items))
      Made.Arguments.push_back(
          declared(Each, Types.isSequence() && Index < Types.Ref->Items.size()
                             ? Types.Ref->Items[Index]
                             : Value()));
    Made.HasAllArguments = (*Pair)[0].Ref->IsComplete;
  }
  record(std::move(Made), Call);
}

} // namespace cujit::python::launch
