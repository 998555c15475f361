// Keeps a temporary path in a variable of its own, and deletes only that.
#include "lib/fix/Variables.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

using llvm::StringRef;

static bool declareInCxx(Editor &E, const Node &Name, const std::string &New) {
  const Node *Declared = declarationOf(Name);
  if (!Declared || Declared->FromMacro ||
      (Declared->Holds != Type::String && Declared->Holds != Type::Pointer) ||
      (Name.Is == Node::Member
           ? Name.child(0) && Name.child(0)->text() != "this"
           : !Name.IsLocal))
    return E.refuse("there is no place for a second variable beside " +
                    quoted(Name));
  const bool IsPointer = Declared->Holds == Type::Pointer;
  const StringRef Null =
      E.Code.edition() == Edition::C ? " = NULL;" : " = nullptr;";
  const Lines Line{IsPointer ? ("const char *" + New + Null).str()
                             : "std::string " + New + ";"};
  if (Declared->Parent->Is != Node::Function)
    return (Name.Is == Node::Member || canDeclareAt(E, *Declared->Parent)) &&
           E.insertAfter(*Declared->Parent, Line);
  const Node &First = *Declared->Parent->Children.back()->child(0);
  return E.insertBefore(First, Line);
}

static bool declareInPython(Editor &E, const Node &Name,
                            const std::string &New) {
  const bool IsField = Name.Is == Node::Member;
  const Node *Scope = Name.enclosing(IsField ? Node::Class : Node::Function);
  if (IsField && (!Scope || Name.child(0)->text() != "self" ||
                  Scope->text().contains("__slots__")))
    return E.refuse("there is no place for a second attribute beside " +
                    quoted(Name));
  const Nodes Body = Scope->Children.back()->Children;
  if (IsField && Scope->text().starts_with("cdef")) {
    const auto *Field = llvm::find_if(
        Body, [&](const Node *Each) { return Each->text() == Name.Name; });
    return Field == Body.end()
               ? E.refuse("the class's fields are declared in another file")
               : E.insertAfter(**Field, {"cdef object " + New});
  }
  const auto *First = llvm::find_if(Body, [&](const Node *Each) {
    const bool IsDocstring = Each->Is == Node::Statement && Each->child(0) &&
                             Each->child(0)->Is == Node::Text;
    return !IsDocstring && E.startsLine(*Each);
  });
  if (First == Body.end())
    return false;
  const StringRef Gap =
      IsField && (*First)->Is != Node::Statement ? E.newline() : "";
  E.insert((*First)->Begin,
           New + " = None" + E.newline() + Gap + E.indentAt((*First)->Begin));
  return true;
}

/// The name in `name`, `name.c_str()`, `name.encode()` or `str(name)`.
static const Node *nameIn(const Node &Argument) {
  const Node *At = Argument.withoutCasts();
  while (At && (At->Is == Node::Call || At->Is == Node::Construct))
    At = receiverOf(*At) && argumentsOf(*At).empty() ? receiverOf(*At)
         : argumentsOf(*At).size() == 1              ? argumentsOf(*At)[0]
                                                     : nullptr;
  return At && At->Identity ? At : nullptr;
}

static const Node *deletedBy(const Node &Delete) {
  const Nodes Args = argumentsOf(Delete);
  const Node *Subject =
      Args.empty() || !Args[0]->Keyword.empty() ? receiverOf(Delete) : Args[0];
  return Subject ? nameIn(*Subject) : nullptr;
}

static std::string renamed(const Node &Mention, StringRef New) {
  return (Mention.text().drop_back(Mention.Name.size()) + New).str();
}

static bool deleteOnly(Editor &E, const Node &Delete, StringRef New) {
  const Node &Old = *deletedBy(Delete);
  const Node &Deletion = *Delete.Parent;
  std::string Test = renamed(Old, New);
  if (E.isPython())
    Test += " is not None";
  else if (Old.Holds == Type::String)
    Test = "!" + Test + ".empty()";
  return (E.isPython() || Deletion.Parent->Is == Node::Block
              ? E.enclose(Deletion, Deletion, E.Speaks.ifHead(Test))
              : E.surround(Deletion, "{ if (" + Test + ") ", " }")) &&
         E.replace(Old, renamed(Old, New));
}

