// Destroys a leaked handle: on each way out, through an owner, or in a finally.
#include "lib/fix/Calls.h"
#include "lib/fix/Skipping.h"
#include "lib/fix/Uses.h"
#include "lib/fix/Variables.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

using api::Role;

namespace {
class LeakRewrite {
public:
  LeakRewrite(Editor &E, const DestroyHandle &R, const Node &Create,
              const Node &Handle)
      : E(E), R(R), Create(Create), Handle(Handle), Paths(E.flow(Create)),
        Destroyer(api::destroyerOf(*Create.Api)) {}

  bool run();

private:
  void survey();
  bool isPassing(const Node &Mention, unsigned Depth);
  void surveyLoan(const Node &Lender);
  void surveyClosure(const Node &Mention);
  const Node *exitAt(const ir::Span &Where) const;
  std::optional<std::string> destroyStatement(bool Checked);
  bool checkerShadowsAt(const Node &Place) const;
  bool destroyBefore(const Node &Exit);
  bool destroyAtExits();
  Nodes scope();
  bool addOwner();
  bool addFinally();

  Editor &E;
  const DestroyHandle &R;
  const Node &Create;
  const Node &Handle;
  const Flow &Paths;
  const api::Function &Destroyer;
  /// The mentions that need the handle, or something that dies with it.
  std::vector<const Node *> Needs;
  /// Those after which other code may hold it.
  std::vector<const Node *> Keeps;
  std::vector<const Node *> Destroys;
};
} // namespace

/// Whether the mention uses the handle only while its own statement runs.
bool LeakRewrite::isPassing(const Node &Mention, unsigned Depth) {
  constexpr unsigned MaxHelperDepth = 3;
  const Node *Value = &Mention;
  if (const Node *Hidden = Mention.enclosing(Node::Hidden))
    return Mention.Parent != Hidden &&
           !Mention.Parent->Api->position(Role::BorrowedOut) &&
           Mention.Parent->Api->Does != api::Action::Destroy &&
           Mention.Parent->Api->Does != api::Action::Create;
  if (Value->Parent->Is == Node::Member && Value->Parent->Name == "value")
    Value = Value->Parent;
  if (isTested(*Value) || Value->withCasts()->Parent->Is == Node::Statement)
    return true;
  const Node *Call = callTaking(*Value);
  if (Call && Call->Api) {
    const bool Lends = Call->Api->position(Role::BorrowedOut).has_value();
    if (Lends && Depth == 0)
      surveyLoan(*Call);
    return Call->Api->Does != api::Action::Destroy && (!Lends || Depth == 0);
  }
  const Node *Helper =
      Call && Depth < MaxHelperDepth ? E.Code.definitionOf(*Call) : nullptr;
  const Node *Parameter = Helper ? parameterFor(*Helper, *Value) : nullptr;
  return Parameter && llvm::all_of(mentionsOf(*Parameter), [&](const Node *N) {
           return N->function() == Helper && isPassing(*N, Depth + 1);
         });
}

/// A lowered name or a linked image dies with the handle.
void LeakRewrite::surveyLoan(const Node &Lender) {
  if (Lender.Binding == ir::Convention::Tuple &&
      Lender.Api->Lib == api::Library::Nvrtc)
    return;
  const auto Lent = receivedFrom(Lender, Role::BorrowedOut);
  if (!Lent || Lent->Expression != Lent->Variable->text())
    return Keeps.push_back(&Lender);
  const Node *Loan = Lent->Variable;
  for (const Use &U : usesOf(E.Code, *Loan)) {
    if (U.Mention->coincides(*Loan) && U.Mention->IsLocal)
      continue;
    Needs.push_back(U.Mention);
    if (U.mayKeep())
      Keeps.push_back(U.Mention);
  }
}

/// A nested function that is only ever called needs the handle in those calls.
void LeakRewrite::surveyClosure(const Node &Mention) {
  const Node &Closure = *Mention.function();
  if (!Closure.IsLocal || Closure.Parent->function() != Create.function() ||
      Closure.text().starts_with("async") || Closure.find(Node::Yield) ||
      !isPassing(Mention, 1) || definitionsOf(Closure).size() != 1)
    return Keeps.push_back(&Mention);
  for (const Node *Name : mentionsOf(Closure)) {
    if (isDefinition(*Name))
      continue;
    const bool IsCalled =
        Name->Parent->Is == Node::Call && Name->Parent->child(0) == Name;
    if (!IsCalled ||
        (Name->function() != &Closure && Name->function() != Create.function()))
      Keeps.push_back(&Mention);
    else if (Name->function() != &Closure && Paths.reaches(Create, *Name) &&
             !Name->Parent->contains(Create))
      Needs.push_back(Name);
  }
}

