// Keeps a copy of a lowered name, for use after its program is gone.
#include "lib/fix/Calls.h"
#include "lib/fix/Skipping.h"
#include "lib/fix/Uses.h"
#include "lib/fix/Variables.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &E, const CopyName &R) {
  const Node *Call = E.call(R.Call);
  if (!Call)
    return false;
  if (E.isPython() || E.Code.edition() == Edition::C)
    return E.refuse("a copy would need an owner that frees it");
  const auto Kept = receivedFrom(*Call, api::Role::BorrowedOut);
  if (!Kept || !Kept->Variable->IsLocal || Kept->Expression[0] == '*')
    return E.refuse("the name is not kept in a local variable");
  const Node &Name = *Kept->Variable;
  const Node &Checked = *lastStatusTest(E, *Call);
  const Node *Declared = declarationOf(Name);
  // After a failure the pointer is as it was, and the copy must not read it.
  const bool MayBeNull = Declared->child(0) != nullptr;
  const bool Leaves = Checked.find([](const Node &N) {
    return N.Is == Node::Return || N.Is == Node::Throw || N.NoReturn;
  }) || (!MayBeNull && !checkerOf(E, *Call, *Call->Api).Before.empty());
  if (!Leaves && !(MayBeNull && (isNumber(Declared->child(0), 0) ||
                                 Declared->child(0)->Is == Node::Null)))
    return E.refuse("the name may be unset, since a failure does not leave");
  for (const Use &U : usesOf(E.Code, Name)) {
    if (U.Mention->coincides(Name))
      continue;
    const Node *Own = U.Mention->ancestorIn(*Checked.Parent);
    if (!Own || Own == Call->statement() || U.How == Use::Unknown ||
        (U.How == Use::Pointer && U.By->Is != Node::Call))
      return E.refuse(quoted(*U.By) +
                      " may need the name after a copy is gone");
  }
  const std::string Copy = E.freshName(*Call->function(), Name.Name + "_copy");
  include(E, "string", *Call);
  Lines Added{"const std::string " + Copy + " = " +
              (Leaves ? Name.Name : Name.Name + " ? " + Name.Name + " : \"\"") +
              ";"};
  if (!Leaves)
    Added.push_back("if (" + Name.Name + ")");
  Added.push_back((Leaves ? "" : E.indentStep(Checked)) + Name.Name + " = " +
                  Copy + ".c_str();");
  return canDeclareAt(E, Checked) && E.insertAfter(Checked, Added);
}

} // namespace cujit::fix
