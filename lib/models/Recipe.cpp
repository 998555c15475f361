#include "lib/models/Recipe.h"
#include "lib/api/Hints.h"

using cujit::ir::Reg;

namespace cujit::models {
namespace {
class Emitter {
public:
  Emitter(const Call &Made, ir::Builder &B)
      : Made(Made), B(B), Evaluated(Made.Arguments, ir::NoReg) {}
  Reg emit(const Recipe &Step);

private:
  Reg argument(size_t Position);
  Reg builtin(const Recipe &Step, llvm::ArrayRef<Reg> Parts);

  const Call &Made;
  ir::Builder &B;
  llvm::SmallVector<Reg, 4> Evaluated;
};
} // namespace

Reg Emitter::argument(size_t Position) {
  if (Evaluated[Position] == ir::NoReg)
    Evaluated[Position] = Made.Evaluate(Position);
  return Evaluated[Position];
}

Reg Emitter::builtin(const Recipe &Step, llvm::ArrayRef<Reg> Parts) {
  // Two derived values are equal only if one function gave both.
  if (Step.Which == ir::Builtin::Derive)
    return B.named(Step.Which, Made.Name, Parts);
  if (!Step.Name.empty())
    return B.named(Step.Which, Step.Name, Parts);
  const Reg Result = B.builtin(Step.Which, Parts, Step.Kind.value_or(Made.Kind),
                               Step.Flags, Step.Kind ? 1 : Made.ElementSize);
  return Step.StandsForFirst ? B.spanned(Result, B.spanOf(Parts[0])) : Result;
}

Reg Emitter::emit(const Recipe &Step) {
  llvm::SmallVector<Reg, 4> Parts;
  for (const Recipe &Part : Step.Parts) {
    if (Part.Is != Recipe::Argument || Part.Number < From0)
      Parts.push_back(emit(Part));
    else
      for (size_t At = Part.Number - From0; At < Made.Arguments; ++At)
        Parts.push_back(argument(At));
  }
  switch (Step.Is) {
  case Recipe::Argument:
    return argument(Step.Number);
  case Recipe::Integer:
    return B.integer(Step.Number);
  case Recipe::Builtin:
    return builtin(Step, Parts);
  case Recipe::Binary:
    return B.binary(Step.Oper, Parts[0], Parts[1]);
  case Recipe::Store:
    B.store(Parts[0], Parts[1]);
    return Parts[1];
  case Recipe::Sequence:
    return Parts.back();
  case Recipe::Stop:
    B.stop();
    break;
  case Recipe::Absent:
  case Recipe::None:
    break;
  }
  return B.none();
}

std::optional<Reg> lowerCall(const Call &Made, ir::Builder &B) {
  if (const Recipe *Found = findRecipe(Made))
    return Emitter(Made, B).emit(*Found);
  return std::nullopt;
}

std::optional<Reg> guessAllocation(const Call &Made, ir::Builder &B) {
  const bool Clears = Made.Arguments == 2;
  if (!api::hints(Clears ? api::Hint::AllocatesCleared : api::Hint::Allocates,
                  api::lastWord(Made.Name)))
    return std::nullopt;
  Call Like = Made;
  Like.Name = Clears ? "calloc" : "alloca";
  const std::optional<Reg> Result = lowerCall(Like, B);
  if (Result)
    B.lastOp().Name = Made.Name.str();
  return Result;
}

} // namespace cujit::models
