#include "lib/api/Launchers.h"
#include "lib/api/Modules.h"
#include "lib/api/Recognizer.h"
#include "gtest/gtest.h"

namespace cujit::api {

TEST(Prefilter, FindsEveryFunctionThatCanBeMisusedAtEveryOffset) {
  for (const Function &Entry : functions()) {
    if (Entry.Does == Action::Inspect || Entry.Does == Action::QueryVersion ||
        usesLoadedCode(Entry))
      continue;
    for (size_t Before = 0; Before < 70; ++Before)
      for (const size_t After : {0, 70})
        ASSERT_TRUE(Recognizer().isMentionedIn(std::string(Before, ' ') +
                                               Entry.Name.str() +
                                               std::string(After, ' ')))
            << Entry.Name.str() << " at " << Before;
  }
}

TEST(Prefilter, FindsTheSnakeCaseModulesOnlyWithTheirPackage) {
  EXPECT_TRUE(
      Recognizer().isMentionedIn("from cuda.bindings import nvjitlink"));
  EXPECT_FALSE(Recognizer().isMentionedIn("llvm.nvvm.read.ptx.sreg"));
}

TEST(Prefilter, PassesOverNearMisses) {
  EXPECT_FALSE(
      Recognizer().isMentionedIn("#include <nvrtc.h>\nconvert(cuLaunchKernel, "
                                 "cuDriverGetVersion, nvrtcGetPT"));
}

TEST(Prefilter, FindsThePartsOfANameAtEveryOffset) {
  for (const char *Part : {"RTC(GetPTXSize)", "prefix ## GetCodeSize(p, n)",
                           "nvrtcGet##kind", "f'nvJitLinkGetLinked{kind}'"})
    for (size_t Before = 0; Before < 40; ++Before)
      ASSERT_TRUE(Recognizer().isMentionedIn(std::string(Before, ' ') + Part +
                                             std::string(40, ' ')))
          << Part << " at " << Before;
  EXPECT_FALSE(Recognizer().isMentionedIn("f(script.GetCodeSize(), GetSize)"));
}

TEST(Prefilter, FindsLaunchersAtEveryOffset) {
  for (const char *Name : {"cupy", "pycuda", "cuda.core", "__global__"})
    for (size_t Before = 0; Before < 40; ++Before)
      for (const size_t After : {0, 40})
        ASSERT_TRUE(namesLauncher(std::string(Before, ' ') + Name +
                                  std::string(After, ' ')))
            << Name << " at " << Before;
  EXPECT_FALSE(namesLauncher("torch.cuda.current_stream(), cup, __all__"));
}

TEST(Prefilter, FindsALaunchOnlyBesideAKernel) {
  EXPECT_FALSE(
      Recognizer().isMentionedIn("cuModuleGetFunction cuLaunchKernel"));
  EXPECT_TRUE(Recognizer().isMentionedIn("\"__global__\" cuLaunchKernel"));
}

TEST(Prefilter, FindsALaunchWhoseStatusMayBeDropped) {
  const Recognizer Names;
  EXPECT_TRUE(Names.isMentionedIn("sync()\n  driver.cuLaunchKernel(k)"));
  EXPECT_TRUE(Names.isMentionedIn("status = cuLaunchKernel(k);"));
  EXPECT_FALSE(Names.isMentionedIn("CHECK(\n  cuLaunchKernel(k));"));
  EXPECT_FALSE(Names.isMentionedIn("return cuLaunchKernel(k);"));
}

TEST(Prefilter, FindsAPackedVersionOnlyIfItIsTakenApart) {
  EXPECT_FALSE(Recognizer().isMentionedIn("cudaRuntimeGetVersion(&v); v > 1"));
  EXPECT_TRUE(Recognizer().isMentionedIn("cudaRuntimeGetVersion(&v); v % 100"));
}

TEST(Prefilter, FindsWrappers) {
  const Recognizer Names =
      llvm::cantFail(Recognizer::withWrappers("jit::fetch=nvrtcGetPTX"));
  EXPECT_TRUE(Names.isMentionedIn("fetch(program, buffer);"));
}

} // namespace cujit::api
