#include "lib/python/Notebook.h"
#include "lib/python/NotebookJson.h"
#include "lib/python/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace cujit::python {

/// Whether a cell magic makes the cell something other than Python.
static bool isForeignCell(StringRef Text) {
  Text = Text.ltrim();
  return Text.consume_front("%%") &&
         !llvm::is_contained<StringRef>(
             {"capture", "debug", "prun", "time", "timeit"},
             Text.take_until(llvm::isSpace));
}

/// The token at which IPython's own syntax starts in a physical line.
static const Token *findMagic(Tokens Items) {
  if (Items.empty())
    return nullptr;
  if (Items[0].isAny({"%", "!", "?"}))
    return &Items[0];
  if (const size_t Value = findOutsideBrackets(Items, {"="}) + 1;
      Value < Items.size() && Items[Value].isAny({"%", "!"}))
    return &Items[Value];
  // IPython runs `pip install x` as a magic although it has no `%`.
  const bool IsAutomagic =
      Items.size() > 1 && Items[0].isAny({"cd", "conda", "ls", "pip"}) &&
      Items[1].Begin > Items[0].end() && !precedesOperand(Items[1].Text) &&
      (Items[1].isName() || Items[1].isAny({".", "~"}));
  return IsAutomagic || Items.back().is("?") ? &Items[0] : nullptr;
}

static std::vector<std::pair<unsigned, unsigned>> findMagics(StringRef Text) {
  if (isForeignCell(Text))
    return {{Text.find('%'), Text.size()}};
  std::vector<std::pair<unsigned, unsigned>> Magics;
  for (unsigned Offset = 0; Offset < Text.size();) {
    // A magic's quotes and brackets need not balance, so look at one line.
    size_t End = endOfLine(Text, Offset);
    unsigned Probe = Offset;
    const LogicalLine Line = readLine(Text.take_front(End), Probe);
    const Token *Magic = findMagic(Line.Items);
    if (!Magic) {
      readLine(Text, Offset);
      continue;
    }
    while (End < Text.size() && Text[End - 1] == '\\')
      End = endOfLine(Text, startOfNextLine(Text, End));
    Magics.emplace_back(Magic->Begin, End);
    Offset = startOfNextLine(Text, End);
  }
  return Magics;
}

/// The argument of `%%writefile`, without its one option and its quotes.
static StringRef fileNamedBy(StringRef Arguments) {
  Arguments = Arguments.trim();
  for (const StringRef Option : {"--append", "-a"})
    if (Arguments.consume_front(Option) ||
        Arguments.consume_back((" " + Option).str()))
      break;
  return Arguments.trim().trim("\"'");
}

void Notebook::addMagicCell(StringRef Text, const CodeCell &Cell) {
  const size_t Start = Text.find("%%") + 2;
  const StringRef Line = Text.slice(Start, endOfLine(Text, Start));
  const StringRef Magic = Line.take_until(llvm::isSpace);
  const StringRef Body = Text.substr(startOfNextLine(Text, Start));
  const bool Writes = Magic == "writefile" || Magic == "file";
  const unsigned Begin = Cell.TextEnd - Body.size();
  if (Writes || Magic.starts_with("cython"))
    Script.replace(Begin, Body.size(), Body);
  MagicCells.push_back(
      {Cell.Number, Magic.str(),
       Writes ? fileNamedBy(Line.drop_front(Magic.size())).str() : "",
       Body.str() + Script.substr(Cell.TextEnd, Cell.End - Cell.TextEnd),
       Begin});
}

std::string Notebook::python() const {
  std::string Text = Script;
  for (const MagicCell &Cell : MagicCells)
    for (size_t At = Cell.Begin; At < Cell.Begin + Cell.Body.size(); ++At)
      if (!isLineEnd(Text[At]))
        Text[At] = ' ';
  return Text;
}

std::string Notebook::describeLine(unsigned Offset) const {
  const auto Next = llvm::partition_point(
      CodeCells, [&](const CodeCell &Cell) { return Cell.Begin <= Offset; });
  if (Next == CodeCells.begin())
    return "line 1";
  const CodeCell &Cell = *std::prev(Next);
  const size_t Line =
      script().slice(Cell.Begin, std::min(Offset, Cell.End - 1)).count('\n') +
      1;
  return "line " + std::to_string(Line) + " of cell " +
         std::to_string(Cell.Number);
}

/// The length of `%time` or `%timeit` with its options, before a statement.
static size_t lengthOfTiming(StringRef Magic) {
  auto [Word, Rest] = llvm::getToken(Magic);
  if (Word != "%time" && Word != "%timeit")
    return 0;
  while (Rest.ltrim().starts_with("-")) {
    std::tie(Word, Rest) = llvm::getToken(Rest);
    if (llvm::is_contained({"-n", "-r", "-p", "-v"}, Word))
      Rest = llvm::getToken(Rest).second;
  }
  return Rest.trim().empty() ? 0 : Magic.size() - Rest.size();
}

