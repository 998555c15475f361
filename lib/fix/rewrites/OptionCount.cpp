// Lowers a count to the length of its list.
#include "lib/fix/Variables.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Whether the analysis follows what this mention does to the list.
static bool isFollowed(const Node &Mention) {
  const Node *Call =
      methodCallOn(Mention) ? methodCallOn(Mention) : callTaking(Mention);
  if (Call)
    return Call->Api || modelOf(*Call) || Call == methodCallOn(Mention);
  const Node &Outer = *Mention.Parent;
  return isDefinition(Mention) || isTested(Mention) ||
         Outer.Is == Node::Index || Outer.Name == "sizeof" ||
         (Outer.Is == Node::Assign && Outer.child(0) == &Mention) ||
         Mention.enclosing(Node::Hidden);
}

/// Refuses if the list may have more elements than this parse shows.
static bool isComplete(Editor &E, const Node &List) {
  std::vector<const Node *> Parts{&List};
  if (const Node *Variable = variableBehind(&List)) {
    if (!isPrivate(*Variable) && definitionsOf(*Variable).size() != 1)
      return E.refuse("other code can change " + quoted(*Variable));
    for (const Node *Each : mentionsOf(*Variable))
      if (Variable->Holds != Type::Array && !isFollowed(*Each))
        return E.refuse(quoted(*Each->Parent) + " may make the list longer");
    for (const Node *Each : E.file().occurrences(Variable->Identity))
      Parts.push_back(Each->Is == Node::Variable || !Each->statement()
                          ? Each
                          : Each->Parent);
  }
  for (const Node *Part : Parts) {
    if (Part->enclosing(Node::Hidden) || Part->find(Node::Hidden) ||
        !E.file().armOf(*Part).covers(List) || Part->find([](const Node &N) {
          return N.FromMacro && N.Is == Node::Text;
        }))
      return E.refuse("the list may be longer in another configuration");
    if (const Node *Joined = Part->find([](const Node &N) {
          return N.Is == Node::Text && N.Library == "adjacent";
        }))
      return E.refuse("a comma may be missing in " + quoted(*Joined));
  }
  return true;
}

bool spell(Editor &E, const OptionCount &R) {
  const Node *Count = E.at(R.Count);
  if (!Count || !Count->function() ||
      Count->withoutCasts()->Is != Node::Number || Count->FromMacro)
    return E.refuse("the count is not written as a number in the call");
  for (const ir::Span &Each : R.Lists)
    if (!E.at(Each) || !isComplete(E, *E.at(Each)))
      return false;
  const Node *List = R.Lists.size() == 1 ? E.at(R.Lists[0]) : nullptr;
  const Node *Variable = variableBehind(List);
  const std::string Length = Variable ? E.Speaks.lengthOf(*Variable) : "";
  if (!Length.empty() && E.Code.edition() == Edition::Python &&
      Variable == List)
    return meansBuiltin(E, "len", *Count) && E.replace(*Count, Length);
  if (!Length.empty() && !E.isPython())
    return E.replace(*Count, "static_cast<int>(" + Length + ")");
  if (!R.Length)
    return E.refuse("the list's length depends on the path");
  return E.replace(*Count, llvm::Twine(*R.Length));
}

} // namespace cujit::fix
