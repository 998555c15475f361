#include "lib/fix/Syntax.h"
#include "llvm/ADT/STLExtras.h"

namespace cujit::fix {

bool Node::contains(const Node &Inner) const {
  return &Inner == this || Inner.ancestorIn(*this);
}

const Node *Node::enclosing(Kind Wanted) const {
  const Node *At = this;
  while (At && At->Is != Wanted)
    At = At->Parent;
  return At;
}

const Node *Node::statement() const {
  // A macro that expands to a block is one statement where it is written.
  const Node *At = this;
  while (At->Parent && (At->Parent->Is != Block || At->Parent->FromMacro))
    At = At->Parent;
  return At->Parent ? At : nullptr;
}

const Node *Node::ancestorIn(const Node &Outer) const {
  const Node *At = this;
  while (At && At->Parent != &Outer)
    At = At->Parent;
  return At;
}

const Node *Node::withoutCasts() const {
  const Node *At = this;
  while (At->Is == Cast && At->Children.size() == 1)
    At = At->Children[0];
  return At;
}

const Node *Node::withCasts() const {
  const Node *At = this;
  while (At->Parent && At->Parent->Is == Cast)
    At = At->Parent;
  return At;
}

const Node *Node::find(llvm::function_ref<bool(const Node &)> Test) const {
  if (Test(*this))
    return this;
  for (const Node *Child : Children)
    if (const Node *Found = Child->find(Test))
      return Found;
  return nullptr;
}

std::vector<const Node *>
Node::findAll(llvm::function_ref<bool(const Node &)> Test) const {
  std::vector<const Node *> Found;
  find([&](const Node &Each) {
    if (Test(Each))
      Found.push_back(&Each);
    return false;
  });
  return Found;
}

std::vector<const Node *> Node::mentions(const Node &Wanted) const {
  return findAll([&](const Node &Each) {
    return Each.Identity && Each.Identity == Wanted.Identity &&
           Each.Is != Variable;
  });
}

bool Node::mayBeWritten() const {
  const Node *At = this;
  while (At->Parent && At->Parent->Is == List)
    At = At->Parent;
  const Node *Outer = At->Parent;
  if (!Outer)
    return false;
  if (Outer->Is == Unary)
    return llvm::is_contained({"&", "++", "--"}, Outer->Name);
  return Outer->Is == Assign && Outer->Children.back() != At;
}

Node &Outline::add(Node::Kind Is, unsigned Begin, unsigned End, Node *Parent) {
  Node &Added = Nodes.emplace_back();
  Added.Is = Is;
  Added.Begin = Begin;
  Added.End = End;
  Added.Parent = Parent;
  if (Parent)
    Parent->Children.push_back(&Added);
  return Added;
}

const Node *Outline::at(const ir::Span &Where, Node::Kind Wanted) const {
  if (!Where.isValid())
    return nullptr;
  for (const Node &New : llvm::drop_begin(Nodes, ByPlace.size()))
    ByPlace.emplace(std::pair(New.Begin, New.End), &New);
  const Node *Best = nullptr;
  for (const auto &Entry :
       llvm::make_range(ByPlace.equal_range({Where.Begin, Where.End}))) {
    const Node &Each = *Entry.second;
    // Inner nodes come later, but those of a macro all share its place.
    if (!Best || (Best->Is != Wanted && !Each.FromMacro) ||
        (Each.Is == Wanted && Best->Is != Wanted))
      Best = &Each;
  }
  return Best;
}

} // namespace cujit::fix
