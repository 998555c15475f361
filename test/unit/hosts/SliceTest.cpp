#include "lib/cxx/parse/Parser.h"
#include "lib/ir/IR.h"
#include "gtest/gtest.h"

namespace cujit::cxx {
namespace {

/// The parse of a text that has NVRTC's header before it.
class Sliced {
public:
  explicit Sliced(const std::string &Text, Dialect Language = Dialect::Cxx,
                  const std::vector<std::string> &Wanted = {}) {
    Input File;
    File.Path = File.Checked = "/sliced/file";
    File.Folder = "/";
    File.Language = Language;
    File.UsePrelude = false;
    File.Names = &Names;
    File.Wanted = Wanted;
    Host.Unsaved[File.Path] = "#include <nvrtc.h>\n" + Text;
    Parsed = llvm::cantFail(parse(File, Host));
    Code = Parsed->lower(Wanted);
  }

  std::string functions() const {
    std::set<std::string> Lowered;
    for (const ir::Function &Each : Code.Unit->functions())
      Lowered.insert(Each.Name);
    std::string Result;
    for (const std::string &Name : Lowered)
      Result += Name + " ";
    return Result;
  }
  std::string problems() const {
    std::string Result;
    llvm::raw_string_ostream OS(Result);
    Parsed->printProblems(OS);
    return Result;
  }

private:
  api::Recognizer Names;
  Environment Host;
  std::unique_ptr<ParsedFile> Parsed;
  fix::Lowered Code;
};

} // namespace

TEST(Slice, KeepsCallersAndHelpersAndNothingElse) {
  const Sliced File(R"(
void fail() {}
#define CHECK(status) if (status) fail()
struct Unused { Undeclared field; };
void unrelated() { undeclared(); }
static_assert(sizeof(int) == 1);
void fetch(nvrtcProgram p, char *out) { CHECK(nvrtcGetPTX(p, out)); }
void caller() { fetch(nullptr, nullptr); })");
  EXPECT_EQ(File.functions(), "caller fail fetch ");
  EXPECT_EQ(File.problems(), "");
}

TEST(Slice, ShowsTheErrorsOfWhatItKeeps) {
  EXPECT_NE(Sliced("struct Used { Undeclared field; };\n"
                   "void f(Used u, char *out) { nvrtcGetPTX(0, out); }")
                .problems(),
            "");
}

TEST(Slice, KeepsTheMethodsThatShareAFieldOrEndTheObject) {
  const Sliced File(R"(
namespace jit {
struct Program {
  void make() { nvrtcCreateProgram(&handle, "", "", 0, 0, 0); }
  void close() {}
  void reset();
  int count() { return uses; }
  nvrtcProgram handle;
  int uses;
};
void Program::reset() { handle = nullptr; }
})");
  EXPECT_EQ(File.functions(),
            "jit::Program::close jit::Program::make jit::Program::reset ");
}

TEST(Slice, KeepsWhatIsWantedAndItsCallers) {
  EXPECT_EQ(Sliced("void count() {}\nvoid user() { count(); }\nvoid other() {}",
                   Dialect::Cxx, {"count"})
                .functions(),
            "count user ");
}

TEST(Slice, KeepsWhatTheLanguageUsesWithoutNamingIt) {
  const Sliced File(R"(
struct Name { Name(const char *); };
struct Key { explicit Key(Name); };
bool operator==(const Key &, const Key &);
template <class T> struct Traits;
template <> struct Traits<Key> { enum { Size = 4 }; };
struct Range { int *begin(); int *end(); };
struct Base { virtual void run(); protected: int inherited; };
struct Friend { friend int found(const Friend &) { return 0; } };
struct Positional { int first; Name second; };
template <class T> concept Small = requires(T t) { t + 1; };
template <Small T> requires requires { T{}; } auto twice(T t) { return t + t; }
int (*pointer)(int), second = 1, third = 2;
struct Derived : Base {
  void fetch(Base *base, Range range) try {
    char out[Traits<Key>::Size];
    for (int each : range)
      inherited += each + found(Friend()) + twice(third) + pointer(0);
    Positional both{1, "name"};
    if (Key("a") == Key("b") && dynamic_cast<Derived *>(base))
      nvrtcGetPTX(nullptr, out);
  } catch (...) {
  }
};)");
  EXPECT_EQ(File.problems(), "");
}

TEST(Slice, KeepsWhatInstantiatesATemplate) {
  const Sliced File(R"(
template <int N> struct Fetcher { void run(char *out) { nvrtcGetPTX(0, out + N); } };
template struct Fetcher<1>;
template <int N> void inner(char *out) { nvrtcGetPTX(0, out + N); }
template <int N> void middle(char *out) { inner<N>(out); }
template <int N> void outer(char *out) { middle<N>(out); }
template <int N> void outermost(char *out) { outer<N>(out); }
void user(char *out) { outermost<2>(out); })");
  EXPECT_EQ(File.functions(), "Fetcher<1>::run inner middle outer ");
}

TEST(Slice, ReadsOldC) {
  const Sliced File(R"(
struct outer { enum { FIRST, SECOND } kind; struct inner { int n; } held; };
typedef struct tag *handle;
int helper(a, b) int a; char *b; { return a; }
void fetch(handle h, char *out) {
  struct inner own = {SECOND};
  nvrtcGetPTX(0, out + helper(own.n, out));
})",
                    Dialect::C);
  EXPECT_EQ(File.functions(), "fetch helper ");
  EXPECT_EQ(File.problems(), "");
}

TEST(Slice, SurvivesEveryPrefixOfAText) {
  const std::string Text = R"(namespace a { template <class T = b<(1 > 2)>>
class C final : D<T> { public: C() : e{1} {} operator int() const; int (*f)(); };
void g(char *o) { nvrtcGetPTX(0, o); } })";
  // While a brace is missing, it may be one of the last function's.
  for (size_t Size = 0; Size < Text.size(); ++Size)
    EXPECT_EQ(Sliced(Text.substr(0, Size)).functions(), "") << Size;
  EXPECT_EQ(Sliced(Text).functions(), "a::g ");
}

} // namespace cujit::cxx
