#include "lib/python/NotebookJson.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <optional>

using llvm::StringRef;

namespace cujit::python {
namespace {

/// After the first fault the cursor stands at the end, which stops every loop.
class Cursor {
public:
  explicit Cursor(StringRef Json)
      : Json(Json), At(Json.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

  /// Skips white space and returns the offset of what follows.
  unsigned next() {
    return At = std::min(Json.find_first_not_of(" \t\r\n", At), Json.size());
  }
  bool before(char C) { return next() < Json.size() && Json[At] == C; }
  unsigned offset() const { return At; }
  StringRef slice(unsigned Begin, unsigned End) const {
    return Json.slice(Begin, End);
  }

  void readObject(llvm::function_ref<void(StringRef Key)> ReadValue) {
    readSequence('{', '}', [&] {
      const std::string Key = readString();
      expect(':');
      ReadValue(Key);
    });
  }
  void readArray(llvm::function_ref<void()> ReadValue) {
    readSequence('[', ']', ReadValue);
  }
  std::string readString(std::vector<unsigned> *Offsets = nullptr);
  void skipValue();

  llvm::Error finish() {
    if (next() < Json.size())
      fail("text after the end of the notebook");
    return Fault.empty() ? llvm::Error::success()
                         : llvm::createStringError(Fault);
  }

private:
  /// Far above what notebooks hold, and far below what the stack does.
  static constexpr unsigned MaxDepth = 500;

  bool consume(char C) {
    const bool Found = before(C);
    At += Found;
    return Found;
  }
  void expect(char C) {
    if (!consume(C))
      fail("expected '" + llvm::Twine(C) + "'");
  }
  void fail(const llvm::Twine &Why);
  void readSequence(char Open, char Close, llvm::function_ref<void()> ReadItem);
  std::optional<unsigned> codeUnitAt(size_t Offset) const;
  void readEscape(std::string &Text);

  StringRef Json;
  size_t At;
  unsigned Depth = 0;
  std::string Fault;
};

} // namespace

void Cursor::fail(const llvm::Twine &Why) {
  if (Fault.empty())
    Fault = ("not a valid notebook: " + Why + " on line " +
             llvm::Twine(Json.take_front(At).count('\n') + 1))
                .str();
  At = Json.size();
}

void Cursor::readSequence(char Open, char Close,
                          llvm::function_ref<void()> ReadItem) {
  if (++Depth > MaxDepth)
    fail("JSON nested more than " + llvm::Twine(MaxDepth) + " deep");
  expect(Open);
  if (Fault.empty() && !consume(Close)) {
    ReadItem();
    while (consume(','))
      ReadItem();
    expect(Close);
  }
  --Depth;
}

std::optional<unsigned> Cursor::codeUnitAt(size_t Offset) const {
  StringRef Escape = Json.substr(Offset, 6);
  unsigned Unit = 0;
  if (Escape.size() < 6 || !Escape.consume_front("\\u") ||
      Escape.getAsInteger(16, Unit))
    return std::nullopt;
  return Unit;
}

void Cursor::readEscape(std::string &Text) {
  if (const size_t Index = StringRef("\"\\/bfnrt").find(Json.substr(At + 1, 1));
      Index != StringRef::npos && At + 1 < Json.size()) {
    Text += "\"\\/\b\f\n\r\t"[Index];
    At += 2;
    return;
  }
  const std::optional<unsigned> Unit = codeUnitAt(At);
  if (!Unit) {
    fail("bad escape in a string");
    return;
  }
  At += 6;
  unsigned CodePoint = *Unit;
  if (CodePoint >= 0xD800 && CodePoint < 0xE000) {
    const unsigned Low = codeUnitAt(At).value_or(0);
    if (CodePoint < 0xDC00 && Low >= 0xDC00 && Low < 0xE000) {
      CodePoint = 0x10000 + ((CodePoint - 0xD800) << 10) + (Low - 0xDC00);
      At += 6;
    } else {
      CodePoint = 0xFFFD; // The replacement character.
    }
  }
  char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char *End = Bytes;
  llvm::ConvertCodePointToUTF8(CodePoint, End);
  Text.append(Bytes, End);
}

std::string Cursor::readString(std::vector<unsigned> *Offsets) {
  expect('"');
  std::string Text;
  while (At < Json.size() && Json[At] != '"' && Json[At] != '\n') {
    const size_t Start = At;
    const size_t Known = Text.size();
    if (Json[At] == '\\')
      readEscape(Text);
    else
      Text += Json[At++];
    if (Offsets)
      Offsets->insert(Offsets->end(), Text.size() - Known, Start);
  }
  if (At < Json.size() && Json[At] == '"')
    ++At;
  else
    fail("unterminated string");
  return Text;
}

void Cursor::skipValue() {
  if (before('{')) {
    readObject([&](StringRef) { skipValue(); });
  } else if (before('[')) {
    readArray([&] { skipValue(); });
  } else if (before('"')) {
    readString();
  } else {
    const StringRef Scalar = Json.substr(At).take_while([](char C) {
      return llvm::isAlnum(C) || StringRef("+-.").contains(C);
    });
    At += Scalar.size();
    if (Scalar.empty())
      fail("expected a value");
  }
}

static void readSource(Cursor &Input, CellSource &Cell) {
  const auto ReadLine = [&] {
    Cell.Text += Input.readString(&Cell.Offsets);
    Cell.LastQuote = Input.offset() - 1;
  };
  Cell.Text.clear();
  Cell.Offsets.clear();
  Cell.LineBreak.clear();
  if (!Input.before('[')) {
    ReadLine();
    return;
  }
  const unsigned Bracket = Input.offset();
  Input.readArray([&] {
    const unsigned Quote = Input.next();
    // With one line only, the space after the bracket shows the layout.
    Cell.LineBreak = Cell.LineBreak.empty()
                         ? ("\"," + Input.slice(Bracket + 1, Quote + 1)).str()
                         : Input.slice(Cell.LastQuote, Quote + 1).str();
    ReadLine();
  });
}

static CellSource readCell(Cursor &Input) {
  CellSource Cell;
  Cell.Begin = Input.next();
  Input.readObject([&](StringRef Key) {
    if (Key == "cell_type")
      Cell.IsCode = Input.readString() == "code";
    else if (Key == "source")
      readSource(Input, Cell);
    else
      Input.skipValue();
  });
  Cell.End = Input.offset();
  return Cell;
}

static std::string readLanguage(Cursor &Input) {
  std::string Language;
  Input.readObject([&](StringRef Section) {
    if (!Input.before('{')) {
      Input.skipValue();
      return;
    }
    Input.readObject([&](StringRef Key) {
      if (((Section == "kernelspec" && Key == "language") ||
           (Section == "language_info" && Key == "name")) &&
          Input.before('"'))
        Language = Input.readString();
      else
        Input.skipValue();
    });
  });
  return Language;
}

llvm::Expected<std::vector<CellSource>> readCells(StringRef Json) {
  Cursor Input(Json);
  std::vector<CellSource> Cells;
  bool HasCells = false;
  std::string Language;
  Input.readObject([&](StringRef Key) {
    if (Key == "cells") {
      HasCells = true;
      Cells.clear();
      Input.readArray([&] { Cells.push_back(readCell(Input)); });
    } else if (Key == "metadata" && Input.before('{')) {
      Language = readLanguage(Input);
    } else {
      Input.skipValue();
    }
  });
  if (llvm::Error Fault = Input.finish())
    return Fault;
  if (!HasCells)
    return llvm::createStringError(
        "not a notebook in format 4: it has no \"cells\"");
  if (!Language.empty() && !StringRef(Language).contains_insensitive("python"))
    return llvm::createStringError(
        std::make_error_code(std::errc::not_supported),
        "the notebook is in " + Language +
            ", and only Python notebooks are read");
  return Cells;
}

} // namespace cujit::python
