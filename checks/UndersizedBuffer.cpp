// The destination may be smaller than what the call writes.
#include "checks/Check.h"
#include "lib/analysis/CompileOptions.h"
#include "llvm/Support/Path.h"

namespace cujit::checks {

using ir::Storage;

/// NVRTC lists 12 to 19 architectures, so a roomy constant is no clear fault.
static constexpr int64_t AmpleForArchitectures = 32 * sizeof(int);

static bool comesFromOutside(Origin From) {
  return From == Origin::Argument || From == Origin::Member ||
         From == Origin::Global;
}

/// Whether every symbol in the room can take a value that makes it too small.
static bool isUnderstood(const State &S, const Term &Room, Symbol Size) {
  return llvm::all_of(Room.parts(), [&](const Term::Part &P) {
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

static std::string describeRoom(const State &S, const Term &Room, Symbol Size) {
  if (Room.isConstant())
    return "holds " + std::to_string(std::max<int64_t>(Room.constant(), 0)) +
           (Room == 1 ? " byte" : " bytes");
  for (const auto &[Part, Factor] : Room.parts()) {
    const SymbolInfo &Info = S.info(Part);
    if (Info.From == Origin::Uninitialised)
      return "is sized before the size is known";
    if (Info.From != Origin::OutputSize || Part == Size)
      continue;
    if (Info.Api != S.info(Size).Api)
      return ("is sized for the " + Info.Api->Fetches->Noun).str();
    return Info.Handle == S.info(Size).Handle
               ? "is sized before the last compile"
               : "is sized for another program";
  }
  if (!Room.coefficient(Size))
    return "has a fixed size";
  return Room - Term::of(Size) == -1 ? "is one byte short"
                                     : "has less room than the reported size";
}

/// Whether the output is a log, or is empty after that compile.
static bool neverServes(const api::Output &Output, const Handle &H) {
  const OptionList *Options = H.Options.get();
  return Output.isLog() ||
         (findOption(Options, OptionKind::LinkTimeOptimise) &&
          Output.Holds != api::Content::LtoIr) ||
         (findOption(Options, OptionKind::VirtualArch) &&
          Output.Holds == api::Content::Cubin);
}

/// Why the buffer's length does not tell the room at the destination.
static llvm::StringRef doubtAbout(const Write &W, const State &S,
                                  const Object &Buffer) {
  const Value &Pointer = W.Destination.Held;
  const bool OwnsStorage =
      Buffer.Kind == Storage::Vector || Buffer.Kind == Storage::String;
  if (OwnsStorage && Pointer.isReference() && !Pointer.Raw &&
      !isPython(W.Call->At))
    return "the destination is the container itself, and not its elements";
  const bool MayBeCallers = S.world().identity(Pointer.Target).Pointer;
  if (Pointer.isReference() && !MayBeCallers &&
      S.Known.bounds(Pointer.Amount).High < 0)
    return "the destination lies before the start of the buffer";
  return "";
}

namespace {
class UndersizedBuffer : public Check {
public:
  using Check::Check;

  void onWrite(const Write &W, const State &S) override {
    if (!W.Output)
      return checkDriverLog(W, S);
    const Object *Buffer = S.objectOf(W.Destination.Held);
    std::optional<Term> Room = S.roomAt(W.Destination.Held);
    if (!Buffer || !Room || Buffer->DiedAt)
      return giveUp(W, S,
                    W.Destination.Held.isNull() ? Term(0)
                                                : W.Destination.Held.Amount);
    if (const llvm::StringRef Doubt = doubtAbout(W, S, *Buffer); !Doubt.empty())
      return Given.Output.judge(*W.Call, Verdict::Unknown, Doubt, false);
    // A string's own terminator can take the text's.
    const bool HasSpare =
        Buffer->Kind == Storage::String && W.Output->Terminated && !W.Binary;
    const Term Usable = *Room + (HasSpare ? 1 : 0);
    const Term Needed = W.Size * W.Output->elementSize();
    const Symbol Size = W.Size.asSymbol();

    if (S.Known.proves(Fact::atLeast(Usable - Needed, 0))) {
      if (!checkEmptyLog(W, S, *Buffer, Usable))
        accept(W, *Buffer);
      return;
    }
    const bool Bounded =
        llvm::any_of(S.Known.relatedTo(Size), [&](Symbol Other) {
          return S.info(Other).From != Origin::OutputSize &&
                 S.info(Other).From != Origin::Merged;
        });
    const bool Ample =
        W.Output->elementSize() > 1 &&
        S.Known.proves(Fact::atLeast(*Room, AmpleForArchitectures));
    // An object's other methods may be what sizes an empty member.
    const bool Unprepared = followsObject() && *Room == 0;
    if (!isUnderstood(S, *Room, Size) || S.isObscured(Size) || Bounded ||
        Ample || Unprepared)
      return giveUp(W, S, *Room);
    report(W, S, *Buffer, *Room);
  }

private:
  void accept(const Write &W, const Object &Buffer) const {
    const ir::Op *Sized = Buffer.SizedAt;
    if (Sized && Sized->Which == ir::Builtin::Allocate && !Sized->Name.empty())
      return Given.Output.judge(*W.Call, Verdict::Unknown,
                                "only the name of '" + Sized->Name +
                                    "' says how much it allocates",
                                false);
    Given.Output.judge(*W.Call, Verdict::Safe,
                       "it has room for the reported size", false);
  }

  void giveUp(const Write &W, const State &S, const Term &Room) const {
    const bool FromCaller =
        llvm::any_of(Room.parts(), [&](const Term::Part &P) {
          return comesFromOutside(S.info(P.first).From);
        });
    const std::string Name = nameOf(S, W.Destination.Held, "the buffer");
    std::string Reason = "nothing in view ties the size of " + Name + " to " +
                         W.Output->Query.str();
    if (FromCaller)
      Reason = "the buffer comes from a caller that is out of view";
    else if (W.Destination.Held.isNull())
      Reason = "the destination is null";
    else if (const ir::Op *Unseen =
                 unseenCallBehind(W.Destination.Held, Room, S))
      Reason = ("the size of " + Name + " depends on '" + calleeOf(*Unseen) +
                "', which " + llvm::sys::path::filename(Unseen->Where.Path) +
                " calls out of view")
                   .str();
    Given.Output.judge(*W.Call, Verdict::Unknown, Reason, FromCaller);
  }

  void report(const Write &W, const State &S, const Object &Buffer,
              const Term &Room) const {
    const Symbol Size = W.Size.asSymbol();
    const std::string Name = nameOf(S, W.Destination.Held);
    const bool OnlyReserved =
        Buffer.Reserved &&
        S.Known.proves(Fact::atLeast(*Buffer.Reserved - W.Size, 0));
    Draft Found =
        OnlyReserved
            ? draft(W.Call->At, S, Severity::Warning,
                    Name + " is reserved but not resized, so the " +
                        W.Output->Noun +
                        " lands beyond its end and is lost; use resize")
            : draft(W.Call->At, S, Severity::Error,
                    Name + " " + describeRoom(S, Room, Size) + ", so " +
                        W.Call->Fn->Name +
                        " can write past its end; size it from " +
                        W.Output->Query);
    Found.Condemns = W.Call;
    Found.note(Buffer.SizedAt, Name + " gets its size here");
    const Handle *H = handleOf(*W.Call, S);
    const SymbolInfo &Source =
        S.info(Room.parts().empty() ? NoSymbol : Room.parts()[0].first);
    const bool OfOtherOutput =
        Source.From == Origin::OutputSize && Source.Api->Fetches != W.Output;
    const ir::Op *WrongQuery = H && OfOtherOutput && Source.Handle == H->Id
                                   ? H->queryFor(Source.Api->Fetches)
                                   : nullptr;
    if (WrongQuery)
      Found.note(WrongQuery, "this is the size of the " +
                                 Source.Api->Fetches->Noun + ", not of the " +
                                 W.Output->Noun);
    if (H && Source.From == Origin::OutputSize && !OfOtherOutput &&
        Source.Generation != H->CompileStatus)
      Found.note(H->CompiledAt.At, "this compile changes the size");

    if (W.Destination.Held.Amount != 0 || W.Output->elementSize() > 1 ||
        (Buffer.ReadOnly && !Buffer.isPythonText()))
      Found.WhyNoFix = "the destination is not the start of a writable buffer";
    else if (W.Call->NamedAt && OfOtherOutput)
      Found.WhyNoFix = "this call may fetch the other output too";
    else if (OnlyReserved)
      Found.repair(
          fix::ReserveToResize{retrievalOf(W, S), spanOf(Buffer.SizedAt)});
    else
      Found.repair(fix::ResizeBuffer{
          retrievalOf(W, S), spanOf(Buffer.SizedAt), Buffer.Zeroed,
          spanOf(WrongQuery && !H->queryFor(W.Output) ? WrongQuery : nullptr),
          WrongQuery && neverServes(*Source.Api->Fetches, *H)});
    submit(std::move(Found));
  }

  /// Some libraries report size 0 for an empty log, yet write its terminator.
  bool checkEmptyLog(const Write &W, const State &S, const Object &Buffer,
                     const Term &Room) const {
    const Handle *H = handleOf(*W.Call, S);
    const bool AfterFailure = hasFailed(H, S) ||
                              (H && S.isObscured(H->CompileStatus)) ||
                              S.OtherFailure;
    if (W.Output->EmptyWrite <= W.Output->EmptySize.value_or(0) ||
        S.isObscured(W.Size.asSymbol()) ||
        (AfterFailure && W.Output->Noun.starts_with("error")) ||
        !S.Known.allows({Fact::equal(W.Size, 0), Fact::atMost(Room, 0)}))
      return false;
    // An empty vector passes null, and Python's empty buffers have a spare
    // byte.
    const bool Overflows =
        Buffer.Kind == Storage::Heap || Buffer.Kind == Storage::Array;
    const std::string Name = nameOf(S, W.Destination.Held);
    Draft Found = draft(
        W.Call->At, S, Overflows ? Severity::Error : Severity::Warning,
        "an empty log has size 0, yet " + W.Call->Fn->Name +
            " writes a terminator that " + Name +
            " has no room for; allocate one more byte or skip an empty log");
    Found.Condemns = W.Call;
    Found.Latent = !H || !H->CompiledAt;
    Found.note(Buffer.SizedAt, Name + " gets its size here");
    Found.repair(
        fix::RoomForTerminator{retrievalOf(W, S), spanOf(Buffer.SizedAt)});
    submit(std::move(Found));
    return true;
  }

  void checkDriverLog(const Write &W, const State &S) const {
    const std::optional<Term> Room = S.roomAt(W.Destination.Held);
    const Object *Buffer = S.objectOf(W.Destination.Held);
    if (!Room || Buffer->DiedAt || (followsObject() && *Room == 0) ||
        !S.Known.proves(Fact::atLeast(W.Size - *Room, 1)) ||
        (Buffer->Kind == Storage::String && W.Size - *Room == 1) ||
        (Buffer->Reserved && *Buffer->Reserved == W.Size))
      return;
    const std::string Name = nameOf(S, W.Destination.Held, "the log buffer");
    Draft Found =
        draft(W.Call->At, S, Severity::Error,
              "the size option is larger than " + Name +
                  ", so a long log overflows it; pass the buffer's own size");
    Found.note(W.SizeAt, "the size is given here")
        .note(Buffer->SizedAt, Name + " gets its size here");
    if (Room->isConstant() && W.Size.isConstant() && Room->constant() > 0)
      Found.repair(fix::ClampLogSize{W.Call->At.At->Where, spanOf(W.SizeAt),
                                     Room->constant()});
    submit(std::move(Found));
  }
};

} // namespace

std::unique_ptr<Check> makeUndersizedBuffer(const Context &Given) {
  return std::make_unique<UndersizedBuffer>(Given);
}

} // namespace cujit::checks