/// Where a Python class reaches its attributes without naming them.
static const Node *reflectionIn(const Node &Class) {
  return Class.find([](const Node &N) {
    if (N.Is != Node::Identifier || N.Name != "self")
      return false;
    const Node *Call = callTaking(N);
    return N.Parent->Is == Node::Member
               ? isOneOf(N.Parent->Name, {"__dict__", "__setattr__"})
               : Call && (Call->Name == "__setattr__" ||
                          isOneOf(Call->Library,
                                  {"builtins.vars", "builtins.setattr"}));
  });
}

bool spell(Editor &E, const SeparateTempPath &R) {
  const Node *Delete = E.call(R.Delete);
  if (!Delete)
    return false;
  const Node *Redirect = E.at(R.Redirect, Node::Assign);
  const Node *Old = deletedBy(*Delete);
  const Node *Name = Old && Redirect && Redirect->Is == Node::Assign &&
                             Redirect->Parent->Is == Node::Statement
                         ? Redirect->child(0)->find([&](const Node &N) {
                             return N.Identity == Old->Identity;
                           })
                         : nullptr;
  const Node &Deletion = *Delete->Parent;
  if (!Name || Deletion.Is != Node::Statement ||
      (Old->Is == Node::Identifier && Old->function() != Name->function()))
    return E.refuse(
        "the name is not deleted from the variable that it is kept in");
  // A name that is set again may stand for another file to delete, or for none.
  for (const Node *Each : mentionsOf(*Name)) {
    if (Each->enclosing(Node::Class) != Name->enclosing(Node::Class) &&
        Each->child(0) && Each->child(0)->text() == "self")
      continue;
    const bool ComesFirst = Each->function() == Name->function() &&
                            !E.flow(*Name).reaches(*Name, *Each);
    const bool FollowsDeletion = Each->function() == Delete->function() &&
                                 Each->statement() &&
                                 Each->statement()->Parent == Deletion.Parent &&
                                 Each->Begin > Deletion.Begin;
    if (Each != Name && mayChange(*Each) && !ComesFirst && !FollowsDeletion)
      return E.refuse(quoted(*Each->Parent) + " gives the name another value");
  }
  const Node *Class = E.isPython() && Name->Is == Node::Member
                          ? Name->enclosing(Node::Class)
                          : nullptr;
  if (const Node *Reflection = Class ? reflectionIn(*Class) : nullptr)
    return E.refuse(quoted(*Reflection->Parent) +
                    " may give the name another value");
  if (Name->loop())
    return E.refuse("the temporary file is made in a loop");
  const StringRef Own = Name->Name;
  const std::string Words =
      (Own.starts_with("m_")
           ? "m_"
           : Own.take_while([](char C) { return C == '_'; }).str()) +
      "temp_path" + (Own.ends_with("_") ? "_" : "");
  const std::string New = E.freshName(
      Name->Is == Node::Member ? E.file().root() : *Name->function(), Words);
  if (!(E.isPython() ? declareInPython(E, *Name, New)
                     : declareInCxx(E, *Name, New)) ||
      !E.insertAfter(
          *Redirect->Parent,
          {E.Speaks.statement(renamed(*Name, New) + " = " + Name->text())}))
    return false;
  // The function's other deletions of the name share the new variable.
  return llvm::all_of(Delete->function()->findAll([&](const Node &N) {
    const Node *Deleted =
        N.Is == Node::Call && N.Parent->Is == Node::Statement && !N.FromMacro &&
                N.child(0)->text() == Delete->child(0)->text()
            ? deletedBy(N)
            : nullptr;
    return &N == Delete ||
           (Deleted && Deleted->text() == Old->text() &&
            Deleted->Identity == Old->Identity &&
            N.function() == Name->function() && E.flow(N).reaches(*Name, N) &&
            !E.flow(N).dominates(*Name, N));
  }),
                      [&](const Node *Each) {
                        return deleteOnly(E, *Each, New);
                      });
}

} // namespace cujit::fix
