#include "lib/analysis/ObjectTable.h"
#include "llvm/ADT/bit.h"
#include <cassert>

namespace cujit::analysis {

ObjectTable::Slot &ObjectTable::slot(ObjectId Id) {
  assert(Id != NoObject && "a value that refers to nothing is written to");
  const size_t Top = Id / (Width * Width);
  if (Top >= Branches.size())
    Branches.resize(Top + 1);
  Leaf &Own = Branches[Top].edit()[Id / Width % Width].edit();
  Own.Examined &= ~(Mask{1} << Id % Width);
  Own.Notable &= Own.Examined;
  return Own.Slots[Id % Width];
}

template <typename Children>
static auto *child(const Children *Parent, size_t Index) {
  return Parent && Index < Parent->size() ? (*Parent)[Index].get() : nullptr;
}

template <typename Selector>
bool ObjectTable::compare(const ObjectTable &Other, Selector Select,
                          Visitor Visit) const {
  const size_t Count = std::max(Branches.size(), Other.Branches.size());
  for (size_t Top = 0; Top < Count; ++Top) {
    const Branch *A = child(&Branches, Top);
    const Branch *B = child(&Other.Branches, Top);
    for (size_t Middle = 0; A != B && Middle < Width; ++Middle) {
      const Leaf *X = child(A, Middle);
      const Leaf *Y = child(B, Middle);
      if (X == Y)
        continue;
      for (Mask Left = Select(X) | Select(Y); Left; Left &= Left - 1) {
        const unsigned Low = llvm::countr_zero(Left);
        if ((X ? X->Slots[Low].get() : nullptr) !=
                (Y ? Y->Slots[Low].get() : nullptr) &&
            !Visit((((Top * Width) + Middle) * Width) + Low))
          return false;
      }
    }
  }
  return true;
}

bool ObjectTable::forEachDifference(const ObjectTable &Other,
                                    Visitor Visit) const {
  return compare(Other, [](const Leaf *) { return ~Mask{0}; }, Visit);
}

bool ObjectTable::forEachNotableDifference(
    const ObjectTable &Other, llvm::function_ref<bool(const Object &)> IsDull,
    Visitor Visit) const {
  auto Notable = [&](const Leaf *In) -> Mask {
    if (!In)
      return 0;
    for (Mask Left = ~In->Examined; Left; Left &= Left - 1) {
      const unsigned Low = llvm::countr_zero(Left);
      if (In->Slots[Low] && !IsDull(*In->Slots[Low]))
        In->Notable |= Mask{1} << Low;
    }
    In->Examined = ~Mask{0};
    return In->Notable;
  };
  return compare(Other, Notable, Visit);
}

} // namespace cujit::analysis
