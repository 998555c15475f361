#include "lib/kernel/Signature.h"
#include "gtest/gtest.h"
#include <algorithm>

using namespace cujit;
using namespace cujit::kernel;

/// `@` stands for a hole.
static std::string holed(std::string Text) {
  std::replace(Text.begin(), Text.end(), '@', '\x01');
  return Text;
}

static Source source(const std::string &Code,
                     std::vector<std::string> Options = {}) {
  Source Result;
  Result.Code.Characters = holed(Code);
  Result.Options = {std::move(Options), true};
  Result.NameExpressions.Complete = true;
  return Result;
}

static std::string show(const Type &Of) {
  std::string Result(1, "?vbifrp"[Of.Is]);
  if (Of.Is == Type::Integer && !Of.IsSigned)
    Result = "u";
  if (Of.Is >= Type::Integer && Of.Is != Type::Pointer)
    Result += std::to_string(Of.laneSize());
  return Of.Lanes > 1 ? Result + "x" + std::to_string(Of.Lanes) : Result;
}

/// The parameters if it is found, and else the verdict.
static std::string read(const Source &From, const std::string &Name = "k",
                        NamedBy How = NamedBy::Symbol) {
  static constexpr const char *Kinds[] = {
      "unknown", "", "mangled", "static", "template", "missing", "not added"};
  const Resolution Read = Reader().resolve(From, holed(Name), How);
  EXPECT_EQ(Read.Is == Resolution::Unknown, !Read.WhyUnknown.empty());
  if (Read.Is != Resolution::Found)
    return Kinds[Read.Is] + (Read.Nearest.empty() ? "" : ": " + Read.Nearest);
  std::string Result;
  for (const Parameter &Each : Read.Kernel->Parameters)
    Result += (Each.Own.Is == Type::Pointer ? show(Each.Pointee) + "*"
                                            : show(Each.Own)) +
              " ";
  Result += Read.Kernel->WhyIncomplete.empty() ? "." : "...";
  if (Read.Kernel->MostThreads)
    Result += " <=" + std::to_string(*Read.Kernel->MostThreads);
  return Result;
}

static std::string read(const std::string &Code,
                        const std::string &Name = "k") {
  return read(source(Code), Name);
}

static std::string kernelOf(const std::string &Parameters) {
  return "\nextern \"C\" __global__ void k(" + Parameters + ") {}\n";
}

static std::string list(const std::string &Parameters,
                        const std::string &Before = "") {
  return read(Before + kernelOf(Parameters));
}

TEST(KernelReader, Types) {
  EXPECT_EQ(list(""), ".");
  EXPECT_EQ(list("void"), ".");
  EXPECT_EQ(
      list("const float *__restrict__ a, /* x, */ size_t n, bool, void *p"),
      "f4* u8 b v* .");
  EXPECT_EQ(
      list("double a[][3], int &r, float (*f)(int, int), int n = f(1, 2)"),
      "f8* i4* ?* i4 .");
  EXPECT_EQ(
      list("float3 a, uchar4 b, dim3 c, half d, __half2 e, nv_bfloat16 f"),
      "f4x3 u1x4 u4x3 f2 f2x2 f2 .");
  EXPECT_EQ(list("complex<float> a, pycuda::complex<double> *b, cuComplex c, "
                 "cuda::std::complex<float> d, curandState *s, std::int16_t i"),
            "f4x2 f8x2* f4x2 f4x2 r0* i2 .");
  EXPECT_EQ(list("const __grid_constant__ S s, E e, half h, P<int, 3> p",
                 "struct __align__(16) S { char c; __device__ int f() { x; } };"
                 "enum class E : short { A }; typedef float half;"
                 "template <class T, int N = 1> struct P { T v[N]; };"),
            "r16 i2 f4 r12 .");
  EXPECT_EQ(list("S s", "#pragma pack(1)\nstruct S { char c; int i; };"),
            "r0 .");
}

