// Questions about the counted lists that calls take: options, headers and keys.
#ifndef CUJIT_ANALYSIS_QUERIES_LISTS_H
#define CUJIT_ANALYSIS_QUERIES_LISTS_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

struct Miscount {
  enum Kind : uint8_t { NotAList, TooMany, TooFew };
  Kind Is = TooMany;
  const ir::Op *MadeAt = nullptr;
  /// The count is a constant, and lowering it to the length loses nothing.
  bool CanLower = false;
  std::optional<int64_t> Length = std::nullopt;
};
std::optional<Miscount> miscountOf(const ApiCall &Call, const Argument &List,
                                   const Argument &Count, PathView Here);
/// The list's count, if the parameter is a counted list.
const Argument *countOf(const ApiCall &Call, api::Role List);

/// How far the call's options can be relied on.
struct OptionSource {
  /// Code out of view may have added to them or taken from them.
  bool WasEdited = false;
  /// There are others, and not simply the caller's.
  bool HasUnseenOnes = false;
};
std::optional<OptionSource> sourceOfOptions(const ApiCall &Call, PathView Here);
/// Whether the option was written for this very list, and not added under a
/// condition or copied from another list.
bool isWrittenForCall(const Option &Each, const ApiCall &Call, PathView Here);

/// Whether \p V is the address of a variable or of a boxed number.
bool isAddressOfScalar(const Value &V, PathView Here);
/// The call that left its used length in this size option, if one did.
const ir::Op *overwriterOf(const Value &Size, PathView Here);
/// Whether the call may be given driver options that the path does not show.
bool mayHaveUnseenKeys(const ApiCall &Call, PathView Here);

} // namespace cujit::analysis

#endif
