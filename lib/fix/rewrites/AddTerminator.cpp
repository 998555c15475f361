// Puts a zero byte after text that an API function reads as a C string.
#include "lib/fix/Sizes.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &E, const AddTerminator &R) {
  const Node *Call = E.call(R.Call);
  if (!Call)
    return false;
  const Node *Text = variableBehind(E.at(R.Text));
  const Node *Declared = Text ? declarationOf(*Text) : nullptr;
  if (!Declared || E.isPython() || Declared->Parent->Is == Node::Function)
    return E.refuse("the text is not made in a C or C++ variable in view");
  if (Declared->Holds == Type::Pointer || Declared->Holds == Type::Owner) {
    const Node *Allocation = E.at(R.Allocation, Node::Call);
    return Allocation ? addSpareByte(E, *Allocation)
                      : E.refuse("the text is allocated in another file");
  }
  // The call itself may be told the new length, since it read that byte before.
  const Flow &Paths = E.flow(*Call);
  const Node &Statement = *Call->statement();
  const bool IsVector = Declared->Holds == Type::Vector;
  for (const Use &U : usesOf(E.Code, *Text)) {
    const bool Follows = U.Mention->function() != Call->function() ||
                         Paths.reaches(*Call, *U.Mention, Declared);
    const bool Sees =
        IsVector
            ? Follows || U.mayKeep() || U.Mention->Identity != Text->Identity
            : (U.How == Use::Whole && !Call->contains(*U.Mention)) ||
                  (U.How == Use::Unknown && U.By != Text);
    if (Sees)
      return E.refuse(quoted(*U.By) + " would see the added byte");
  }
  if (IsVector)
    return Declared->IsConst
               ? E.refuse("'" + Text->Name + "' is const")
               : E.insertBefore(Statement, {Text->Name + ".push_back('\\0');"});
  const Node *List = Declared->child(0);
  if (!List || List->Is != Node::List || List->FromMacro ||
      List->Children.empty() || List->find(Node::Hidden) ||
      Declared->part(Node::Part::Condition) ||
      (!Declared->IsLocal &&
       (E.isHeader() || E.count(Text->Name) != mentionsOf(*Text).size() + 1)))
    return E.refuse("other code may count on the length of '" + Text->Name +
                    "'");
  return E.surround(*List->Children.back(), "", ", 0");
}

} // namespace cujit::fix
