// Writes through a string's own mutable pointer.
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Takes `const` off a local string that no other overload or name depends on.
static bool makeMutable(Editor &E, const Node &String) {
  const Node *Declared = declarationOf(String);
  if (!Declared || !Declared->IsLocal || Declared->FromMacro ||
      Declared->Parent->Is != Node::Declaration ||
      Declared->Parent->Children.size() != 1 ||
      !Declared->text().starts_with("const "))
    return E.refuse("'" + String.Name +
                    "' is const, and not a local that is declared alone");
  for (const Node *Each : mentionsOf(String)) {
    const Node *Call = methodCallOn(*Each);
    const bool IsCopied = callTaking(*Each) &&
                          callTaking(*Each)->Is == Node::Construct &&
                          callTaking(*Each)->Holds == Type::String;
    if (!(Call && modelOf(*Call)) &&
        !llvm::StringRef(Each->Parent->Library).contains("::") && !IsCopied)
      return E.refuse(quoted(*Each->Parent) + " may depend on the const");
  }
  const llvm::StringRef Keyword = "const ";
  return E.replace(
      Range{Declared->Begin,
            static_cast<unsigned>(Declared->Begin + Keyword.size())},
      "");
}

bool spell(Editor &E, const WritableString &R) {
  const Node *View = E.call(R.View);
  if (!View)
    return false;
  const Node *String = receiverOf(*View);
  if (!String || !isPure(*String) || String->FromMacro)
    return E.refuse(quoted(*View) + " is not taken from a variable");
  // The pointer's type changes, which only a cast or a stated type absorbs.
  const Node *Target = targetOf(*View);
  const Node *Declared = Target ? declarationOf(*Target) : nullptr;
  const Node *Taker = callTaking(*View);
  const llvm::StringRef Type =
      Declared ? Declared->text().split('=').first : "";
  if (View->withCasts() == View && !(Taker && Taker->Api) &&
      !Type.contains("char") &&
      !(Declared && Declared->IsLocal &&
        llvm::all_of(mentionsOf(*Declared), [](const Node *N) {
          const Node *Call = callTaking(*N);
          return N->withCasts() != N || (Call && (Call->Api || modelOf(*Call)));
        })))
    return E.refuse(quoted(*View->Parent) +
                    " may depend on the pointer's const");
  const bool ThroughPointer = String->Holds != Type::String;
  if (View->child(0)->IsConst &&
      (ThroughPointer ? !E.refuse(quoted(*String) + " points to a const string")
                      : !makeMutable(E, *String)))
    return false;
  const std::string Name = String->text().str();
  const bool IsPlain = String->Is == Node::Identifier ||
                       String->Is == Node::Member || String->Is == Node::Index;
  std::string Pointer = Name + (ThroughPointer ? "->data()" : ".data()");
  if (E.Code.edition() != Edition::Cxx17)
    Pointer = ThroughPointer ? "&(*" + Name + ")[0]" : "&" + Name + "[0]";
  if (!IsPlain)
    return E.refuse(quoted(*View) + " is not taken from a variable");
  // Casts that only took the const away go too.
  const Node &Whole = *View->withCasts();
  return (Whole.TypeName == "char *" && !Whole.FromMacro &&
          E.attempt([&] { return E.replace(Whole, Pointer); })) ||
         E.replace(*View, Pointer);
}

} // namespace cujit::fix
