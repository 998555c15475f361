// The verdicts safe and unknown. A check's draft makes a site faulty.
#include "checks/Check.h"
#include "llvm/Support/Path.h"

namespace cujit::checks {

static std::string causeOfDoubt(const Room &Fit, const Write &W,
                                PathView Here) {
  const std::string Name = nameOf(Here, W.Destination.Held);
  switch (Fit.Why) {
  case Room::FromCaller: {
    const auto Buffer = destinationOf(W, Here);
    return (Buffer && Buffer->SizedAt ? "the size of " + Name : "the buffer") +
           " comes from a caller that is out of view";
  }
  case Room::Null:
    return "the destination is null";
  case Room::Gone:
    return "the storage of " + Name + " is gone by now";
  case Room::Stale:
    return "the storage of " + Name +
           " may have been moved or freed since the pointer was taken";
  case Room::Replaceable:
    return Name + " is reached through a global without a lock, so a "
                  "concurrent call may replace it";
  case Room::GuessedAllocator:
    return ("only the name of '" + calleeOf(*Fit.Culprit) +
            "' says how much it allocates")
        .str();
  case Room::EmptyLog:
    return Name + " has no room for an empty log's terminator, unless code out "
                  "of view tests the size";
  case Room::ContainerItself:
    return "the destination is the container itself, and not its elements";
  case Room::BeforeStart:
    return "the destination lies before the start of the buffer";
  case Room::UnseenCall:
    return ("the size of " + Name + " depends on '" + calleeOf(*Fit.Culprit) +
            "', which " + llvm::sys::path::filename(Fit.Culprit->Where.Path) +
            " calls out of view")
        .str();
  default:
    return "nothing in view ties the size of " + Name + " to " +
           W.Output->Query.str();
  }
}

namespace {

class Verdicts : public Observer {
public:
  explicit Verdicts(Sink &Output) : Output(Output) {}

  void onWrite(const Write &W, PathView Here) override {
    if (!W.Output)
      return;
    const Room Fit = roomFor(W, Here);
    if (Fit.Is == Room::Enough)
      Output.judge(*W.Call, Verdict::Safe, "it has room for the reported size",
                   /*Latent=*/false);
    else if (Fit.Is == Room::Unknown)
      Output.judge(*W.Call, Verdict::Unknown, causeOfDoubt(Fit, W, Here),
                   Fit.Why == Room::FromCaller || Fit.Why == Room::Replaceable);
  }

private:
  Sink &Output;
};

} // namespace

std::unique_ptr<Observer> makeVerdicts(Sink &Output) {
  return std::make_unique<Verdicts>(Output);
}

} // namespace cujit::checks
