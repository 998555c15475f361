// Rewrites of what a function or an object cleans up.
#include "lib/fix/Patterns.h"

using llvm::StringRef;

namespace cujit::fix {

/// The variable that receives the handle, and the argument that destroys it.
static std::optional<std::pair<const Node *, std::string>>
createdHandle(const Editor &E, const Node &Create) {
  const api::Function &Destroyer = *E.Wanted.Api;
  const ir::Convention Binding = E.Wanted.Binding;
  if (Binding != ir::Convention::Tuple && Binding != ir::Convention::Raises) {
    const Node *Address = Destroyer.Lib == api::Library::Driver
                              ? Create.Children.back()
                              : Create.child(1);
    const Node *Variable = variableBehind(Address);
    if (!Variable)
      return std::nullopt;
    return std::pair(Variable,
                     E.text(Destroyer.position(api::Role::HandleAddress)
                                ? *Address
                                : *Variable)
                         .str());
  }
  const Node *Checker =
      Binding == ir::Convention::Tuple ? callTaking(Create) : nullptr;
  const Node *Target = targetOf(Checker ? *Checker : Create);
  if (Target && Binding == ir::Convention::Tuple && !Checker)
    Target = Target->Is == Node::List ? Target->child(1) : nullptr;
  if (!Target)
    return std::nullopt;
  return std::pair(
      Target, (E.text(*Target) +
               (Destroyer.Lib == api::Library::Hiprtc ? ".createRef()" : ""))
                  .str());
}

/// Whether other code gets a name or image that dies with the handle.
static bool handsOutLoan(const Node &Function) {
  return Function.find([](const Node &Call) {
    const api::Function *Api =
        Call.Is == Node::Call ? api::findFunction(Call.Name) : nullptr;
    const auto Position =
        Api ? Api->position(api::Role::BorrowedOut) : std::nullopt;
    const Node *Loan =
        Position ? variableBehind(Call.child(*Position + 1)) : nullptr;
    return Loan &&
           llvm::any_of(mentionsFrom(*Loan, Call.End), [](const Node *Use) {
             const Node *Taker = callTaking(*Use);
             const auto Readers = {"cu",    "hip",    "nv",  "mem",    "str",
                                   "print", "fprint", "put", "fwrite", "write"};
             return Taker && Taker->Is == Node::Call &&
                    llvm::none_of(Readers, [&](StringRef Start) {
                      return StringRef(Taker->Name).starts_with(Start);
                    });
           });
  });
}

bool addDestroy(Editor &E) {
  const Node *Create = E.call();
  if (!Create)
    return false;
  const Node &Function = *Create->enclosing(Node::Function);
  const auto Handle = createdHandle(E, *Create);
  const auto Callee = siblingCallee(E, *Create, *E.Wanted.Api);
  const Node *Loop = Create->enclosing(Node::Loop);
  if (!Handle || !Callee || Handle->first->Is != Node::Identifier ||
      (Loop && !Loop->FromMacro) || !E.Wanted.Exact)
    return E.refuse("no single added call is right on every path");
  if (handsOutLoan(Function) ||
      llvm::any_of(mentionsFrom(*Handle->first), [&](const Node *Use) {
        return !inSameFunction(*Use, *Create);
      }))
    return E.refuse("other code may use the handle, or what it owns, later");
  const std::string Destroy = E.statement(*Callee + "(" + Handle->second + ")");

  const Node &Body = *Function.Children.back();
  if (E.Wanted.Other.End == Function.End &&
      E.Wanted.Other.Begin + 1 == Function.End)
    return dominates(*Create, *Body.Children.back()) &&
           E.insertAfter(*Body.Children.back(), Destroy, Change::Trailing);
  const Node *Exit = Function.find([&](const Node &N) {
    return (N.Is == Node::Return || N.Is == Node::Throw) &&
           N.Begin == E.Wanted.Other.Begin && !N.FromMacro;
  });
  if (!Exit || !dominates(*Create, *Exit))
    return E.refuse("the function is left from within a call or a macro");
  const bool Lends = Function.find([](const Node &N) {
    return StringRef(N.Name).contains("LoweredName") ||
           StringRef(N.Name).starts_with("cuLinkComplete");
  });
  const bool Computes = Exit->find([](const Node &N) {
    return N.Is == Node::Call || N.Is == Node::Construct || N.Is == Node::List;
  });
  const Node *Try = Exit->enclosing(Node::Try);
  if (!Exit->mentions(*Handle->first).empty() ||
      (Lends && Computes && E.Wanted.Binding != ir::Convention::Tuple) ||
      (Try &&
       llvm::any_of(mentionsFrom(*Handle->first, Exit->End),
                    [&](const Node *Use) { return Try->contains(*Use); })))
    return E.refuse("the handle is still in use on the way out");
  return E.insertBefore(
      Exit->Parent->Is == Node::Statement ? *Exit->Parent : *Exit, Destroy);
}

bool separateTempPath(
    Editor &E, llvm::function_ref<bool(const Node &, StringRef)> Declare) {
  const Node *Delete = E.call();
  const Node *Redirect = E.at(E.Wanted.Other, Node::Assign);
  if (!Delete || !Redirect || Redirect->Is != Node::Assign ||
      Redirect->Parent->Is != Node::Statement)
    return false;
  const Node *Old = Delete->find([&](const Node &N) {
    return N.Identity && !Redirect->child(0)->mentions(N).empty() &&
           N.Name != "self" && N.Name != "this";
  });
  const Node *Name = Old ? Redirect->child(0)->mentions(*Old).front() : nullptr;
  const Node &Deletion = *Delete->Parent;
  if (!Old || Deletion.Is != Node::Statement ||
      (Old->Is == Node::Identifier && !inSameFunction(*Old, *Name)))
    return E.refuse(
        "the name is not deleted from the variable that it is kept in");

  const StringRef Own = Name->Name;
  const std::string Words =
      (Own.starts_with("m_")
           ? "m_"
           : Own.take_while([](char C) { return C == '_'; }).str()) +
      "temp_path" + (Own.ends_with("_") ? "_" : "");
  const Node *Scope = Name;
  while (Scope->Parent &&
         (Name->Is == Node::Member || Scope->Is != Node::Function))
    Scope = Scope->Parent;
  const std::string New = E.freshName(*Scope, Words);
  auto Renamed = [&](const Node &Mention) {
    return (E.text(Mention).drop_back(Own.size()) + New).str();
  };
  if (!Declare(*Name, New) ||
      !E.insertAfter(*Redirect->Parent,
                     E.statement(Renamed(*Name) + " = " + E.text(*Name))))
    return false;

  std::string Test = Renamed(*Old);
  if (E.isPython())
    Test += " is not None";
  else if (Old->Type == "string")
    Test = "!" + Test + ".empty()";
  if (E.isPython() || (Deletion.Parent->Is == Node::Block &&
                       E.lineBefore(Deletion.Begin).trim().empty()))
    return E.replace(*Old, Renamed(*Old)) && E.guard(Deletion, Deletion, Test);
  return E.replace(*Old, Renamed(*Old)) &&
         E.surround(Deletion, "{ if (" + Test + ") ", " }");
}

} // namespace cujit::fix
