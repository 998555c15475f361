// Gives a binding bytes in place of a literal str.
#include "lib/fix/rewrites/Rewrites.h"
#include "llvm/ADT/StringExtras.h"

namespace cujit::fix {

/// Whether \p Value, or the list that it is put in, goes to \p Call alone.
static bool goesOnlyTo(Editor &E, const Node &Value, const Node &Call) {
  const Node *Whole = Value.Parent->Is == Node::List ? Value.Parent : &Value;
  const Node *Taker = callTaking(*Whole);
  if (Taker == &Call)
    return true;
  auto Adds = [](const Node *Method) {
    return Method && isOneOf(Method->Name, {"append", "extend"});
  };
  const Node *List = Adds(Taker) ? receiverOf(*Taker) : targetOf(*Whole);
  if (!List || List->Is != Node::Identifier || !isPrivate(*List))
    return E.refuse("other code may use " + quoted(*Whole));
  for (const Node *Each : mentionsOf(*List)) {
    const Node *User = callTaking(*Each);
    // A list that was made elsewhere has other names.
    const bool IsFresh = isDefinition(*Each) &&
                         Each->Parent->Is == Node::Assign &&
                         Each->Parent->child(1)->Is == Node::List &&
                         Each->Parent->Parent->Is != Node::Assign;
    if (!IsFresh && !Adds(methodCallOn(*Each)) && User != &Call &&
        !(User && User->Library == "builtins.len"))
      return E.refuse(quoted(*Each->Parent) + " may need the list's str");
  }
  if (llvm::none_of(definitionsOf(*List),
                    [](const Node *Each) {
                      return Each->Parent->Is == Node::Assign &&
                             Each->Parent->Name == "=";
                    }) ||
      (declarationOf(*List) &&
       declarationOf(*List)->Parent->Is == Node::Function))
    return E.refuse(quoted(*List) + " may be the caller's list");
  return true;
}

static bool isStr(const Node *Literal) {
  return Literal && Literal->Is == Node::Text &&
         !Literal->text().take_while(llvm::isAlpha).contains_insensitive('b');
}

/// Whether a `b` before it gives the bytes that encode() would.
static bool takesPrefix(const Node &Literal) {
  const llvm::StringRef Text = Literal.text();
  const llvm::StringRef Prefix = Text.take_while(llvm::isAlpha);
  return Literal.Children.empty() && llvm::isASCII(Literal.Name) &&
         llvm::isASCII(Text) &&
         (Prefix.equals_insensitive("r") ||
          (Prefix.empty() && !Text.contains_insensitive("\\u") &&
           !Text.contains("\\N")));
}

/// Whether the name is only ever given one literal str.
static bool namesLiteral(const Node &Name) {
  const auto Definitions = definitionsOf(Name);
  const Node *Declared = declarationOf(Name);
  return Name.Is == Node::Identifier && Definitions.size() == 1 &&
         !(Declared && Declared->Parent->Is == Node::Function) &&
         Definitions[0]->Parent->Is == Node::Assign &&
         isStr(Definitions[0]->Parent->child(1));
}

bool spell(Editor &E, const BytesLiteral &R) {
  const Node *Call = E.call(R.Call);
  if (!Call)
    return false;
  const Node *Text =
      R.Literal.Path == R.Call.Path ? E.at(R.Literal, Node::Text) : nullptr;
  if (!Text || !(isStr(Text) || namesLiteral(*Text)))
    return E.refuse(
        "the str is not a literal, and may be bytes at other times");
  if (!goesOnlyTo(E, *Text, *Call))
    return false;
  return isStr(Text) && takesPrefix(*Text) ? E.surround(*Text, "b", "")
                                           : E.surround(*Text, "", ".encode()");
}

} // namespace cujit::fix
