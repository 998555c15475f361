// test/adoption also gives these formats to a schema, to Git and to a renderer.
#include "lib/report/Identity.h"
#include "test/unit/report/Fixture.h"
#include "gmock/gmock.h"

using testing::HasSubstr;
using testing::Not;

namespace cujit::report {
namespace {

using FormatsTest = ReportTest;

TEST_F(FormatsTest, JsonHoldsEveryField) {
  source("jit.py", "é = 1\né; get()\n");
  Finding &F = add("const-buffer", at("get"), "bad \xFF");
  F.Notes = {{at("1"), "here"}};
  F.Repair = Fix();
  add("other", at("get")).Suppressed = true;
  Result.Sites = {{"nvrtcGetPTX", at("get"), Verdict::Faulty, "why"}};
  Result.Errors = {{"/project/huge.cpp", "too large"}};
  EXPECT_EQ(canonical(printed(Format::Json)), canonical(R"({"version": 1,
    "findings": [{"check": "cujit-const-buffer", "path": "jit.py", "line": 2,
      "column": 5, "severity": "warning", "message": "bad \ufffd",
      "impact": "cosmetic", "fixable": true, "notes":
        [{"path": "jit.py", "line": 1, "column": 6, "message": "here"}]}],
    "sites": [{"api": "nvrtcGetPTX", "path": "jit.py", "line": 2,
      "verdict": "faulty", "reason": "why"}],
    "errors": [{"path": "huge.cpp", "message": "too large"}],
    "launches": [], "packages": [], "skipped": []})"));
}

TEST_F(FormatsTest, EmptyReportsKeepTheirShape) {
  EXPECT_EQ(canonical(printed(Format::Json)),
            canonical(
                R"({"version": 1, "findings": [], "sites": [], "errors": [],
              "launches": [], "packages": [], "skipped": []})"));
  EXPECT_EQ(printed(Format::GitLab), "[]\n");
  EXPECT_EQ(printed(Format::GitHub), "");
  EXPECT_THAT(printed(Format::Sarif), HasSubstr("\"results\": []"));
}

TEST_F(FormatsTest, GitHubAnnotationsCannotBeForged) {
  source("a,line=9::%0A\n::error::b.c", "get");
  add("a", at("get"), "100%\r\n::error::x").Notes = {{at("get"), "here"}};
  EXPECT_EQ(printed(Format::GitHub),
            "::warning file=a%2Cline=9%3A%3A%250A%0A%3A%3Aerror%3A%3Ab.c,"
            "line=1,endLine=1,col=1,endColumn=4,title=cujit-a::"
            "a,line=9:\u2060:%250A<U+000A>:\u2060:error:\u2060:b.c:1:1: "
            "100%25<U+000D><U+000A>:\u2060:error:\u2060:x [cujit-a]%0A"
            "a,line=9:\u2060:%250A<U+000A>:\u2060:error:\u2060:b.c:1:1: note: "
            "here%0A"
            "a,line=9:\u2060:%250A<U+000A>:\u2060:error:\u2060:b.c:1:1: note: "
            "impact: cosmetic\n");
}

TEST_F(FormatsTest, GitHubOmitsColumnsAcrossLines) {
  source("a.c", "get(\n)");
  add("a", at("get(\n)"));
  EXPECT_THAT(printed(Format::GitHub), HasSubstr(",line=1,endLine=2,title="));
}

TEST_F(FormatsTest, SarifCountsUtf16AndEscapesItsSyntax) {
  source("a b#.c", "\xEF\xBB\xBF/*😀é*/get");
  add("a", at("get"), "a{0} b[i](1)").Repair =
      Fix{"t", {}, {{at("get"), "\xB5"}}};
  std::string Text = printed(Format::Sarif);
  EXPECT_THAT(Text, HasSubstr("\"startColumn\": 8"));
  EXPECT_THAT(Text, HasSubstr("\"uri\": \"a%20b%23.c\""));
  EXPECT_THAT(Text, HasSubstr(R"(a{{0}} b\\[i\\](1))"));
  EXPECT_THAT(Text, HasSubstr("\"binary\": \"tQ==\""));
}

TEST_F(FormatsTest, FingerprintsIgnoreLayoutAndTellRepeatsApart) {
  source("a.c", "get(p);\nget(p);\n");
  Fingerprinter Before(Files);
  std::string First = Before.next(add("a", at("get")));
  EXPECT_NE(Before.next(add("a", at("get", 1))), First);

  source("a.c", "\n\n    get( p );\r\n");
  EXPECT_EQ(Fingerprinter(Files).next(add("a", at("get"))), First);
  // printf 'cujit-a\0a.c\0\0get(p);\0%s' 0 | sha256sum
  EXPECT_EQ(First, "72ee780e048fd1c5c7ca422c35a59322");
}

TEST_F(FormatsTest, MarkdownRanksFoldersBySeverity) {
  source("mild/deep/a.c", "x y");
  add("a", at("x"));
  add("a", at("y")).WhyNoFix = "it is in a *macro*";
  source("wild/b.c", "x\n");
  add("a", at("x"), "bad", Severity::Error).Repair =
      Fix{"Mend", {}, {{at("x"), "y"}}};
  std::string Text = printed(Format::Markdown);
  EXPECT_THAT(Text, HasSubstr("| wild | **cosmetic** | bad. | 1 | 1 |\n"
                              "| mild | **cosmetic** | bad. | 2 | 0 |\n"));
  EXPECT_THAT(Text, HasSubstr("```text\n>    1 | x\n```\n\nFix: Mend\n\n"
                              "```diff\n--- a/wild/b.c\n"));
  EXPECT_THAT(Text, HasSubstr("No automatic fix: it is in a \\*macro\\*\n"));
  EXPECT_THAT(Text, Not(HasSubstr("Unknown")));
}

TEST_F(FormatsTest, MarkdownListsWhatWasNotJudged) {
  source("a.c", "x y");
  add("a", at("x")).Suppressed = true;
  Result.Sites = {{"get", at("y"), Verdict::Unknown, "no caller"}};
  Result.Errors = {{"/project/b.c", "crashed"}};
  Run.Skipped = {{"/project/`c", "excluded"}};
  Run.Baselined = 2;
  std::string Text = printed(Format::Markdown);
  EXPECT_THAT(Text, HasSubstr("- `get` at `a.c:1`: no caller\n"));
  EXPECT_THAT(Text, HasSubstr("- `cujit-a` at `a.c:1`, by NOLINT: bad\n"
                              "- 2 findings in the baseline\n"));
  EXPECT_THAT(Text,
              HasSubstr("Failed: 1 path</summary>\n\n- `b.c`: crashed\n"));
  EXPECT_THAT(Text,
              HasSubstr("Skipped: 1 path</summary>\n\n- `` `c ``: excluded\n"));
}

class DiffTest : public ReportTest {
protected:
  std::string diff(std::vector<Edit> Edits) {
    Location Where = Edits.front().Where;
    add("a", Where).Repair = Fix{"", {}, std::move(Edits)};
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    printDiff(Result, Files, OS);
    return Text;
  }
  Location before(llvm::StringRef Needle) {
    Location Where = at(Needle);
    Where.End = Where.Begin;
    return Where;
  }
};

TEST_F(DiffTest, SplitsHunksAndShiftsLaterOnes) {
  source("f", "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n");
  EXPECT_EQ(diff({{at("j\n"), ""}, {before("a"), "new\n"}}),
            "--- a/f\n+++ b/f\n"
            "@@ -1,3 +1,4 @@\n+new\n a\n b\n c\n"
            "@@ -7,4 +8,3 @@\n g\n h\n i\n-j\n");
}

TEST_F(DiffTest, JoinsEditsOnALineAndAppliesARepeatOnce) {
  source("f", "a b\r\nc");
  EXPECT_EQ(diff({{at("a"), "A"}, {at("b"), "B"}, {at("a"), "A"}}),
            "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n-a b\r\n+A B\r\n c\n"
            "\\ No newline at end of file\n");
}

TEST_F(DiffTest, KeepsAnUnchangedLineBetweenEdits) {
  source("f", "a\nb\nc\n");
  EXPECT_EQ(diff({{at("a"), "A"}, {before("c"), "new\n"}}),
            "--- a/f\n+++ b/f\n@@ -1,3 +1,4 @@\n-a\n+A\n b\n+new\n c\n");
}

TEST_F(DiffTest, AppendsAfterTheLastLine) {
  source("f", "a\n");
  EXPECT_EQ(diff({{{Current, 2, 2}, "b\n"}}),
            "--- a/f\n+++ b/f\n@@ -1,1 +1,2 @@\n a\n+b\n");
}

TEST_F(DiffTest, QuotesAnOddName) {
  source("a\n\"b", "x\n");
  EXPECT_THAT(diff({{at("x"), "y"}}), HasSubstr(R"(+++ "b/a\n\"b")"));
}

} // namespace
} // namespace cujit::report
