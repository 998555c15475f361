#include "lib/python/Cython.h"
#include "gmock/gmock.h"
#include <tree_sitter/api.h>

using llvm::StringRef;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

extern "C" const TSLanguage *tree_sitter_python();

static bool parsesAsPython(StringRef Text) {
  TSParser *Parser = ts_parser_new();
  ts_parser_set_language(Parser, tree_sitter_python());
  TSTree *Tree =
      ts_parser_parse_string(Parser, nullptr, Text.data(), Text.size());
  const bool Clean = !ts_node_has_error(ts_tree_root_node(Tree));
  ts_tree_delete(Tree);
  ts_parser_delete(Parser);
  return Clean;
}

static std::string masked(StringRef Source) {
  const std::string Text = cujit::python::maskCython(Source).Text;
  EXPECT_TRUE(parsesAsPython(Text)) << Text;
  return Text;
}

/// Each declaration as `name: type` or `name: type[length]`.
static std::vector<std::string> declared(StringRef Source) {
  std::vector<std::string> Found;
  for (const auto &[At, Entry] :
       cujit::python::maskCython(Source).Declarations) {
    std::string Text =
        Source.slice(At, Source.find_first_of(" ,)[=\r\n", At)).str();
    Text += ": " + Entry.Type;
    if (!Entry.ArrayLength.empty()) {
      EXPECT_TRUE(
          Source.substr(Entry.LengthOffset).starts_with(Entry.ArrayLength));
      Text += "[" + Entry.ArrayLength + "]";
    }
    Found.push_back(Text);
  }
  return Found;
}

namespace cujit::python {
namespace {

TEST(CythonTest, LeavesPythonAlone) {
  const StringRef Source = "def f(a, /, *b, c: int = 1 << 2, **d) -> int:\n"
                           "    new = a < b > c & d  # cdef <int>x\n"
                           "    print(a * [b], new if a else 'cdef &x')\n";
  EXPECT_EQ(masked(Source), Source);
  EXPECT_THAT(declared(Source), IsEmpty());
}

TEST(CythonTest, DeclarationsBecomeStatements) {
  const StringRef Source = "cdef size_t n = 0\ncdef char a[2 * N], *b = p, c\n";
  EXPECT_EQ(masked(Source),
            "0;          n = 0\n0;        a;         b = p; c\n");
  EXPECT_THAT(declared(Source), ElementsAre("n: size_t", "a: char[2 * N]",
                                            "b: char*", "c: char"));
}

TEST(CythonTest, SpellsTypes) {
  const StringRef Source = "cdef const char * const * a\n"
                           "cdef vector[ unsigned char ] b\n"
                           "cdef char[64] c, d\n"
                           "cdef char[::1] e\n"
                           "cdef void (*f)(int) nogil\n"
                           "cdef g = 1\n"
                           "cdef (int, int) h\n"
                           "cdef ns.Type i[2][3]\n";
  masked(Source);
  EXPECT_THAT(declared(Source),
              ElementsAre("a: const char*const*", "b: vector[unsigned char]",
                          "c: char[64]", "d: char[64]", "e: char[::1]",
                          "f: void(*)", "g: object", "h: (int,int)",
                          "i: ns.Type[3][2]"));
}

TEST(CythonTest, FunctionsKeepTheirNames) {
  const StringRef Source =
      "cdef inline char* f(U s not None, int *p=NULL, q) except? NULL nogil:\n"
      "    pass\n";
  EXPECT_EQ(
      masked(Source),
      "def               f(  s         ,      p=NULL, q)                   :\n"
      "    pass\n");
  EXPECT_THAT(declared(Source), ElementsAre("s: U", "p: int*"));
  EXPECT_THAT(maskCython(Source).ReturnTypes, ElementsAre(Pair(18, "char*")));
}

TEST(CythonTest, ClassFieldsAreDeclarations) {
  const StringRef Source = "cdef class C(B):\n    cdef public bytes _label\n";
  EXPECT_EQ(masked(Source), "class      C(B):\n    0;                _label\n");
  EXPECT_THAT(declared(Source), ElementsAre("_label: bytes"));
}

TEST(CythonTest, BlocksMoveOutToTheirHeader) {
  EXPECT_EQ(masked("cdef:\n  int a\n  struct S:\n    int x\n"
                   "  int f():\n    cdef int b\nc = 1\n"),
            "pass \n0;    a\npass       \n         \n"
            "def   f():\n    0;       b\nc = 1\n");
}

TEST(CythonTest, CastsAndAddressesBecomeUnaryPlus) {
  const StringRef Source = "f(<const char *>&a[0], b & <C?>c, f'{<int>d:<4}')";
  EXPECT_EQ(masked(Source),
            "f(+             +a[0], b & +   c, f'{+    d:<4}')");
  const MaskedCython Result = maskCython(Source);
  EXPECT_THAT(Result.Casts, ElementsAre(Pair(2, "const char*"), Pair(27, "C"),
                                        Pair(37, "int")));
  EXPECT_THAT(Result.AddressOf, ElementsAre(16));
}

TEST(CythonTest, PointerSizeIsNotTakenForElementSize) {
  EXPECT_EQ(masked("n = sizeof(char *) * sizeof(unsigned int)"),
            "n = sizeof(char__) * sizeof(unsigned_int)");
}

TEST(CythonTest, DropsWhatOnlyDeclares) {
  EXPECT_EQ(masked("cdef extern from *:\n  int f(\n    int)\n"
                   "@final\ncdef int g(int)\nctypedef int T\n"),
            "pass               \n        \n        \n"
            "pass  \n               \npass          \n");
}

TEST(CythonTest, TranslatesKeywordsAndLiterals) {
  EXPECT_EQ(masked("from a cimport b\nDEF N = 1UL\nIF N:\n  x = c'a'\n"
                   "for i from 0 <= i < N by 2: v = new V()\n"),
            "from a import  b\n0;  N = 1  \nif N:\n  x = b'a'\n"
            "for i in   0 <= i < N ,  2: v =     V()\n");
}

TEST(CythonTest, StatementsSurviveLineBreaksInTypes) {
  EXPECT_EQ(masked("\xEF\xBB\xBF"
                   "cdef map[int,\r\n  int] m = n\r\n"),
            "\xEF\xBB\xBF"
            "0;          \\\r\n       m = n\r\n");
}

TEST(CythonTest, BlanksTemplates) {
  EXPECT_EQ(masked("{{if 'a' in b}}\nx_{{n}} = f'{{y}}'\n{{endif}}\n"),
            "               \nx______ = f'{{y}}'\n         \n");
}

} // namespace
} // namespace cujit::python
