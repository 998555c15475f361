// How a front end turns repairs into changes of text.
#ifndef CUJIT_FIX_REWRITER_H
#define CUJIT_FIX_REWRITER_H

#include "lib/fix/Repair.h"
#include "lib/report/Finding.h"
#include "llvm/Support/Error.h"

namespace cujit::fix {

struct Change {
  enum Form : uint8_t {
    /// Inserts statements that no guard may take in, ahead of whatever else is
    /// inserted at that place.
    Leading,
    Replace,
    /// Like Leading, but after whatever else is inserted there.
    Trailing,
    /// Puts Text before the range and Closing after it, and indents it.
    Guard,
  };
  Form Shape = Replace;
  unsigned Begin = 0;
  unsigned End = 0;
  std::string Text;
  std::string Closing;
  std::string Indent;

  bool operator==(const Change &Other) const {
    return Shape == Other.Shape && Begin == Other.Begin && End == Other.End &&
           Text == Other.Text;
  }
};

struct Rewrite {
  Kind Done = Kind::SizeFromQuery;
  llvm::StringRef Path;
  std::vector<Change> Changes;
};

class Rewriter {
public:
  virtual ~Rewriter() = default;

  /// Fails with the reason why the repair cannot be shown to be safe. Repairs
  /// come in the order of their kinds, so a later one can build on an earlier.
  virtual llvm::Expected<Rewrite> spell(const Repair &Wanted) = 0;
  /// The text that spans and changes count their offsets in.
  virtual llvm::StringRef text(llvm::StringRef Path) = 0;

  /// These differ from the identity only where the code is inside another
  /// format.
  virtual Location locate(const ir::Span &Where) const {
    return {Where.Path.str(), Where.Begin, Where.End};
  }
  virtual std::optional<Edit> fileEdit(const ir::Span &Where,
                                       llvm::StringRef Text) const {
    return Edit{locate(Where), Text.str()};
  }
};

} // namespace cujit::fix

#endif
