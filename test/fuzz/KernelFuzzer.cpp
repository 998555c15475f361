// Whatever a kernel's source holds, a lookup gives a signature or a reason.
#include "lib/kernel/Signature.h"
#include "llvm/ADT/StringExtras.h"
#include <cassert>

using namespace cujit::kernel;

/// The input is a name, an option and the source, a line to each of the first.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const auto [Name, Rest] =
      llvm::toStringRef(llvm::ArrayRef(Data, Size)).split('\n');
  const auto [Option, Code] = Rest.split('\n');
  Source From;
  From.Code.Characters = Code;
  From.Options = {{Option.str()}, true};
  const Resolution Read = Reader().resolve(From, Name, NamedBy::Either);
  assert(Read.Is != Resolution::Found || Read.Kernel);
  assert(Read.Is != Resolution::Unknown || !Read.WhyUnknown.empty());
  return 0;
}
