// Turns `new char(size)` into `new char[size]`, and mends each delete.
#include "lib/fix/Sizes.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool newArray(Editor &E, const ResizeBuffer &R, const Node &New) {
  E.Done = Kind::NewArray;
  const Node *Pointer = targetOf(New);
  const Node *Value = New.child(0);
  if (!Pointer || Pointer->Holds != Type::Pointer ||
      definitionsOf(*Pointer).size() != 1)
    return E.refuse("the owner of " + quoted(New) + " would not use delete[]");
  if (!Value || New.FromMacro || !New.text().ends_with(")") ||
      QueriedSize(E, R.Fetch.Query).excessOf(*Value).value_or(-1) < 0)
    return E.refuse(quoted(New) + " is not given the queried size");
  for (const Use &U : usesOf(E.Code, *Pointer)) {
    if (U.mayKeep())
      return E.refuse(quoted(*U.By) + " may lead to a delete elsewhere");
    if (U.How != Use::Release || U.By->Name == "[]")
      continue;
    if (U.By->Is != Node::Delete || U.By->FromMacro)
      return E.refuse(quoted(*U.By) + " cannot be made a delete[]");
    const llvm::StringRef Keyword = "delete";
    E.insert(U.By->Begin + U.By->text().find(Keyword) + Keyword.size(), "[]");
  }
  const unsigned Open = New.Begin + New.text().find('(');
  return E.replace(Range{Open, Open + 1}, "[") &&
         E.replace(Range{New.End - 1, New.End}, "]");
}

} // namespace cujit::fix
