// Converts a Python number to the type of the kernel's parameter.
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Whether \p Number is an element of a list that only \p Launch gets.
static bool isListedOnlyFor(const Node &Number, const Range &Launch) {
  const Node *List =
      Number.Parent->Is == Node::List ? targetOf(*Number.Parent) : nullptr;
  return List && List->Is == Node::Identifier &&
         llvm::all_of(mentionsOf(*List), [&](const Node *Each) {
           return Each == List || Launch.covers(*Each);
         });
}

/// Whether \p Import has run whenever \p Launch does.
static bool comesFirst(const Node &Import, const Node &Launch) {
  const Node *Scope = Import.function();
  for (const Node *Outer = Import.Parent; Outer != Scope; Outer = Outer->Parent)
    if (Outer->Is == Node::Class ||
        (Outer->Is == Node::Block && !Outer->contains(Launch)))
      return false;
  return Scope->contains(Launch) && Import.End <= Launch.Begin;
}

/// Whether nothing but imports binds \p Name, and one is sure to have done so.
static bool isImportedAt(llvm::StringRef Name, const Node &Launch) {
  bool Imported = false;
  const Node *Other = Launch.In->root().find([&](const Node &Each) {
    if (Each.Name != Name || Each.Is == Node::Member || Each.Is == Node::Text)
      return false;
    if (Each.Is != Node::Import)
      return Each.Is != Node::Identifier || Each.Parent->Is != Node::Member;
    const bool Runs = comesFirst(Each, Launch);
    Imported |= Runs;
    // In a function, even an import that does not run hides the global.
    return !Runs && Each.function() != &Launch.In->root() &&
           Each.function()->contains(Launch);
  });
  return Imported && !Other;
}

bool spell(Editor &E, const WrapNumber &R) {
  const Node *Launch = E.call(R.Launch);
  const Node *Number =
      Launch && R.Number.Path == R.Launch.Path ? E.at(R.Number) : nullptr;
  if (!Number || !Number->Parent || Number->text().starts_with("*"))
    return E.refuse("the argument is not written out at the launch");
  if (!Launch->covers(*Number) && !isListedOnlyFor(*Number, *Launch))
    return E.refuse("other code may use the list that holds " +
                    quoted(*Number));
  if (const llvm::StringRef Module = llvm::StringRef(R.Type).split('.').first;
      !isImportedAt(Module, *Launch))
    return E.refuse("'" + Module +
                    "' may not be the imported module at the launch");
  return E.surround(*Number, R.Type + "(", ")");
}

} // namespace cujit::fix
