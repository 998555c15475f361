// The destination may be smaller than what the call writes.
#include "checks/Check.h"

namespace cujit::checks {

using ir::Storage;

static std::string describe(const Room &Fit) {
  switch (Fit.Why) {
  case Room::Constant:
    return "holds " + std::to_string(Fit.Bytes) +
           (Fit.Bytes == 1 ? " byte" : " bytes");
  case Room::Fixed:
    return "has a fixed size";
  case Room::SizedTooEarly:
    return "is sized before the size is known";
  case Room::SizedForOtherOutput:
    return ("is sized for the " + Fit.OtherOutput->Noun).str();
  case Room::SizedForOtherProgram:
    return "is sized for another program";
  case Room::SizedForEarlierCompile:
    return "is sized before the last compile";
  case Room::OneByteShort:
    return "is one byte short";
  default:
    return "has less room than the reported size";
  }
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

static void repair(Draft &Found, const Write &W, const Destination &Buffer,
                   const Room &Fit, PathView Here) {
  const Handle *H = handleOf(*W.Call, Here);
  const ir::Op *WrongQuery = Fit.OtherOutput ? Fit.Culprit : nullptr;
  if (!Buffer.IsAtStart || W.Output->elementSize() > 1 ||
      (Buffer.ReadOnly && !Buffer.IsImmutableText))
    Found.WhyNoFix = "the destination is not the start of a writable buffer";
  else if (W.Call->NamedAt && Fit.OtherOutput)
    Found.WhyNoFix = "this call may fetch the other output too";
  else if (Fit.Is == Room::OnlyReserved)
    Found.repair(
        fix::ReserveToResize{retrievalOf(W, Here), spanOf(Buffer.SizedAt)});
  else
    Found.repair(fix::ResizeBuffer{
        retrievalOf(W, Here), spanOf(Buffer.SizedAt), Buffer.Zeroed,
        spanOf(WrongQuery && !H->queryFor(W.Output) ? WrongQuery : nullptr),
        WrongQuery && neverServes(*Fit.OtherOutput, *H)});
}

namespace {

class UndersizedBuffer : public Check {
public:
  using Check::Check;

  void onWrite(const Write &W, PathView Here) override {
    const auto Buffer = destinationOf(W, Here);
    if (!Buffer)
      return;
    if (!W.Output)
      return checkDriverLog(W, *Buffer, Here);
    const Room Fit = roomFor(W, Here);
    if (Fit.Is == Room::NoneForEmptyLog)
      reportEmptyLog(W, *Buffer, Here);
    else if (Fit.Is == Room::TooSmall || Fit.Is == Room::OnlyReserved)
      report(W, *Buffer, Fit, Here);
  }

private:
  void report(const Write &W, const Destination &Buffer, const Room &Fit,
              PathView Here) const {
    const std::string Name = nameOf(Here, W.Destination.Held);
    Draft Found =
        Fit.Is == Room::OnlyReserved
            ? warning(W.Call->At, Here,
                      Name + " is reserved but not resized, so the " +
                          W.Output->Noun +
                          " lands beyond its end and is lost; use resize")
            : error(W.Call->At, Here,
                    Name + " " + describe(Fit) + ", so " + W.Call->Fn->Name +
                        " can write past its end; size it from " +
                        W.Output->Query);
    Found.note(Buffer.SizedAt, Name + " gets its size here");
    if (Fit.OtherOutput)
      Found.note(Fit.Culprit, "this is the size of the " +
                                  Fit.OtherOutput->Noun + ", not of the " +
                                  W.Output->Noun);
    else
      Found.note(Fit.Culprit, "this compile changes the size");
    repair(Found, W, Buffer, Fit, Here);
    submit(Found.condemn(*W.Call));
  }

  void reportEmptyLog(const Write &W, const Destination &Buffer,
                      PathView Here) const {
    // An empty vector passes null, and Python's empty buffers have a spare
    // byte.
    const bool Overflows =
        Buffer.Kind == Storage::Heap || Buffer.Kind == Storage::Array;
    const std::string Name = nameOf(Here, W.Destination.Held);
    const Handle *H = handleOf(*W.Call, Here);
    submit(errorIf(Overflows, W.Call->At, Here,
                   "an empty log has size 0, yet " + W.Call->Fn->Name +
                       " writes a terminator that " + Name +
                       " has no room for; allocate one more byte or skip an "
                       "empty log")
               .note(Buffer.SizedAt, Name + " gets its size here")
               .repair(fix::RoomForTerminator{retrievalOf(W, Here),
                                              spanOf(Buffer.SizedAt)})
               .impactIf(!Overflows, Impact::Fragile)
               .latentIf(!H || !H->CompiledAt)
               .condemn(*W.Call));
  }

  void checkDriverLog(const Write &W, const Destination &Buffer,
                      PathView Here) const {
    const std::optional<Term> Bytes = overstatedRoom(W, Here);
    if (!Bytes)
      return;
    const std::string Name = nameOf(Here, W.Destination.Held, "the log buffer");
    Draft Found =
        error(W.Call->At, Here,
              "the size option is larger than " + Name +
                  ", so a long log overflows it; pass the buffer's own size");
    if (Bytes->isConstant() && W.Size.isConstant() && Bytes->constant() > 0)
      Found.repair(fix::ClampLogSize{W.Call->At.At->Where, spanOf(W.SizeAt),
                                     Bytes->constant()});
    submit(Found.note(W.SizeAt, "the size is given here")
               .note(Buffer.SizedAt, Name + " gets its size here"));
  }
};

} // namespace

std::unique_ptr<Check> makeUndersizedBuffer(const Setup &Given) {
  return makeCheck<UndersizedBuffer>(Given);
}

} // namespace cujit::checks
