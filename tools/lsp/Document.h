// What the editor has open, as the one file that the checks see.
#ifndef CUJIT_LSP_DOCUMENT_H
#define CUJIT_LSP_DOCUMENT_H

#include "lib/report/Sources.h"
#include "llvm/Support/JSON.h"

namespace cujit::lsp {

/// Counted from 0, the character in UTF-16 code units.
struct Position {
  unsigned Line = 0;
  unsigned Character = 0;

  bool operator<(const Position &Other) const {
    return std::tie(Line, Character) < std::tie(Other.Line, Other.Character);
  }
};
struct Range {
  Position Start;
  Position End;
};

llvm::json::Value toJSON(const Position &At);
llvm::json::Value toJSON(const Range &Span);
bool fromJSON(const llvm::json::Value &Json, Position &At,
              llvm::json::Path Path);
bool fromJSON(const llvm::json::Value &Json, Range &Span,
              llvm::json::Path Path);

Position positionIn(const report::SourceFile &File, size_t Offset);
Position positionIn(llvm::StringRef Text, size_t Offset);

/// A text that the editor shows: a file, or a cell of a notebook.
struct Buffer {
  std::string Uri;
  std::string Text;
  int64_t Version = 0;

  /// From a TextDocumentItem.
  static std::optional<Buffer> of(const llvm::json::Object *Item);
  /// Applies TextDocumentContentChangeEvents.
  void change(const llvm::json::Array &Changes);
};

/// The path of a `file:` URI, or "".
std::string pathOf(llvm::StringRef Uri);
std::string uriOf(llvm::StringRef Path);

class Document {
public:
  /// The checks know a language by the ending of a path, so a buffer without
  /// that, or without a path, gets one made up: for the latter, in \p Folder.
  static Document ofFile(Buffer Only, llvm::StringRef LanguageId,
                         llvm::StringRef Folder);
  static Document ofNotebook(llvm::StringRef Uri, llvm::StringRef Folder);

  /// Applies the `cells` of a NotebookDocumentChangeEvent.
  void changeCells(const llvm::json::Object &Change);
  /// Replaces \p Count cells from \p First with NotebookCells.
  void spliceCells(size_t First, size_t Count, const llvm::json::Array &Cells,
                   const llvm::json::Array *Items);

  /// Of the file: for a notebook, its JSON.
  std::string text() const;

  /// Bytes of one buffer.
  struct Place {
    const Buffer *In;
    size_t Begin;
    size_t End;

    Range range() const {
      return {positionIn(In->Text, Begin), positionIn(In->Text, End)};
    }
  };
  /// Where offsets of text() lie. There must be a buffer.
  Place placeOf(const Location &Where) const;
  /// The text of an edit of text(), for its buffer.
  std::string plain(llvm::StringRef Text) const;

  std::string Uri;
  std::string Path;
  bool HasCells = false;
  std::vector<Buffer> Buffers;
  /// The URIs of the cells that hold no code.
  std::vector<std::string> Prose;
};

} // namespace cujit::lsp

#endif
