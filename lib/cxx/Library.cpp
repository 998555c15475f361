// The free functions of the C and C++ libraries: the rows of lib/models,
// and the few that need code.
#include "lib/api/Hints.h"
#include "lib/cxx/Lowering.h"
#include "lib/models/Groups.h"
#include "lib/models/Recipe.h"

using namespace clang;

namespace cujit::cxx {

using ir::Builtin;
using ir::Reg;
using ir::Storage;
using models::Group;
using models::When;

std::optional<Lowering::Operand> Lowering::makeOwner(const CallSite &Call) {
  const QualType Result = Call.Whole->getType();
  if (shapeOf(Result) != Shape::Owner)
    return std::nullopt;
  const QualType Element = elementType(Result);
  const bool IsArray =
      Result.getCanonicalType().getAsString().find("[]") != std::string::npos;
  if (!isObject(Element) && Call.Args.size() == 1 &&
      (IsArray || Element->isCharType())) {
    const Reg Given = value(Call.Args[0]);
    return B.builtin(Builtin::Allocate, IsArray ? Given : B.integer(1),
                     Storage::Heap, 0, sizeOf(Element, Unit.Context));
  }
  if (shapeOf(Element) == Shape::String || shapeOf(Element) == Shape::Vector)
    return constructSequence(Element, Call.Args, /*Moves=*/false);
  return std::nullopt;
}

/// The functions that need more of an argument than its value.
std::optional<Lowering::Operand>
Lowering::utilityFunction(StringRef Name, const CallSite &Call) {
  const Exprs Args = Call.Args;
  if (models::isIn(Group::MakesOwner, Name))
    return makeOwner(Call);
  if (Args.empty())
    return std::nullopt;
  if (Call.Direct && Call.Direct->isReplaceableGlobalAllocationFunction() &&
      Call.Whole->getType()->isPointerType())
    return B.builtin(Builtin::Allocate, value(Args[0]), Storage::Heap);
  // What becomes of the new owner is not followed, so older pointers may
  // dangle.
  if (Name == "move" && Args.size() == 1 && mayOwnStorage(Args[0]->getType())) {
    const Operand Moved = lower(Args[0]);
    B.builtin(Builtin::Disown,
              Moved.IsAddress ? B.load(Moved.Value) : Moved.Value);
    return Moved;
  }
  if (Name == "expect" ||
      (models::isIn(Group::GivesArgument, Name) && Args.size() == 1))
    return lower(Args[0]);
  if (Name == "addressof")
    return address(Args[0]);
  if (Name == "exchange" && Args.size() == 2 && !isObject(Args[0]->getType())) {
    const Reg Cell = address(Args[0]);
    const Reg Old = B.load(Cell);
    B.store(Cell, value(Args[1]));
    return Old;
  }
  if (Name == "format")
    if (const auto *Pattern =
            dyn_cast<StringLiteral>(Args[0]->IgnoreUnlessSpelledInSource())) {
      SmallVector<Reg, 4> Parts = values(Args.drop_front());
      Parts.insert(Parts.begin(), value(Pattern));
      return B.builtin(Builtin::Format, Parts, Storage::String);
    }
  if (models::isIn(Group::MakesTuple, Name))
    return construct(Call.Whole->getType(), Args, nullptr);
  if (models::isIn(Group::CallsMethod, Name) && Args.size() == 1) {
    CallSite Method = Call;
    Method.Callee.Object = Args[0];
    Method.Args.clear();
    return sequenceMethod(Method, Args[0]->getType());
  }
  return std::nullopt;
}

static bool satisfies(const CallSite &Call, When Condition) {
  switch (Condition) {
  case When::NoReturn:
    return !Call.Direct || Call.Direct->isNoReturn() ||
           Call.Direct->isImplicit();
  case When::IntegerFirst:
    return Call.Args[0]->getType()->isIntegerType();
  case When::ScalarFirst:
    return !isObject(Call.Args[0]->getType());
  default:
    return false;
  }
}

static bool allocates(const models::Recipe *Lowered) {
  return Lowered && (Lowered->Which == Builtin::Allocate ||
                     Lowered->Which == Builtin::Reallocate);
}

std::optional<Lowering::Operand>
Lowering::libraryFunction(const CallSite &Call) {
  StringRef Name = Call.Callee.Name;
  Name.consume_front("__builtin_");
  if (api::describesStatus(Name) && Call.Args.size() == 1)
    return B.builtin(Builtin::Inspect, values(Call.Args));
  auto Evaluate = [&](size_t Position) { return value(Call.Args[Position]); };
  auto Satisfies = [&](When Condition) { return satisfies(Call, Condition); };
  // A full name is a library's, wherever its header lies.
  if (isa_and_nonnull<CXXMethodDecl>(Call.Direct))
    if (const std::string Full = Call.Direct->getQualifiedNameAsString();
        StringRef(Full).count("::") > 1)
      if (const auto Known =
              models::lowerCall({Full, Call.Args.size(), Evaluate}, B))
        return *Known;

  const models::Call Made{Name, Call.Args.size(), Evaluate, Satisfies};
  const bool IsUsers =
      Call.Direct && !Call.Direct->isImplicit() &&
      !Call.Direct->getBuiltinID() &&
      !Source.isSystem(Call.Direct->getCanonicalDecl()->getLocation());
  if (IsUsers &&
      (!Call.Whole->getType()->isPointerType() || Call.Direct->hasBody()))
    return std::nullopt;
  // A project may declare the library's allocators for itself.
  if (!IsUsers || allocates(models::findRecipe(Made)))
    if (const auto Known = models::lowerCall(Made, B))
      return *Known;
  if (const auto Guessed = models::guessAllocation(Made, B)) {
    // Its definition, if another file has it, says more than its name.
    if (IsUsers && Call.Args.size() == 1)
      B.lastOp().Name = Unit.request(*Call.Direct);
    return *Guessed;
  }
  if (IsUsers)
    return std::nullopt;
  if (api::hints(api::Hint::LocksMutex, Name))
    return B.builtin(Builtin::Lock);
  if (api::hints(api::Hint::UnlocksMutex, Name))
    return B.named(Builtin::Lock, "release");
  return utilityFunction(Name, Call);
}

} // namespace cujit::cxx