TEST(KernelReader, UnknownTypesKeepTheCount) {
  EXPECT_EQ(list("@ a, const @ *b, DTYPE c, float d[@], int n"),
            "? ?* ? f4* i4 .");
  EXPECT_EQ(list("T a, U *b, S s, V v, int N",
                 "#define T @\ntypedef Missing U; const int N = @;"
                 "struct S { float x[N]; }; using V = U;"),
            "? ?* r0 ? i4 .");
}

TEST(KernelReader, HolesThatMayHoldParametersEndTheList) {
  EXPECT_EQ(list("int a, @, int b"), "i4 ...");
  EXPECT_EQ(list("int a @"), "i4 ...");
  EXPECT_EQ(list("int a, @ float *b"), "i4 ...");
  EXPECT_EQ(list("int a, @ real *b", "typedef float real;"), "i4 ...");
  EXPECT_EQ(list("float @, int b"), "? ...");
  EXPECT_EQ(list("int a, ARGS"), "i4 ...");
  EXPECT_EQ(list("int a, ARGS(x)"), "i4 ...");
  EXPECT_EQ(list("int a\n#include \"more.h\"\n"), "i4 ...");
}

TEST(KernelReader, Macros) {
  EXPECT_EQ(read("#define K(T) extern \"C\" __global__ void k_##T(T *p) {}\n"
                 "K(float) K(int)",
                 "k_int"),
            "i4* .");
  EXPECT_EQ(read(source(kernelOf("A a, B b, C c, D d"),
                        {"-DA=int", "-D", "B=char", "--define-macro=C=float",
                         "-DD=int", "--undefine-macro", "D"})),
            "i4 i1 f4 ? .");
  Source From = source("#include \"../a/t.h\"" + kernelOf("T t"));
  From.Headers["../a/t.h"].Characters = "#pragma once\ntypedef double T;";
  EXPECT_EQ(read(From), "f8 .");
}

TEST(KernelReader, Conditions) {
  const auto Choose = [](const std::string &Test) {
    return Test + "\ntypedef float T;\n#else\ntypedef double T;\n#endif" +
           kernelOf("T t, int n");
  };
  EXPECT_EQ(read(Choose("#ifdef A")), "f8 i4 .");
  EXPECT_EQ(read(Choose("#ifdef __CUDA_ARCH__")), "f4 i4 .");
  for (const char *Test :
       {"#if @", "#if @ == 1", "#if __CUDA_ARCH__ > 700", "#define A @\n#if A",
        "#include \"a.h\"\n#ifndef A", "@\n#if defined(A)", "#if 0\n#elif @"})
    EXPECT_EQ(read(Choose(Test)), "? i4 .") << Test;
  Source From = source(Choose("#ifdef A"));
  From.Options.Complete = false;
  EXPECT_EQ(read(From), "? i4 .");
  EXPECT_EQ(list("int a\n#if @\n, int b\n#endif\n"), "i4 ...");
  std::string Many;
  for (int I = 0; I < 20; ++I)
    Many += "#if @\n#define A\n#endif\n";
  EXPECT_EQ(list("int a", Many), "i4 .");
}

TEST(KernelReader, Linkage) {
  const std::string Plain = "__global__ void k(int n) { @ }";
  EXPECT_EQ(read(Plain), "mangled");
  EXPECT_EQ(read(Plain, "_Z1ki"), "i4 .");
  EXPECT_EQ(read("extern \"C\" { namespace n {" + Plain + "} }"), "i4 .");
  EXPECT_EQ(read("namespace n {" + kernelOf("") + "}", "n::k"), "missing: k");
  EXPECT_EQ(read("extern \"C\" __global__ void k(int);" + Plain), "i4 .");
  EXPECT_EQ(read("extern \"C\" { static " + Plain + "}"), "static");
  EXPECT_EQ(read("template <class T> " + Plain), "template");
  EXPECT_EQ(read("#include <cuda_fp16.h>" + kernelOf(""), "kk"), "missing: k");
  EXPECT_EQ(read("extern \"C\" __global__ void add() {}", "add_kernel"),
            "missing: add");
  Source From = source("namespace {" + Plain + "}");
  From.HasCLinkage = true;
  EXPECT_EQ(read(From), "static");
  From.ReadBy = Compiler::Nvcc;
  EXPECT_EQ(read(From), "i4 .");
}

