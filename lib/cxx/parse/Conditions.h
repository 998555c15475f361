// Chooses macros that switch on an #if arm.
#ifndef CUJIT_CXX_PARSE_CONDITIONS_H
#define CUJIT_CXX_PARSE_CONDITIONS_H

#include "lib/cxx/parse/TokenScan.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <optional>

namespace cujit::cxx {

struct MacroValue {
  enum Kind : uint8_t {
    Undefined,
    Number,
    Function, ///< Takes any arguments and gives Value.
    Opaque,   ///< Defined as something else.
    Empty,    ///< Gives nothing.
    Head,     ///< Takes any arguments and gives the head of a new function.
  };
  Kind Is = Undefined;
  int64_t Value = 0;

  bool operator<(const MacroValue &Other) const {
    return std::tie(Is, Value) < std::tie(Other.Is, Other.Value);
  }
};

/// Macros that keep one value for a whole parse, whatever the code defines.
using Pins = std::map<std::string, MacroValue>;

/// The value that a macro had at an offset of the file in an earlier parse.
using MacroLookup =
    llvm::function_ref<MacroValue(llvm::StringRef Name, unsigned Offset)>;

/// The fewest changes to the earlier parse's macros under which \p Target and
/// the arms around it are taken. None if there are none, as for `#if 0`.
std::optional<Pins> pinsToReach(llvm::ArrayRef<Arm> Arms, int Target,
                                MacroLookup Earlier);

/// Reads an integer literal, suffix included.
std::optional<int64_t> parseInteger(llvm::StringRef Literal);

} // namespace cujit::cxx

#endif
