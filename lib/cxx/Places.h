// Clang's source locations as paths and byte offsets.
#ifndef CUJIT_CXX_PLACES_H
#define CUJIT_CXX_PLACES_H

#include "lib/ir/Unit.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class ASTContext;
class SourceManager;
} // namespace clang

namespace cujit::cxx {

class Places {
public:
  Places(const clang::ASTContext &Context, ir::Unit &Owner,
         llvm::ArrayRef<clang::SourceLocation> Errors);

  /// The text in the file: a macro's argument as written, else its whole use.
  ir::Span span(clang::SourceRange Range);
  /// Whether the file's text at span() is the range and nothing else.
  bool isWrittenOut(clang::SourceRange Range) const;
  /// Where to report a call: at its name, in a macro's body if the call is
  /// there.
  ir::Span callName(clang::SourceLocation Name, clang::SourceLocation Closing);

  llvm::StringRef text(llvm::StringRef Path) const {
    return Texts.lookup(Path);
  }
  llvm::StringRef text(const ir::Span &Where) const {
    return text(Where.Path).slice(Where.Begin, Where.End);
  }
  /// The token at \p Location, wherever it is spelled.
  llvm::StringRef spelling(clang::SourceLocation Location) const;
  /// Likewise for several tokens, if they are spelled together.
  llvm::StringRef spelling(clang::SourceRange Range) const;
  /// The place just past the token at \p Location, or past the use of a macro
  /// that it ends, within another macro's body too.
  clang::SourceLocation after(clang::SourceLocation Location) const;
  /// The macros whose expansion starts with that token, innermost first.
  llvm::SmallVector<llvm::StringRef, 2>
  macrosStartingAt(clang::SourceLocation Location) const;
  bool isSystem(clang::SourceLocation Location) const;
  bool hasError(const ir::Span &Where) const;
  llvm::StringRef path(clang::FileID File);

private:
  ir::Span between(clang::SourceLocation First, clang::SourceLocation Last);

  const clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  ir::Unit &Owner;
  llvm::DenseMap<clang::FileID, llvm::StringRef> Paths;
  llvm::StringMap<llvm::StringRef> Texts;
  llvm::StringMap<std::vector<unsigned>> ErrorOffsets;
};

/// The identifiers in C++ text, outside its comments and string literals.
llvm::SmallVector<llvm::StringRef> identifiersIn(llvm::StringRef Text);

} // namespace cujit::cxx

#endif
