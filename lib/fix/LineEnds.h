// Lines that end in CR alone are read and rewritten as if they ended in LF.
#ifndef CUJIT_FIX_LINEENDS_H
#define CUJIT_FIX_LINEENDS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cujit::fix {

/// Whether the first line ends in CR alone.
inline bool endsLinesWithCR(llvm::StringRef Text) {
  const llvm::StringRef End = Text.substr(Text.find_first_of("\r\n"));
  return End.starts_with("\r") && !End.starts_with("\r\n");
}

/// LF for each lone CR, which keeps every offset.
inline std::string withLineFeeds(llvm::StringRef Text) {
  std::string Result = Text.str();
  for (size_t At = 0; At < Result.size(); ++At)
    if (Result[At] == '\r' && Result[At + 1] != '\n')
      Result[At] = '\n';
  return Result;
}

/// CR for each lone LF.
inline std::string withCarriageReturns(llvm::StringRef Text) {
  std::string Result = Text.str();
  for (size_t At = 0; At < Text.size(); ++At)
    if (Text[At] == '\n' && (At == 0 || Text[At - 1] != '\r'))
      Result[At] = '\r';
  return Result;
}

} // namespace cujit::fix

#endif
