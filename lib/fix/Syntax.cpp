#include "lib/fix/Syntax.h"

namespace cujit::fix {

llvm::StringRef Node::text() const { return In->Text.slice(Begin, End); }

const Node *Node::part(Part Wanted) const {
  const auto Found = llvm::find_if(
      Children, [&](const Node *Each) { return Each->Plays == Wanted; });
  return Found == Children.end() ? nullptr : *Found;
}

bool Node::contains(const Node &Inner) const {
  return &Inner == this || Inner.ancestorIn(*this);
}

const Node *Node::enclosing(Kind Wanted) const {
  const Node *At = this;
  while (At && At->Is != Wanted)
    At = At->Parent;
  return At;
}

const Node *Node::loop() const {
  const Node *Found = enclosing(Loop);
  const Node *Test = Found ? Found->part(Part::Condition) : nullptr;
  return Test && Test->Constant == 0 ? Found->Parent->loop() : Found;
}

const Node *Node::statement() const {
  auto StandsAlone = [](const Node &N) {
    const Node &Outer = *N.Parent;
    if (Outer.FromMacro || Outer.Is == Function || Outer.Is == Statement)
      return false;
    return Outer.Is == Block ||
           (N.isStatement() && Outer.isStatement() && N.Plays != Part::Init &&
            N.Plays != Part::Step && N.Plays != Part::Condition);
  };
  // A macro that expands to a block is one statement where it is written.
  const Node *At = this;
  while (At->Parent && !StandsAlone(*At))
    At = At->Parent;
  return At->Parent ? At : nullptr;
}

const Node *Node::ancestorIn(const Node &Outer) const {
  const Node *At = this;
  while (At && At->Parent != &Outer)
    At = At->Parent;
  return At;
}

const Node *Node::next() const {
  if (!Parent || Parent->Is != Block)
    return nullptr;
  const auto After = std::next(llvm::find(Parent->Children, this));
  return After == Parent->Children.end() ? nullptr : *After;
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
  for (const Node *Child :
       llvm::concat<const Node *const>(Children, HiddenParts))
    if (const Node *Found = Child->find(Test))
      return Found;
  return nullptr;
}

const Node *Node::find(Kind Wanted) const {
  return find([&](const Node &Each) { return Each.Is == Wanted; });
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

bool Node::mentions(const Node &Variable) const {
  return llvm::any_of(In->occurrences(Variable.Identity),
                      [&](const Node *Each) { return contains(*Each); });
}

Node &Outline::add(Node::Kind Is, Range Where, Node *Parent) {
  Node &Added = Nodes.emplace_back();
  static_cast<Range &>(Added) = Where;
  Added.Is = Is;
  Added.In = this;
  Added.Parent = Parent;
  if (!Parent)
    return Added;
  std::vector<const Node *> &Siblings = Parent->Children;
  if (Is != Node::Hidden)
    Siblings.push_back(&Added);
  else if (Parent->Is != Node::Block)
    Parent->HiddenParts.push_back(&Added);
  else
    Siblings.insert(
        llvm::find_if(Siblings,
                      [&](const Node *N) { return N->Begin >= Where.End; }),
        &Added);
  return Added;
}

void Outline::finish() {
  for (const Node &Each : Nodes) {
    if (!Each.enclosing(Node::Hidden))
      ByPlace.emplace(std::pair(Each.Begin, Each.End), &Each);
    if (Each.Identity)
      ByIdentity[Each.Identity].push_back(&Each);
  }
  for (auto &Entry : ByIdentity)
    llvm::stable_sort(Entry.second, [](const Node *A, const Node *B) {
      return A->Begin < B->Begin;
    });
}

const Node *Outline::at(const ir::Span &Where, Node::Kind Wanted) const {
  if (Where.Path != Path)
    return nullptr;
  const Node *Best = nullptr;
  for (const auto &Entry :
       llvm::make_range(ByPlace.equal_range({Where.Begin, Where.End}))) {
    const Node &Each = *Entry.second;
    // Inner nodes come later, but those of a macro all share its place.
    if (!Best ||
        (Best->Is != Wanted &&
         (Each.Is == Wanted || (!Each.FromMacro && Best->contains(Each)))))
      Best = &Each;
  }
  return Best;
}

llvm::ArrayRef<const Node *> Outline::occurrences(const void *Identity) const {
  const auto Found = ByIdentity.find(Identity);
  if (Found == ByIdentity.end())
    return {};
  return Found->second;
}

Range Outline::armOf(const Range &Inner) const {
  Range Best{0, static_cast<unsigned>(Text.size())};
  for (const Range &Arm : Arms)
    if (Arm.covers(Inner) && Best.covers(Arm))
      Best = Arm;
  return Best;
}

} // namespace cujit::fix
