#include "lib/analysis/Launches.h"
#include "lib/analysis/Provenance.h"
#include "lib/api/Modules.h"
#include "lib/kernel/Pointee.h"

using cujit::api::Role;
using cujit::ir::Storage;
using cujit::kernel::HostValue;
using cujit::kernel::Pointee;

namespace cujit::analysis {

/// The keys of `extra`, in CUDA and HIP alike; anything else ends the list.
static constexpr int64_t BufferPointerKey = 1;
static constexpr int64_t BufferSizeKey = 2;

Value typed(Operation &Now) {
  Value Pointer = Now.arg(0);
  Pointer.TypedAt = &Now.Op;
  Pointer.WasLaunched = false;
  if (const Object *Cell = Now.Path.find(Pointer.Via);
      Cell && Cell->Items.empty() && Pointer.asSymbol())
    if (const ir::Op *Writer = Now.Path.info(Cell->Epoch).MadeAt)
      Pointer.IsOnDevice = api::allocatesOnDevice(calleeOf(*Writer));
  return Pointer;
}

static std::optional<int64_t> constantAt(const State &S, ObjectId Id) {
  const Object *Cell = S.find(Id);
  if (!Cell || Cell->Kind != Storage::Cell || Cell->Items.size() != 1)
    return std::nullopt;
  return Cell->Items[0].Held.asConstant();
}

/// The end of the block whose variable \p Pointer refers to, if no call that
/// is under way is in that block.
static ir::Span endOfStorage(const Operation &Now, const Value &Pointer) {
  if (Now.Path.world().GuessesOrder)
    return {};
  if (const Object *Target = Now.Path.find(Pointer.Target);
      Target && Target->DiedAt)
    return Target->DiedAt->Where;
  if (!Pointer.TypedAt || !Pointer.TypedAt->NameAt.isValid())
    return {};
  const ir::Span &Block = Pointer.TypedAt->NameAt;
  for (Place At = Now.place(); At.At; At = {At.In->CallSite, At.In->Caller})
    if (!At.In->Fn->Where.contains(At.At->Where) ||
        Block.contains(At.At->Where))
      return {};
  return {Block.Path, Block.End - 1, Block.End};
}

static HostValue stored(const Pointee::Field &Field) {
  HostValue Result;
  Result.Is = Field.Own.isKnown() ? HostValue::Stored : HostValue::Unknown;
  Result.Of = Field.Own;
  Result.Pointee = Field.Target;
  return Result;
}

/// What \p Pointer is sure to point to.
static std::optional<Pointee> targetOf(const State &S, const Value &Pointer) {
  if (!Pointer.TypedAt)
    return std::nullopt;
  Pointee Target = Pointee::decode(Pointer.TypedAt->Name);
  const Object *O = S.find(Pointer.Target);
  const bool IsWhole = O && Pointer.Amount == 0 &&
                       (O->Kind == Storage::Cell || O->Kind == Storage::Record);
  if (Target.Is == Pointee::Number ? Pointer.isNumber() && !Pointer.isNull()
                                   : Target.Is == Pointee::Address || IsWhole)
    return Target;
  return std::nullopt;
}

static HostValue argumentAt(const Operation &Now, const Item &Element) {
  const Value &Pointer = Element.Held;
  const std::optional<Pointee> Target = targetOf(Now.Path, Pointer);
  HostValue Result;
  if (Pointer.IsOnDevice || (Target && Target->Is == Pointee::Number)) {
    Result.Is = HostValue::NotItsAddress;
  } else if (Target) {
    Result = stored(Target->Whole);
    if (Result.Of.Is != kernel::Type::Floating)
      Result.Integer = constantAt(Now.Path, Pointer.Target);
  }
  if (Element.Where)
    Result.Where = *Element.Where;
  Result.FreedAt = endOfStorage(Now, Pointer);
  return Result;
}

/// The elements that are sure to be where they are listed.
static llvm::ArrayRef<Item> placedItems(const State &S, const Value &List) {
  const Object *O = S.objectOf(List);
  const Term Offset = List.isReference() ? List.Amount : Term(0);
  if (!O || O->HasOptionalItems || (O->isGrowable() && O->Epoch) ||
      !Offset.isConstant() ||
      static_cast<size_t>(Offset.constant()) > O->Items.size())
    return {};
  return llvm::ArrayRef(O->Items)
      .drop_front(Offset.constant())
      .take_until(
          [](const Item &Each) { return Each.Held.Is == Value::Unset; });
}

/// Whether nothing has been put in the list but its items.
static bool isAllListed(const State &S, ObjectId Id) {
  const Object &List = *S.find(Id);
  if (List.Length == Term(static_cast<int64_t>(List.Items.size())))
    return true;
  if (List.External || List.Static || S.world().identity(Id).Parent)
    return false;
  return List.Zeroed || (!List.Epoch && List.Kind != Storage::Unknown);
}

static void readAddresses(Operation &Now, const Value &List,
                          kernel::Launch &Into) {
  llvm::ArrayRef<Item> Given = placedItems(Now.Path, List);
  if (Given.empty())
    return;
  const ObjectId Id = Now.Path.idOf(List);
  Into.HasAllArguments = Given.end() == Now.Path.find(Id)->Items.end() &&
                         isAllListed(Now.Path, Id);
  while (!Given.empty() && Given.back().Held.isNull())
    Given = Given.drop_back();
  // What an earlier launch left after the new ones may be meant for it alone.
  auto IsOld = [](const Item &Each) { return Each.Held.WasLaunched; };
  if (!llvm::all_of(Given, IsOld))
    for (; IsOld(Given.back()); Given = Given.drop_back())
      Into.HasAllArguments = false;
  // An unknown value at the end may be a null that closes the list.
  for (; !Given.empty() && Given.back().Held.isNumber() &&
         !Given.back().Held.TypedAt;
       Given = Given.drop_back())
    Into.HasAllArguments = false;
  for (const Item &Element : Given)
    Into.Arguments.push_back(argumentAt(Now, Element));
  for (Item &Element : Now.Path.edit(Id).Items)
    Element.Held.WasLaunched = true;
  // A loop that only launches does not change the list.
  Now.Path.world().Written.pop_back();
}

static void readBuffer(const Operation &Now, const Value &Extra,
                       kernel::Launch &Into) {
  Into.Through = kernel::Interface::Buffer;
  const Item *Buffer = nullptr;
  for (llvm::ArrayRef<Item> Rest = placedItems(Now.Path, Extra);
       Rest.size() >= 2; Rest = Rest.drop_front(2)) {
    if (Rest[0].Held.asConstant() == BufferPointerKey)
      Buffer = &Rest[1];
    else if (Rest[0].Held.asConstant() == BufferSizeKey)
      Into.BufferSize = constantAt(Now.Path, Rest[1].Held.Target);
    else
      break;
  }
  if (!Buffer)
    return;
  const std::optional<Pointee> Target = targetOf(Now.Path, Buffer->Held);
  // The buffer may start at a field and go on past it.
  if (!Target || Target->Whole.Own.Is != kernel::Type::Record ||
      Into.BufferSize > int64_t{Target->Whole.Own.Size})
    return;
  for (const Pointee::Field &Field : Target->Fields) {
    HostValue &Added = Into.Arguments.emplace_back(stored(Field));
    Added.Offset = Field.Offset;
    Added.FreedAt = endOfStorage(Now, Buffer->Held);
    if (Buffer->Where)
      Added.Where = *Buffer->Where;
  }
  Into.HasAllArguments = true;
}

static void readShape(Operation &Now, const ApiCall &Call,
                      kernel::Launch &Into) {
  static constexpr llvm::StringRef Fields[] = {
      "gridDimX",  "gridDimY",  "gridDimZ",      "blockDimX",
      "blockDimY", "blockDimZ", "sharedMemBytes"};
  State &S = Now.Path;
  const Argument *Config = Call.argument(Role::LaunchConfig);
  for (const auto &[Index, Field] : llvm::enumerate(Fields)) {
    std::optional<int64_t> Size;
    if (!Config)
      Size = Call.Args[1 + Index].Held.asConstant();
    else if (const ObjectId Id = S.idOf(Config->Held))
      Size = constantAt(S, S.world().field(Id, 0, Field));
    // After a failure, or in a guessed order, a zero may be a value never set.
    if (Size < 0 || (Size == 0 && (S.OtherFailure || S.world().GuessesOrder)))
      continue;
    if (Index == std::size(Fields) - 1)
      Into.SharedBytes = Size;
    else
      (Index < 3 ? Into.Grid : Into.Block)[Index % 3] = Size;
  }
}

/// In a guessed order of methods, whether no other order gives another kernel.
static bool isOnlyLookup(const Operation &Now, const Handle &Kernel) {
  const Activation *Method = Kernel.CreatedAt.In->outermost();
  if (Method == Now.Scope.Call->outermost())
    return true;
  if (Method != Kernel.CreatedAt.In &&
      Method->Fn->Purpose != ir::Function::Constructor)
    return false;
  bool HasOther = false;
  for (const ir::Function &Fn : Method->Fn->Owner->functions())
    if (Fn.Class == Method->Fn->Class && &Fn != Kernel.CreatedAt.In->Fn)
      Fn.forEachOp([&](const ir::Op &O) {
        HasOther |= O.Api && O.Api->position(Role::KernelName) &&
                    O.Api->position(Role::KernelOut);
      });
  return !HasOther;
}

static bool hasDefaultLimit(const State &S, const Handle &Kernel,
                            const Value &Given) {
  const Handle *Module = S.findHandle(Kernel.Within);
  const Object *Cell = S.find(Given.Via);
  return Module && Module->CreatedAt && !Module->Escaped &&
         !Module->IsConfigured && !S.world().GuessesOrder &&
         !(Cell && Cell->External) &&
         llvm::none_of(S.Handles, [&](const Handle &H) {
           return H.Is == Handle::Kernel && H.Within == Module->Id && H.Escaped;
         });
}

void launch(Operation &Now, const ApiCall &Call) {
  State &S = Now.Path;
  const Value &Given = Call.argument(Role::Kernel)->Held;
  const Handle *Kernel = S.findHandle(Given.asSymbol());
  if (!Now.language().HasPointers)
    return;
  kernel::Launch Made;
  static_cast<kernel::Call &>(Made) = describeCall(Call);
  Made.Api = Call.Fn->Name.str();
  Made.IsHip = Call.Fn->Lib == api::Library::HipRuntime;
  Made.Kernel.Name.assign(1, ir::Hole);
  if (!Kernel || !Kernel->Code) {
    Made.Kernel.WhyUnknown = nameOf(S, Given, "the kernel") +
                             " does not come from one lookup in view";
  } else if (!Kernel->Code->Found) {
    Made.Kernel.WhyUnknown = Kernel->Code->WhyUnknown;
  } else if (!isOnlyLookup(Now, *Kernel)) {
    Made.Kernel.WhyUnknown = "the kernel depends on the order of the calls";
  } else {
    Made.Kernel = *Kernel->Code->Found;
    Made.HasDefaultSharedLimit = hasDefaultLimit(S, *Kernel, Given);
  }
  readShape(Now, Call, Made);
  const Value &List = Call.argument(Role::KernelParams)->Held;
  const Argument *Extra = Call.argument(Role::Extra);
  if (!List.isNull())
    readAddresses(Now, List, Made);
  else if (Extra && !Extra->Held.isNull())
    readBuffer(Now, Extra->Held, Made);
  else
    Made.HasAllArguments = true;
  Now.Engine.notify(&Observer::onLaunch, Made, S);
}

} // namespace cujit::analysis
