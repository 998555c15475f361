// Finds the cells in a notebook's JSON. llvm::json keeps no offsets, and
// refuses the NaN that Jupyter writes into outputs.
#ifndef CUJIT_PYTHON_NOTEBOOKJSON_H
#define CUJIT_PYTHON_NOTEBOOKJSON_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cujit::python {

struct CellSource {
  unsigned Begin = 0; ///< Of the cell's object in the JSON.
  unsigned End = 0;
  bool IsCode = false;
  std::string Text;
  /// For each byte of the text, where its character or escape is in the JSON.
  std::vector<unsigned> Offsets;
  unsigned LastQuote = 0;
  /// What joins two lines, quotes included; empty unless the source is a list.
  std::string LineBreak;
};

/// Fails unless \p Json is a Python notebook in format 4.
llvm::Expected<std::vector<CellSource>> readCells(llvm::StringRef Json);

} // namespace cujit::python

#endif
