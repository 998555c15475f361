#include "lib/ir/Verify.h"
#include "lib/ir/Builder.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace cujit::ir;

/// Builds `x = 1`, damages it, and expects a complaint that holds \p Words.
static void expectProblem(llvm::StringRef Words, void (*Damage)(Function &)) {
  Unit Code(Language::C);
  Function &Fn = Code.addFunction("f");
  Builder B(Fn);
  const Reg Address = B.variable(B.addVariable("x"));
  B.store(Address, B.integer(1));
  B.finish();
  ASSERT_EQ(llvm::join(verify(Code), "\n"), "");
  Damage(Fn);
  const std::string Problems = llvm::join(verify(Code), "\n");
  EXPECT_TRUE(llvm::StringRef(Problems).contains(Words)) << Problems;
}

TEST(Verify, RejectsBrokenOperations) {
  expectProblem("variable that does not exist",
                [](Function &Fn) { Fn.Blocks[0].Ops[0].Number = 7; });
  expectProblem("wrong number of arguments",
                [](Function &Fn) { Fn.Blocks[0].Ops[2].Args.pop_back(); });
  expectProblem("nothing before it sets", [](Function &Fn) {
    std::swap(Fn.Blocks[0].Ops[1], Fn.Blocks[0].Ops[2]);
  });
  expectProblem("after its last use", [](Function &Fn) {
    Fn.Blocks[0].Ops[3] = Fn.Blocks[0].Ops[2];
  });
}

TEST(Verify, RejectsBrokenGraphs) {
  expectProblem("block that does not exist",
                [](Function &Fn) { Fn.Blocks[0].End.Then = 99; });
  expectProblem("not reached", [](Function &Fn) { Fn.Blocks.emplace_back(); });
}
