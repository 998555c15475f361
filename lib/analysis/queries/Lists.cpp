#include "lib/analysis/queries/Lists.h"
#include "lib/analysis/State.h"

using cujit::api::Role;
using cujit::ir::Storage;

namespace cujit::analysis {

const Argument *countOf(const ApiCall &Call, Role List) {
  switch (List) {
  case Role::Options:
    return Call.argument(Role::OptionCount);
  case Role::Headers:
    return Call.argument(Role::HeaderCount);
  case Role::JitKeys:
  case Role::JitValues:
    return Call.argument(Role::JitCount);
  default:
    return nullptr;
  }
}

/// Lowering a count that two lists share would drop some of the longer one.
static bool hasLongerPartner(const ApiCall &Call, const State &S,
                             const Term &Length) {
  for (const auto &[Param, List] : llvm::zip(Call.Fn->Parameters, Call.Args))
    if (Param.Use != Role::Options && countOf(Call, Param.Use) &&
        (!S.find(List.Held.Target) || S.lengthOf(List.Held.Target) != Length))
      return true;
  return false;
}

/// Whether the count is simply written down, and not computed or chosen.
static bool isLiteral(const Argument &Count, const ApiCall &Call) {
  bool Found = false;
  Call.At.In->Fn->forEachOp([&](const ir::Op &O) {
    Found |=
        O.Code == ir::Opcode::Integer && Count.Where && O.Where == *Count.Where;
  });
  return Found;
}

static bool exceeds(const Value &Count, const Term &Length, const State &S) {
  const Term Excess = Count.Amount - Length;
  const bool LengthDependsOnPath =
      Count.asConstant() && !Length.isConstant() &&
      llvm::all_of(Length.parts(), [&](const Term::Part &P) {
        return S.info(P.first).From == Origin::Merged;
      });
  return LengthDependsOnPath ? S.Known.allows(Fact::atLeast(Excess, 1))
                             : Excess.isConstant() && Excess.constant() > 0;
}

/// Whether the count takes in a slot of a local array that no path has set.
static bool reachesUnsetSlot(const Value &Count, const Object &Array,
                             const State &S) {
  const bool IsFullyKnown = Array.Kind == Storage::Array && !Array.Epoch &&
                            !Array.External && !Array.Static && !Array.Zeroed &&
                            !Array.Items.empty();
  const bool IsCounted =
      llvm::all_of(Count.Amount.parts(), [&](const Term::Part &P) {
        return S.info(P.first).From == Origin::Merged;
      });
  const auto Set = static_cast<int64_t>(Array.Items.size());
  return IsFullyKnown && IsCounted &&
         S.Known.bounds(Count.Amount).High == Set + 1 &&
         S.Known.allows(Fact::equal(Count.Amount, Set + 1));
}

std::optional<Miscount> miscountOf(const ApiCall &Call, const Argument &List,
                                   const Argument &Count, PathView Here) {
  const State &S = Here.state();
  if (!Count.Held.isNumber())
    return std::nullopt;
  const Object *O = S.find(List.Held.Target);
  if (!O)
    return List.Held.isNull() && exceeds(Count.Held, 0, S)
               ? std::optional(Miscount())
               : std::nullopt;
  if (O->isImmutableText() && !Count.Held.isNull())
    return Miscount{Miscount::NotAList, O->MadeAt};
  const bool IsVariable =
      O->Kind == Storage::Cell && !S.world().identity(List.Held.Target).Parent;
  if (O->DiedAt || List.Held.Amount != 0 || O->Reserved ||
      (O->ElementSize == 1 && !IsVariable))
    return std::nullopt;

  // The address of one pointer is an array of one.
  const Term Length = IsVariable ? Term(1) : S.lengthOf(List.Held.Target);
  const std::optional<int64_t> Given = Count.Held.asConstant();
  const bool IsListed = O->Length == static_cast<int64_t>(O->Items.size());
  if (exceeds(Count.Held, Length, S))
    return Miscount{Miscount::TooMany, O->MadeAt,
                    List.Where && Given && (O->isGrowable() || IsListed) &&
                        !hasLongerPartner(Call, S, Length),
                    Length.isConstant() ? std::optional(Length.constant())
                                        : std::nullopt};
  if (reachesUnsetSlot(Count.Held, *O, S))
    return Miscount{Miscount::TooMany, O->MadeAt};
  if (Given && IsListed && Length.isConstant() && *Given >= 0 &&
      *Given < Length.constant() && !O->HasOptionalItems &&
      !O->Items.back().Held.isNull() && isLiteral(Count, Call))
    return Miscount{Miscount::TooFew, O->MadeAt};
  return std::nullopt;
}

static const Object *optionList(const ApiCall &Call, const State &S) {
  const Argument *Passed = Call.argument(Role::Options);
  return Passed ? S.objectOf(Passed->Held) : nullptr;
}

std::optional<OptionSource> sourceOfOptions(const ApiCall &Call,
                                            PathView Here) {
  const Object *List = optionList(Call, Here.state());
  if (!List)
    return std::nullopt;
  const bool IsCallers =
      !List->SameAs || Here.state().info(List->SameAs).From == Origin::Argument;
  return OptionSource{List->Epoch != NoSymbol,
                      List->HasUnlistedItems && (List->Epoch || !IsCallers)};
}

bool isWrittenForCall(const Option &Each, const ApiCall &Call, PathView Here) {
  const Object *List = optionList(Call, Here.state());
  if (!List || !List->MadeAt || !Each.MadeAt)
    return false;
  const ir::Span &Made = List->MadeAt->Where;
  // An option that is older than its list came from another.
  return Made.contains(Each.MadeAt->Where) ||
         (!List->HasOptionalItems && !List->HasUnlistedItems &&
          Each.MadeAt->Where.Begin >= Made.Begin);
}

bool isAddressOfScalar(const Value &V, PathView Here) {
  const Object *Pointee = Here.state().find(V.Target);
  return Pointee &&
         (Pointee->Kind == Storage::Cell || Pointee->Kind == Storage::Box);
}

const ir::Op *overwriterOf(const Value &Size, PathView Here) {
  const SymbolInfo &Info = Here.state().info(Size.asSymbol());
  return Info.From == Origin::UsedLength ? Info.MadeAt : nullptr;
}

bool mayHaveUnseenKeys(const ApiCall &Call, PathView Here) {
  const Argument *Keys = Call.argument(Role::JitKeys);
  if (!Keys || Keys->Held.isNull())
    return false;
  const Object *List = Here.state().find(Keys->Held.Target);
  return !List || List->HasUnlistedItems;
}

} // namespace cujit::analysis
