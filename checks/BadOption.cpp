// An option list has a wrong count, value or spelling.
#include "checks/Check.h"
#include "lib/api/Hints.h"
#include "lib/api/Options.h"

namespace cujit::checks {

using api::Role;
using ir::Storage;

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

namespace {

class BadOption : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, const State &S) override {
    for (const auto &[Param, Arg] : llvm::zip(Call.Fn->Parameters, Call.Args)) {
      if (Param.Use == Role::Options && Call.argument(Role::OptionCount))
        checkList(Call, S, Arg, *Call.argument(Role::OptionCount));
      else if (Param.Use == Role::Headers && Call.argument(Role::HeaderCount))
        checkList(Call, S, Arg, *Call.argument(Role::HeaderCount));
      else if ((Param.Use == Role::JitKeys || Param.Use == Role::JitValues) &&
               Call.argument(Role::JitCount))
        checkList(Call, S, Arg, *Call.argument(Role::JitCount));
    }
    if (Call.Fn->Lib == api::Library::Nvvm && Call.Options)
      checkSpelling(Call, S);
    if (Call.Fn->Lib == api::Library::Nvrtc && Call.Options)
      checkNvrtcOptions(Call, S);
  }

  void onJitOptions(const ApiCall &Call, llvm::ArrayRef<JitOption> Options,
                    const State &S) override {
    for (const auto &[Key, Given] : Options) {
      const Object *Pointee = S.find(Given.Held.Target);
      const bool IsAddress = Pointee && (Pointee->Kind == Storage::Cell ||
                                         Pointee->Kind == Storage::Box);
      if (api::isScalarJitOption(Key) && IsAddress) {
        const bool IsSize =
            Key == api::JitInfoLogSize || Key == api::JitErrorLogSize;
        Draft Found =
            draft(Call.At, S, IsSize ? Severity::Error : Severity::Warning,
                  IsSize ? "a log size option holds the address of the size, "
                           "which the driver takes for the size "
                           "itself and can crash on; cast the value to void *"
                         : "a numeric option holds the address of its value, "
                           "which the driver takes for the "
                           "value itself; cast the value to void *");
        Found.note(Given.Where, "the address is passed here");
        Found.repair(fix::OptionValue{Call.At.At->Where, spanOf(Given.Where)});
        submit(std::move(Found));
      }
      if (const SymbolInfo &Info = S.info(Given.Held.asSymbol());
          Info.From == Origin::UsedLength)
        submit(std::move(
            draft(
                Call.At, S, Severity::Warning,
                "the log size option still holds the length that the last call "
                "used, often 0, so "
                "this call's log is lost; set the size again before each call")
                .note(Info.MadeAt, "this call overwrites the size")));
    }
  }

private:
  void checkList(const ApiCall &Call, const State &S, const Argument &List,
                 const Argument &Count) const {
    const Object *O = S.find(List.Held.Target);
    if (!Count.Held.isNumber() || (!O && !List.Held.isNull()) ||
        followsObject())
      return;
    if (O && O->isImmutableText() && !Count.Held.isNull())
      return submit(std::move(
          draft(Call.At, S,
                Call.Binding == ir::Convention::Tuple ? Severity::Warning
                                                      : Severity::Error,
                Call.Fn->Name + " is given one string where it expects a list "
                                "of them; wrap it in a list")
              .note(O->MadeAt, "the string is made here")));
    const bool IsVariable = O && O->Kind == Storage::Cell &&
                            !S.world().identity(List.Held.Target).Parent;
    if (O && (O->DiedAt || List.Held.Amount != 0 ||
              (O->ElementSize == 1 && !IsVariable) || O->Reserved))
      return;
    // The address of one pointer is an array of one.
    Term Length = IsVariable ? 1 : 0;
    if (O && !IsVariable)
      Length = S.lengthOf(List.Held.Target);
    const Term Excess = Count.Held.Amount - Length;
    const bool OnSomePath =
        Count.Held.asConstant() && !Length.isConstant() &&
        llvm::all_of(Length.parts(), [&](const Term::Part &P) {
          return S.info(P.first).From == Origin::Merged;
        });
    if (OnSomePath
            ? S.Known.allows(Fact::atLeast(Excess, 1))
            : S.Known.proves(Fact::atLeast(Excess, 1)) && Excess.isConstant()) {
      // The bindings check the count against the list and raise.
      const bool Checked = Call.Binding == ir::Convention::Tuple;
      Draft Found =
          draft(Call.At, S, Checked ? Severity::Warning : Severity::Error,
                "the count is larger than " + nameOf(S, List.Held, "the list") +
                    ", so " + Call.Fn->Name +
                    (Checked ? " refuses the call" : " reads past its end") +
                    "; pass the number of elements");
      Found.note(O ? O->MadeAt : nullptr, "the list is made here");
      if (O && List.Where && Count.Held.asConstant() &&
          !hasLongerPartner(Call, S, Length) &&
          (O->isGrowable() ||
           O->Length == static_cast<int64_t>(O->Items.size()))) {
        Found.repair(fix::OptionCount{
            spanOf(Count.Where), listsCountedBy(Call, List),
            Length.isConstant() ? std::optional(Length.constant())
                                : std::nullopt});
      }
      submit(std::move(Found));
    } else if (O && Excess.isConstant() && Excess.constant() < 0 &&
               Count.Held.asConstant() && !O->HasOptionalItems &&
               O->Length == static_cast<int64_t>(O->Items.size()) &&
               !O->Items.back().Held.isNull() && !isChosen(Count, Call)) {
      Draft Found = draft(Call.At, S, Severity::Warning,
                          "the count is smaller than " +
                              nameOf(S, List.Held, "the list") +
                              ", so its last elements are ignored; pass the "
                              "number of elements or remove them");
      Found.StrictOnly = true;
      submit(std::move(Found));
    }
  }

