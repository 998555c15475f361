// What paths and lives share must not leak from one to another.
#include "lib/analysis/Merge.h"
#include "gtest/gtest.h"

using namespace cujit::analysis;

TEST(Sharing, RewindUndoesAllSinceTheMark) {
  World Shared;
  const Symbol Old = Shared.freshSymbol();
  const ObjectId Parent = Shared.pointee(Old);
  const World::Age Then = Shared.mark();

  const Symbol Test = Shared.testOf(Fact::equal(Term::of(Old), 1));
  Shared.editInfo(Old).Sources.push_back(Test);
  Shared.pureResult("f") = Test;
  Shared.pointee(Test);
  Shared.field(Parent, 0, "member");
  Shared.rewind(Then);

  EXPECT_TRUE(Shared.info(Old).Sources.empty());
  EXPECT_TRUE(Shared.identity(Parent).Fields.empty());
  EXPECT_EQ(Shared.pureResult("f"), NoSymbol);
  EXPECT_EQ(Shared.knownPointee(Test), NoObject);
  EXPECT_EQ(Shared.knownPointee(Old), Parent);
  EXPECT_EQ(Shared.freshSymbol(), Test);
  EXPECT_NE(Shared.testOf(Fact::equal(Term::of(Old), 1)), Test);
}

TEST(Sharing, AnObjectBecomesNotableWhenItIsEdited) {
  World Shared;
  const ObjectId Id = Shared.freshObject();
  State A(Shared);
  State B(Shared);
  A.put(Id, Object());
  B.put(Id, Object());
  auto Stop = [](ObjectId) { return false; };
  EXPECT_TRUE(A.forEachNotableDifference(B, Stop));
  State Copy = B;
  Copy.edit(Id).Temporary = true;
  EXPECT_FALSE(A.forEachNotableDifference(Copy, Stop));
  EXPECT_TRUE(A.forEachNotableDifference(B, Stop));
}

TEST(Sharing, ALaterMergeStillAddsToAForgottenObject) {
  World Shared;
  const ObjectId Id = Shared.freshObject();
  const Symbol Source = Shared.freshSymbol();
  std::vector<State> Paths;
  auto Arrive = [&](auto Change) {
    State Arm(Shared);
    Object &Own = Arm.edit(Id);
    Own.HasUnlistedItems = true;
    Own.Epoch = Shared.freshSymbol();
    Change(Own);
    addPath(Paths, std::move(Arm));
  };
  Arrive([](Object &) {});
  Arrive([](Object &) {});
  Arrive([](Object &O) { O.Moved = true; });
  Arrive([&](Object &O) { O.Sources.push_back(Source); });
  ASSERT_EQ(Paths.size(), 1U);
  EXPECT_TRUE(Paths[0].find(Id)->Moved);
  EXPECT_EQ(Paths[0].find(Id)->Sources, SymbolSet{Source});
}
