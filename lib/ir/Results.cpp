#include "lib/ir/Results.h"
#include "lib/ir/Unit.h"
#include "llvm/ADT/DenseSet.h"

namespace cujit::ir {
namespace {

class Readers {
public:
  explicit Readers(const Function &Fn) : Fn(Fn) {
    Fn.forEachOp([&](const Op &O) { Makers[O.Result] = &O; });
  }

  bool reads(Reg Value, bool FirstItemOnly);

private:
  bool readsThrough(const Op &User, Reg Value, bool FirstItemOnly);
  bool isPrivate(const Op &Address) const;
  bool names(Reg Pointer, const Op &Address) const;
  bool loadsAfter(const Op &Store, const Op &Address, bool FirstItemOnly);

  const Function &Fn;
  llvm::DenseMap<Reg, const Op *> Makers;
  llvm::DenseSet<Reg> Followed;
};

} // namespace

static bool isSameVariable(const Op &A, const Op &B) {
  return A.Code == B.Code && A.Number == B.Number && A.Name == B.Name;
}

bool Readers::names(Reg Pointer, const Op &Address) const {
  const Op *Maker = Makers.lookup(Pointer);
  return Maker && isSameVariable(*Maker, Address);
}

/// Whether only this function's own loads can read the variable.
bool Readers::isPrivate(const Op &Address) const {
  bool Private = Address.Code == Opcode::Global
                     ? Fn.Purpose == Function::Main
                     : Address.Code == Opcode::Variable &&
                           !Fn.Variables[Address.Number].Captured &&
                           (Address.Number < Fn.Parameters ||
                            Address.Number >= Fn.Parameters + Fn.Captures);
  Fn.forEachOp([&](const Op &O) {
    const bool Accesses = O.Code == Opcode::Load || O.Code == Opcode::Store;
    for (const Reg Arg : llvm::drop_begin(O.Args, Accesses ? 1 : 0))
      Private &= !names(Arg, Address);
  });
  if (Private && Address.Code == Opcode::Global)
    for (const Function &Other : Fn.Owner->functions())
      Other.forEachOp([&](const Op &O) {
        Private &= &Other == &Fn || !isSameVariable(O, Address);
      });
  return Private;
}

bool Readers::loadsAfter(const Op &Store, const Op &Address,
                         bool FirstItemOnly) {
  llvm::SmallVector<std::pair<BlockId, size_t>> Work;
  for (const auto &[Id, Each] : llvm::enumerate(Fn.Blocks))
    for (const auto &[Index, O] : llvm::enumerate(Each.Ops))
      if (&O == &Store)
        Work.emplace_back(Id, Index + 1);
  std::vector<bool> Seen(Fn.Blocks.size());
  auto Visit = [&](BlockId Id) {
    if (Id != NoBlock && !Seen[Id]) {
      Seen[Id] = true;
      Work.emplace_back(Id, 0);
    }
  };
  while (!Work.empty()) {
    const auto [Id, From] = Work.pop_back_val();
    const auto Rest = llvm::ArrayRef(Fn.Blocks[Id].Ops).drop_front(From);
    const auto Kept = Rest.take_until([&](const Op &O) {
      return O.Code == Opcode::Store && names(O.Args[0], Address);
    });
    for (const Op &O : Kept) {
      if (O.Code == Opcode::Load && names(O.Args[0], Address) &&
          reads(O.Result, FirstItemOnly))
        return true;
      Visit(O.Unwind);
    }
    if (Kept.size() == Rest.size()) {
      Visit(Fn.Blocks[Id].End.Then);
      Visit(Fn.Blocks[Id].End.Else);
    }
  }
  return false;
}

bool Readers::readsThrough(const Op &User, Reg Value, bool FirstItemOnly) {
  if (User.Code == Opcode::Store && User.Args[0] != Value) {
    const Op *Address = Makers.lookup(User.Args[0]);
    return !Address || !isPrivate(*Address) ||
           loadsAfter(User, *Address, FirstItemOnly);
  }
  const Op *Index = User.Code == Opcode::Builtin &&
                            User.Which == Builtin::Item && FirstItemOnly
                        ? Makers.lookup(User.Args[1])
                        : nullptr;
  if (!Index || Index->Code != Opcode::Integer || Index->Number < 0)
    return true;
  return Index->Number == 0 && reads(User.Result, /*FirstItemOnly=*/false);
}

bool Readers::reads(Reg Value, bool FirstItemOnly) {
  if (!Followed.insert(Value).second)
    return false;
  return Value == ReturnReg || llvm::any_of(Fn.Blocks, [&](const Block &Each) {
           return Each.End.Condition == Value ||
                  llvm::any_of(Each.Ops, [&](const Op &O) {
                    return llvm::is_contained(O.Args, Value) &&
                           readsThrough(O, Value, FirstItemOnly);
                  });
         });
}

bool isResultRead(const Function &Fn, const Op &Made, bool FirstItemOnly) {
  return !Made.has(Discarded) && Readers(Fn).reads(Made.Result, FirstItemOnly);
}

} // namespace cujit::ir
