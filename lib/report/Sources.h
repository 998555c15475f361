// The text of the files that a report names, and places in it.
#ifndef CUJIT_REPORT_SOURCES_H
#define CUJIT_REPORT_SOURCES_H

#include "lib/report/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cujit::python {
class Notebook;
} // namespace cujit::python

namespace cujit::report {

/// Counted from 1, the column in bytes.
struct Position {
  unsigned Line = 1;
  unsigned Column = 1;
};

/// The line of code at a location as its author sees it, without its end. In a
/// notebook that is the cell's line and not the JSON around it.
struct CodeLine {
  llvm::StringRef Text;
  unsigned Begin = 0; ///< The location's bytes in Text.
  unsigned End = 0;
};

/// Offsets past the end of the text stand for its end.
class SourceFile {
public:
  SourceFile(llvm::StringRef Path, std::string Text);
  ~SourceFile();

  llvm::StringRef text() const { return Text; }
  unsigned lineCount() const { return LineStarts.size(); }
  /// The offset of a line counted from 1; past the last, the end of the text.
  unsigned lineStart(unsigned Line) const;
  /// A line counted from 1, without its end.
  llvm::StringRef line(unsigned Line) const;

  Position position(unsigned Offset) const;
  /// As position(), with the column in UTF-16 code units.
  Position utf16Position(unsigned Offset) const;
  CodeLine codeLine(const Location &Where) const;
  /// None unless the file is a notebook.
  std::optional<unsigned> cell(unsigned Offset) const;

private:
  std::string Text;
  std::vector<unsigned> LineStarts;
  std::unique_ptr<python::Notebook> Cells;
};

/// Reads each file once, on first use. Make a new one after files are edited.
class Sources {
public:
  /// Paths below \p WorkingFolder, which is absolute, are shown relative to it.
  explicit Sources(llvm::StringRef WorkingFolder);

  /// Stands \p Text in for the file at \p Path.
  void add(llvm::StringRef Path, std::string Text);
  /// A file that cannot be read is empty.
  const SourceFile &file(llvm::StringRef Path);

  llvm::StringRef workingFolder() const { return WorkingFolder; }
  llvm::StringRef displayPath(llvm::StringRef Path) const;

private:
  std::string WorkingFolder;
  llvm::StringMap<std::unique_ptr<SourceFile>> Files;
};

} // namespace cujit::report

#endif
