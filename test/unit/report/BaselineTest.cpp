#include "lib/report/Baseline.h"
#include "test/unit/report/Fixture.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gmock/gmock.h"

using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;
namespace fs = llvm::sys::fs;

static std::string makeFolder() {
  llvm::SmallString<128> Folder;
  EXPECT_FALSE(fs::createUniqueDirectory("cujit-baseline", Folder));
  return std::string(Folder);
}

namespace cujit::report {
namespace {

class BaselineTest : public ReportTest {
protected:
  BaselineTest() : ReportTest(makeFolder()) {}
  ~BaselineTest() override {
    EXPECT_FALSE(fs::remove_directories(Files.workingFolder()));
  }

  /// Writes the findings so far, and starts a new report.
  void write(Coverage Covers = [](StringRef, StringRef) { return true; }) {
    llvm::cantFail(writeBaseline(Path, Result, Files, Covers));
    Result = {};
  }
  unsigned apply() {
    return llvm::cantFail(applyBaseline(Path, Result, Files));
  }

  void store(StringRef Text) {
    std::error_code Failure;
    llvm::raw_fd_ostream(Path, Failure) << Text;
    ASSERT_FALSE(Failure);
  }
  std::string stored() {
    return (*llvm::MemoryBuffer::getFile(Path))->getBuffer().str();
  }

  std::string Path = (Files.workingFolder() + "/baseline.json").str();
};

// Users have committed files like this one. Add a test for a new version, and
// never change this one.
TEST_F(BaselineTest, ReadsVersion1) {
  store(R"json({"cujit-tidy-baseline": 1, "findings": [{"path": "src/a.c",
    "function": "f", "check": "cujit-a", "code": "get(p, log);"}]})json");
  source("src/a.c", "void f() {\n  get(p, log);\n}\n");
  add("a", at("get")).Function = "f";
  EXPECT_EQ(apply(), 1U);
  EXPECT_TRUE(Result.Findings.empty());
}

TEST_F(BaselineTest, SurvivesMovedLinesAndARenamedFunction) {
  source("a.c", "get(p);\n");
  add("a", at("get")).Function = "old";
  write();
  source("a.c", "\n\n\tget( p );\r\n");
  add("a", at("get"), "other words").Function = "new";
  EXPECT_EQ(apply(), 1U);
}

TEST_F(BaselineTest, ReportsACopyAnotherCheckAndAnotherLine) {
  source("a.c", "get(p);\n");
  add("a", at("get")).Function = "original";
  write();
  source("a.c", "get(p);\nget(p);\nget(q);\n");
  add("a", at("get")).Function = "copy";
  add("a", at("get", 1)).Function = "original";
  add("b", at("get", 1)).Function = "original";
  add("a", at("get", 2)).Function = "original";
  EXPECT_EQ(apply(), 1U);
  ASSERT_EQ(Result.Findings.size(), 3U);
  EXPECT_EQ(Result.Findings[0].Function, "copy");
  EXPECT_EQ(Result.Findings[1].Check, "cujit-b");
}

TEST_F(BaselineTest, RewritingKeepsWhatTheRunDidNotSee) {
  for (StringRef Name : {"mended.c", "elsewhere.c", "locked/a.c"}) {
    source(Name, "get");
    add("a", at("get"));
  }
  write();
  Result.Errors = {{(Files.workingFolder() + "/locked").str(), "denied"}};
  write([](StringRef File, StringRef) { return !File.contains("elsewhere"); });
  EXPECT_THAT(stored(), Not(HasSubstr("mended.c")));
  EXPECT_THAT(stored(), HasSubstr("\"elsewhere.c\""));
  EXPECT_THAT(stored(), HasSubstr("\"locked/a.c\""));
}

TEST_F(BaselineTest, RewritingDoesNotDoubleAHeadersEntries) {
  source("a\xB5.h", "get(\xB5)");
  add("a", at("get"));
  write();
  std::string First = stored();
  add("a", at("get"));
  write([](StringRef, StringRef) { return false; });
  EXPECT_EQ(stored(), First);
}

TEST_F(BaselineTest, PathsAreRelativeToTheBaseline) {
  ASSERT_FALSE(fs::create_directory(Files.workingFolder() + "/ci"));
  Path = (Files.workingFolder() + "/ci/baseline.json").str();
  source("a.c", "get");
  add("a", at("get"));
  write();
  EXPECT_THAT(stored(), HasSubstr("\"../a.c\""));
}

TEST_F(BaselineTest, WritesThroughALinkAndKeepsPermissions) {
  store("");
  ASSERT_FALSE(fs::setPermissions(Path, fs::owner_read | fs::owner_write));
  std::string Target = std::exchange(Path, Path + ".link");
  ASSERT_FALSE(fs::create_link(Target, Path));
  write();
  EXPECT_TRUE(fs::is_symlink_file(Path));
  EXPECT_THAT(stored(), HasSubstr("cujit-tidy-baseline"));
  EXPECT_EQ(*fs::getPermissions(Target), fs::owner_read | fs::owner_write);
}

TEST_F(BaselineTest, RefusesOtherFilesAndLeavesThemAlone) {
  const std::pair<std::string, std::string> Cases[] = {
      {"int main() {}", "not a cujit-tidy baseline"},
      {"[]", "has no \"cujit-tidy-baseline\" version"},
      {std::string(100000, '['), "nested too deeply"},
      {R"({"cujit-tidy-baseline": 2})", "needs a newer cujit-tidy"},
      {R"({"cujit-tidy-baseline": 1, "findings": [{"path": 3}]})",
       "findings[0].path"}};
  for (const auto &[Text, Cause] : Cases) {
    store(Text);
    auto Covers = [](StringRef, StringRef) { return true; };
    std::string Refusal =
        toString(writeBaseline(Path, Result, Files, Covers).takeError());
    EXPECT_THAT(Refusal, HasSubstr(Cause));
    EXPECT_THAT(Refusal, HasSubstr(Path));
    EXPECT_EQ(toString(applyBaseline(Path, Result, Files).takeError()),
              Refusal);
    EXPECT_EQ(stored(), Text);
  }
}

TEST_F(BaselineTest, NamesAMissingFile) {
  EXPECT_THAT(toString(applyBaseline(Path, Result, Files).takeError()),
              HasSubstr("baseline.json': No such file"));
}

} // namespace
} // namespace cujit::report
