// Whatever a build's command holds, only flags that are safe come out of it.
#include "lib/flags/Flags.h"
#include "llvm/ADT/StringExtras.h"
#include <cassert>

using namespace cujit::flags;
using llvm::StringRef;

static bool isSafe(StringRef Flag) {
  static constexpr StringRef WithValue[] = {
      "-I",    "-isystem",  "-iquote",          "-idirafter",
      "-D",    "-U",        "--include=",       "--imacros=",
      "-std=", "-stdlib=",  "--gcc-toolchain=", "--gcc-install-dir=",
      "-x",    "--sysroot="};
  for (const StringRef Name : WithValue)
    if (Flag.consume_front(Name))
      return !Flag.empty() && !Flag.starts_with("-") && !Flag.contains('\0');
  return Flag.find_first_of("=/. ") == StringRef::npos &&
         (Flag.starts_with("-f") || Flag.starts_with("-nostd") ||
          Flag == "-pthread");
}

/// Each line of the input is one argument. No file is read.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Arguments Words;
  for (const StringRef Word :
       llvm::split(llvm::toStringRef(llvm::ArrayRef(Data, Size)), '\n'))
    Words.push_back(Word.str());
  for (const Arguments &Flags :
       {Words, translateNvcc(Words), translateMsvc(Words)}) {
    const Arguments Kept = keepParsingFlags(Flags, "/build");
    assert(llvm::all_of(Kept, isSafe));
    assert(keepParsingFlags(Kept, "/elsewhere") == Kept);
  }
  return 0;
}
