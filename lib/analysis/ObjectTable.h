// The objects of one path, in a copy-on-write tree, so that comparing two paths
// costs what differs.
#ifndef CUJIT_ANALYSIS_OBJECTTABLE_H
#define CUJIT_ANALYSIS_OBJECTTABLE_H

#include "lib/analysis/Object.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <array>

namespace cujit::analysis {

class ObjectTable {
public:
  using Slot = CopyOnWrite<Object>;
  using Visitor = llvm::function_ref<bool(ObjectId)>;

  const Object *find(ObjectId Id) const {
    const Slot *Found = findSlot(Id);
    return Found ? Found->get() : nullptr;
  }
  const Slot *findSlot(ObjectId Id) const {
    const size_t Top = Id / (Width * Width);
    if (Top >= Branches.size() || !Branches[Top])
      return nullptr;
    const CopyOnWrite<Leaf> &Found = (*Branches[Top])[Id / Width % Width];
    return Found ? &Found->Slots[Id % Width] : nullptr;
  }
  /// The slot for \p Id, which no other table shares.
  Slot &slot(ObjectId Id);
  /// Visits the objects that may differ from those of \p Other, until \p Visit
  /// returns false.
  bool forEachDifference(const ObjectTable &Other, Visitor Visit) const;
  /// Likewise, but passes over an object that is dull, or missing, in both
  /// tables. \p IsDull must be the same test each time, and rest on the object
  /// alone, since its answers are kept.
  bool forEachNotableDifference(const ObjectTable &Other,
                                llvm::function_ref<bool(const Object &)> IsDull,
                                Visitor Visit) const;

private:
  static constexpr unsigned Width = 32;
  /// A bit for each slot of a leaf.
  using Mask = uint32_t;
  struct Leaf {
    std::array<Slot, Width> Slots;
    mutable Mask Examined = 0;
    mutable Mask Notable = 0; ///< Of those examined.
  };
  using Branch = std::array<CopyOnWrite<Leaf>, Width>;

  /// Visits the slots that differ, of those that \p Select picks in two leaves.
  template <typename Selector>
  bool compare(const ObjectTable &Other, Selector Select, Visitor Visit) const;

  llvm::SmallVector<CopyOnWrite<Branch>, 4> Branches;
};

} // namespace cujit::analysis

#endif
