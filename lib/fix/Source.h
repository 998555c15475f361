// What a front end keeps of its syntax, so that repairs can be spelled.
#ifndef CUJIT_FIX_SOURCE_H
#define CUJIT_FIX_SOURCE_H

#include "lib/fix/Syntax.h"
#include "lib/ir/Unit.h"
#include "lib/report/Finding.h"
#include <functional>

namespace cujit::ir {
class Workspace;
} // namespace cujit::ir
namespace cujit::kernel {
struct Uses;
} // namespace cujit::kernel

namespace cujit::fix {

/// What a rewrite may count on.
enum class Edition : uint8_t { C, Cxx98, Cxx11, Cxx17, Python, Cython };

class Source {
public:
  virtual ~Source() = default;

  virtual Edition edition() const = 0;
  /// Null if the file is not one of this parse.
  virtual const Outline *outline(llvm::StringRef Path) = 0;
  /// The function that \p Call is sure to run, if it is in view.
  virtual const Node *definitionOf(const Node &Call) = 0;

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

/// What a front end makes of a file. The unit can outlive the source.
struct Lowered {
  std::unique_ptr<ir::Unit> Unit;
  std::unique_ptr<Source> Syntax;
  /// The parser's errors and warnings, without their places.
  std::vector<std::string> Diagnostics;
  /// Set by a front end that finds the file's launches itself. The workspace
  /// may be null.
  std::function<void(ir::Workspace *, kernel::Uses &)> FindLaunches = nullptr;
  /// In Python, the offset in the script of the first error that costs text.
  std::optional<unsigned> LostAt = std::nullopt;
};

} // namespace cujit::fix

#endif
