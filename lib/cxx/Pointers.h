// The members and globals that always point to one API function.
#ifndef CUJIT_CXX_POINTERS_H
#define CUJIT_CXX_POINTERS_H

#include "lib/cxx/Callees.h"

namespace cujit::cxx {

class ApiPointers {
public:
  explicit ApiPointers(const Places &Source) : Source(Source) {}

  /// Notes what \p S itself, without its parts, stores in a pointer.
  void note(const clang::Stmt &S);
  void note(const clang::ValueDecl *Pointer, const clang::Expr *Stored);

  /// Null if \p Pointer is ever given anything else but null.
  const api::Function *lookup(const clang::ValueDecl *Pointer) const {
    return Pointer ? Targets.lookup(Pointer->getCanonicalDecl()) : nullptr;
  }

private:
  void noteLoader(const clang::CallExpr &Call);
  void bind(const clang::ValueDecl *Pointer, const api::Function *Api);

  const Places &Source;
  llvm::DenseMap<const clang::Decl *, const api::Function *> Targets;
};

} // namespace cujit::cxx

#endif
