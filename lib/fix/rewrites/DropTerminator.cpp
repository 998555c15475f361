// Leaves the terminator out of a file, or of a string that grows.
#include "lib/fix/Extents.h"
#include "lib/fix/Sizes.h"
#include "lib/fix/Skipping.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Whether the use passes on the whole text, and cannot look for a zero in it.
static bool takesAsText(const Use &U) {
  if (U.How == Use::Counted || U.How == Use::Element)
    return false;
  return U.How != Use::Unknown ||
         U.Mention->enclosing(Node::Return) == U.Mention->Parent ||
         U.By->Is == Node::Return || !U.Mention->IsLocal;
}

/// Shortens the string itself, where all that sees its length is the fault.
static bool popFromString(Editor &E, const DropTerminator &R,
                          const Node &Buffer, const Node &Use) {
  const Node &Call = *E.at(R.Fetch.Call, Node::Call);
  const Node &Checked = *lastStatusTest(E, Call);
  const Flow &Paths = E.flow(Call);
  if (Buffer.Holds != Type::String || !Paths.dominates(Checked, Use))
    return E.refuse("the text is not kept in a string on the way to " +
                    quoted(Use));
  for (const fix::Use &U : usesOf(E.Code, Buffer)) {
    const bool IsFault =
        Use.contains(*U.Mention) ||
        (R.Appends && Paths.dominates(Use, *U.Mention) && takesAsText(U));
    const bool IsIndifferent =
        U.How == Use::CString || U.How == Use::FirstByte ||
        (U.Mention->IsLocal && U.Mention->function() == Call.function() &&
         U.How != Use::Unknown && !Paths.reaches(Checked, *U.Mention, &Call));
    if (!IsFault && !IsIndifferent && U.How != Use::Fill &&
        U.How != Use::Sizing)
      return E.refuse(quoted(*U.By) + " may count on the string's length");
  }
  return E.insertAfter(Checked, {E.Speaks.dropLast(Buffer.text())});
}

static bool lowerCount(Editor &E, const Node &Count) {
  if (Count.Is == Node::Choice || Count.text().starts_with("-") ||
      Count.Is == Node::Assign ||
      (Count.Is == Node::Binary && !isOneOf(Count.Name, {"+", "*"})))
    return E.refuse("the count " + quoted(Count) + " is not plain");
  return E.surround(Count, "", " - 1");
}

/// Whether nothing but \p Use sees the copy, directly or through its variable.
static bool servesOnly(Editor &E, const Node &Copy, const Node &Use,
                       bool Appends) {
  if (Use.contains(Copy))
    return true;
  const Node *Whole = &Copy;
  while (methodCallOn(*Whole))
    Whole = methodCallOn(*Whole);
  const Node *Variable =
      receiverOf(Copy) && modelOf(Copy) ? receiverOf(Copy) : targetOf(*Whole);
  if (!Variable || !Variable->Identity)
    return E.refuse(quoted(Copy) + " is not kept in a variable");
  for (const fix::Use &U : usesOf(E.Code, *Variable))
    if (U.How != Use::Sizing && U.How != Use::CString &&
        !Use.contains(*U.Mention) && !Copy.contains(*U.Mention) &&
        !(Appends && E.flow(Use).dominates(Use, *U.Mention) && takesAsText(U)))
      return E.refuse(quoted(*U.By) + " may count on the text's length");
  return true;
}

/// Refuses if later code may take the size, or the buffer's length, for that of
/// what \p Use wrote.
static bool isLastToCount(Editor &E, const DropTerminator &R,
                          const Node &Buffer, const Node &Use,
                          const Node *Copy) {
  const Node &Call = *E.at(R.Fetch.Call, Node::Call);
  std::vector<const Node *> Counts;
  if (const Node *Size = QueriedSize(E, R.Fetch.Query).variable()) {
    if (!Size->IsLocal && Call.function()->Parent)
      return E.refuse("other code gets the size through " + quoted(*Size));
    for (const Node *Each : mentionsOf(*Size))
      if (!isDefinition(*Each) && Each->Parent->Name != "&" &&
          E.flow(Call).reaches(Call, *Each, definitionsOf(*Size)))
        Counts.push_back(Each);
  }
  // What sees the whole buffer, such as a checksum, may be held against the
  // file.
  for (const fix::Use &U : usesOf(E.Code, Buffer))
    if (!R.Appends && U.Mention->function() == Call.function() &&
        llvm::is_contained({Use::Whole, Use::Counted, Use::Unknown}, U.How) &&
        U.By->Is != Node::Return && U.By->Is != Node::Index &&
        E.flow(Call).reaches(Call, *U.Mention))
      Counts.push_back(U.Mention);
  // Code that cuts the end off what it reads back expects the terminator there.
  if (const Node *Cut =
          R.Appends ? nullptr : Call.function()->find([&](const Node &N) {
            return N.Is == Node::Slice && N.child(1)->text().starts_with("-") &&
                   !N.Parent->mentions(Buffer) && E.flow(Call).reaches(Use, N);
          }))
    Counts.push_back(Cut);
  for (const Node *Each : Counts)
    if (!Use.contains(*Each) && !(Copy && Copy->contains(*Each)))
      return E.refuse(quoted(*Each->Parent) + " sees the terminator too");
  return true;
}

bool spell(Editor &E, const DropTerminator &R) {
  const Node *Use = E.call(R.Fetch.Call) ? E.at(R.Use, Node::Call) : nullptr;
  if (!Use || Use->FromMacro || !Use->function())
    return E.refuse("the text is not used in the function that fetches it");
  const Node *Buffer = soleSourceOf(E, R.Fetch, *Use);
  const Node *Write = Use;
  while (Write->Parent->Library == "ostream::<<")
    Write = Write->Parent;
  if (!Buffer ||
      (!R.Appends && !isSoleWrite(E, *Write, /*MayBeCallers=*/false)))
    return false;
  if (!R.Appends && Write != Use)
    return E.refuse("more is written after the text in " + quoted(*Write));
  const Node *Copy = E.at(R.Sized, Node::Call);
  const Node &Call = *E.at(R.Fetch.Call, Node::Call);
  if (!isLastToCount(E, R, *Buffer, *Use, Copy))
    return false;
  if (const Node *Count =
          Copy && Copy->Begin > Call.Begin ? countOperand(*Copy) : nullptr)
    return servesOnly(E, *Copy, *Use, R.Appends) && lowerCount(E, *Count);
  if (!E.isPython())
    return popFromString(E, R, *Buffer, *Use);
  const Node *Text = E.at(R.Text);
  if (!Text || !Use->contains(*Text) || mayChange(*Text) ||
      !llvm::is_contained(
          {Node::Identifier, Node::Member, Node::Call, Node::Index}, Text->Is))
    return E.refuse("the text has no expression of its own in " + quoted(*Use));
  return E.surround(*Text, "", "[:-1]");
}

} // namespace cujit::fix
