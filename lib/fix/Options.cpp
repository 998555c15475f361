// Rewrites of option lists.
#include "lib/fix/Patterns.h"

namespace cujit::fix {

bool correctCount(Editor &E) {
  const Node *Call = E.call();
  const Node *Count = E.at(E.Wanted.Subject);
  if (!Call || !Count || !isPure(*Count))
    return false;
  const Node *List = E.at(E.Wanted.Other);
  const Node *Variable = variableBehind(List);
  if (E.Lang == ir::Language::Python && Variable && Variable == List)
    return E.replace(*Count, "len(" + E.text(*List) + ")");
  if (Variable && Variable->Type == "vector")
    return E.replace(*Count,
                     "static_cast<int>(" + E.text(*Variable) + ".size())");
  if (E.Wanted.Amount < 0 || Count->withoutCasts()->Is != Node::Number)
    return E.refuse("the list's length or the count depends on the path");
  return E.replace(*Count, llvm::Twine(E.Wanted.Amount));
}

bool correctSpelling(Editor &E) {
  const Node *Call = E.call();
  const Node *Made = E.at(E.Wanted.Made);
  const Node *Literal =
      Made ? Made->find([](const Node &N) { return N.Is == Node::Text; })
           : nullptr;
  // NVRTC wants two dashes, so an option that it may see too must stay.
  if (!Call || !Literal || Literal->FromMacro ||
      !inSameFunction(*Literal, *Call) ||
      E.text(*Call->enclosing(Node::Function)).contains("nvrtcCompile"))
    return E.refuse(
        "the option is written where other libraries may get it too");
  const size_t Dashes = E.text(*Literal).find_first_of("\"'") + 1;
  if (!E.text(*Literal).substr(Dashes).starts_with("--"))
    return false;
  E.replace(Literal->Begin + Dashes, Literal->Begin + Dashes + 1, "");
  return true;
}

bool clampLogSize(Editor &E) {
  const Node *Call = E.call();
  const Node *Size = E.at(E.Wanted.Subject);
  if (!Size || !isPure(*Size) || !Call || !inSameFunction(*Size, *Call))
    return false;
  return E.replace(*Size->withoutCasts(), llvm::Twine(E.Wanted.Amount));
}

} // namespace cujit::fix
