// Compiled code that is kept so that a later call can skip the compile.
#ifndef CUJIT_ANALYSIS_QUERIES_CACHES_H
#define CUJIT_ANALYSIS_QUERIES_CACHES_H

#include "lib/analysis/Value.h"

namespace cujit::analysis {

struct Keep {
  enum Part : uint8_t { Nothing, Source, Options };

  Place At;
  const ir::Op *BuiltAt = nullptr;
  bool HasKey = true;
  /// What is made from a parameter of the root that the key is not made from.
  Part LeavesOut = Nothing;
  llvm::StringRef Parameter;
  /// It belongs to one context, and the key names no context or device.
  bool IgnoresContext = false;

  /// What differs between two calls in view that have one key.
  Part Clashes = Nothing;
  const ir::Op *FirstCall = nullptr;
  Place SecondCall;
};

} // namespace cujit::analysis

#endif
