#include "lib/analysis/ApiLists.h"
#include "lib/analysis/CompileOptions.h"

using cujit::api::Role;
using llvm::StringRef;

namespace cujit::analysis {

llvm::SmallVector<Item> elements(const State &Path, const Argument *List,
                                 const Argument *Count) {
  const Object *O = List ? Path.objectOf(List->Held) : nullptr;
  if (!O || (List->Held.isReference() && List->Held.Amount != 0))
    return {};
  llvm::SmallVector<Item> Known(O->Items);
  const auto Limit = Count ? Count->Held.asConstant() : std::nullopt;
  if (Limit && !O->HasOptionalItems && *Limit >= 0 &&
      static_cast<size_t>(*Limit) < Known.size())
    Known.truncate(*Limit);
  // A count that depends on the path takes in no more than its greatest value.
  if (Count && !Limit && !O->isGrowable()) {
    const int64_t Most = Path.Known.bounds(Count->Held.Amount).High;
    if (Most >= 0 && static_cast<size_t>(Most) < Known.size())
      Known.truncate(Most);
  }
  return Known;
}

std::shared_ptr<const OptionList> readOptions(Operation &Now,
                                              const ApiCall &Call) {
  const State &Path = Now.Path;
  const Argument *List = Call.argument(Role::Options);
  if (!List)
    return nullptr;
  const Argument *Count = Call.argument(Role::OptionCount);
  auto Options = std::make_shared<OptionList>();
  const Object *O = Path.objectOf(List->Held);
  llvm::SmallVector<Item> Known = elements(Path, List, Count);
  // An option that changes the output counts only if it is surely passed.
  if (O && !O->isGrowable() && !Count->Held.asConstant()) {
    const int64_t Least = Path.Known.bounds(Count->Held.Amount).Low;
    for (size_t I = Known.size();
         static_cast<int64_t>(I) > std::max<int64_t>(Least, 0); --I)
      if (Path.isTracked(Known[I - 1].Held))
        Known.erase(Known.begin() + I - 1);
  }
  Options->Complete =
      List->Held.isNull() || Count->Held.isNull() ||
      (O && !O->HasUnlistedItems &&
       (O->isGrowable() || Count->Held.asConstant())) ||
      (O && !O->HasOptionalItems &&
       Count->Held.asConstant() == static_cast<int64_t>(Known.size()));
  for (const Item &Element : Known) {
    const Value Pointer = Now.unbox(Element.Held);
    const Object *Text = Path.objectOf(Pointer);
    Option &Added = Options->Known.emplace_back();
    Added.Text = Text && (Pointer.isNumber() || Pointer.Amount == 0)
                     ? Text->Text
                     : std::string(1, ir::Hole);
    Added.MadeAt = Text ? Text->MadeAt : nullptr;
    Added.Sources = Path.sourcesOf(Pointer);
    Options->Complete &=
        !StringRef(Added.Text).ltrim('-').starts_with({&ir::Hole, 1});
  }
  joinValues(*Options);
  return Options;
}

} // namespace cujit::analysis
