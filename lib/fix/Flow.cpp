#include "lib/fix/Flow.h"
#include "lib/api/Names.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cujit::fix {

using Part = Node::Part;

static bool isConjunction(const Node &N) {
  return N.Is == Node::Binary && isOneOf(N.Name, {"&&", "and"});
}

static bool isConditional(const Node &Inner) {
  const Node &Outer = *Inner.Parent;
  switch (Outer.Is) {
  case Node::Binary:
    return Outer.child(0) != &Inner &&
           isOneOf(Outer.Name, {"&&", "||", "and", "or"});
  case Node::If:
  case Node::Choice:
  case Node::Switch:
  case Node::Assert:
    return Outer.child(0) != &Inner;
  case Node::Loop:
    return Inner.Plays != Part::Init && Outer.Name != "do";
  case Node::Try:
    return Inner.Plays != Part::None;
  case Node::Assign:
    return Outer.Plays == Part::Condition && Outer.Children.size() == 1;
  case Node::Other:
    return Outer.Name == "comprehension";
  default:
    return Outer.Is == Node::Function || Outer.Is == Node::Hidden;
  }
}

bool runsWith(const Node &Inner, const Node &Outer) {
  for (const Node *At = &Inner; At != &Outer; At = At->Parent)
    if (!At->Parent || isConditional(*At))
      return false;
  return true;
}

Flow::Flow(const Node &Function) : Function(Function), Successors(1) {
  if (!Function.Children.empty())
    add(Function.Children.back(), 0);
}

void Flow::link(Vertex From, Vertex To) {
  if (From != None && To != None)
    Successors[From].push_back(To);
}

Flow::Vertex Flow::addVertex(Vertex From) {
  const Vertex Added = Successors.size();
  Successors.emplace_back();
  link(From, Added);
  link(Added, Current.Catch);
  return Added;
}

Flow::Vertex Flow::labelled(llvm::StringRef Name) {
  auto [Slot, IsNew] = Labels.try_emplace(Name);
  if (IsNew)
    Slot->second = addVertex(None);
  return Slot->second;
}

Flow::Vertex Flow::addLoop(const Node &Loop, Vertex Start) {
  const Vertex Head = addVertex(add(Loop.part(Part::Init), Start));
  const Vertex Done = addVertex(None);
  const Vertex Again = addVertex(None);
  const Node *Condition = Loop.part(Part::Condition);
  const bool TestsLast = Loop.Name == "do";
  const Vertex Tested = add(Condition, TestsLast ? Again : Head);
  {
    const llvm::SaveAndRestore Outer(Current);
    Current.Break = Done;
    Current.Continue = Again;
    link(add(Loop.part(Part::Body), TestsLast ? Head : Tested), Again);
  }
  if (!TestsLast)
    link(add(Loop.part(Part::Step), Again), Head);
  else if (!Condition || Condition->Constant != 0)
    link(Tested, Head);
  link(add(Loop.part(Part::Else), Tested), Done);
  return Done;
}

Flow::Vertex Flow::addTry(const Node &Try, Vertex Start) {
  const Node *Finally = Try.part(Part::Finally);
  const Vertex Done = addVertex(None);
  const Vertex After = Finally ? add(Finally, Done) : Done;
  const llvm::SaveAndRestore Outer(Current);
  if (Finally) {
    link(After, Current.Finally);
    Current.Finally = Current.Catch = Done;
    Detours.push_back(After);
  }
  const Vertex Caught = addVertex(None);
  for (const Node *Each : Try.Children)
    if (Each->Plays == Part::Handler)
      link(add(Each, Caught), Done);
  link(Start, Caught);
  const Vertex OuterCatch = std::exchange(Current.Catch, Caught);
  const Vertex Finished = add(Try.child(0), Start);
  Current.Catch = OuterCatch;
  link(add(Try.part(Part::Else), Finished), Done);
  if (Finally)
    Detours.pop_back();
  return After;
}

Flow::Vertex Flow::addStatement(const Node &Statement, Vertex Start) {
  switch (Statement.Is) {
  case Node::If: {
    const Vertex Tested = add(Statement.child(0), Start);
    const Vertex Done = addVertex(add(Statement.child(1), Tested));
    link(add(Statement.child(2), Tested), Done);
    return Done;
  }
  case Node::Loop:
    return addLoop(Statement, Start);
  case Node::Try:
    return addTry(Statement, Start);
  case Node::Switch: {
    const llvm::SaveAndRestore Outer(Current);
    Current.Cases = add(Statement.child(0), Start);
    Current.Break = addVertex(Current.Cases);
    link(add(Statement.child(1), None), Current.Break);
    return Current.Break;
  }
  case Node::Label:
    link(Statement.Name.empty() ? Current.Cases : labelled(Statement.Name),
         Start);
    break;
  default:
    break;
  }
  Vertex Last = Start;
  for (const Node *Each : Statement.Children)
    Last = add(Each, Last);
  return Last;
}

