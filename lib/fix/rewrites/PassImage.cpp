// Passes the bytes of an image in place of what holds them.
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Only where every run finds a bytearray, for bytes() takes no str.
static bool convertBytes(Editor &E, const Node &Call, const Node &Given) {
  if (argumentsOf(Call).size() != 1 || Given.text().starts_with("*") ||
      !Given.Keyword.empty())
    return E.refuse(quoted(Call) + " has more than a plain argument");
  const Node *Name = Given.Is == Node::Index ? Given.child(0) : &Given;
  const Node *Made = Name->Is == Node::Call ? Name : soleValueOf(*Name);
  if (Name->Is != Node::Call && !Made) {
    // `ptx = np.char.array(ptx)` is how the samples go on.
    auto Definitions = definitionsOf(*Name);
    if (!Call.loop())
      llvm::erase_if(Definitions, [&](const Node *Each) {
        return Each == targetOf(Call) && Name->Is == Node::Identifier;
      });
    if (Definitions.size() == 1 && Definitions[0]->Parent->Is == Node::Assign)
      Made = Definitions[0]->Parent->child(1);
  }
  if (!Made || Made->Library != "builtins.bytearray")
    return E.refuse(quoted(Given) + " may be of another type at other times");
  return meansBuiltin(E, "bytes", Given) && E.surround(Given, "bytes(", ")");
}

bool spell(Editor &E, const PassImage &R) {
  const Node *Call = E.call(R.Call);
  if (!Call)
    return false;
  const Node *Given = E.at(R.Container);
  if (!Given || !Call->covers(*Given))
    return E.refuse("the image is not written out at the call");
  if (E.isPython())
    return convertBytes(E, *Call, *Given);
  const Node &Address = *Given->withoutCasts();
  const Node *Container = Address.Is == Node::Unary && Address.Name == "&"
                              ? Address.child(0)
                              : nullptr;
  if (!Container ||
      (Container->Is != Node::Identifier && Container->Is != Node::Member) ||
      (Container->Holds != Type::Vector && Container->Holds != Type::String))
    return E.refuse("the address is not taken of a variable at the call");
  if (const Node *Size =
          Call->find([](const Node &N) { return N.Name == "sizeof"; }))
    return E.refuse(quoted(*Size) + " may be the container's size too");
  return E.replace(Address, Container->text() + ".data()");
}

} // namespace cujit::fix
