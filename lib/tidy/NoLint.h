// clang-tidy's suppression comments, for text in any language.
#ifndef CUJIT_TIDY_NOLINT_H
#define CUJIT_TIDY_NOLINT_H

#include "llvm/ADT/StringRef.h"
#include <memory>
#include <string>

namespace cujit::tidy {

class NoLintComments {
public:
  explicit NoLintComments(llvm::StringRef Text);
  ~NoLintComments();

  bool suppresses(llvm::StringRef Check, unsigned Offset);
  bool empty() const { return !Comments; }

  /// Describes an unmatched block comment that suppresses() came across.
  const std::string &problem() const { return Problem; }

private:
  class Matcher;
  std::unique_ptr<Matcher> Comments; ///< Null if the text has none.
  std::string Problem;
};

} // namespace cujit::tidy

#endif
