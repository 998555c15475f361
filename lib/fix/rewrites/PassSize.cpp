// Gives the queried size to what read a binary as a C string.
#include "lib/fix/Extents.h"
#include "lib/fix/Sizes.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Replaces `strlen(binary)` where it is the count of that same binary.
static bool replaceLength(Editor &E, const Node &Length,
                          const std::string &Size) {
  const Node *Copy = callTaking(Length);
  const bool IsCount =
      Copy &&
      Length.withCasts() == (Copy->Api ? argumentOf(*Copy, api::Role::ImageSize)
                                       : countOperand(*Copy));
  if (!IsCount)
    return E.refuse(quoted(*Length.Parent) + " may need the shorter length");
  const models::Function *Model = modelOf(*Copy);
  return isComputedOnce(E, Length) &&
         (!Model || !operandOf(*Copy, *Model, models::Role::Stream) ||
          isSoleWrite(E, *Copy, /*MayBeCallers=*/true)) &&
         E.replace(Length, Size);
}

bool spell(Editor &E, const PassSize &R) {
  const Node *Use = E.call(R.Fetch.Call) ? E.at(R.Use, Node::Call) : nullptr;
  if (!Use || Use->FromMacro || !Use->function())
    return E.refuse("the binary is not read in the function that fetches it");
  if (!soleSourceOf(E, R.Fetch, *Use))
    return false;
  if (Use->Is == Node::Member && Use->Name == "value" && R.FilledWhole)
    return E.replace(
        Range{static_cast<unsigned>(Use->End - Use->Name.size()), Use->End},
        "raw");
  const auto Size = QueriedSize(E, R.Fetch.Query).at(*Use);
  const Node *Pointer = E.at(R.Pointer);
  if (!Size || !Pointer)
    return E.refuse("the binary's size is not kept in a variable here");
  if (Use->Library == "strlen")
    return replaceLength(E, *Use, *Size);
  if (E.Code.edition() == Edition::Cython &&
      Pointer->withoutCasts()->Is != Node::Binary &&
      (Use->Is == Node::Cast || Use->Is == Node::Return))
    return E.surround(*Pointer->withoutCasts(), "", "[:" + *Size + "]");

  const Node &Whole = *Pointer->withCasts();
  const Node *Taker = callTaking(Whole);
  const bool MakesString =
      Taker && Taker->Is == Node::Construct && Taker->Holds == Type::String;
  const bool IsWritten =
      Taker && Taker->Begin != Whole.Begin &&
      !E.file().Text.slice(Taker->Begin, Whole.Begin).contains('=');
  if (IsWritten && argumentsOf(*Taker).size() == 1 &&
      (MakesString ||
       isOneOf(Taker->Library,
               {"ctypes.string_at", "string::assign", "string::append"})))
    return E.surround(Whole, "", ", " + *Size);
  if (MakesString || Whole.Parent->Library == "string::=")
    return E.surround(Whole, "std::string(", ", " + *Size + ")");
  return E.refuse(quoted(*Use) + " has no form that takes a size");
}

} // namespace cujit::fix
