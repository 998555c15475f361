// The code of a Jupyter notebook, mapped to the bytes of its JSON.
#ifndef CUJIT_PYTHON_NOTEBOOK_H
#define CUJIT_PYTHON_NOTEBOOK_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cujit::python {

struct CellSource;

class Notebook {
public:
  static llvm::Expected<Notebook> parse(llvm::StringRef Json);

  /// The code cells in order, as one script. Magics and shell escapes are
  /// blanked in a way that keeps the script valid.
  llvm::StringRef script() const { return Script; }

  /// The JSON offset of the script's byte at \p Offset.
  unsigned fileOffset(unsigned Offset) const;

  struct FileEdit {
    unsigned Begin;
    unsigned End;
    std::string Text;
  };
  /// Turns an edit of the script into one of the JSON that keeps its layout.
  /// None if the edit spans cells or touches a blanked line.
  std::optional<FileEdit> fileEdit(unsigned Begin, unsigned End,
                                   llvm::StringRef Text) const;

  /// The cell, counted from 1 among all cells, that holds a JSON offset.
  std::optional<unsigned> cellAt(unsigned FileOffset) const;

private:
  struct CodeCell {
    unsigned Begin;   ///< In the script, like the next two.
    unsigned TextEnd; ///< Where the cell's own text stops.
    unsigned End; ///< After the line end that is added if the text has none.
    /// The JSON from the end of one line to the start of the next, quotes
    /// included; empty if the source is a single string.
    std::string LineBreak;
  };
  using Range = std::pair<unsigned, unsigned>;

  void addCode(const CellSource &Source);
  std::string encode(llvm::StringRef Text, const CodeCell &Cell,
                     bool EndsCell) const;

  std::string Script;
  std::vector<unsigned> FileOffsets; ///< One for each byte of the script.
  std::vector<CodeCell> CodeCells;
  std::vector<Range> Blanked;    ///< In the script.
  std::vector<Range> CellBounds; ///< Of every cell, in the JSON.
  bool AsciiOnly = false;
};

} // namespace cujit::python

#endif
