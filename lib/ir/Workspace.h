// The one way in which the analysis reaches beyond the file it was given.
#ifndef CUJIT_IR_WORKSPACE_H
#define CUJIT_IR_WORKSPACE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <string>
#include <vector>

namespace cujit::ir {

class Unit;

class Workspace {
public:
  virtual ~Workspace() = default;

  /// The source files of the checked file's project and language family that
  /// hold \p Identifier as a whole word, nearest first. The answer must not
  /// depend on which paths the user named.
  virtual std::vector<std::string> filesNaming(llvm::StringRef Identifier) = 0;

  /// A file's text, with any unsaved changes. Empty if unreadable.
  virtual std::string text(llvm::StringRef Path) = 0;

  /// Parses and lowers a file. Besides what touches the APIs, the unit holds
  /// the functions called \p Wanted and their callers. Null if unreadable.
  virtual std::shared_ptr<const Unit>
  load(llvm::StringRef Path, llvm::ArrayRef<std::string> Wanted) = 0;
};

} // namespace cujit::ir

#endif
