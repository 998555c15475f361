// The members, globals and table elements that always point to one API
// function.
#ifndef CUJIT_CXX_POINTERS_H
#define CUJIT_CXX_POINTERS_H

#include "lib/cxx/Callees.h"
#include <map>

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

  /// Likewise for an element of a table, such as `((Fetch)table[PTX])`.
  const api::Function *lookupElement(const clang::Expr &Element) const;

private:
  /// What each index holds. None once something is stored at an unknown one.
  using Table = std::optional<std::map<int64_t, const api::Function *>>;

  const api::Function *apiIn(const clang::Expr &Stored) const;
  void noteElement(const clang::Expr &Element, const clang::Expr &Stored);
  void bindElement(const clang::ValueDecl &Array, int64_t Index,
                   const api::Function *Api);
  void noteLoader(const clang::CallExpr &Call);
  void bind(const clang::ValueDecl *Pointer, const api::Function *Api);

  const Places &Source;
  llvm::DenseMap<const clang::Decl *, const api::Function *> Targets;
  llvm::DenseMap<const clang::Decl *, Table> Tables;
};

} // namespace cujit::cxx

#endif
