// Keeps names and source text from acting as syntax in an output.
#ifndef CUJIT_REPORT_ESCAPE_H
#define CUJIT_REPORT_ESCAPE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cujit::report {

/// One line that does nothing to a terminal or a CI log. As in Clang, a control
/// character becomes <U+001B> and a byte that is not UTF-8 becomes <B5>.
std::string printable(llvm::StringRef Text);

/// As printable(), for a path that starts a line.
std::string printablePath(llvm::StringRef Path);

/// As printable(), for a line of code: tabs stay.
std::string printableCode(llvm::StringRef Line);

/// For JSON strings: bytes that are not UTF-8 become U+FFFD.
std::string validUtf8(llvm::StringRef Text);

/// Percent-encodes all but slashes and the unreserved characters of RFC 3986.
std::string uriPath(llvm::StringRef Path);

} // namespace cujit::report

#endif
