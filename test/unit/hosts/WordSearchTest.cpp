#include "tools/audit/WordSearch.h"
#include "gtest/gtest.h"

namespace cujit::audit {

TEST(WordSearch, FindsWholeWordsOfAnyLengthAtAnyOffset) {
  const llvm::StringRef Words[] = {"get", "compile", "compile_ptx", "jit.hpp"};
  const WordSearch Search(Words);
  for (const llvm::StringRef Word : Words) {
    for (size_t Offset = 0; Offset < 9; ++Offset) {
      const std::string Text = std::string(Offset, ' ') + Word.str();
      for (size_t Index = 0; Index < std::size(Words); ++Index)
        EXPECT_EQ(Search.in(Text)[Index], Words[Index] == Word) << Text;
      EXPECT_TRUE(Search.in(Text + "s").none()) << Text;
      EXPECT_TRUE(Search.in(std::string(Offset + 1, 'x') + Word.str()).none());
    }
  }
}

} // namespace cujit::audit
