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
  /// The error for one in another language has the code `not_supported`.
  static llvm::Expected<Notebook> parse(llvm::StringRef Json);

  /// The code cells in order, as one script. Magics and shell escapes are
  /// blanked, but not the bodies of cells that are Cython or write a file.
  llvm::StringRef script() const { return Script; }
  /// The script with those blanked too, which makes it valid Python.
  std::string python() const;

  /// A cell that a magic makes something other than Python.
  struct MagicCell {
    unsigned Number;   ///< Counted from 1 among all cells.
    std::string Magic; ///< Without the `%%`.
    std::string File;  ///< What `%%writefile` names.
    std::string Body;  ///< The lines after the magic's.
    unsigned Begin;    ///< Of the body, in the script.
  };
  const std::vector<MagicCell> &magicCells() const { return MagicCells; }
  /// "line 2 of cell 3", for an offset in the script.
  std::string describeLine(unsigned Offset) const;

  /// The JSON offset of the script's byte at \p Offset.
  unsigned fileOffset(unsigned Offset) const;

  struct FileEdit {
    unsigned Begin;
    unsigned End;
    std::string Text;
  };
  /// Turns an edit of the script into one of the JSON that keeps its layout.
  /// None if the edit spans cells or touches a blanked line. Only the body of
  /// a magic cell takes the edits that are meant for it.
  std::optional<FileEdit> fileEdit(unsigned Begin, unsigned End,
                                   llvm::StringRef Text,
                                   bool InMagicCell = false) const;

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
    unsigned Number;
    bool IsMagic;
  };
  using Range = std::pair<unsigned, unsigned>;

  void addCode(const CellSource &Source);
  void addMagicCell(llvm::StringRef Text, const CodeCell &Cell);
  std::string encode(llvm::StringRef Text, const CodeCell &Cell,
                     bool EndsCell) const;

  std::string Script;
  std::vector<unsigned> FileOffsets; ///< One for each byte of the script.
  std::vector<CodeCell> CodeCells;
  std::vector<MagicCell> MagicCells;
  std::vector<Range> Blanked;    ///< In the script.
  std::vector<Range> CellBounds; ///< Of every cell, in the JSON.
  bool AsciiOnly = false;
};

} // namespace cujit::python

#endif
