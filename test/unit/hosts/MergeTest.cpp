#include "tools/audit/Merge.h"
#include "tools/audit/Wire.h"
#include "gtest/gtest.h"

namespace cujit::audit {

static Site site(Verdict Result, bool Provisional = false) {
  return {"nvrtcGetPTX", {"/a.cpp", 5, 16}, Result, "", Provisional};
}

static Verdict merged(const Site &First, const Site &Second) {
  Merger Both;
  Both.add({{}, {First}, {}});
  Both.add({{}, {Second}, {}});
  const Report Result = Both.take();
  EXPECT_EQ(Result.Sites.size(), 1U);
  return Result.Sites.front().Result;
}

static Finding finding(unsigned At, unsigned EditBegin, unsigned EditEnd) {
  Finding Found;
  Found.Check = "cujit-const-buffer";
  Found.Where = {"/a.cpp", At, At + 1};
  Found.Repair = {
      "Title", {"kind"}, {{{"/a.cpp", EditBegin, EditEnd}, "\xE9"}}};
  return Found;
}

TEST(Merge, TheWorstVerdictWinsUnlessItIsProvisional) {
  EXPECT_EQ(merged(site(Verdict::Safe), site(Verdict::Faulty)),
            Verdict::Faulty);
  EXPECT_EQ(merged(site(Verdict::Unknown), site(Verdict::Safe)),
            Verdict::Unknown);
  EXPECT_EQ(merged(site(Verdict::Unknown, true), site(Verdict::Safe)),
            Verdict::Safe);
  EXPECT_EQ(merged(site(Verdict::Safe), site(Verdict::Unknown, true)),
            Verdict::Safe);
}

TEST(Merge, DropsOnlyFixesThatOverlapAnEarlierOne) {
  Merger All;
  All.add({{finding(1, 10, 20)}, {}, {}});
  All.add({{finding(1, 30, 31), finding(2, 10, 20), finding(3, 15, 25),
            finding(4, 40, 41)},
           {},
           {}});
  std::vector<bool> Fixable;
  for (const Finding &Found : All.take().Findings)
    Fixable.push_back(Found.Repair.has_value());
  EXPECT_EQ(Fixable, std::vector({true, true, false, true}));
}

TEST(Wire, KeepsBytesThatAreNotText) {
  const Report Sent = {
      {finding(1, 2, 3)}, {site(Verdict::Faulty)}, {{"/\xFF", {"a\0b", 3}}}};
  const Report Received = decode(encode(Sent));
  EXPECT_EQ(Received.Findings.at(0).Repair->Edits,
            Sent.Findings[0].Repair->Edits);
  EXPECT_EQ(Received.Sites.at(0).Result, Verdict::Faulty);
  EXPECT_EQ(Received.Errors.at(0).Path, "/\xFF");
  EXPECT_EQ(Received.Errors.at(0).Message, Sent.Errors[0].Message);
}

} // namespace cujit::audit
