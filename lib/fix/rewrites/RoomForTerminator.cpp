// Adds a zeroed byte to a log's buffer.
#include "lib/fix/Sizes.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &E, const RoomForTerminator &R) {
  const Node *Call = E.call(R.Fetch.Call);
  if (!Call)
    return false;
  const Node *Allocation = E.at(R.Allocation, Node::Call);
  const Node *Buffer = Allocation ? bufferOf(*Allocation) : nullptr;
  if (!Buffer || Allocation->function() != Call->function())
    return E.refuse(
        "the buffer is not allocated in the function that fills it");
  if (E.isPython())
    return E.refuse("Python's buffers already own a spare byte");
  // Longer memory serves whatever shorter memory did, unless its length shows.
  if (Buffer->Holds == Type::Vector || Buffer->Holds == Type::String)
    for (const Use &U : usesOf(E.Code, *Buffer))
      if (U.How == Use::Whole || U.How == Use::Unknown)
        return E.refuse(quoted(*U.By) + " may count on the buffer's length");
  return addSpareByte(E, *Allocation);
}

} // namespace cujit::fix
