// An option list has a wrong count, value or spelling.
#include "checks/Check.h"
#include "lib/api/Options.h"

namespace cujit::checks {

static llvm::StringRef explain(api::OptionFault Fault) {
  switch (Fault) {
  case api::OptionFault::OfNvcc:
    return "is an option of nvcc that NVRTC rejects; remove it";
  case api::OptionFault::MalformedTarget:
    return "names no target, so NVRTC rejects it; use the form sm_80 or "
           "compute_80";
  case api::OptionFault::TwoInOne:
    return "is two options in one string, which NVRTC rejects; pass each "
           "by itself";
  case api::OptionFault::MissingComma:
    return "is two options run together, which NVRTC rejects; put a comma "
           "between them";
  case api::OptionFault::SpaceBeforeValue:
    return "has a space before its value, which NVRTC rejects; use '='";
  case api::OptionFault::DroppedTarget:
    return "names a target that NVRTC 13 has dropped; choose the target from "
           "the device";
  case api::OptionFault::None:
    break;
  }
  return "";
}

/// Whether the string after \p Text may be its value.
static bool mayAwaitValue(llvm::StringRef Text) {
  if (Text.contains(ir::Hole))
    return api::startsOptionWithValue(Text.split(ir::Hole).first);
  if (const auto Takes = api::valueOfOption(Text))
    return Takes != api::OptionValue::None;
  return Text.starts_with("-X") && !Text.contains('=');
}

static std::vector<ir::Span> listsCountedBy(const Argument &Count,
                                            const ApiCall &Call) {
  std::vector<ir::Span> Lists;
  for (const auto &[Param, Arg] : llvm::zip(Call.Fn->Parameters, Call.Args))
    if (countOf(Call, Param.Use) == &Count)
      Lists.push_back(spanOf(Arg.Where));
  return Lists;
}

static Draft describe(const Miscount &Fault, const ApiCall &Call,
                      const Argument &List, const Argument &Count,
                      PathView Here) {
  // The bindings check the count against the list and raise.
  const bool Raises = Call.Binding == ir::Convention::Tuple;
  const std::string Name = nameOf(Here, List.Held, "the list");
  if (Fault.Is == Miscount::NotAList)
    return errorIf(!Raises, Call.At, Here,
                   Call.Fn->Name + " is given one string where it expects a "
                                   "list of them; wrap it in a list")
        .impactIf(!Raises, Impact::Corrupts)
        .note(Fault.MadeAt, "the string is made here");
  if (Fault.Is == Miscount::TooFew)
    return warning(Call.At, Here,
                   "the count is smaller than " + Name +
                       ", so its last elements are ignored; pass the number of "
                       "elements or remove them")
        .impact(Impact::Fragile)
        .strictIf(true);
  Draft Found =
      errorIf(!Raises, Call.At, Here,
              "the count is larger than " + Name + ", so " + Call.Fn->Name +
                  (Raises ? " refuses the call" : " reads past its end") +
                  "; pass the number of elements");
  if (Fault.CanLower)
    Found.repair(fix::OptionCount{spanOf(Count.Where),
                                  listsCountedBy(Count, Call), Fault.Length});
  return Found.impactIf(!Raises, Impact::Corrupts)
      .note(Fault.MadeAt, "the list is made here");
}

namespace {

class BadOption : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    for (const auto &[Param, List] : llvm::zip(Call.Fn->Parameters, Call.Args))
      if (const Argument *Count = countOf(Call, Param.Use))
        if (const auto Fault = miscountOf(Call, List, *Count, Here))
          submit(
              describe(*Fault, Call, List, *Count, Here).needs(Needs::OneCall));
    if (Call.Fn->Lib == api::Library::Nvvm && Call.Options)
      checkNvvmOptions(Call, Here);
    if (Call.Fn->Lib == api::Library::Nvrtc && Call.Options)
      checkNvrtcOptions(Call, Here);
  }

  void onJitOptions(const ApiCall &Call, llvm::ArrayRef<JitOption> Options,
                    PathView Here) override {
    for (const auto &[Key, Given] : Options) {
      const bool IsSize =
          Key == api::JitInfoLogSize || Key == api::JitErrorLogSize;
      if (api::isScalarJitOption(Key) && isAddressOfScalar(Given.Held, Here))
        submit(errorIf(IsSize, Call.At, Here,
                       IsSize ? "a log size option holds the address of the "
                                "size, which the driver takes for the size "
                                "itself and can crash on; cast the value to "
                                "void *"
                              : "a numeric option holds the address of its "
                                "value, which the driver takes for the value "
                                "itself; cast the value to void *")
                   .impact(Impact::Corrupts)
                   .note(Given.Where, "the address is passed here")
                   .repair(fix::OptionValue{Call.At.At->Where,
                                            spanOf(Given.Where)}));
      if (const ir::Op *Earlier = overwriterOf(Given.Held, Here))
        submit(warning(Call.At, Here,
                       "the log size option still holds the length that the "
                       "last call used, often 0, so this call's log is lost; "
                       "set the size again before each call")
                   .impact(Impact::Hides)
                   .note(Earlier, "this call overwrites the size"));
    }
  }

private:
  void checkNvrtcOptions(const ApiCall &Call, PathView Here) const {
    const auto Source = sourceOfOptions(Call, Here);
    if (!Source || mayExpectErrors(root()))
      return;
    llvm::StringRef Previous;
    for (const Option &Each : Call.Options->Known) {
      const api::OptionFault Fault =
          api::faultOfNvrtcOption(Each.Text, ir::Hole);
      const bool IsDropped = Fault == api::OptionFault::DroppedTarget;
      if (mayAwaitValue(std::exchange(Previous, Each.Text)) ||
          Fault == api::OptionFault::None ||
          (IsDropped && !Here.mayBeRelease(13, 0)))
        continue;
      std::string Shown = llvm::StringRef(Each.Text).split('\0').first.str();
      std::replace(Shown.begin(), Shown.end(), ir::Hole, '*');
      const bool MayBeForNvcc = Fault == api::OptionFault::OfNvcc &&
                                !isWrittenForCall(Each, Call, Here);
      submit(warning(Call.At, Here, "'" + Shown + "' " + explain(Fault))
                 .note(Each.MadeAt, "the option is written here")
                 .needs(Needs::SureCall)
                 .strictIf(IsDropped || MayBeForNvcc || Source->WasEdited));
    }
  }

  void checkNvvmOptions(const ApiCall &Call, PathView Here) const {
    for (const Option &Each : Call.Options->Known)
      if (const llvm::StringRef Text = Each.Text;
          Text.starts_with("--") && api::isNvvmOption(Text.drop_front()))
        submit(warning(Call.At, Here,
                       "libNVVM rejects this option with two dashes, so the "
                       "compile fails; use one dash")
                   .note(Each.MadeAt, "the option is written here")
                   .repair(fix::OptionSpelling{Call.At.At->Where,
                                               spanOf(Each.MadeAt)}));
  }
};

} // namespace

std::unique_ptr<Check> makeBadOption(const Setup &Given) {
  return makeCheck<BadOption>(Given);
}

} // namespace cujit::checks
