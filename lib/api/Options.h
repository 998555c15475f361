// How NVRTC and libNVVM read their options.
#ifndef CUJIT_API_OPTIONS_H
#define CUJIT_API_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace cujit::api {

/// What follows an option's name, after '=' or as the next string.
enum class OptionValue : uint8_t {
  None,
  Word,      ///< Has no spaces or dashes.
  Forwarded, ///< An option of another tool.
  Text,      ///< A path or a macro.
};

/// None for a name that the table does not list.
std::optional<OptionValue> valueOfOption(llvm::StringRef Name);
/// Whether the name of an option that takes a value is longer than \p Start and
/// begins with it.
bool startsOptionWithValue(llvm::StringRef Start);

/// The value in `-arch=VALUE`, if \p Text is that option.
std::optional<llvm::StringRef> targetIn(llvm::StringRef Text);

enum class OptionFault : uint8_t {
  None,
  OfNvcc,
  MalformedTarget,
  TwoInOne,
  MissingComma,
  SpaceBeforeValue,
  DroppedTarget, ///< The only one that some releases accept.
};

/// Why NVRTC rejects \p Text, in which \p Hole stands for unknown characters.
OptionFault faultOfNvrtcOption(llvm::StringRef Text, char Hole);
/// Whether libNVVM knows \p Text, which may have a value.
bool isNvvmOption(llvm::StringRef Text);

/// The tables, for the contract tests.
llvm::ArrayRef<llvm::StringRef> nvccOnlyOptions();
llvm::ArrayRef<llvm::StringRef> nvvmOptions();
llvm::ArrayRef<unsigned> droppedTargets();

} // namespace cujit::api

#endif
