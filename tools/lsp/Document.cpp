#include "tools/lsp/Document.h"
#include "lib/files/Footprint.h"
#include "lib/report/Escape.h"
#include "tools/audit/Files.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace cujit::lsp {

json::Value toJSON(const Position &At) {
  return json::Object{{"line", At.Line}, {"character", At.Character}};
}

json::Value toJSON(const Range &Span) {
  return json::Object{{"start", Span.Start}, {"end", Span.End}};
}

bool fromJSON(const json::Value &Json, Position &At, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  uint64_t Line = 0;
  uint64_t Character = 0;
  if (!Fields || !Fields.map("line", Line) ||
      !Fields.map("character", Character))
    return false;
  At = {static_cast<unsigned>(std::min<uint64_t>(Line, ~0U)),
        static_cast<unsigned>(std::min<uint64_t>(Character, ~0U))};
  return true;
}

bool fromJSON(const json::Value &Json, Range &Span, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("start", Span.Start) &&
         Fields.map("end", Span.End);
}

Position positionIn(const report::SourceFile &File, size_t Offset) {
  const report::Position At = File.utf16Position(Offset);
  return {At.Line - 1, At.Column - 1};
}

Position positionIn(StringRef Text, size_t Offset) {
  return positionIn(report::SourceFile("", Text.str()), Offset);
}

/// A place past the end of its line stands for that end.
static size_t offsetIn(StringRef Text, Position Wanted) {
  const report::SourceFile File("", Text.str());
  if (Wanted.Line >= File.lineCount())
    return Text.size();
  const StringRef Line = File.line(Wanted.Line + 1);
  StringRef Rest = Line;
  for (unsigned Units = 0; !Rest.empty() && Units < Wanted.Character;) {
    const unsigned Size = std::max(
        1U, llvm::getUTF8SequenceSize(Rest.bytes_begin(), Rest.bytes_end()));
    Units += Size == 4 ? 2 : 1;
    Rest = Rest.drop_front(Size);
  }
  return File.lineStart(Wanted.Line + 1) + Line.size() - Rest.size();
}

std::optional<Buffer> Buffer::of(const json::Object *Item) {
  if (!Item || !Item->getString("uri") || !Item->getString("text"))
    return std::nullopt;
  return Buffer{Item->getString("uri")->str(), Item->getString("text")->str(),
                Item->getInteger("version").value_or(0)};
}

void Buffer::change(const json::Array &Changes) {
  for (const json::Value &Each : Changes) {
    const json::Object *Change = Each.getAsObject();
    if (!Change || !Change->getString("text"))
      continue;
    Range Span;
    json::Path::Root Unused;
    if (const json::Value *Part = Change->get("range");
        !Part || !fromJSON(*Part, Span, Unused)) {
      Text = *Change->getString("text");
      continue;
    }
    const size_t Begin = offsetIn(Text, Span.Start);
    Text.replace(Begin, std::max(offsetIn(Text, Span.End), Begin) - Begin,
                 *Change->getString("text"));
  }
}

std::string pathOf(StringRef Uri) {
  if (!Uri.consume_front_insensitive("file:"))
    return "";
  if (Uri.consume_front("//"))
    Uri = Uri.substr(Uri.find('/'));
  std::string Path;
  for (size_t At = 0; At < Uri.size(); ++At) {
    uint8_t Byte = Uri[At];
    if (Byte == '%' && At + 2 < Uri.size() &&
        llvm::tryGetHexFromNibbles(Uri[At + 1], Uri[At + 2], Byte))
      At += 2;
    Path += static_cast<char>(Byte);
  }
  return Uri.starts_with("/") && !StringRef(Path).contains('\0')
             ? audit::absolutePath(Path)
             : "";
}

std::string uriOf(StringRef Path) { return "file://" + report::uriPath(Path); }

static std::string pathFor(StringRef Uri, StringRef Folder) {
  std::string Path = pathOf(Uri);
  if (!Path.empty())
    return Path;
  // The last part of the URI may have an ending.
  const StringRef Ending = Uri.rsplit('.').second.take_while(llvm::isAlnum);
  return audit::joinPath(Folder,
                         "untitled-" + llvm::utohexstr(files::digestOf(Uri)) +
                             (Ending.empty() ? "" : "." + Ending.str()));
}

Document Document::ofFile(Buffer Only, StringRef LanguageId, StringRef Folder) {
  Document Result;
  Result.Uri = Only.Uri;
  Result.Path = pathFor(Only.Uri, Folder);
  if (!audit::languageOf(Result.Path, Only.Text))
    Result.Path += llvm::StringSwitch<StringRef>(LanguageId)
                       .Case("c", ".c")
                       .Case("cpp", ".cpp")
                       .Case("cuda", ".cu")
                       .Case("cuda-cpp", ".cu")
                       .Case("hip", ".hip")
                       .Case("python", ".py")
                       .Case("cython", ".pyx")
                       .Case("pyrex", ".pyx")
                       .Default("");
  Result.Buffers.push_back(std::move(Only));
  return Result;
}

