#include "lib/analysis/queries/Destinations.h"
#include "lib/analysis/CompileOptions.h"
#include "lib/analysis/State.h"
#include "lib/analysis/queries/Handles.h"
#include "lib/ir/Semantics.h"

using cujit::ir::Storage;

namespace cujit::analysis {

/// NVRTC lists 12 to 19 architectures, so a roomy constant is no clear fault.
static constexpr int64_t AmpleForArchitectures = 32 * sizeof(int);

/// Whether the output can have size 1, which is the size of empty text.
static bool mayBeOneByte(const Write &W, const State &S) {
  const Handle *H = handleOf(*W.Call, S);
  const Outcome Compile = compileOutcome(H, S);
  if (!W.Output || W.Output->EmptySize != 1 ||
      S.isObscured(W.Size.asSymbol()) || Compile.OutOfView)
    return false;
  if (W.Output->isLog())
    return !Compile.Failed;
  return H && H->CompiledAt && W.Output->Holds == api::Content::Ptx &&
         (!Compile.Succeeded || stopsAtIr(H->Options.get()));
}

static Sharer sharerOf(const Object &Buffer, const Write &W, const State &S) {
  switch (Buffer.Shares) {
  case Sharing::Constant:
    return Buffer.Kind == Storage::Bytes ? Sharer::Constant : Sharer::Nobody;
  case Sharing::IfOneByte:
    return Buffer.Kind == Storage::Bytes && mayBeOneByte(W, S) &&
                   Buffer.Length &&
                   Buffer.Length->coefficient(W.Size.asSymbol()) &&
                   S.Known.allows(
                       {Fact::equal(W.Size, 1), Fact::equal(*Buffer.Length, 1)})
               ? Sharer::OneByteObject
               : Sharer::Nobody;
  case Sharing::CopyOnWrite:
    return Sharer::CopiedString;
  case Sharing::Unshared:
    break;
  }
  return Buffer.Static && !Buffer.PerThread && !S.HoldsLock ? Sharer::OtherCalls
                                                            : Sharer::Nobody;
}

std::optional<Destination> destinationOf(const Write &W, PathView Here) {
  const Value &Pointer = W.Destination.Held;
  const Object *Buffer = Here.state().objectOf(Pointer);
  if (!Buffer)
    return std::nullopt;
  Destination Found;
  Found.Kind = Buffer->Kind;
  Found.SharedWith = sharerOf(*Buffer, W, Here.state());
  Found.MadeAt = Buffer->MadeAt;
  Found.SizedAt = Buffer->SizedAt;
  Found.ReadOnlyView = Pointer.ConstView;
  Found.ReadOnly = Buffer->ReadOnly;
  Found.IsImmutableText = Buffer->isImmutableText();
  Found.Zeroed = Buffer->Zeroed;
  Found.IsAtStart = Pointer.Amount == 0;
  Found.HasOutputSize = W.Output && Buffer->Length == W.Size;
  Found.IsCallers = Buffer->External && !Buffer->Length;
  return Found;
}

bool mayRunConcurrently(const ir::Function &Root) {
  return Root.Owner->UsesThreads ||
         (Root.Purpose != ir::Function::Main && !Root.IsLocal);
}

static bool comesFromOutside(Origin From) {
  return From == Origin::Argument || From == Origin::Member ||
         From == Origin::Global;
}

/// False for one handle that the analysis lost sight of, or that a container
/// may hold twice.
static bool areDistinctHandles(const State &S, Symbol A, Symbol B) {
  auto IsSolid = [&](Symbol H) {
    const bool IsParameter =
        S.info(H).From == Origin::Argument && !S.info(H).MadeAt;
    return S.info(H).From == Origin::Handle || IsParameter;
  };
  return IsSolid(A) && IsSolid(B);
}

/// Whether every symbol in the room can take a value that makes it too small.
static bool isUnderstood(const State &S, const Term &Bytes, Symbol Size) {
  return llvm::all_of(Bytes.parts(), [&](const Term::Part &P) {
    const SymbolInfo &Info = S.info(P.first);
    if (Info.From == Origin::OutputSize)
      return Info.Api != S.info(Size).Api ||
             Info.Handle == S.info(Size).Handle ||
             areDistinctHandles(S, Info.Handle, S.info(Size).Handle);
    const bool IsOffset =
        P.second < 0 && Info.Bounds.Low == 0 && comesFromOutside(Info.From);
    return Info.From == Origin::Merged || Info.From == Origin::Uninitialised ||
           IsOffset;
  });
}

/// Whether something that is not followed may keep the size within the room.
static bool mayBeBounded(const State &S, Symbol Size) {
  return S.isObscured(Size) ||
         llvm::any_of(S.Known.relatedTo(Size), [&](Symbol Other) {
           return S.info(Other).From != Origin::OutputSize &&
                  S.info(Other).From != Origin::Merged;
         });
}

/// Whether the room is known to hold that output of a handle that may be this
/// one, as when one loop measures an array of programs and another fetches.
static bool fitsPossibleAlias(const State &S, const Term &Bytes, Symbol Size) {
  const SymbolInfo &Own = S.info(Size);
  for (const Fact &Known : S.Known.recorded())
    for (const Symbol Other : llvm::make_first_range(Known.Subject.parts()))
      if (const SymbolInfo &Info = S.info(Other);
          Info.From == Origin::OutputSize && Info.Api == Own.Api &&
          Info.Handle != Own.Handle &&
          !areDistinctHandles(S, Info.Handle, Own.Handle) &&
          S.Known.proves(Fact::atLeast(Bytes - Term::of(Other), 0)))
        return true;
  return false;
}

static Room unknownRoom(const Value &Pointer, const Term &Bytes,
                        const State &S) {
  if (llvm::any_of(Bytes.parts(), [&](const Term::Part &P) {
        return comesFromOutside(S.info(P.first).From);
      }))
    return {Room::Unknown, Room::FromCaller};
  if (Pointer.isNull())
    return {Room::Unknown, Room::Null};
  SymbolSet Causes = S.sourcesOf(Value::number(Bytes));
  if (const Object *Buffer = S.objectOf(Pointer)) {
    if (Buffer->DiedAt)
      return {Room::Unknown, Room::Gone};
    Causes.append({Buffer->Epoch, Pointer.asSymbol()});
  }
  for (const Symbol Each : Causes)
    if (const ir::Op *At = S.info(Each).MadeAt;
        At && At->Code == ir::Opcode::Call && !At->Api && !At->Name.empty())
      return {Room::Unknown, Room::UnseenCall, 0, nullptr, At};
  return {};
}

static Room shortfall(const Write &W, const Term &Bytes, const State &S) {
  const Symbol Size = W.Size.asSymbol();
  if (Bytes.isConstant())
    return {Room::TooSmall, Room::Constant,
            std::max<int64_t>(Bytes.constant(), 0)};
  const Handle *H = handleOf(*W.Call, S);
  for (const auto &[Part, Factor] : Bytes.parts()) {
    const SymbolInfo &Info = S.info(Part);
    if (Info.From == Origin::Uninitialised)
      return {Room::TooSmall, Room::SizedTooEarly};
    if (Info.From != Origin::OutputSize || Part == Size)
      continue;
    const bool IsOwn = Info.Handle == S.info(Size).Handle;
    if (Info.Api != S.info(Size).Api)
      return {Room::TooSmall, Room::SizedForOtherOutput, 0, Info.Api->Fetches,
              H && IsOwn ? H->queryFor(Info.Api->Fetches) : nullptr};
    if (!IsOwn)
      return {Room::TooSmall, Room::SizedForOtherProgram};
    // An input came between, which may or may not change this output.
    if (Info.Generation == S.info(Size).Generation)
      return {};
    return {Room::TooSmall, Room::SizedForEarlierCompile, 0, nullptr,
            H ? H->CompiledAt.At : nullptr};
  }
  // A quotient of the size is tied to it only by a fact.
  if (!Bytes.coefficient(Size) &&
      llvm::none_of(S.Known.relatedTo(Size), [&](Symbol Other) {
        return Bytes.coefficient(Other) != 0;
      }))
    return {Room::TooSmall, Room::Fixed};
  return {Room::TooSmall,
          Bytes - W.Size == -1 ? Room::OneByteShort : Room::Short};
}

static bool mayLackRoomForEmptyLog(const Write &W, const Term &Bytes,
                                   const State &S) {
  const Handle *H = handleOf(*W.Call, S);
  const bool AfterFailure =
      hasFailed(H, S) || compileOutcome(H, S).OutOfView || S.OtherFailure;
  return W.Output->EmptyWrite > W.Output->EmptySize.value_or(0) &&
         !(AfterFailure && W.Output->Noun.starts_with("error")) &&
         S.Known.allows({Fact::equal(W.Size, 0), Fact::atMost(Bytes, 0)});
}

/// Whether a collected object is known by nothing but its bare address.
static bool isUnreferenced(const Value &Pointer, const State &S) {
  const Object &Buffer = *S.objectOf(Pointer);
  if (!Pointer.Raw || Buffer.External || Buffer.Kind == Storage::Heap ||
      Buffer.Kind == Storage::Array)
    return false;
  auto Keeps = [&](const Item &Each) {
    return Each.Held.Target == Pointer.Target && !Each.Held.Raw;
  };
  return S.Objects.forEachDifference(ObjectTable(), [&](ObjectId Holder) {
    return llvm::none_of(S.find(Holder)->Items, Keeps);
  });
}

/// Whether another thread may put its own buffer in the variable that this one
/// is read from. A buffer that is itself static is Sharer::OtherCalls.
static bool isReplaceable(const Write &W, const State &S) {
  const Value &Pointer = W.Destination.Held;
  return Pointer.Via &&
         S.world().identity(Pointer.Via).From == Origin::Global &&
         !S.find(Pointer.Via)->PerThread && !S.objectOf(Pointer)->Static &&
         !S.HoldsLock && mayRunConcurrently(*W.Call->At.In->outermost()->Fn);
}

/// A length that suffices proves nothing if it is not that of the storage.
static Room enoughRoom(const Write &W, const Term &Bytes, const State &S) {
  const Value &Pointer = W.Destination.Held;
  if (mayLackRoomForEmptyLog(W, Bytes, S))
    return {S.isObscured(W.Size.asSymbol()) ? Room::Unknown
                                            : Room::NoneForEmptyLog,
            Room::EmptyLog};
  if (Pointer.Stale ||
      (!ir::semanticsOf(*W.Call->At.In->Fn->Owner).VariablesOwnObjects &&
       isUnreferenced(Pointer, S)))
    return {Room::Unknown, Room::Stale};
  if (isReplaceable(W, S))
    return {Room::Unknown, Room::Replaceable};
  // A sum is as writable as its left operand, which is not known here.
  if (const Object &Sum = *S.objectOf(Pointer);
      Sum.Kind == Storage::Unknown && Sum.MadeAt &&
      Sum.MadeAt->Code == ir::Opcode::Binary)
    return {Room::Unknown, Room::FromCaller};
  if (const ir::Op *Sized = S.objectOf(Pointer)->SizedAt;
      Sized && Sized->Which == ir::Builtin::Allocate && !Sized->Name.empty())
    return {Room::Unknown, Room::GuessedAllocator, 0, nullptr, Sized};
  return {Room::Enough};
}

Room roomFor(const Write &W, PathView Here) {
  const State &S = Here.state();
  const Value &Pointer = W.Destination.Held;
  const Object *Buffer = S.objectOf(Pointer);
  const std::optional<Term> Bytes = S.roomAt(Pointer);
  if (!Buffer || !Bytes || Buffer->DiedAt)
    return unknownRoom(Pointer, Pointer.Amount, S);
  if ((Buffer->Kind == Storage::Vector || Buffer->Kind == Storage::String) &&
      Pointer.isReference() && !Pointer.Raw &&
      ir::semanticsOf(*W.Call->At.In->Fn->Owner).HasPointers)
    return {Room::Unknown, Room::ContainerItself};
  const bool MayBeCallers = S.world().identity(Pointer.Target).Pointer;
  if (Pointer.isReference() && !MayBeCallers &&
      S.Known.bounds(Pointer.Amount).High < 0)
    return {Room::Unknown, Room::BeforeStart};

  // A string's own terminator can take the text's.
  const bool HasSpare =
      Buffer->Kind == Storage::String && W.Output->Terminated && !W.Binary;
  const Term Usable = *Bytes + (HasSpare ? 1 : 0);
  if (S.Known.proves(
          Fact::atLeast(Usable - W.Size * W.Output->elementSize(), 0)))
    return enoughRoom(W, Usable, S);

  const Symbol Size = W.Size.asSymbol();
  const bool Ample =
      W.Output->elementSize() > 1 &&
      S.Known.proves(Fact::atLeast(*Bytes, AmpleForArchitectures));
  // An object's other methods may be what sizes an empty member.
  const bool Unprepared = Here.guessesOrder() && *Bytes == 0;
  if (!isUnderstood(S, *Bytes, Size) || mayBeBounded(S, Size) || Ample ||
      Unprepared || fitsPossibleAlias(S, *Bytes, Size))
    return unknownRoom(Pointer, *Bytes, S);
  Room Short = shortfall(W, *Bytes, S);
  if (Buffer->Reserved &&
      S.Known.proves(Fact::atLeast(*Buffer->Reserved - W.Size, 0)))
    Short.Is = Room::OnlyReserved;
  return Short;
}

std::optional<Term> overstatedRoom(const Write &W, PathView Here) {
  const State &S = Here.state();
  std::optional<Term> Bytes = S.roomAt(W.Destination.Held);
  const Object *Buffer = S.objectOf(W.Destination.Held);
  if (!Bytes || Buffer->DiedAt || (Here.guessesOrder() && *Bytes == 0) ||
      !S.Known.proves(Fact::atLeast(W.Size - *Bytes, 1)) ||
      (Buffer->Kind == Storage::String && W.Size - *Bytes == 1) ||
      Buffer->Reserved == W.Size)
    return std::nullopt;
  return Bytes;
}

} // namespace cujit::analysis
