// Asks for the size of the output that is fetched, in place of another's.
#include "lib/fix/Sizes.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool matchQuery(Editor &E, const ResizeBuffer &R, const Node &Allocation) {
  E.Done = Kind::MatchQuery;
  const Node &Call = *E.at(R.Fetch.Call, Node::Call);
  const QueriedSize Wrong(E, R.WrongQuery);
  const Node *Buffer = bufferOf(Allocation);
  const Node *Length = lengthOperand(Allocation);
  const api::Output &Output = *R.Fetch.Api->Fetches;
  if (!Wrong.query() || !Buffer || !Length ||
      Wrong.excessOf(*Length).value_or(-1) < 0 ||
      (Output.isLog() && Output.EmptySize == 0))
    return false;

  // Code that is given a pointer alone cannot count on a queried length.
  std::vector<Use> Uses = usesOf(E.Code, *Buffer);
  llvm::erase_if(Uses, [&](const Use &U) {
    return U.How == Use::Pointer || (R.NeverFitted && U.How != Use::Fill);
  });
  if (findUseOfLength(E, Uses, R.Fetch, R.Zeroed))
    return false;
  const Flow &Paths = E.flow(Call);
  if (const Node *Size = Wrong.variable()) {
    const std::vector<const Node *> Definitions = definitionsOf(*Size);
    for (const Node *Each : mentionsOf(*Size)) {
      if (Each->coincides(*Size) || isDefinition(*Each) ||
          Allocation.contains(*Each) ||
          (isPrivate(*Size) && !Paths.reaches(*Size, *Each, Definitions)))
        continue;
      if (!R.NeverFitted || !Each->statement() ||
          Each->statement()->Is == Node::If ||
          !Each->statement()->mentions(*Buffer))
        return false;
    }
    if (!Size->IsLocal && Call.function()->Parent)
      return false;
  }
  const auto Callee =
      siblingCallee(E, *Wrong.query(), *api::findFunction(Output.Query));
  return Callee && Paths.dominates(*Wrong.query(), Call) &&
         E.replace(*Wrong.query()->child(0), *Callee);
}

} // namespace cujit::fix