Document Document::ofNotebook(StringRef Uri, StringRef Folder) {
  Document Result;
  Result.Uri = Uri;
  Result.Path = pathFor(Uri, Folder);
  if (audit::languageOf(Result.Path) != audit::Language::Notebook)
    Result.Path += ".ipynb";
  Result.HasCells = true;
  return Result;
}

static std::vector<const json::Object *> objectsIn(const json::Array *List) {
  std::vector<const json::Object *> Objects;
  if (List)
    for (const json::Value &Each : *List)
      if (Each.getAsObject())
        Objects.push_back(Each.getAsObject());
  return Objects;
}

/// Takes in the kind of a NotebookCell, and gives its URI.
static std::string noteKind(const json::Object &Cell,
                            std::vector<std::string> &Prose) {
  static constexpr int64_t Markup = 1;
  std::string Uri = Cell.getString("document").value_or("").str();
  llvm::erase(Prose, Uri);
  if (Cell.getInteger("kind") == Markup)
    Prose.push_back(Uri);
  return Uri;
}

void Document::spliceCells(size_t First, size_t Count, const json::Array &Cells,
                           const json::Array *Items) {
  // A cell that has only moved comes without its text.
  std::vector<Buffer> Known;
  for (const json::Object *Item : objectsIn(Items))
    if (std::optional<Buffer> Opened = Buffer::of(Item))
      Known.push_back(std::move(*Opened));
  llvm::append_range(Known, Buffers);
  std::vector<Buffer> Added;
  for (const json::Object *Cell : objectsIn(&Cells)) {
    const std::string Own = noteKind(*Cell, Prose);
    const auto Same = llvm::find_if(
        Known, [&](const Buffer &Each) { return Each.Uri == Own; });
    Added.push_back(Same == Known.end() ? Buffer{Own, "", 0} : *Same);
  }
  auto At = [&](size_t Index) {
    return Buffers.begin() +
           static_cast<ptrdiff_t>(std::min(Index, Buffers.size()));
  };
  Buffers.insert(
      Buffers.erase(At(First), At(First + std::min(Count, Buffers.size()))),
      Added.begin(), Added.end());
}

void Document::changeCells(const json::Object &Change) {
  const json::Object *Structure = Change.getObject("structure");
  if (const json::Object *Splice =
          Structure ? Structure->getObject("array") : nullptr) {
    auto Number = [&](StringRef Key) {
      return std::max<int64_t>(Splice->getInteger(Key).value_or(0), 0);
    };
    const json::Array *Cells = Splice->getArray("cells");
    spliceCells(Number("start"), Number("deleteCount"),
                Cells ? *Cells : json::Array(), Structure->getArray("didOpen"));
  }
  for (const json::Object *Cell : objectsIn(Change.getArray("data")))
    noteKind(*Cell, Prose);
  for (const json::Object *Typed : objectsIn(Change.getArray("textContent"))) {
    const json::Object *Which = Typed->getObject("document");
    const json::Array *Changes = Typed->getArray("changes");
    for (Buffer &Cell : Buffers) {
      if (!Which || !Changes || Which->getString("uri") != Cell.Uri)
        continue;
      Cell.change(*Changes);
      Cell.Version = Which->getInteger("version").value_or(Cell.Version);
    }
  }
}

static constexpr StringRef NotebookStart = R"({"nbformat":4,"cells":[)";
static constexpr StringRef CodeStart = R"({"cell_type":"code","source":")";
static constexpr StringRef ProseStart = R"({"cell_type":"text","source":")";
static constexpr StringRef CellEnd = "\"},";
static_assert(CodeStart.size() == ProseStart.size());

/// How a byte stands in a JSON string.
static std::string escaped(char Byte) {
  if (Byte == '"' || Byte == '\\')
    return {'\\', Byte};
  if (static_cast<uint8_t>(Byte) >= ' ')
    return {Byte};
  return llvm::formatv("\\u{0:x-4}", static_cast<unsigned>(Byte));
}

std::string Document::text() const {
  if (!HasCells)
    return Buffers.front().Text;
  std::string Json = NotebookStart.str();
  for (const Buffer &Cell : Buffers) {
    Json += llvm::is_contained(Prose, Cell.Uri) ? ProseStart : CodeStart;
    for (const char Byte : Cell.Text)
      Json += escaped(Byte);
    Json += CellEnd;
  }
  return StringRef(Json).rtrim(',').str() + "]}";
}

Document::Place Document::placeOf(const Location &Where) const {
  if (!HasCells)
    return {&Buffers.front(), Where.Begin, Where.End};
  size_t InJson = NotebookStart.size();
  for (const Buffer &Cell : Buffers) {
    InJson += CodeStart.size();
    Place Result{&Cell, 0, 0};
    for (const char Byte : Cell.Text) {
      Result.Begin += InJson < Where.Begin;
      Result.End += InJson < Where.End;
      InJson += escaped(Byte).size();
    }
    if (Where.Begin <= InJson)
      return Result;
    InJson += CellEnd.size();
  }
  return {&Buffers.back(), 0, 0};
}

std::string Document::plain(StringRef Text) const {
  if (!HasCells)
    return report::validUtf8(Text);
  return llvm::cantFail(json::parse(("\"" + Text + "\"").str()))
      .getAsString()
      ->str();
}

} // namespace cujit::lsp
