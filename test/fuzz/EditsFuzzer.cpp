// After any rounds of edits, a draft's combined edits lead to its text.
#include "lib/fix/Apply.h"
#include <cassert>
#include <fuzzer/FuzzedDataProvider.h>

using namespace cujit;

/// Applies edits that are in order, disjoint and within the text.
static std::string spliced(const std::string &Text,
                           const std::vector<Edit> &Edits) {
  std::string Result;
  unsigned Done = 0;
  for (const Edit &Change : Edits) {
    assert(Done <= Change.Where.Begin &&
           Change.Where.Begin <= Change.Where.End);
    assert(Change.Where.End <= Text.size());
    Result += Text.substr(Done, Change.Where.Begin - Done) + Change.Text;
    Done = Change.Where.End;
  }
  return Result + Text.substr(Done);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  FuzzedDataProvider Input(Data, Size);
  fix::EditedFile File("file", "The quick brown fox jumps over the lazy dog.");
  while (Input.remaining_bytes() > 0) {
    const std::string Before = File.text();
    const bool Wild = Input.ConsumeBool();
    std::vector<Edit> Edits;
    unsigned From = 0;
    for (int Count = Input.ConsumeIntegralInRange(1, 4);
         Count > 0 && From <= Before.size(); --Count) {
      const unsigned Limit = Before.size() + (Wild ? 2 : 0);
      const unsigned Begin = Input.ConsumeIntegralInRange(From, Limit);
      const unsigned End =
          Input.ConsumeIntegralInRange(Wild ? 0 : Begin, Limit);
      Edits.push_back(
          {{"file", Begin, End}, Input.ConsumeRandomLengthString(5)});
      From = Wild ? 0 : End + 1;
    }
    std::vector<Edit> Shuffled(Edits.rbegin(), Edits.rend());
    Shuffled.push_back(Edits.back());
    if (llvm::errorToBool(File.apply(Shuffled)))
      assert(Wild && File.text() == Before);
    else
      assert(Wild || File.text() == spliced(Before, Edits));
    assert(spliced(File.original(), File.edits()) == File.text());
  }
  return 0;
}
