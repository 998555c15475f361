#include "lib/flags/Flags.h"
#include "gmock/gmock.h"

using testing::ElementsAre;
using testing::IsEmpty;

namespace cujit::flags {

static Arguments parse(const Arguments &Command) {
  return parsingFlagsOf(Command, "/build");
}

TEST(Flags, KeepsWhatDecidesHowTextIsRead) {
  EXPECT_THAT(parse({"ccache", "g++", "-I", "inc", "-isystem/sys", "-DA=1",
                     "-U", "B", "-std=c++14", "-O2", "-Wall", "-c", "a.cpp"}),
              ElementsAre("-I/build/inc", "-isystem/sys", "-DA=1", "-UB",
                          "-std=c++14"));
}

TEST(Flags, DropsWhatRunsLoadsOrWrites) {
  EXPECT_THAT(parse({"clang", "-fplugin=x.so", "-Xclang", "-load", "-Xclang",
                     "x.so", "-MD", "-MF", "-Ideps", "-o", "-Dout",
                     "--config=x.cfg", "-fmodules", "-ftime-trace", "-B/tools",
                     "-include-pch", "x.pch", "--offload-arch=native"}),
              IsEmpty());
}

TEST(Flags, AValueCannotBecomeAFlag) {
  EXPECT_THAT(parse({"cc", "-isystem", "-after", "-D", "-fplugin=x", "-I"}),
              IsEmpty());
}

TEST(Flags, TranslatesNvcc) {
  EXPECT_THAT(parse({"/opt/cuda/bin/nvcc",
                     "-forward-unknown-to-host-compiler",
                     "-gencode",
                     "arch=compute_80,code=sm_80",
                     "-isystem=/sys",
                     "--include-path",
                     "a,b",
                     "-DLIST=1\\,2,FLAG",
                     "-Xcompiler",
                     "-fPIC,-DHOST",
                     "-Xptxas",
                     "-Ignored",
                     "--std=c++17",
                     "-x",
                     "cu",
                     "--expt-relaxed-constexpr",
                     "-c",
                     "k.cu",
                     "-o",
                     "k.o"}),
              ElementsAre("-isystem/sys", "-I/build/a", "-I/build/b",
                          "-DLIST=1,2", "-DFLAG", "-DHOST", "-std=c++17",
                          "-xcuda"));
}

TEST(Flags, NvccKeepsCommasInQuotes) {
  EXPECT_THAT(parse({"nvcc", "-DTEXT=\"a,b\""}), ElementsAre("-DTEXT=\"a,b\""));
}

TEST(Flags, TranslatesMsvc) {
  EXPECT_THAT(
      parse({"C:\\VC\\cl.exe", "/nologo", "/Iinc", "/D", "A", "/std:c++17",
             "/c", "a.cpp"}),
      ElementsAre("-fms-extensions", "-I/build/inc", "-DA", "-std=c++17"));
}

} // namespace cujit::flags
