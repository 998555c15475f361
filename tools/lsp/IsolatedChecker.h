// A Checker in a child process, so that half-typed code that crashes or hangs
// the parser costs one answer and not the server.
#ifndef CUJIT_LSP_ISOLATEDCHECKER_H
#define CUJIT_LSP_ISOLATEDCHECKER_H

#include "tools/audit/Checker.h"
#include "tools/audit/Worker.h"
#include "llvm/ADT/StringMap.h"

namespace cujit::lsp {

class IsolatedChecker {
public:
  IsolatedChecker(audit::Checker &Original, std::chrono::seconds Limit)
      : Original(Original), Limit(Limit) {}

  void setBuffer(llvm::StringRef Path, llvm::StringRef Text);
  /// A crash or a hang is an error in the report; the next call starts afresh.
  Report checkBuffer(llvm::StringRef Path);
  void closeBuffer(llvm::StringRef Path);
  void refresh();

private:
  enum class Verb : char { Set, Check, Close, Refresh };

  llvm::Expected<std::string> ask(Verb What, llvm::StringRef Path = "",
                                  llvm::StringRef Text = "");
  llvm::Error sendEdits();
  std::string answer(llvm::StringRef Request);

  audit::Checker &Original; ///< Each child works on its own copy.
  std::chrono::seconds Limit;
  std::unique_ptr<audit::Worker> Child;
  llvm::StringMap<std::string> Unsent; ///< Texts that Child has yet to get.
};

} // namespace cujit::lsp

#endif