void LeakRewrite::survey() {
  for (const Node *Each : mentionsOf(Handle)) {
    if (Each->function() != Create.function()) {
      surveyClosure(*Each);
      continue;
    }
    if (Each->coincides(Handle) || !Paths.reaches(Create, *Each))
      continue;
    Needs.push_back(Each);
    const Node *Call = Each->enclosing(Node::Call);
    while (Call && !Call->Api && (modelOf(*Call) || Call->Name == "createRef"))
      Call = Call->Parent->enclosing(Node::Call);
    if (Call && Call->Api == &Destroyer && !Each->enclosing(Node::Hidden)) {
      if (Destroys.empty() || !Destroys.back()->coincides(*Call))
        Destroys.push_back(Call);
    } else if (!isPassing(*Each, 0)) {
      Keeps.push_back(Each);
    }
  }
  // Code that goes on to destroy the handle does not mean its loans to last.
  llvm::erase_if(Keeps, [&](const Node *Each) {
    return Each->Identity != Handle.Identity && Each->IsLocal &&
           llvm::any_of(Destroys, [&](const Node *Destroy) {
             return Destroy->statement()->Parent->contains(*Each) &&
                    Paths.reaches(*Each, *Destroy);
           });
  });
}

/// The statement that leaves there, or the function's body if it just ends.
const Node *LeakRewrite::exitAt(const ir::Span &Where) const {
  const Node &Function = *Create.function();
  if (Where.End == Function.End && Where.Begin + 1 == Where.End)
    return Function.Children.back();
  const Range Place{Where.Begin, Where.End};
  const Node *Found = nullptr;
  if (Where.Path == E.file().Path)
    Function.find([&](const Node &N) {
      if (N.function() == &Function && N.covers(Place) && N.statement() == &N)
        Found = &N;
      return false;
    });
  return Found;
}

std::optional<std::string> LeakRewrite::destroyStatement(bool Checked) {
  for (const Node *Each : Destroys) {
    const Checker Check = checkerOf(E, *Each, Destroyer);
    if (!Each->FromMacro && !Each->text().contains('\n'))
      return E.Speaks.statement(Checked ? Check.around(Each->text())
                                        : Each->text().str());
  }
  const auto Callee = siblingCallee(E, Create, Destroyer);
  if (!Callee)
    return std::nullopt;
  std::string Argument = Handle.Name;
  if (const Node *Address = argumentOf(Create, Role::HandleOut);
      Address && Destroyer.position(Role::HandleAddress))
    Argument = Address->text().str();
  else if (!Address && Destroyer.Lib == api::Library::Hiprtc &&
           Destroyer.position(Role::HandleAddress))
    Argument += ".createRef()";
  const std::string Call = *Callee + "(" + Argument + ")";
  return E.Speaks.statement(
      Checked ? checkerOf(E, Create, Destroyer).around(Call) : Call);
}

/// Whether a checking macro's own variable has the name of one in scope there.
bool LeakRewrite::checkerShadowsAt(const Node &Place) const {
  const Node &Function = *Create.function();
  return Create.statement()->find([&](const Node &Own) {
    return Own.Is == Node::Variable && Own.FromMacro &&
           Function.find([&](const Node &Other) {
             return Other.Is == Node::Variable && !Other.FromMacro &&
                    Other.Name == Own.Name && isVisibleAt(Other, Place);
           });
  });
}

