// Masking any bytes keeps every offset, and its tables point where they say.
#include "lib/python/Cython.h"
#include "lib/python/Tokens.h"
#include <cassert>

using namespace cujit::python;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const llvm::StringRef Source(reinterpret_cast<const char *>(Data), Size);
  const MaskedCython Masked = maskCython(Source);
  const std::string &Text = Masked.Text;

  assert(Text.size() == Size);
  for (size_t At = 0; At < Size; ++At)
    if (isLineEnd(Source[At]) || isLineEnd(Text[At]))
      assert(Text[At] == Source[At]);
  for (const auto &[At, Entry] : Masked.Declarations) {
    assert(At < Size && Text[At] != ' ' && !Entry.Type.empty());
    assert(Entry.LengthOffset + Entry.ArrayLength.size() <= Size);
  }
  for (const auto &[At, Type] : Masked.ReturnTypes)
    assert(At < Size && Text[At] != ' ' && !Type.empty());
  for (const auto &[At, Type] : Masked.Casts)
    assert(Source[At] == '<' && Text[At] == '+');
  for (const unsigned At : Masked.AddressOf)
    assert(Source[At] == '&' && Text[At] == '+');
  return 0;
}