  static std::vector<ir::Span> listsCountedBy(const ApiCall &Call,
                                              const Argument &List) {
    if (Call.argument(Role::Options) == &List)
      return {*List.Where};
    std::vector<ir::Span> Lists;
    for (const auto &[Param, Arg] : llvm::zip(Call.Fn->Parameters, Call.Args))
      if (llvm::is_contained({Role::Headers, Role::JitKeys, Role::JitValues},
                             Param.Use))
        Lists.push_back(spanOf(Arg.Where));
    return Lists;
  }

  /// Lowering a count that two lists share would drop some of the longer one.
  static bool hasLongerPartner(const ApiCall &Call, const State &S,
                               const Term &Length) {
    return llvm::any_of(
        llvm::zip(Call.Fn->Parameters, Call.Args), [&](const auto &Pair) {
          const Value &List = std::get<1>(Pair).Held;
          return llvm::is_contained(
                     {Role::Headers, Role::JitKeys, Role::JitValues},
                     std::get<0>(Pair).Use) &&
                 (!S.find(List.Target) || S.lengthOf(List.Target) != Length);
        });
  }

  /// Whether the count is computed or chosen, and not simply written down.
  static bool isChosen(const Argument &Count, const ApiCall &Call) {
    bool IsLiteral = false;
    Call.At.In->Fn->forEachOp([&](const ir::Op &O) {
      IsLiteral |= O.Code == ir::Opcode::Integer && Count.Where &&
                   O.Where == *Count.Where;
    });
    return !IsLiteral;
  }

  void checkNvrtcOptions(const ApiCall &Call, const State &S) const {
    const Argument *Passed = Call.argument(Role::Options);
    const Object *List = Passed ? S.objectOf(Passed->Held) : nullptr;
    // A test may be after the very error.
    if (!List || S.Unsure || followsObject() ||
        api::hints(api::Hint::Test, root().Name))
      return;
    llvm::StringRef Previous;
    for (const Option &Each : Call.Options->Known) {
      const api::OptionFault Fault =
          api::faultOfNvrtcOption(Each.Text, ir::Hole);
      const bool IsDropped = Fault == api::OptionFault::DroppedTarget;
      if (mayAwaitValue(std::exchange(Previous, Each.Text)) ||
          Fault == api::OptionFault::None ||
          (IsDropped && !S.mayBeRelease(13, 0)))
        continue;
      std::string Shown = llvm::StringRef(Each.Text).split('\0').first.str();
      std::replace(Shown.begin(), Shown.end(), ir::Hole, '*');
      Draft Found = draft(Call.At, S, Severity::Warning,
                          "'" + Shown + "' " + explain(Fault));
      Found.note(Each.MadeAt, "the option is written here");
      // A flag that is added under a condition, or copied from a list of
      // another's, may be meant for another compiler.
      const bool IsCopied =
          spanOf(Each.MadeAt).Begin < spanOf(List->MadeAt).Begin;
      const bool IsSure =
          Fault != api::OptionFault::OfNvcc ||
          (!List->HasOptionalItems && !List->HasUnlistedItems && !IsCopied) ||
          spanOf(List->MadeAt).contains(spanOf(Each.MadeAt));
      // Code out of view may have taken it off the list.
      Found.StrictOnly = IsDropped || !IsSure || List->Epoch;
      submit(std::move(Found));
    }
  }

  void checkSpelling(const ApiCall &Call, const State &S) const {
    for (const Option &Each : Call.Options->Known) {
      const llvm::StringRef Text = Each.Text;
      if (!Text.starts_with("--") || !api::isNvvmOption(Text.drop_front()))
        continue;
      Draft Found = draft(Call.At, S, Severity::Warning,
                          "libNVVM rejects this option with two dashes, "
                          "so the compile fails; use one dash");
      Found.note(Each.MadeAt, "the option is written here");
      Found.repair(fix::OptionSpelling{Call.At.At->Where, spanOf(Each.MadeAt)});
      submit(std::move(Found));
    }
  }
};

} // namespace

std::unique_ptr<Check> makeBadOption(const Context &Given) {
  return std::make_unique<BadOption>(Given);
}

} // namespace cujit::checks