void Notebook::addCode(const CellSource &Source) {
  const unsigned Begin = Script.size();
  Script += Source.Text;
  for (const auto &[First, Last] : findMagics(Source.Text)) {
    Blanked.emplace_back(Begin + First, Begin + Last);
    // Only a call is kept: `%time` also takes a statement that `;` cannot lead.
    const StringRef Magic = StringRef(Source.Text).slice(First, Last).rtrim();
    const size_t Timing = Magic.ends_with(")") && !Magic.contains(':')
                              ? lengthOfTiming(Magic)
                              : 0;
    for (unsigned At = Begin + First;
         At < Begin + (Timing ? First + Timing : Last); ++At)
      if (!isLineEnd(Script[At]))
        Script[At] = ' ';
    // A name serves both as a statement and as a value that is not known.
    Script[Begin + First] = '_';
    if (Timing)
      Script[Begin + First + 1] = ';';
  }
  const unsigned TextEnd = Script.size();
  if (Script.back() != '\n')
    Script += '\n';
  CodeCells.push_back(
      {Begin, TextEnd, static_cast<unsigned>(Script.size()), Source.LineBreak,
       static_cast<unsigned>(CellBounds.size()), isForeignCell(Source.Text)});
  if (CodeCells.back().IsMagic)
    addMagicCell(Source.Text, CodeCells.back());
  // An empty line tells the end of this cell from the start of the next.
  Script += '\n';
  llvm::append_range(FileOffsets, Source.Offsets);
  FileOffsets.resize(Script.size(), Source.LastQuote);
}

llvm::Expected<Notebook> Notebook::parse(StringRef Json) {
  llvm::Expected<std::vector<CellSource>> Cells = readCells(Json);
  if (!Cells)
    return Cells.takeError();
  Notebook Result;
  Result.AsciiOnly = llvm::isASCII(Json);
  for (const CellSource &Cell : *Cells) {
    Result.CellBounds.emplace_back(Cell.Begin, Cell.End);
    if (Cell.IsCode && !Cell.Text.empty())
      Result.addCode(Cell);
  }
  return Result;
}

unsigned Notebook::fileOffset(unsigned Offset) const {
  if (FileOffsets.empty())
    return 0;
  return FileOffsets[std::min<size_t>(Offset, FileOffsets.size() - 1)];
}

static void writeEscaped(llvm::raw_ostream &Out, StringRef Text,
                         bool AsciiOnly) {
  std::string Quoted;
  llvm::raw_string_ostream(Quoted) << llvm::json::Value(Text);
  const StringRef Escaped = StringRef(Quoted).drop_front().drop_back();
  if (!AsciiOnly) {
    Out << Escaped;
    return;
  }
  llvm::SmallVector<llvm::UTF16> Units;
  llvm::convertUTF8ToUTF16String(Escaped, Units);
  for (const llvm::UTF16 Unit : Units) {
    if (Unit < 0x80)
      Out << static_cast<char>(Unit);
    else
      Out << "\\u" << llvm::format_hex_no_prefix(Unit, 4);
  }
}

std::string Notebook::encode(StringRef Text, const CodeCell &Cell,
                             bool EndsCell) const {
  std::string Json;
  llvm::raw_string_ostream Out(Json);
  while (!Text.empty()) {
    const StringRef Line =
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1);
    Text = Text.drop_front(Line.size());
    writeEscaped(Out, Line, AsciiOnly);
    if (Line.ends_with("\n") && !(EndsCell && Text.empty()))
      Out << Cell.LineBreak;
  }
  return Json;
}

std::optional<Notebook::FileEdit> Notebook::fileEdit(unsigned Begin,
                                                     unsigned End,
                                                     StringRef Text,
                                                     bool InMagicCell) const {
  const auto Cell = llvm::partition_point(
      CodeCells, [&](const CodeCell &Entry) { return Entry.End < Begin; });
  if (Cell == CodeCells.end() || Begin > End || End > Cell->End ||
      Cell->IsMagic != InMagicCell)
    return std::nullopt;
  const auto SplitsCharacter = [&](unsigned At) {
    return (Script[At] & 0xC0) == 0x80;
  };
  if (SplitsCharacter(Begin) || SplitsCharacter(End) ||
      !llvm::json::isUTF8(Text) || llvm::any_of(Blanked, [&](const Range &Gap) {
        return !InMagicCell && Begin <= Gap.second && End > Gap.first;
      }))
    return std::nullopt;

  std::string Added;
  if (End > Cell->TextEnd) {
    // The line end that was added to the cell is not in the file.
    if (Begin == End && !Text.empty())
      Added = "\n";
    Text.consume_back("\n");
  }
  Added += Text;
  std::string Json = encode(Added, *Cell, End >= Cell->TextEnd);
  if (Begin == Cell->TextEnd && Begin == Cell->End && !Text.empty())
    Json.insert(0, Cell->LineBreak);
  return FileEdit{fileOffset(Begin), fileOffset(End), std::move(Json)};
}

std::optional<unsigned> Notebook::cellAt(unsigned FileOffset) const {
  const auto Cell = llvm::partition_point(CellBounds, [&](const Range &Bounds) {
    return Bounds.second <= FileOffset;
  });
  if (Cell == CellBounds.end() || FileOffset < Cell->first)
    return std::nullopt;
  return Cell - CellBounds.begin() + 1;
}

} // namespace cujit::python
