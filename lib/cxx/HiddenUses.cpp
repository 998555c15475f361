#include "lib/cxx/HiddenUses.h"
#include "lib/cxx/Places.h"
#include "lib/fix/Patterns.h"

using llvm::StringRef;

namespace cujit::cxx {

using namespace fix;

/// Whether \p Scope spells \p Name after \p From in a place that has no node.
static bool hidesName(const Editor &E, const Node &Scope, unsigned From,
                      StringRef Name) {
  const std::vector<const Node *> Seen = Scope.findAll([&](const Node &N) {
    return N.Name == Name && (N.Is == Node::Identifier ||
                              N.Is == Node::Member || N.Is == Node::Variable);
  });
  return llvm::any_of(
      identifiersIn(E.Text.slice(From, Scope.End)), [&](StringRef Word) {
        const size_t At = Word.data() - E.Text.data();
        return Word == Name && llvm::none_of(Seen, [&](const Node *N) {
                 return N->Begin <= At && At < N->End;
               });
      });
}

static bool hidesUseOf(const Editor &E, const Node *Declared) {
  if (!Declared || !Declared->enclosing(Node::Function))
    return false;
  const Node *Scope = Declared->Parent->Is == Node::Function
                          ? Declared->Parent
                          : Declared->enclosing(Node::Block);
  return Scope && hidesName(E, *Scope, Declared->End, Declared->Name);
}

static bool hidesUseOfHandle(const Editor &E, const Node &Create) {
  const Node &Function = *Create.enclosing(Node::Function);
  if (hidesName(E, Function, Create.End, E.Wanted.Api->Name))
    return true;
  // After a destroy at the very end, another #if arm may still use the handle.
  const bool IsAtEnd = E.Wanted.Other.End == Function.End;
  return IsAtEnd && llvm::any_of(argumentsOf(Create), [&](const Node *Arg) {
           const Node *Variable = variableBehind(Arg);
           return Variable && hidesName(E, Function, E.Result.Changes[0].Begin,
                                        Variable->Name);
         });
}

bool affectsHiddenUse(Editor &E) {
  const Node *Call = E.at(E.Wanted.Call, Node::Call);
  if (!Call || !Call->enclosing(Node::Function) || E.Result.Changes.empty())
    return false;
  // A guard takes the variables that are declared in it out of scope.
  for (const Change &Each : E.Result.Changes)
    if (Each.Shape == Change::Guard &&
        Call->enclosing(Node::Function)->find([&](const Node &N) {
          return N.Is == Node::Variable && !N.FromMacro &&
                 Each.Begin <= N.Begin && N.End <= Each.End &&
                 hidesUseOf(E, &N);
        }))
      return true;

  const Node *Buffer = variableBehind(E.at(E.Wanted.Subject));
  switch (E.Result.Done) {
  case Kind::AddDestroy:
    return hidesUseOfHandle(E, *Call);
  case Kind::AddGuard:
  case Kind::AddQuery:
  case Kind::ReplaceArray:
  case Kind::ReserveToResize:
  case Kind::SizeFromQuery:
    return Buffer && hidesUseOf(E, declarationOf(*Buffer));
  default:
    return false;
  }
}

} // namespace cujit::cxx
