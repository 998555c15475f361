// Questions about what NVIDIA's and AMD's own Python bindings are given, and
// what becomes of the tuples that they return.
#ifndef CUJIT_ANALYSIS_QUERIES_BINDINGS_H
#define CUJIT_ANALYSIS_QUERIES_BINDINGS_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// A binding's (status, results...), still in one piece.
struct ResultTuple {
  Argument Given;
  const ir::Op *Call = nullptr;
  Symbol Status = NoSymbol;
  bool HasResults = false;
};
std::optional<ResultTuple> resultTuple(const Argument &Given, PathView Here);

/// Such a tuple stands where one of its parts belongs.
struct TupleUse {
  enum Kind : uint8_t { AsArgument, AsSize, AsStatus };
  Kind How = AsArgument;
  Place At;
  ResultTuple Whole;
  const ApiCall *By = nullptr; ///< For an argument.
};

/// Whether the call is known to go to the vendor's binding, and not to a
/// wrapper or a namesake, which may convert what it gets.
bool isOwnBinding(const ApiCall &Call);
/// Whether the use asks what type its subject has.
bool asksForType(const Use &U);

/// A str that the call takes only as bytes.
struct RefusedText {
  Argument Given;
  llvm::StringRef Parameter;
  bool IsElement = false;
};
llvm::SmallVector<RefusedText> refusedTexts(const ApiCall &Call, PathView Here);
/// Whether the binding refuses the destination, though it is writable.
bool refusesDestination(const Write &W, PathView Here);

} // namespace cujit::analysis

#endif
