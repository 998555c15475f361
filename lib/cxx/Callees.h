// What a call expression calls, also where it did not compile.
#ifndef CUJIT_CXX_CALLEES_H
#define CUJIT_CXX_CALLEES_H

#include "lib/api/Recognizer.h"
#include "lib/cxx/Places.h"
#include "clang/AST/ExprCXX.h"

namespace cujit::cxx {

/// A name, or a member of an object, resolved or not.
struct Reference {
  llvm::StringRef Name;
  clang::SourceLocation NameAt;
  const clang::ValueDecl *Decl = nullptr;
  const clang::Expr *Object = nullptr;
  bool ThroughPointer = false;
  bool IsMember = false;
};

struct CallSite {
  const clang::Expr *Whole = nullptr;
  const clang::Expr *CalleeExpr = nullptr;
  Reference Callee;
  const clang::FunctionDecl *Direct = nullptr;
  clang::OverloadedOperatorKind Operator = clang::OO_None;
  /// Without the object of a method or of a member operator.
  llvm::SmallVector<const clang::Expr *, 4> Args;
};

Reference referenceIn(const clang::Expr &E, const Places &Source);
std::optional<CallSite> callIn(const clang::Expr &E, const Places &Source);

/// The API function that a function, a function pointer or an undeclared name
/// stands for.
const api::Function *apiNamedBy(const Reference &Named);

/// What a call of an API function or of a declared wrapper passes to it.
struct ApiUse {
  const api::Function *Api = nullptr;
  llvm::SmallVector<const clang::Expr *, 4> Args;
  bool ThroughWrapper = false;
};
std::optional<ApiUse> apiCalledBy(const CallSite &Call,
                                  const api::Recognizer &Names);
/// The API function that a call such as dlsym looks up by name.
const api::Function *apiLookedUpBy(const CallSite &Call);

} // namespace cujit::cxx

#endif
