// Resizes a container whose reserved room is filled.
#include "lib/fix/Sizes.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &E, const ReserveToResize &R) {
  const Node *Call = E.call(R.Fetch.Call);
  const Node *Reserve = Call ? E.call(R.Reserve) : nullptr;
  if (!Reserve)
    return false;
  const Node *Buffer = bufferOf(*Reserve);
  if (!Buffer || Reserve->Name != "reserve" ||
      !E.flow(*Call).dominates(*Reserve, *Call))
    return E.refuse("the room is not reserved on the way to the fetch");
  // The text was lost to what only reads the length or shows the contents, and
  // that is the fault. Anything else may count on the container being empty.
  for (const Use &U : usesOf(E.Code, *Buffer)) {
    const models::Function *Model = modelOf(*U.By);
    const bool Reads = U.How == Use::Whole &&
                       E.flow(*Call).dominates(*Call, *U.Mention) &&
                       (U.By->Library == "ostream::<<" ||
                        (Model && Model->Does == models::Effect::None &&
                         isOneOf(U.By->Name, {"size", "length", "end"})));
    const bool IsReturned =
        U.Mention->statement() && U.Mention->statement()->Is == Node::Return &&
        (U.By->Is == Node::Return || U.By->Is == Node::Construct);
    const bool IsRaw = U.How != Use::Whole && U.How != Use::Unknown &&
                       (U.How != Use::Sizing || U.By == Reserve);
    if (!Reads && !IsReturned && !IsRaw)
      return E.refuse(quoted(*U.By) + " may count on the buffer being empty");
  }
  const unsigned End = Reserve->child(0)->End;
  return E.replace(
      Range{static_cast<unsigned>(End - Reserve->Name.size()), End}, "resize");
}

} // namespace cujit::fix
