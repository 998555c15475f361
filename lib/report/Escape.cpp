#include "lib/report/Escape.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using llvm::StringRef;

namespace cujit::report {

/// C0 and C1 controls, line separators, and what reorders the text around it.
static bool isControl(llvm::UTF32 Code) {
  return Code < 0x20 || (Code >= 0x7F && Code <= 0x9F) ||
         (Code >= 0x2028 && Code <= 0x202E) ||
         (Code >= 0x2066 && Code <= 0x2069);
}

static std::string escapeControls(StringRef Text, bool KeepTabs) {
  std::string Result;
  const llvm::UTF8 *End = Text.bytes_end();
  for (const llvm::UTF8 *At = Text.bytes_begin(); At != End;) {
    const llvm::UTF8 *Next = At;
    llvm::UTF32 Code = 0;
    if (llvm::convertUTF8Sequence(&Next, End, &Code, llvm::strictConversion) !=
        llvm::conversionOK) {
      Result += "<" + llvm::utohexstr(*At++) + ">";
      continue;
    }
    // GitHub's and Azure's runners obey "##[" anywhere in a line of their log.
    bool OpensCommand = Code == '[' && StringRef(Result).ends_with("##");
    if (OpensCommand || (isControl(Code) && !(KeepTabs && Code == '\t')))
      Result += "<U+" + llvm::utohexstr(Code, /*LowerCase=*/false, 4) + ">";
    else
      Result.append(At, Next);
    At = Next;
  }
  return Result;
}

std::string printable(StringRef Text) {
  return escapeControls(Text, /*KeepTabs=*/false);
}

std::string printablePath(StringRef Path) {
  // GitHub's runner obeys a line that starts with "::", after any blanks.
  bool IsCommand = !Path.starts_with("/") && Path.contains("::");
  return (IsCommand ? "./" : "") + printable(Path);
}

std::string printableCode(StringRef Line) {
  return escapeControls(Line, /*KeepTabs=*/true);
}

std::string validUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

std::string uriPath(StringRef Path) {
  std::string Result;
  for (char Byte : Path) {
    if (llvm::isAlnum(Byte) || StringRef("/-._~").contains(Byte))
      Result += Byte;
    else
      Result += "%" + llvm::toHex(StringRef(&Byte, 1));
  }
  return Result;
}

} // namespace cujit::report
