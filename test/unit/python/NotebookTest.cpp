#include "lib/python/Notebook.h"
#include "gmock/gmock.h"

using cujit::python::Notebook;
using llvm::StringRef;
using testing::HasSubstr;

static std::string withCells(std::initializer_list<StringRef> Sources) {
  std::string Json = R"({"cells":[{"cell_type":"markdown","source":"text"})";
  for (const StringRef Source : Sources)
    Json += R"(,{"source":)" + Source.str() + R"(,"cell_type":"code"})";
  return Json + "]}";
}

static std::string scriptOf(std::initializer_list<StringRef> Sources) {
  return llvm::cantFail(Notebook::parse(withCells(Sources))).script().str();
}

static std::string errorOf(StringRef Json) {
  return llvm::toString(Notebook::parse(Json).takeError());
}

static std::string edited(std::string Json, unsigned Begin, unsigned End,
                          StringRef Text) {
  const auto Edit =
      llvm::cantFail(Notebook::parse(Json)).fileEdit(Begin, End, Text);
  return Edit ? Json.replace(Edit->Begin, Edit->End - Edit->Begin, Edit->Text)
              : "refused";
}

namespace {

TEST(NotebookTest, JoinsCodeCells) {
  EXPECT_EQ(scriptOf({R"(["a\n","b"])", "[]", R"("c\r\nd\n")"}),
            "a\nb\n\nc\r\nd\n\n");
}

TEST(NotebookTest, DecodesEscapes) {
  EXPECT_EQ(scriptOf({R"("'\u00e9\ud83d\ude00\ud83d\/\"\\\\'")"}),
            "'é😀\xEF\xBF\xBD/\"\\\\'\n\n");
}

TEST(NotebookTest, BlanksLineMagics) {
  EXPECT_EQ(scriptOf({R"("if a:\n  !echo '(\nb = %pwd\nb?\npip install c")"}),
            "if a:\n  _       \nb = _   \n_ \n_            \n\n");
  EXPECT_EQ(scriptOf({R"("!a \\\n b\nc")"}), "_   \n  \nc\n\n");
}

TEST(NotebookTest, KeepsPythonThatLooksLikeAMagic) {
  EXPECT_EQ(scriptOf({R"("a = (1\n% 2)\n'''\n!b\n'''\nls = cd # why?")"}),
            "a = (1\n% 2)\n'''\n!b\n'''\nls = cd # why?\n\n");
}

TEST(NotebookTest, BlanksOnlyCellsThatAreNotPython) {
  EXPECT_EQ(scriptOf({R"("%%bash\nls")", R"("%%time\nf(); g")"}),
            "_     \n  \n\n_     \nf(); g\n\n");
}

TEST(NotebookTest, MapsOffsetsToTheFile) {
  const std::string Json = withCells({R"(["\u00e9\n", "x"])", R"("y")"});
  const Notebook Book = llvm::cantFail(Notebook::parse(Json));
  const unsigned X = Book.fileOffset(Book.script().find('x'));
  const unsigned Y = Book.fileOffset(Book.script().find('y'));
  EXPECT_EQ(Json.substr(X - 1, 3), R"("x")");
  EXPECT_EQ(Json.substr(Y - 1, 3), R"("y")");
  EXPECT_EQ(Book.cellAt(X), 2U);
  EXPECT_EQ(Book.cellAt(Y), 3U);
  EXPECT_EQ(Book.cellAt(0), std::nullopt);
}

TEST(NotebookTest, NewLinesFollowTheLayout) {
  EXPECT_EQ(
      edited(withCells({"[\r\n  \"a\\n\",\r\n  \"b\"\r\n ]"}), 2, 2, "c\n"),
      withCells({"[\r\n  \"a\\n\",\r\n  \"c\\n\",\r\n  \"b\"\r\n ]"}));
  EXPECT_EQ(edited(withCells({"[\n \"a\"\n]"}), 0, 1, "b\nc"),
            withCells({"[\n \"b\\n\",\n \"c\"\n]"}));
  EXPECT_EQ(edited(withCells({R"("a\nb")"}), 2, 3, "\"c\"\nd"),
            withCells({R"("a\n\"c\"\nd")"}));
}

TEST(NotebookTest, RemovesAWholeLine) {
  EXPECT_EQ(edited(withCells({R"(["a\n","b\n","c"])"}), 2, 4, ""),
            withCells({R"(["a\n","c"])"}));
}

TEST(NotebookTest, AppendsToTheCellThatEnds) {
  EXPECT_EQ(edited(withCells({R"(["a"])", R"(["z"])"}), 2, 2, "b\n"),
            withCells({R"(["a\n","b"])", R"(["z"])"}));
  EXPECT_EQ(edited(withCells({R"(["a\n"])", R"(["z"])"}), 2, 2, "b\n"),
            withCells({R"(["a\n","b\n"])", R"(["z"])"}));
}

TEST(NotebookTest, EscapesAsTheFileDoes) {
  EXPECT_EQ(edited(withCells({R"("a")"}), 0, 1, "é😀"),
            withCells({R"("\u00e9\ud83d\ude00")"}));
  EXPECT_EQ(edited(withCells({R"("aé")"}), 0, 1, "é"), withCells({R"("éé")"}));
}

TEST(NotebookTest, RefusesEditsAcrossCellsAndMagics) {
  EXPECT_EQ(edited(withCells({R"("a")", R"("b")"}), 0, 4, ""), "refused");
  EXPECT_EQ(edited(withCells({R"("a\n!ls\nb")"}), 0, 7, ""), "refused");
  EXPECT_EQ(edited(withCells({R"("a\n!ls")"}), 2, 2, "b\n"),
            withCells({R"("a\nb\n!ls")"}));
}

TEST(NotebookTest, AcceptsWhatJupyterWrites) {
  EXPECT_EQ(errorOf("\xEF\xBB\xBF{\"cells\": [], \"x\": [NaN, -Infinity]}\n"),
            "");
}

TEST(NotebookTest, NamesWhatIsWrong) {
  EXPECT_THAT(errorOf(""), HasSubstr("expected '{' on line 1"));
  EXPECT_THAT(errorOf("{\"cells\": [\n{\"a"),
              HasSubstr("unterminated string on line 2"));
  EXPECT_THAT(errorOf(withCells({R"("\x")"})), HasSubstr("bad escape"));
  EXPECT_THAT(errorOf(withCells({"3"})), HasSubstr("expected '\"'"));
  EXPECT_THAT(errorOf(R"({"worksheets": []})"), HasSubstr("format 4"));
  EXPECT_THAT(errorOf("{\"a\":" + std::string(100000, '[')),
              HasSubstr("nested more than 500 deep"));
  EXPECT_THAT(
      errorOf(R"({"cells":[],"metadata":{"language_info":{"name":"C++"}}})"),
      HasSubstr("the notebook is in C++"));
}

} // namespace
