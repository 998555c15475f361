#include "lib/report/Identity.h"
#include "lib/report/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace cujit::report {

std::string codeOf(const Finding &F, Sources &Files) {
  return validUtf8(Files.file(F.Where.Path).codeLine(F.Where).Text.trim());
}

std::string withoutBlanks(llvm::StringRef Code) {
  std::string Result(Code);
  llvm::erase_if(Result, llvm::isSpace);
  return Result;
}

std::string Fingerprinter::next(const Finding &F) {
  std::string Key =
      llvm::join_items('\0', F.Check, Files.displayPath(F.Where.Path),
                       F.Function, withoutBlanks(codeOf(F, Files)), "");
  Key += llvm::utostr(Occurrences[Key]++);
  auto Hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(Key));
  return llvm::toHex(llvm::ArrayRef(Hash).take_front(16), /*LowerCase=*/true);
}

} // namespace cujit::report
