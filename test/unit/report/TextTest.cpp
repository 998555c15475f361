#include "test/unit/report/Fixture.h"
#include "gmock/gmock.h"

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

namespace cujit::report {
namespace {

using TextTest = ReportTest;

TEST_F(TextTest, ShowsFindingsOnOneCallAsOneWorstFirst) {
  source("jit.py", "log = b' ' * n\nget(p, log)\n");
  Fix Repair{"Use a bytearray", {}, {{at("b' ' * n"), "bytearray(n)"}}};
  for (Finding F :
       {Finding{"cujit-a", Severity::Warning, {}, at("get"), "mild"},
        Finding{"cujit-z", Severity::Error, {}, at("get"), "grave"}}) {
    F.Notes = {{at("b' '"), "made here"}};
    F.Repair = Repair;
    Result.Findings.push_back(F);
  }
  EXPECT_EQ(printed(Format::Text), R"(jit.py:2:1: error: grave [cujit-z,cujit-a]
    2 | get(p, log)
      | ^~~
jit.py:2:1: note: also: mild [cujit-a]
jit.py:1:7: note: made here
    1 | log = b' ' * n
      |       ^~~~
jit.py:2:1: note: fix available: Use a bytearray
jit.py:2:1: note: impact: cosmetic
)");
}

TEST_F(TextTest, OrdersByPlaceAndLeavesOutSuppressed) {
  source("b.c", "x y z");
  add("a", at("z"));
  add("a", at("y")).Suppressed = true;
  add("a", at("x")).WhyNoFix = "it is in a macro";
  std::string Text = printed(Format::Text);
  EXPECT_THAT(Text, StartsWith("b.c:1:1: warning"));
  EXPECT_THAT(Text, HasSubstr("no automatic fix: it is in a macro\n"
                              "b.c:1:1: note: impact: cosmetic\nb.c:1:5:"));
  EXPECT_THAT(Text, Not(HasSubstr("b.c:1:3")));
}

TEST_F(TextTest, CaretFollowsTabsWideCharactersAndEscapes) {
  source("a.c", "\xEF\xBB\xBF\t/*日\xB5\x1B*/get();\r\n");
  add("a", at("get"));
  EXPECT_EQ(printed(Format::Text), "a.c:1:14: warning: bad [cujit-a]\n"
                                   "    1 |         /*日<B5><U+001B>*/get();\n"
                                   "      |                           ^~~\n"
                                   "a.c:1:14: note: impact: cosmetic\n");
}

TEST_F(TextTest, CountsEveryKindOfLineEnd) {
  source("a.c", "a\rb\r\nc\nget");
  add("a", at("get"));
  EXPECT_THAT(printed(Format::Text), StartsWith("a.c:4:1:"));
}

TEST_F(TextTest, ShortensAHugeLine) {
  std::string Filler(100000, ' ');
  source("a.c", Filler + "get" + Filler);
  add("a", at("get"));
  std::string Text = printed(Format::Text);
  EXPECT_LT(Text.size(), 1000U);
  EXPECT_THAT(Text, HasSubstr("| " + std::string(163, ' ') + "^~~\n"));
}

TEST_F(TextTest, NamesCannotBecomeLogCommands) {
  source(" ::error::a\n##[error]b.c", "get");
  add("a", at("get"));
  EXPECT_THAT(printed(Format::Text),
              StartsWith("./ ::error::a<U+000A>##<U+005B>error]b.c:1:1:"));
}

TEST_F(TextTest, ShowsPathsOutsideTheWorkingFolderInFull) {
  source("/project2/a.c", "get");
  add("a", at("get"));
  EXPECT_THAT(printed(Format::Text), StartsWith("/project2/a.c:1:1:"));
}

TEST_F(TextTest, SurvivesAFileThatHasGone) {
  add("a", {"/project/gone.c", 50, 60});
  EXPECT_EQ(printed(Format::Text), "gone.c:1:1: warning: bad [cujit-a]\n"
                                   "gone.c:1:1: note: impact: cosmetic\n");
}

TEST_F(TextTest, ShowsTheCellsLineOfANotebook) {
  source("n.ipynb", R"json({"nbformat": 4, "cells": [
 {"cell_type": "markdown", "source": ["# Title"]},
 {"cell_type": "code", "source": [
  "x = 1\n",
  "s = \"\u00e9\"; get(s)\n"]}]})json");
  add("a", at("get(s)"));
  EXPECT_EQ(printed(Format::Text), "n.ipynb:5:20: warning: bad [cujit-a]\n"
                                   " cell 2 | s = \"é\"; get(s)\n"
                                   "        |          ^~~~~~\n"
                                   "n.ipynb:5:20: note: impact: cosmetic\n");
  EXPECT_THAT(printed(Format::Json), HasSubstr("\"cell\": 2"));
}

TEST_F(TextTest, ListsSitesOnRequest) {
  source("a.c", "get");
  Result.Sites = {{"nvrtcGetPTX", at("get"), Verdict::Unknown, "no caller"}};
  EXPECT_EQ(printed(Format::Text), "");
  Run.ListSites = true;
  EXPECT_EQ(printed(Format::Text),
            "a.c:1:1: remark: nvrtcGetPTX is unknown: no caller\n");
}

TEST_F(TextTest, SummaryCountsEverything) {
  source("a.c", "x y z");
  add("a", at("x"), "bad", Severity::Error).Repair = Fix();
  add("b", at("x"));
  add("a", at("y")).Suppressed = true;
  Result.Sites = {{"f", at("x"), Verdict::Faulty},
                  {"f", at("z"), Verdict::Safe}};
  Result.Errors = {{"/project/b\n.c", "cannot read"}};
  Run.Files = 7;
  Run.Fixed = 3;
  Run.Baselined = 4;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printErrors(Result, Files, OS);
  printSummary(Result, Run, OS);
  EXPECT_EQ(Text, "cujit-tidy: error: b<U+000A>.c: cannot read\n"
                  "Checked 7 files and 2 retrieval sites (1 safe, 1 faulty, 0 "
                  "unknown); 1 input failed.\n"
                  "2 findings (1 error, 1 warning) in 1 place, 1 fixable with "
                  "--fix; 3 fixed; 1 suppressed by NOLINT; 4 held back by the "
                  "baseline.\n");
}

TEST_F(TextTest, ColoursOnlyAStreamThatWantsIt) {
  source("a.c", "get");
  add("a", at("get"), "bad", Severity::Error);
  EXPECT_THAT(printed(Format::Text), Not(HasSubstr("\x1B")));
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS.enable_colors(true);
  print(Format::Text, Result, Run, Files, OS);
  EXPECT_THAT(Text, HasSubstr("1;31merror: "));
}

} // namespace
} // namespace cujit::report
