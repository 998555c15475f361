#include "lib/fix/Apply.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gtest/gtest.h"
#include <fstream>

namespace fs = llvm::sys::fs;

namespace cujit::fix {

static Edit edit(unsigned Begin, unsigned End, std::string Text) {
  return {{"file", Begin, End}, std::move(Text)};
}

static bool applies(EditedFile &File, std::vector<Edit> Edits) {
  return !llvm::errorToBool(File.apply(std::move(Edits)));
}

TEST(EditedFile, AppliesEqualEditsOnceAndInsertionsInOrder) {
  EditedFile File("file", "abc");
  ASSERT_TRUE(applies(File, {edit(1, 2, "B"), edit(1, 1, "2"), edit(1, 1, "1"),
                             edit(1, 2, "B"), edit(1, 1, "2")}));
  EXPECT_EQ(File.text(), "a21Bc");
}

TEST(EditedFile, RefusesOverlapsAndChangesNothing) {
  EditedFile File("file", "abcdef");
  EXPECT_FALSE(applies(File, {edit(0, 3, "x"), edit(2, 4, "y")}));
  EXPECT_FALSE(applies(File, {edit(0, 1, "x"), edit(5, 7, "y")}));
  EXPECT_EQ(File.text(), "abcdef");
}

TEST(EditedFile, ComposesRounds) {
  EditedFile File("file", "one two three");
  ASSERT_TRUE(applies(File, {edit(0, 3, "1"), edit(8, 13, "third")}));
  ASSERT_TRUE(applies(File, {edit(7, 11, "ird!")}));
  EXPECT_EQ(File.text(), "1 two tird!");
  EXPECT_EQ(File.edits(), std::vector({edit(0, 3, "1"), edit(8, 13, "tird!")}));
}

namespace {
class Save : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(fs::createUniqueDirectory("cujit-save", Folder));
  }
  void TearDown() override { EXPECT_FALSE(fs::remove_directories(Folder)); }

  EditedFile edited(llvm::StringRef Name) {
    EditedFile File((Folder + "/" + Name).str(), "old");
    std::ofstream(File.path()) << "old";
    EXPECT_TRUE(applies(File, {edit(0, 3, "new")}));
    return File;
  }
  static std::string onDisk(const EditedFile &File) {
    return (*llvm::MemoryBuffer::getFile(File.path()))->getBuffer().str();
  }
  size_t filesInFolder() const {
    size_t Count = 0;
    std::error_code Problem;
    for (fs::directory_iterator Entry(Folder, Problem), End; Entry != End;
         Entry.increment(Problem))
      ++Count;
    return Count;
  }

  llvm::SmallString<128> Folder;
};
} // namespace

TEST_F(Save, ReplacesEveryFile) {
  const EditedFile First = edited("a");
  const EditedFile Second = edited("b");
  EXPECT_FALSE(save({&First, &Second}));
  EXPECT_EQ(onDisk(First) + onDisk(Second), "newnew");
  EXPECT_EQ(filesInFolder(), 2U);
}

TEST_F(Save, ReplacesNoneIfOneChangedSinceItWasRead) {
  const EditedFile First = edited("a");
  const EditedFile Second = edited("b");
  std::ofstream(Second.path()) << "own";
  const std::optional<FileError> Problem = save({&First, &Second});
  ASSERT_TRUE(Problem);
  EXPECT_EQ(Problem->Path, Second.path());
  EXPECT_EQ(onDisk(First) + onDisk(Second), "oldown");
  EXPECT_EQ(filesInFolder(), 2U);
}

} // namespace cujit::fix
