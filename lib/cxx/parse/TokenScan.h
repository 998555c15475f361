// What can be told about a C or C++ file from its tokens, in every #if arm.
#ifndef CUJIT_CXX_PARSE_TOKENSCAN_H
#define CUJIT_CXX_PARSE_TOKENSCAN_H

#include "lib/api/Recognizer.h"
#include <cstdint>
#include <string>
#include <vector>

namespace cujit::cxx {

/// One branch of an #if. Arms are named by their index; -1 is none.
struct Arm {
  int Parent = -1;
  int Previous = -1; ///< The branch before it in the same #if.
  unsigned Offset = 0;
  /// Its tokens, with #ifdef spelled as `defined`. Empty for #else.
  std::vector<std::string> Condition;
};

struct Place {
  unsigned Offset = 0;
  int InArm = -1;
};

/// A token that may matter to the analysis.
struct Mention {
  /// In order of importance.
  enum Kind : uint8_t { Wanted, Retrieval, Call, Name, Option };

  Kind What = Name;
  Place Where;
  std::string Spelling;
  const api::Function *Api = nullptr;
  std::string InMacro; ///< The macro whose definition holds it, if any.
  /// A name that is stored or passed on, as in a table of functions.
  bool IsValue = false;
  /// For a part of a retrieval's name, what pasting may make of it; see
  /// api/NameParts.h. Api is then one function that fits.
  std::string Pattern = "";
  /// The macro that gets such a part, unless `##` stands beside it.
  std::string GivenTo = "";
};

struct Include {
  Place Where;
  std::string Name;
};

/// `NAME(...)` in front of a block outside functions, as test frameworks have.
struct MacroHead {
  std::string Name;
  unsigned Begin = 0;
  unsigned End = 0; ///< Of the opening brace.
};

struct TokenScan {
  std::vector<Arm> Arms;
  std::vector<Mention> Mentions;
  /// Calls shaped like a retrieval, under a name that no library has.
  std::vector<Mention> Lookalikes;
  std::vector<Include> Includes;
  std::vector<MacroHead> Heads; ///< Only those with a mention in their block.
  /// Words in capitals, such as JNIEXPORT, that a definition's head has besides
  /// its type. Each ends with the head's name.
  std::vector<MacroHead> Decorations;
  bool UsesCxx = false;
  bool UsesCuda = false;

  /// Whether an API function is called, or named other than to declare it.
  bool touchesApi() const;

  /// \p Wanted are further names to list as mentions.
  static TokenScan of(const std::string &Text, const api::Recognizer &Names,
                      llvm::ArrayRef<std::string> Wanted = {});
};

} // namespace cujit::cxx

#endif
