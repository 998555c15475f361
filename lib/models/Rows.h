// The notation of the tables in this folder.
#ifndef CUJIT_MODELS_ROWS_H
#define CUJIT_MODELS_ROWS_H

#include "lib/models/Functions.h"
#include "lib/models/Recipe.h"
#include "llvm/ADT/StringMap.h"

namespace cujit::models {

/// \p Names are separated by spaces. After a name with a class, namespace or
/// module, a bare name has the same one.
void forEachName(llvm::StringRef Names,
                 llvm::function_ref<void(const std::string &)> Visit);

template <typename Value, size_t Count>
llvm::StringMap<Value>
indexByName(const std::pair<llvm::StringRef, Value> (&Table)[Count]) {
  llvm::StringMap<Value> Index;
  for (const auto &Each : Table)
    forEachName(Each.first,
                [&](llvm::StringRef Name) { Index[Name] = Each.second; });
  return Index;
}

struct Arity {
  Arity(size_t Exactly) : Least(Exactly), Most(Exactly) {}
  Arity(size_t Least, size_t Most) : Least(Least), Most(Most) {}
  size_t Least;
  size_t Most;
};
inline Arity atLeast(size_t Count) { return {Count, SIZE_MAX}; }

/// Fixes read the Model, and the front ends the rest. Either may be left out.
/// A name with several recipes has one Model, in any of its rows.
struct Row {
  Row(llvm::StringRef Names, Function Model, Arity Takes = 0,
      Recipe Lowered = {}, When Holds = When::Always)
      : Names(Names), Model(Model), Takes(Takes), Lowered(std::move(Lowered)),
        Holds(Holds) {}
  llvm::StringRef Names;
  Function Model;
  Arity Takes;
  Recipe Lowered;
  When Holds;
};
llvm::ArrayRef<Row> cxxRows();
llvm::ArrayRef<Row> pythonRows();

using Parts = std::initializer_list<Recipe>;

Recipe op(ir::Builtin Which, Parts Operands = {},
          ir::Storage Kind = ir::Storage::Unknown, uint16_t Flags = 0);
/// A builtin that takes its kind and element size from the method's object.
Recipe own(ir::Builtin Which, Parts Operands, uint16_t Flags = 0);
Recipe named(ir::Builtin Which, llvm::StringRef Name);
Recipe binary(const Recipe &Left, ir::Operator Oper, const Recipe &Right);
Recipe integer(int Value);
Recipe inPlace(Recipe Made);

inline Recipe plus(const Recipe &Left, const Recipe &Right) {
  return binary(Left, ir::Operator::Add, Right);
}
inline Recipe times(const Recipe &Left, const Recipe &Right) {
  return binary(Left, ir::Operator::Multiply, Right);
}
inline Recipe steps(Parts Each) { return {Recipe::Sequence, Each}; }
inline Recipe halt() {
  return steps({op(ir::Builtin::Halt, {From0}), Recipe::Stop});
}
inline Recipe heap(const Recipe &Size, uint16_t Flags = 0) {
  return op(ir::Builtin::Allocate, {Size}, ir::Storage::Heap, Flags);
}

} // namespace cujit::models

#endif
