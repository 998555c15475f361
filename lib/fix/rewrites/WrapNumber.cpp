// Converts a Python number to the type of the kernel's parameter.
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Whether \p Number is an element of a list that only \p Launch gets.
static bool isListedOnlyFor(const Node &Number, const Range &Launch) {
  const Node *List =
      Number.Parent->Is == Node::List ? targetOf(*Number.Parent) : nullptr;
  return List && List->Is == Node::Identifier &&
         llvm::all_of(mentionsOf(*List), [&](const Node *Each) {
           return Each == List || Launch.covers(*Each);
         });
}

bool spell(Editor &E, const WrapNumber &R) {
  const Node *Launch = E.call(R.Launch);
  const Node *Number =
      Launch && R.Number.Path == R.Launch.Path ? E.at(R.Number) : nullptr;
  if (!Number || !Number->Parent || Number->text().starts_with("*"))
    return E.refuse("the argument is not written out at the launch");
  if (!Launch->covers(*Number) && !isListedOnlyFor(*Number, *Launch))
    return E.refuse("other code may use the list that holds " +
                    quoted(*Number));
  return E.surround(*Number, R.Type + "(", ")");
}

} // namespace cujit::fix
