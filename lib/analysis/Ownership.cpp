#include "lib/analysis/Ownership.h"

using cujit::ir::Storage;

namespace cujit::analysis {

void endLife(Operation &Now, ObjectId Id, int Depth) {
  const Object *Found = Now.Path.find(Id);
  if (!Found || Found->External || Found->Moved || Found->DiedAt ||
      Found->Kind == Storage::Literal)
    return;
  const Object Old = *Found;
  Object Dead;
  Dead.Kind = Old.Kind;
  Dead.MadeAt = Old.MadeAt;
  Dead.Text = Old.Text;
  Dead.HasUnlistedItems = true;
  Dead.DiedAt = &Now.Op;
  Now.Path.put(Id, std::move(Dead));
  if (Old.Kind == Storage::Vector && Depth > 0)
    for (const Item &Element : Old.Items)
      if (const Object *Inner = Now.Path.find(Element.Held.Target);
          Inner && Inner->Kind == Storage::String && !Element.Held.Raw)
        endLife(Now, Element.Held.Target, Depth - 1);
}

Value destroy(Operation &Now) {
  const Value Victim = Now.arg(0);
  const Value Returned =
      readRegister(Now.Path, Now.Scope.Call->Depth, ir::ReturnReg);
  // A local that is returned by value moves to the caller.
  if (Victim.isReference() && !Victim.Raw && Victim == Returned)
    return {};
  if (Now.Op.Name.empty()) {
    endLife(Now, Victim.Target, 1);
    return {};
  }
  if (const Object *Kept = Now.Path.find(Victim.Target);
      Kept && Kept->External) {
    Now.escape(Victim);
    return {};
  }
  const ir::Function *Destructor =
      Now.Engine.program().resolve(Now.unit(), Now.Op, /*Search=*/false);
  if (Destructor && isWorthEntering(Now, *Destructor))
    return applyFunction(Now, *Destructor, Victim);
  Now.escape(Victim);
  return {};
}

Value own(Operation &Now) {
  Now.Path.forEachReachable(Now.Args, [&](const Value &Each) {
    if (Handle *H = Now.Path.findHandle(Each.asSymbol()))
      H->Owned = true;
  });
  const Value Owned = Now.arg(0);
  if (const Object *O = Now.Path.find(Owned.Target);
      O && O->Kind != Storage::Cell && O->Kind != Storage::Record)
    Now.Path.edit(Owned.Target).Moved = true;
  else if (O)
    Now.Path.edit(Owned.Target).External = true;
  return Owned;
}

void endElements(Operation &Now, ObjectId Id) {
  const Object Owner = *Now.Path.find(Id);
  if (Owner.Kind != Storage::Vector)
    return;
  for (const Item &Element : Owner.Items)
    if (const Object *Inner = Now.Path.find(Element.Held.Target);
        Inner && !Element.Held.Raw &&
        (Inner->Kind == Storage::String || Inner->Kind == Storage::Vector))
      endLife(Now, Element.Held.Target, 0);
}

Value disown(Operation &Now) {
  llvm::SmallVector<ObjectId> Held;
  Now.Path.forEachReachable(Now.arg(0), [&](const Value &Each) {
    if (Each.isReference())
      Held.push_back(Each.Target);
  });
  for (const ObjectId Each : Held)
    Now.relocate(Each);
  return {};
}

Value reach(Operation &Now) {
  Value Held = Now.arg(0);
  Held.Stale = false;
  return Held;
}

} // namespace cujit::analysis