bool LeakRewrite::destroyBefore(const Node &Exit) {
  const bool IsEnd = &Exit == Create.function()->Children.back();
  const Node &Place = IsEnd ? *Exit.Children.back() : Exit;
  const Node &Leaver = Exit.Is == Node::Statement ? *Exit.child(0) : Exit;
  if (!IsEnd && ((Leaver.Is != Node::Return && Leaver.Is != Node::Throw) ||
                 Leaver.FromMacro || Exit.FromMacro))
    return E.refuse(quoted(Exit) + " leaves from within a call or a macro");
  auto Precedes = [&](const Node *N) {
    return N->function() != Create.function() || Place.contains(*N) ||
           Paths.reaches(*N, Place, &Create);
  };
  const Node *Loop = Create.statement()->loop();
  if (!(Place.contains(Create) ? runsWith(*Create.statement(), Place)
                               : Paths.dominates(Create, Place)) ||
      (Loop && !Loop->contains(Exit)) ||
      llvm::any_of(Destroys, [&](const Node *N) {
        return IsEnd && Place.contains(*N)
                   ? Paths.completes(*N->statement()->Parent)
                   : Precedes(N);
      }))
    return E.refuse("not every path to " + quoted(Place) +
                    " has a handle to destroy");
  if (const auto Kept = llvm::find_if(Keeps, Precedes); Kept != Keeps.end())
    return E.refuse(quoted(*(*Kept)->Parent) +
                    " may keep the handle, or what it owns");
  for (const Node *Each : IsEnd ? Nodes() : Nodes(Needs))
    if (Exit.contains(*Each) || Paths.reaches(Exit, *Each, &Create))
      return E.refuse("the handle is still in use on the way out through " +
                      quoted(Exit));
  if (!E.isPython() && !isVisibleAt(Handle, Place))
    return E.refuse("'" + Handle.Name + "' is out of scope at " +
                    quoted(Place));
  // On a failure's way out, a check could hide the error being reported.
  const auto Destroy =
      destroyStatement(Leaver.Is != Node::Throw && !checkerShadowsAt(Place));
  if (!Destroy || (IsEnd && Place.Is == Node::Hidden))
    return false;
  return IsEnd ? E.insertAfter(Place, {*Destroy})
               : E.insertBefore(Place, {*Destroy});
}

bool LeakRewrite::destroyAtExits() {
  if (R.SharesExit)
    return E.refuse(
        "other paths leave at the same place with nothing to destroy");
  std::vector<const Node *> Exits;
  for (const ir::Span &Each : R.Leaks) {
    const Node *Exit = exitAt(Each);
    if (!Exit)
      return E.refuse("the handle leaks in a caller");
    if (!llvm::is_contained(Exits, Exit))
      Exits.push_back(Exit);
  }
  return llvm::all_of(Exits, [&](const Node *N) { return destroyBefore(*N); });
}

/// The statements of one block in which the handle is alive and in use.
Nodes LeakRewrite::scope() {
  auto Fail = [&](const llvm::Twine &Reason) {
    E.refuse(Reason);
    return Nodes();
  };
  if (!Keeps.empty())
    return Fail(quoted(*Keeps[0]->Parent) +
                " may keep the handle, or what it owns");
  const Node *Made = Create.statement();
  while (Made && (Made->Parent->Is != Node::Block ||
                  llvm::any_of(Needs, [&](const Node *N) {
                    return !Made->Parent->contains(*N);
                  })))
    Made = Made->Parent->statement();
  if (!Made || Made->function() != Create.function() ||
      llvm::any_of(Needs, [&](const Node *N) { return N->Begin < Made->End; }))
    return Fail("the handle is used in the statement that creates it");
  const Nodes Block = Made->Parent->Children;
  const auto *First = llvm::find(Block, Made) + 1;
  const auto *Last = First;
  // It starts after the creation's own test, and ends with the last use.
  auto StartAfter = [&](const Node *N) {
    if (const Node *Own = N ? N->ancestorIn(*Made->Parent) : nullptr)
      First = std::max(First, llvm::find(Block, Own) + 1);
  };
  StartAfter(lastStatusTest(E, Create));
  for (const ir::Span &Each : R.Failures)
    if (const Node *Exit = exitAt(Each); Exit && Exit->Begin >= Made->Begin)
      StartAfter(Exit);
    else if (Exit)
      First = Block.end();
  for (const Node *Each : Needs)
    Last = std::max(Last, llvm::find(Block, Each->ancestorIn(*Made->Parent)));
  // A call and the test of its status stay together.
  if (const Node *Call =
          Last == Block.end() ? nullptr : (*Last)->find([&](const Node &N) {
            return N.Api && N.Api != &Destroyer;
          }))
    if (const Node *Test = lastStatusTest(E, *Call)->ancestorIn(*Made->Parent))
      Last = std::max(Last, llvm::find(Block, Test));
  if (First > Last || First == Block.end() ||
      llvm::any_of(Needs,
                   [&](const Node *N) { return N->Begin < (*First)->Begin; }) ||
      !Paths.dominates(Create, **First) ||
      !E.file().armOf(**First).coincides(E.file().armOf(Create)))
    return Fail(
        "the handle's uses may also be reached when its creation fails");
  for (const ir::Span &Each : R.Leaks)
    if (Each.Begin < (*First)->Begin)
      return Fail("the handle leaks before its creation is checked");
  return {First, Last + 1};
}

