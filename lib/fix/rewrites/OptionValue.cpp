// Passes a numeric option's value in place of its address.
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Refuses if anything but an API call reads the array of values.
static bool isOnlyPassed(Editor &E, const Node &Given) {
  const Node *Whole = &Given;
  while (Whole->Parent->Is == Node::List)
    Whole = Whole->Parent;
  const Node *Values = targetOf(*Whole);
  if (Values && Values->Is == Node::Index)
    Values = Values->child(0);
  if (!Values || !isPrivate(*Values))
    return E.refuse("the option is not put in a local array");
  for (const Node *Each : mentionsOf(*Values)) {
    Whole = methodCallOn(*Each) ? methodCallOn(*Each) : Each;
    const bool IsStore = Each->Parent->Is == Node::Index &&
                         Each->Parent->Parent->Is == Node::Assign &&
                         Each->Parent->Parent->child(0) == Each->Parent;
    if (!IsStore && Each->Parent->Name != "sizeof" && Whole->Name != "size" &&
        roleOf(*Whole) != api::Role::JitValues)
      return E.refuse(quoted(*Each->Parent) +
                      " may read the option as a pointer");
  }
  return true;
}

bool spell(Editor &E, const OptionValue &R) {
  const Node *Call = E.call(R.Call);
  if (!Call)
    return false;
  const Node *Given = E.at(R.Address);
  const Node *Address = Given ? Given->withoutCasts() : nullptr;
  if (!Address || E.isPython() || Address->Name != "&" || Address->FromMacro ||
      Address->child(0)->Holds != Type::Integer ||
      !isPrivate(*Address->child(0)) || Address->function() != Call->function())
    return E.refuse("the option is not the address of a local integer");
  const Node &Number = *Address->child(0);
  for (const Node *Each : mentionsOf(Number))
    if (isDefinition(*Each) ? E.flow(*Call).reaches(Number, *Each)
                            : mayChange(*Each) && Each->Parent->Name != "&")
      return E.refuse("'" + Number.Name +
                      "' may change after its address is taken");
  if (definitionsOf(Number).empty())
    return E.refuse("'" + Number.Name + "' has no value to pass");
  if (!isOnlyPassed(E, *Address->withCasts()))
    return false;
  const std::string &Name = Number.Name;
  if (E.Code.edition() == Edition::C)
    return E.replace(*Address->withCasts(), "(void *)(size_t)" + Name);
  const bool IsWide = Number.TypeName.ends_with("size_t") ||
                      Number.TypeName.ends_with("intptr_t");
  return E.replace(*Address->withCasts(),
                   "reinterpret_cast<void *>(" +
                       (IsWide ? Name : "static_cast<size_t>(" + Name + ")") +
                       ")");
}

} // namespace cujit::fix
