#include "lib/cxx/parse/BodyFilter.h"
#include "gtest/gtest.h"

namespace cujit::cxx {

/// Those of the space-separated \p Names whose bodies would be skipped.
static std::string skipped(const std::string &Text, llvm::StringRef Names,
                           llvm::ArrayRef<std::string> Wanted = {}) {
  const FileSummary Summary = FileSummary::of(Text, {});
  BodyFilter Filter;
  Filter.add("file", Summary, /*IsChecked=*/true);
  Filter.finish(Wanted);
  llvm::SmallVector<llvm::StringRef> Each;
  Names.split(Each, ' ');
  std::string Result;
  for (const llvm::StringRef Name : Each)
    if (!Filter.needs(Name) && Filter.skips("file", Name))
      Result += Name.str() + " ";
  return Result;
}

TEST(BodyFilter, KeepsCallersHelpersAndCallbacks) {
  EXPECT_EQ(skipped(R"(
void fail() { abort(); }
#define CHECK(status) if (status) fail()
void callback(char *) {}
void unrelated() {}
void fetch() { CHECK(nvrtcGetPTX(program, out)); later(callback); }
void caller() { fetch(); })",
                    "fail callback unrelated fetch caller"),
            "unrelated ");
}

TEST(BodyFilter, KeepsTheOtherMethodsOfAClass) {
  EXPECT_EQ(skipped(R"(
namespace jit {
struct Program {
  Program() : handle{}, name{} { nvrtcCreateProgram(&handle, a, b, c, d, e); }
  void close() { erase(name); }
  void reset();
};
struct Other { void open() {} };
void Program::reset() {}
})",
                    "close reset open"),
            "open ");
}

TEST(BodyFilter, KeepsWhatIsWantedAndItsCallers) {
  EXPECT_EQ(skipped("void size() {}\nvoid user() { size(); }\nvoid other() {}",
                    "size user other", {"size"}),
            "other ");
}

TEST(BodyFilter, KeepsEverythingIfBracesDoNotPairUp) {
  EXPECT_EQ(skipped("void other() {}\nvoid f() {\n#if A\nif (a) {\n#else\n"
                    "if (b) {\n#endif\nnvrtcGetPTX(p, b); } }",
                    "other f"),
            "");
}

} // namespace cujit::cxx