bool LeakRewrite::addOwner() {
  E.Done = Kind::AddOwner;
  const Nodes Scope = scope();
  if (Scope.empty() || !canDeclareAt(E, *Scope[0]))
    return false;
  const auto Callee = siblingCallee(E, Create, Destroyer);
  if (!Callee || !Create.IsLibrarys || Handle.TypeName.empty())
    return E.refuse("'" + Destroyer.Name + "' is not a plain function here");
  const std::string Owner =
      E.freshName(*Create.function(), Handle.Name + "_owner");
  const bool ByAddress = Destroyer.position(Role::HandleAddress).has_value();
  const std::string Held =
      ByAddress ? Handle.TypeName.str()
                : ("std::remove_pointer<" + Handle.TypeName + ">::type").str();
  include(E, "memory", Create);
  const Node &Before =
      **std::prev(llvm::find(Scope[0]->Parent->Children, Scope[0]));
  const Lines Declaration{"std::unique_ptr<" + Held + ", decltype(&" + *Callee +
                          ")> " + Owner + "(" + (ByAddress ? "&" : "") +
                          Handle.Name + ", " + *Callee + ");"};
  return (Before.Is == Node::Hidden ? E.insertBefore(*Scope[0], Declaration)
                                    : E.insertAfter(Before, Declaration)) &&
         llvm::all_of(Destroys, [&](const Node *Each) {
           return E.replace(*Each->Children.back(), Owner + ".release()");
         });
}

bool LeakRewrite::addFinally() {
  E.Done = Kind::AddFinally;
  Nodes Scope = scope();
  if (Scope.empty())
    return false;
  // The destroys that there are move into the clause.
  auto Destroy = destroyStatement(
      !checkerOf(E, Create, Destroyer).Before.empty() || !R.Failures.empty());
  for (const Node *Each : Destroys) {
    const Node &Statement = *Each->statement();
    if (Statement.find(Node::Assign) || !Skipping(E, *Each).allows(Statement) ||
        !E.startsLine(Statement))
      return E.refuse(quoted(Statement) + " does more than destroy the handle");
    if (&Statement == Scope.back() && Scope.size() > 1 && !R.Failures.empty() &&
        !Statement.text().contains('\n'))
      Destroy = Statement.text().str();
    if (!E.remove(Statement))
      return false;
  }
  if (!Destroys.empty() && Scope.size() > 1 &&
      Destroys.back()->statement() == Scope.back())
    Scope = Scope.drop_back();
  return Destroy && E.enclose(*Scope.front(), *Scope.back(), "try",
                              {"finally:", E.indentStep(*Scope[0]) + *Destroy});
}

bool LeakRewrite::run() {
  survey();
  const Edition Language = E.Code.edition();
  // A header with no C++ in it may be C's too.
  const bool MayOwn =
      (Language == Edition::Cxx11 || Language == Edition::Cxx17) &&
      (!E.file().Path.ends_with(".h") || E.file().Text.contains("::"));
  auto AtExits = [&] { return destroyAtExits(); };
  auto Scoped = [&] {
    return E.isPython() ? addFinally() : MayOwn && addOwner();
  };
  if (R.SharesExit && (E.isPython() || MayOwn))
    return Scoped();
  if (R.Leaks.size() == 1 ||
      (!Destroys.empty() && !E.isPython() && R.Leaks.size() == 2))
    return E.attempt(AtExits) || E.attempt(Scoped);
  return E.attempt(Scoped) || E.attempt(AtExits);
}

bool spell(Editor &E, const DestroyHandle &R) {
  const Node *Create = E.call(R.Create);
  if (!Create)
    return false;
  if (!Create->Api && Create->statement()->HasError)
    return E.refuse("the call that creates the handle did not parse; the "
                    "file's build flags may help");
  const auto Handle = Create->Api && Create->Api->Does == api::Action::Create
                          ? receivedFrom(*Create, Role::HandleOut)
                          : std::nullopt;
  if (!Handle || !Handle->Variable->IsLocal ||
      llvm::StringRef(Handle->Expression).starts_with("*"))
    return E.refuse("the handle is not kept in a local variable, so other code "
                    "may destroy it");
  return LeakRewrite(E, R, *Create, *Handle->Variable).run();
}

} // namespace cujit::fix
