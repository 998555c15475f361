#include "lib/python/Scopes.h"

using llvm::StringRef;

namespace cujit::python {

Ast parameterName(Ast Parameter) {
  while (Parameter && !Parameter.is("identifier"))
    Parameter = Parameter.child(0);
  return Parameter;
}

void Scope::bind(Ast Target, Ast Value) {
  forEachBoundName(Target, [&](Ast Name) {
    Binding &Bound = Borrowed.contains(Name.text()) ? lookup(Name.text())
                                                    : Names[Name.text()];
    if (!Bound.Owner)
      Bound.Owner = Borrowed.contains(Name.text()) ? nullptr : this;
    Bound.Values.push_back(Name.text() == Target.text() ? Value : Ast());
    if (const auto *Declared = Source.declarationAt(Name.begin()))
      Bound.CythonType =
          Declared->ArrayLength.empty() ? StringRef(Declared->Type) : "[]";
  });
}

/// False where the parts belong to another scope.
bool Scope::survey(Ast Part) {
  const StringRef Type = Part.type();
  if (Type == "global_statement" || Type == "nonlocal_statement") {
    for (const Ast Name : Part.children())
      Borrowed[Name.text()] = Type == "global_statement";
  } else if (Type == "assignment" || Type == "augmented_assignment") {
    bind(Part.field("left"),
         Type == "assignment" ? Part.field("right") : Ast());
  } else if (Type == "named_expression") {
    bind(Part.field("name"), Part.field("value"));
  } else if (Type == "for_statement") {
    bind(Part.field("left"), Ast());
  } else if (Type == "as_pattern") {
    bind(Part.field("alias"), Part.child(0));
  } else if (Type == "identifier" && Source.declarationAt(Part.begin())) {
    bind(Part, Ast());
  } else if (Type == "import_statement" || Type == "import_from_statement") {
    const auto Items = Part.children();
    for (const Ast Item :
         llvm::drop_begin(Items, Part.field("module_name") ? 1 : 0))
      bind(Item.is("aliased_import") ? Item.field("alias") : Item.child(0),
           Item);
    return false;
  } else if (Type.ends_with("_definition")) {
    const Ast Plain =
        Part.field("definition") ? Part.field("definition") : Part;
    bind(Plain.field("name"), Part);
    return false;
  }
  return Type != "lambda";
}

Scope::Scope(const Tree &Source, Ast Node, Scope *Outer)
    : Source(Source), Outer(Outer), IsClass(Node.is("class_definition")) {
  for (const Ast Each : Node.field("parameters").children())
    bind(parameterName(Each), Ast());
  (Outer ? Node.field("body") : Node).walk([&](Ast Part) {
    return survey(Part);
  });
}

Binding &Scope::lookup(StringRef Name) {
  if (!Outer || Names.contains(Name))
    return Names[Name];
  Scope *Next = Outer;
  while (Next->Outer && (Next->IsClass || Borrowed.lookup(Name)))
    Next = Next->Outer;
  return Next->lookup(Name);
}

} // namespace cujit::python
