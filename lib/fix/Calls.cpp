#include "lib/fix/Calls.h"
#include "lib/fix/Skipping.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace cujit::fix {

std::optional<std::string> siblingCallee(Editor &E, const Node &Call,
                                         const api::Function &Other) {
  const Node &Callee = *Call.child(0);
  const StringRef Own =
      Callee.text().substr(Callee.text().find_last_of(".>: \t\n") + 1);
  const StringRef Name =
      Call.Binding == ir::Convention::Raises ? Other.SnakeName : Other.Name;
  std::string Written = (Callee.text().drop_back(Own.size()) + Name).str();
  if (E.isPython() && Callee.Is == Node::Identifier && Call.IsLibrarys)
    return imported(E, StringRef(Callee.Library).rsplit('.').first, Name, Call);
  // A table of pointers may lack the other one, and ctypes its argument types.
  const bool IsCalled = E.file().root().find([&](const Node &N) {
    return N.Api == &Other && N.child(0) && N.child(0)->text() == Written;
  });
  if (Call.Api && (Own == Call.Api->Name || Own == Call.Api->SnakeName) &&
      !Callee.text().contains('\n') &&
      (IsCalled || (Call.IsLibrarys && isPure(Callee))))
    return Written;
  E.refuse("'" + Name + "' may not be available through " + quoted(Callee));
  return std::nullopt;
}

/// Whether the file gives the checker's result to a variable, or the checker
/// returns the second part of what it is given.
static bool unwraps(Editor &E, const Node &Wrapper) {
  if (const Node *Helper = E.Code.definitionOf(Wrapper))
    if (Helper->find([](const Node &N) {
          return N.Is == Node::Index && isNumber(N.child(1), 1) &&
                 N.enclosing(Node::Return);
        }))
      return true;
  return E.file().root().find([&](const Node &N) {
    const Node *Other = N.Api ? callTaking(N) : nullptr;
    const Node *Target = Other ? targetOf(*Other) : nullptr;
    return Target && Target->Is != Node::List &&
           Other->child(0)->text() == Wrapper.child(0)->text() &&
           (N.Api->Does == api::Action::Create ||
            N.Api->Does == api::Action::QuerySize);
  });
}

Checker checkerOf(Editor &E, const Node &Call, const api::Function &Other) {
  const llvm::SaveAndRestore Unchanged(E.Refusal);
  const Node *Whole = E.isPython() ? callTaking(Call) : Call.statement();
  if (!Whole || !Skipping(E, Call).allows(*Whole))
    return {};
  const StringRef Text = E.file().Text;
  std::string Before = Text.slice(Whole->Begin, Call.Begin).rtrim().str();
  std::string After =
      Text.slice(Call.End, Whole->End).ltrim().rtrim("; \t").str();
  // A checker may be given the call's name.
  for (std::string *Side : {&Before, &After})
    if (const size_t At = Side->find(Call.Name); At != std::string::npos)
      Side->replace(At, Call.Name.size(), Other.Name.str());
  const std::string Named = ("\"" + Other.Name + "\"").str();
  static const llvm::Regex Opening("^[[:alpha:]_][[:alnum:]_.:]* ?\\($");
  const auto [Name, FirstArguments] = StringRef(Before).split('(');
  if (!Opening.match((Name + "(").str()) || !StringRef(Before).contains('(') ||
      isOneOf(Name.trim(), {"if", "while", "return", "assert"}) ||
      (!FirstArguments.empty() && FirstArguments.trim() != Named + ",") ||
      !isOneOf(After, {")", ",)", ", __FILE__, __LINE__)", ", " + Named + ")"}))
    return {};
  return {Before + (FirstArguments.empty() ? "" : " "),
          After == ",)" ? ")" : After, E.isPython() && unwraps(E, *Whole)};
}

/// A binding's result comes through a checker, by unpacking, or on its own.
static const Node *resultTarget(const Node &Call) {
  if (Call.Binding == ir::Convention::Raises)
    return targetOf(Call);
  const Node *Outer = callTaking(Call);
  if (Call.Parent->Is == Node::Index && isNumber(Call.Parent->child(1), 1))
    Outer = Call.Parent;
  const Node *Target = targetOf(Outer ? *Outer : Call);
  if (!Target || Outer)
    return Target && Target->Is == Node::List && Target->Children.size() == 1
               ? Target->child(0)
               : Target;
  return Target->Is == Node::List && Target->Children.size() == 2
             ? Target->child(1)
             : nullptr;
}

std::optional<Received> receivedFrom(const Node &Call, api::Role Result) {
  const Node *Out = argumentOf(Call, Result);
  const Node *Variable = Out ? variableBehind(Out) : resultTarget(Call);
  if (!Call.Api || !Variable || !Variable->Identity || Variable->FromMacro)
    return std::nullopt;
  const std::string Name = Variable->text().str();
  if (!Out || Out->withoutCasts()->Is == Node::Unary)
    return Received{Variable, Name};
  if (Variable->Holds == Type::Pointer)
    return Received{Variable, "*" + Name};
  const bool IsCtypes =
      Out != Variable ||
      llvm::any_of(definitionsOf(*Variable), [](const Node *N) {
        return N->Parent->Is == Node::Assign &&
               StringRef(N->Parent->Children.back()->Library)
                   .starts_with("ctypes.c_");
      });
  return IsCtypes ? std::optional(Received{Variable, Name + ".value"})
                  : std::nullopt;
}

} // namespace cujit::fix
