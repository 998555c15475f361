#include "lib/report/Sources.h"
#include "lib/files/Archived.h"
#include "lib/python/Notebook.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using llvm::StringRef;

namespace cujit::report {

SourceFile::SourceFile(StringRef Path, std::string Bytes)
    : Text(std::move(Bytes)), LineStarts{0} {
  for (unsigned I = 0, Size = Text.size(); I != Size; ++I)
    if (Text[I] == '\n' || (Text[I] == '\r' && Text[I + 1] != '\n'))
      LineStarts.push_back(I + 1);

  if (!Path.ends_with_insensitive(".ipynb"))
    return;
  // A broken notebook is already among the report's errors.
  if (auto Parsed = llvm::expectedToOptional(python::Notebook::parse(Text)))
    Cells = std::make_unique<python::Notebook>(std::move(*Parsed));
}

SourceFile::~SourceFile() = default;

unsigned SourceFile::lineStart(unsigned Line) const {
  return Line <= lineCount() ? LineStarts[Line - 1] : Text.size();
}

StringRef SourceFile::line(unsigned Line) const {
  return text().slice(lineStart(Line), lineStart(Line + 1)).rtrim("\r\n");
}

Position SourceFile::position(unsigned Offset) const {
  Offset = std::min<size_t>(Offset, Text.size());
  unsigned Line = llvm::upper_bound(LineStarts, Offset) - LineStarts.begin();
  return {Line, Offset - lineStart(Line) + 1};
}

Position SourceFile::utf16Position(unsigned Offset) const {
  Position Bytes = position(Offset);
  StringRef Before = text().substr(lineStart(Bytes.Line), Bytes.Column - 1);
  unsigned Units = 0;
  while (!Before.empty()) {
    // A byte that is not UTF-8 counts as one character, as in Latin-1.
    unsigned Size = std::max(1U, llvm::getUTF8SequenceSize(Before.bytes_begin(),
                                                           Before.bytes_end()));
    Units += Size == 4 ? 2 : 1;
    Before = Before.drop_front(Size);
  }
  return {Bytes.Line, Units + 1};
}

/// The first byte of the script that lies at or after a JSON offset.
static unsigned scriptOffset(const python::Notebook &Cells,
                             unsigned FileOffset) {
  auto Offsets = llvm::seq<unsigned>(0, Cells.script().size());
  return llvm::partition_point(Offsets,
                               [&](unsigned Offset) {
                                 return Cells.fileOffset(Offset) < FileOffset;
                               }) -
         Offsets.begin();
}

static CodeLine lineAround(StringRef Text, size_t Begin, size_t End) {
  Begin = std::min(Begin, Text.size());
  size_t Break = Text.find_last_of("\r\n", Begin);
  size_t Start = Break == StringRef::npos ? 0 : Break + 1;
  const StringRef ByteOrderMark = "\xEF\xBB\xBF";
  if (Start == 0 && Text.starts_with(ByteOrderMark))
    Start = ByteOrderMark.size();
  StringRef Line = Text.slice(Start, Text.find_first_of("\r\n", Begin));
  auto InLine = [&](size_t Offset) -> unsigned {
    return std::clamp(Offset, Start, Start + Line.size()) - Start;
  };
  return {Line, InLine(Begin), InLine(std::max(Begin, End))};
}

CodeLine SourceFile::codeLine(const Location &Where) const {
  if (!Cells)
    return lineAround(Text, Where.Begin, Where.End);
  return lineAround(Cells->script(), scriptOffset(*Cells, Where.Begin),
                    scriptOffset(*Cells, Where.End));
}

std::optional<unsigned> SourceFile::cell(unsigned Offset) const {
  return Cells ? Cells->cellAt(Offset) : std::nullopt;
}

Sources::Sources(StringRef WorkingFolder) : WorkingFolder(WorkingFolder) {}

void Sources::add(StringRef Path, std::string Text) {
  Files[Path] = std::make_unique<SourceFile>(Path, std::move(Text));
}

const SourceFile &Sources::file(StringRef Path) {
  if (!Files.contains(Path)) {
    std::string Text;
    if (const auto Member = files::archived().textOf(Path))
      Text = *Member;
    else if (llvm::sys::fs::is_regular_file(Path))
      if (auto Buffer = llvm::MemoryBuffer::getFile(Path))
        Text = (*Buffer)->getBuffer();
    add(Path, std::move(Text));
  }
  return *Files[Path];
}

StringRef Sources::displayPath(StringRef Path) const {
  StringRef Rest = Path;
  if (Rest.consume_front(workingFolder().rtrim('/')) &&
      Rest.consume_front("/") && !Rest.empty())
    return Rest;
  return Path;
}

} // namespace cujit::report
