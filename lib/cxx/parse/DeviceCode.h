// Tells the functions that never run on the host.
#ifndef CUJIT_CXX_PARSE_DEVICECODE_H
#define CUJIT_CXX_PARSE_DEVICECODE_H

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace cujit::cxx {

inline bool isDeviceCode(const clang::Decl &D) {
  const clang::FunctionDecl *Function = D.getAsFunction();
  return Function && (Function->hasAttr<clang::CUDAGlobalAttr>() ||
                      (Function->hasAttr<clang::CUDADeviceAttr>() &&
                       !Function->hasAttr<clang::CUDAHostAttr>()));
}

} // namespace cujit::cxx

#endif
