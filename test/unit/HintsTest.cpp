#include "lib/api/Hints.h"
#include "gtest/gtest.h"

using cujit::api::Hint;
using cujit::api::hints;

TEST(Hints, MatchWholeWordsInAnyStyle) {
  for (const char *Name : {"version", "cuda_version", "CUDA_VERSION",
                           "getNVRTCVersion", "__version__", "version2"})
    EXPECT_TRUE(hints(Hint::Version, Name)) << Name;
}

TEST(Hints, IgnorePartsOfWords) {
  EXPECT_FALSE(hints(Hint::Version, "conversion_file"));
  EXPECT_FALSE(hints(Hint::GivesUp, "reset_gradients"));
  EXPECT_FALSE(hints(Hint::Test, "build_latest"));
  EXPECT_FALSE(hints(Hint::Lock, "clock"));
  EXPECT_FALSE(hints(Hint::Cache, ""));
}

TEST(Hints, MatchRunsOfWords) {
  EXPECT_TRUE(hints(Hint::WorkingFolder, "std::filesystem::current_path"));
  EXPECT_TRUE(hints(Hint::WorkingFolder, "currentPath"));
  EXPECT_FALSE(hints(Hint::WorkingFolder, "current_file_path"));
  EXPECT_FALSE(hints(Hint::WorkingFolder, "current"));
}

TEST(Hints, MatchAloneOrAtTheEnd) {
  EXPECT_TRUE(cujit::api::hintsAlone(Hint::Closes, "Close"));
  EXPECT_FALSE(cujit::api::hintsAlone(Hint::Closes, "closeFile"));
  EXPECT_EQ(cujit::api::lastWord("GC_poolMalloc"), "Malloc");
}
