// Stops taking the last byte of a binary for a terminator.
#include "lib/fix/Extents.h"
#include "lib/fix/Sizes.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Removes the statement, with an `if` that does nothing but guard it.
static bool removeShrinking(Editor &E, const Node &Buffer, const Node &Shrink) {
  for (const Use &U : usesOf(E.Code, Buffer))
    if (U.How == Use::Whole && U.By->Parent->Is == Node::Binary &&
        isOneOf(U.By->Parent->Name, {"+", "-"}))
      return E.refuse(quoted(*U.By->Parent) + " counts on the shorter length");
  const Node *Whole = Shrink.statement();
  const Node *Branch =
      Whole->Parent->Is == Node::Block && Whole->Parent->Children.size() == 1
          ? Whole->Parent
          : Whole;
  const Node &If = *Branch->Parent;
  if (If.Is == Node::If && If.Children.size() == 2 && isPure(*If.child(0)) &&
      If.Parent->Is == Node::Block && E.attempt([&] { return E.remove(If); }))
    return true;
  return E.remove(*Whole);
}

bool spell(Editor &E, const KeepLastByte &R) {
  const Node *Use = E.call(R.Fetch.Call) ? E.at(R.Use, Node::Call) : nullptr;
  if (!Use || Use->FromMacro || !Use->function())
    return E.refuse("the binary is not cut in the function that fetches it");
  const Node *Buffer = soleSourceOf(E, R.Fetch, *Use);
  if (!Buffer)
    return false;
  // Code that takes the last byte by itself has not lost it.
  for (const fix::Use &U : usesOf(E.Code, *Buffer))
    if (!Use->contains(*U.Mention) &&
        (U.How == Use::Element || U.By->Name == "back" ||
         (U.How == Use::Whole && U.Mention->Parent->Is == Node::Index) ||
         (U.mayKeep() && U.By->Is != Node::Return && U.By->Is != Node::Call &&
          U.By != Buffer)))
      return E.refuse(quoted(*U.By) + " may deal with the last byte");
  if (Use->Name == "del" || (isOneOf(Use->Name, {"pop_back", "pop"}) &&
                             Use->Parent->Is == Node::Statement))
    return removeShrinking(E, *Buffer, *Use);
  if (Use->Name == "resize" && Use->Parent->Is == Node::Statement)
    return removeShrinking(E, *Buffer, *Use);

  const Node *Count =
      Use->Api ? argumentOf(*Use, api::Role::ImageSize) : countOperand(*Use);
  if (Count && Count->Is == Node::Binary && Count->Name == "-" &&
      isNumber(Count->child(1), 1) && !Count->FromMacro &&
      !Count->text().starts_with("(")) {
    const models::Function *Model = modelOf(*Use);
    const bool Writes =
        Model && operandOf(*Use, *Model, models::Role::Stream) != nullptr;
    return isComputedOnce(E, *Count) &&
           (!Writes || isSoleWrite(E, *Use, /*MayBeCallers=*/true)) &&
           E.replace(Range{Count->child(0)->End, Count->End}, "");
  }
  const bool DropsEnd = Use->Is == Node::Index && isNumber(Count, -1);
  if (!E.isPython() || (!DropsEnd && !isOneOf(Use->Name, {"rstrip", "strip"})))
    return E.refuse("what " + quoted(*Use) + " copies into may lack the room");
  // A slice is a copy, and of a ctypes array it is bytes.
  const Node *Taker = callTaking(*Use);
  const bool IsCopied = Taker && Taker->Library == "builtins.bytes";
  return E.replace(
      Range{(DropsEnd ? Use->child(0) : receiverOf(*Use))->End, Use->End},
      IsCopied ? "" : "[:]");
}

} // namespace cujit::fix
