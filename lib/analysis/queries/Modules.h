// What becomes of a module that a root has loaded.
#ifndef CUJIT_ANALYSIS_QUERIES_MODULES_H
#define CUJIT_ANALYSIS_QUERIES_MODULES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

enum class ModuleFate : uint8_t {
  Settled,     ///< It is unloaded or handed on, or was never loaded.
  InMember,    ///< A field of the root's object holds it, and nothing else.
  KernelsKept, ///< It is lost, but one of its kernels or variables may not be.
  Lost,
};

ModuleFate fateOf(const Handle &Module, const Exit &Way, PathView Here);

} // namespace cujit::analysis

#endif