TEST(KernelReader, UnseenCodeMaySupplyAName) {
  for (const std::string Before :
       {"@\n", "#include \"a.h\"\n", "MAKE(a)\n", "EXPORT ", "#define @ 1\n"}) {
    EXPECT_EQ(read(Before + "__global__ void k() {}"), "unknown") << Before;
    EXPECT_EQ(read(Before + kernelOf(""), "other"), "unknown") << Before;
    EXPECT_EQ(list("int n", Before), "i4 .") << Before;
  }
  EXPECT_EQ(read("extern \"C\" @ void other() {}" + kernelOf(""), "other"),
            "unknown");
  const std::string Holed = "extern \"C\" __global__ void k_@(int n) {}";
  EXPECT_EQ(read(Holed, "k_@"), "i4 .");
  EXPECT_EQ(read(Holed, "k_float"), "i4 .");
}

TEST(KernelReader, Expressions) {
  Source From = source("namespace n { template <class T, int N = 2> __global__ "
                       "void __launch_bounds__(N * 32) s(T *p, T x, int n) {} }"
                       "__launch_bounds__(64, 2) __global__ void k(int n) {}");
  From.NameExpressions.Known = {"n::s<float, 4>", "&k", holed("n::s<u@>")};
  EXPECT_EQ(read(From, "n::s<float, 4>", NamedBy::Either), "f4* f4 i4 . <=128");
  EXPECT_EQ(read(From, "n::s<u@>", NamedBy::Either), "?* ? i4 .");
  EXPECT_EQ(read(From, "&k", NamedBy::Expression), "i4 . <=64");
  EXPECT_EQ(read(From, "n::s<float,4>", NamedBy::Either),
            "not added: n::s<float, 4>");
  EXPECT_EQ(read(From, "k", NamedBy::Either), "mangled");
  EXPECT_EQ(read(From, "_ZN1n1sIdLi1EEEvPT_S1_i"), "f8* f8 i4 . <=32");
  From.NameExpressions.Complete = false;
  EXPECT_EQ(read(From, "k", NamedBy::Either), "i4 . <=64");
}

TEST(KernelReader, PlacesFollowTheSourceThatIsAskedAbout) {
  Reader Shared;
  for (const unsigned Begin : {100U, 200U}) {
    Source From = source("extern \"C\" __global__ void k(const  @*\n in) {}");
    From.Code.Runs = {{0, {"/a.py", Begin, Begin + 46}}};
    const Signature Read = *Shared.resolve(From, "k", NamedBy::Symbol).Kernel;
    EXPECT_EQ(Read.Where->Begin, Begin + 27);
    EXPECT_EQ(Read.Parameters[0].Where->Begin, Begin + 29);
    EXPECT_EQ(Read.Parameters[0].Spelling, "const ...* in");
  }
}

TEST(KernelReader, SurvivesAnyText) {
  std::string Doubling = "#define D(x) x x\n";
  for (int I = 0; I < 40; ++I)
    Doubling += "D(";
  Doubling += "a" + std::string(40, ')');
  for (const std::string &Code :
       {std::string(), std::string(".version 8.0\n.visible .entry k() {}"),
        std::string("\0\xff/*", 4), std::string(100000, '('), Doubling,
        std::string("#pragma clang __debug crash\n#if"),
        std::string("__global__ void k(int"), "#error no" + kernelOf("")})
    EXPECT_EQ(read(Code), "unknown");
  EXPECT_EQ(list("T t", "typedef int T[" + std::string(9000, '!') + "x];"),
            "? .");
}