/// Returns where the flow is after \p Code.
Flow::Vertex Flow::add(const Node *Code, Vertex From) {
  if (!Code)
    return From;
  const Vertex Start = addVertex(From);
  if (llvm::is_contained({Node::Block, Node::If, Node::Loop, Node::Switch,
                          Node::Try, Node::With, Node::Label},
                         Code->Is)) {
    const Vertex End = addVertex(addStatement(*Code, Start));
    Places[Code] = {Start, End};
    return End;
  }
  Places[Code] = {Start, Start};
  if (Code->Is == Node::Jump) {
    Vertex Target = Code->Name == "break" ? Current.Break : Current.Continue;
    if (!isOneOf(Code->Name, {"break", "continue"}))
      Target = labelled(Code->Name);
    link(Start, Target);
    for (const Vertex Detour : Detours)
      link(Detour, Target);
  }
  const bool Leaves = Code->Is == Node::Jump || Code->find([&](const Node &N) {
    return (N.Is == Node::Return || N.Is == Node::Throw || N.NoReturn) &&
           runsWith(N, *Code);
  });
  if (!Leaves)
    return Start;
  link(Start, Current.Finally);
  return None;
}

const Node *Flow::holderOf(const Node &Inner) const {
  const Node *At = &Inner;
  while (At && !Places.contains(At))
    At = At->Parent;
  return At;
}

/// Orders the nodes of one expression. A target is set after its value is got.
static unsigned momentOf(const Node &N) {
  const Node *Target = &N;
  while (Target->Parent->Is == Node::List)
    Target = Target->Parent;
  const Node &Outer = *Target->Parent;
  return Outer.Is == Node::Assign && Outer.child(0) == Target ? Outer.End + 1
                                                              : N.End;
}

static bool precedes(const Node &A, const Node &B) {
  return momentOf(A) < momentOf(B) ||
         (momentOf(A) == momentOf(B) && &A != &B && B.contains(A));
}

bool Flow::search(llvm::ArrayRef<Vertex> Starts, const Node &To,
                  Nodes Avoid) const {
  const Node *Holder = holderOf(To);
  if (!Holder)
    return false;
  llvm::BitVector Closed(Successors.size());
  for (const Node *Each : Avoid) {
    const Node *Own = holderOf(*Each);
    if (!Own || !runsWith(*Each, *Own) || !To.In->armOf(*Each).covers(To))
      continue;
    if (Own != Holder)
      Closed.set(Places.at(Own).second);
    else if (&To != Holder && precedes(*Each, To))
      return false;
  }
  llvm::SmallVector<Vertex> Queue(Starts);
  while (!Queue.empty()) {
    const Vertex Next = Queue.pop_back_val();
    if (Next == Places.at(Holder).first)
      return true;
    if (Closed.test(Next))
      continue;
    Closed.set(Next);
    llvm::append_range(Queue, Successors[Next]);
  }
  return false;
}

bool Flow::reaches(const Node &From, const Node &To, Nodes Avoid) const {
  const Node *Holder = holderOf(From);
  if (!Holder)
    return search(0, To, Avoid);
  auto Intervenes = [&](const Node *Each, const Node *Until) {
    return holderOf(*Each) == Holder && runsWith(*Each, *Holder) &&
           precedes(From, *Each) && (!Until || precedes(*Each, *Until));
  };
  if (Holder == holderOf(To) && &From != Holder && &To != Holder &&
      &From != &To && !precedes(To, From))
    return llvm::none_of(Avoid,
                         [&](const Node *N) { return Intervenes(N, &To); });
  // Hidden text within a compound statement may come before any of its parts.
  const auto [Start, End] = Places.at(Holder);
  const bool IsHiddenPart = &From != Holder && From.enclosing(Node::Hidden);
  return llvm::none_of(Avoid,
                       [&](const Node *N) { return Intervenes(N, nullptr); }) &&
         search(Successors[IsHiddenPart ? Start : End], To, Avoid);
}

bool Flow::reaches(const Node &To, Nodes Avoid) const {
  return search(0, To, Avoid);
}

bool Flow::dominates(const Node &Earlier, const Node &Later) const {
  if (Earlier.function() != &Function || Later.function() != &Function)
    return false;
  // The branch of `if (a && b)` has run all of the condition.
  const Node *Whole = &Earlier;
  while (!Places.contains(Whole) &&
         (!isConditional(*Whole) || isConjunction(*Whole->Parent)))
    Whole = Whole->Parent;
  const Node &Outer = *Whole->Parent;
  const bool Implied = Outer.Is == Node::If && Outer.child(0) == Whole &&
                       isConjunction(*Whole) && Outer.child(1) &&
                       Outer.child(1)->contains(Later);
  return !reaches(Later, Implied ? Whole : &Earlier);
}

bool Flow::completes(const Node &Statement) const {
  const auto [Start, End] = Places.at(&Statement);
  if (Start == End)
    return Statement.Is != Node::Jump && !Statement.find([&](const Node &N) {
      return (N.Is == Node::Return || N.Is == Node::Throw || N.NoReturn) &&
             runsWith(N, Statement);
    });
  llvm::BitVector Seen(Successors.size());
  llvm::SmallVector<Vertex> Queue{Start};
  while (!Queue.empty()) {
    const Vertex Next = Queue.pop_back_val();
    if (Next >= Start && Next <= End && !Seen.test(Next)) {
      Seen.set(Next);
      llvm::append_range(Queue, Successors[Next]);
    }
  }
  return Seen.test(End);
}

} // namespace cujit::fix
