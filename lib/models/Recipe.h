// A call of a library function, said in the IR's builtins.
#ifndef CUJIT_MODELS_RECIPE_H
#define CUJIT_MODELS_RECIPE_H

#include "lib/ir/Builder.h"

namespace cujit::models {

/// The argument at a position, or all arguments from there on. A method's
/// object is the first.
enum Operand : uint8_t { A0, A1, A2, A3, From0, From1, From2 };

/// An expression over a call's arguments. Those it does not name are skipped.
struct Recipe {
  enum Form : uint8_t {
    Absent,
    Argument,
    Integer,
    None,
    Builtin,
    Binary,
    Store,
    Sequence, ///< Gives what the last part gives.
    Stop,
  };
  Recipe(Form Is = Absent, std::initializer_list<Recipe> Parts = {})
      : Is(Is), Parts(Parts) {}
  Recipe(Operand Position) : Is(Argument), Number(Position) {}

  Form Is;
  std::vector<Recipe> Parts;
  int Number = 0;
  ir::Builtin Which = ir::Builtin::Unknown;
  ir::Operator Oper = ir::Operator::Other;
  /// If not set, that of the method's object.
  std::optional<ir::Storage> Kind;
  uint16_t Flags = 0;
  llvm::StringRef Name;
  /// Findings and edits take the result to be the text of its first part.
  bool StandsForFirst = false;
};

/// What a front end must see at a call for a recipe to hold.
enum class When : uint8_t {
  Always,
  // C and C++
  NoReturn,     ///< The declaration, if there is one, agrees.
  IntegerFirst, ///< As a file descriptor is.
  ScalarFirst,
  // Python
  Cython,
  Positional,
  NullFirst,
  EncoderFirst,
  ByteTypeFirst,
  ByteShape, ///< One dimension, then a type of one byte.
  CtypesSecond,
};

struct Call {
  /// As in Functions.h.
  llvm::StringRef Name;
  size_t Arguments = 0;
  llvm::function_ref<ir::Reg(size_t Position)> Evaluate;
  llvm::function_ref<bool(When)> Satisfies = nullptr;
  /// Of a method's object.
  ir::Storage Kind = ir::Storage::Unknown;
  int64_t ElementSize = 1;
};

/// The first row that fits, then that for "module.*".
const Recipe *findRecipe(const Call &Made);
/// Emits nothing if no row fits.
std::optional<ir::Reg> lowerCall(const Call &Made, ir::Builder &B);
/// Follows a function that only sounds like malloc or calloc. The operation
/// bears that name, so that nothing is called safe on its account.
std::optional<ir::Reg> guessAllocation(const Call &Made, ir::Builder &B);

/// What a Python method does unless a class in view defines it.
struct Method {
  ir::Builtin Does = ir::Builtin::Unknown;
  /// How many of the arguments matter to that.
  unsigned Arguments = ~0U;
  ir::Storage Kind = ir::Storage::Unknown;
  uint16_t Flags = 0;
};
Method findPythonMethod(llvm::StringRef Name);

} // namespace cujit::models

#endif
