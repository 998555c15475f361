#include "lib/analysis/queries/Modules.h"
#include "lib/analysis/State.h"

namespace cujit::analysis {

/// A number that is made from a handle, as by int() in Python, stands for it.
static bool outlives(const Handle &H, const Exit &Way, const State &S) {
  return H.Escaped || H.Owned ||
         llvm::any_of(Way.Surviving, [&](const Value &V) {
           return llvm::is_contained(S.sourcesOf(V), H.Id);
         });
}

static bool isInMemberAlone(const Handle &Module, const State &S) {
  bool InMember = false;
  const bool Alone =
      S.Objects.forEachDifference(ObjectTable(), [&](ObjectId Id) {
        if (llvm::none_of(S.find(Id)->Items, [&](const Item &Each) {
              return Each.Held.asSymbol() == Module.Id;
            }))
          return true;
        const World::Identity &Which = S.world().identity(Id);
        const Object *Owner = S.find(Which.Parent);
        const bool IsMember = Owner && !Owner->Class.empty() && !Owner->MadeAt;
        InMember |= IsMember;
        return IsMember || !S.find(Id)->External;
      });
  return InMember && Alone;
}

ModuleFate fateOf(const Handle &Module, const Exit &Way, PathView Here) {
  const State &S = Here.state();
  if (!Module.CreatedAt || Module.DestroyedAt || Module.Escaped ||
      Module.Owned || S.failed(Module.CreateStatus))
    return ModuleFate::Settled;
  if (outlives(Module, Way, S))
    return isInMemberAlone(Module, S) ? ModuleFate::InMember
                                      : ModuleFate::Settled;
  return llvm::any_of(S.Handles,
                      [&](const Handle &H) {
                        return H.Within == Module.Id && outlives(H, Way, S);
                      })
             ? ModuleFate::KernelsKept
             : ModuleFate::Lost;
}

} // namespace cujit::analysis
