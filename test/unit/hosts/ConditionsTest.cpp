#include "lib/cxx/parse/Conditions.h"
#include "gtest/gtest.h"

namespace cujit::cxx {

/// The macros that switch on the arm with the word `here`.
static std::string pinsFor(const std::string &Text, const Pins &Before = {}) {
  const TokenScan File = TokenScan::of(Text, {}, {"here"});
  const std::optional<Pins> Found =
      pinsToReach(File.Arms, File.Mentions.at(0).Where.InArm,
                  [&](llvm::StringRef Name, unsigned) {
                    const auto Known = Before.find(Name.str());
                    return Known == Before.end() ? MacroValue() : Known->second;
                  });
  if (!Found)
    return "never";
  std::string Result;
  for (const auto &[Name, Pin] : *Found)
    Result +=
        Name + (Pin.Is == MacroValue::Function ? "()=" : "=") +
        (Pin.Is == MacroValue::Undefined ? "none" : std::to_string(Pin.Value)) +
        " ";
  return Result;
}

static MacroValue number(int64_t Value) { return {MacroValue::Number, Value}; }

TEST(Conditions, SwitchesOnNestedArms) {
  EXPECT_EQ(pinsFor("#ifdef A\n#if B && !defined(C)\nhere\n#endif\n#endif\n",
                    {{"C", number(1)}}),
            "A=1 B=1 C=none ");
}

TEST(Conditions, PassesEarlierBranches) {
  EXPECT_EQ(pinsFor("#if K == 0\n#elif K == 1\n#else\nhere\n#endif\n"), "K=2 ");
}

TEST(Conditions, ChangesTheSwitchAndNotItsNamedValues) {
  EXPECT_EQ(
      pinsFor("#if K == CUDA\n#elif K == HIP\nhere\n#endif\n",
              {{"K", number(4)}, {"CUDA", number(4)}, {"HIP", number(9)}}),
      "K=9 ");
}

TEST(Conditions, MovesBothVersionMacrosAsLittleAsItCan) {
  EXPECT_EQ(pinsFor("#if CUDART_VERSION >= 11030\n#else\nhere\n#endif\n",
                    {{"CUDART_VERSION", number(13000)}}),
            "CUDART_VERSION=11029 CUDA_VERSION=11029 ");
}

TEST(Conditions, PinsAMacroWithArguments) {
  EXPECT_EQ(pinsFor("#if AT_LEAST(12, (4))\nhere\n#endif\n"), "AT_LEAST()=1 ");
}

TEST(Conditions, LeavesDeadArmsAlone) {
  EXPECT_EQ(pinsFor("#if 0\nhere\n#endif\n"), "never");
  EXPECT_EQ(pinsFor("#ifdef A\n#ifndef A\nhere\n#endif\n#endif\n"), "never");
  EXPECT_EQ(pinsFor("#if (1 / 0\nhere\n#endif\n"), "never");
}

} // namespace cujit::cxx
