// Classes, their instances and attributes.
#include "lib/python/Module.h"
#include "lib/python/launch/Arrays.h"
#include "lib/python/launch/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cujit::python::launch {

Lineage lineage(Object &Class) {
  Lineage All = {&Class};
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (Object *Base : All[Next]->Bases)
      if (!llvm::is_contained(All, Base))
        All.push_back(Base);
  return All;
}

static bool derives(Object &Class, Object &Base) {
  return &Class == &Base ||
         (!Class.Bases.empty() && llvm::is_contained(lineage(Class), &Base));
}

static const Value *findMember(llvm::ArrayRef<Object *> Classes,
                               StringRef Name) {
  for (const Object *Each : Classes)
    if (const auto Match = Each->Entries.find(Name);
        Match != Each->Entries.end())
      return &Match->second;
  return nullptr;
}

Value Interpreter::defineClass(Ast Node, llvm::ArrayRef<Ast> Decorators) {
  Object *Made = make();
  Made->Definition = Node;
  Made->IsWrapped = !Decorators.empty();
  for (const Ast Each : Node.field("superclasses").children()) {
    const Value Base = Each.is("keyword_argument") ? Value() : evaluate(Each);
    if (Base.Is == Value::Class)
      Made->Bases.push_back(Base.Ref);
    // Its attributes are fields, for which the body has only defaults.
    Made->IsWrapped |=
        Base.Is == Value::Class
            ? Base.Ref->IsWrapped
            : llvm::any_of(
                  std::array{"Enum", "Tuple", "Model", "Structure", "Union"},
                  [&](StringRef Word) { return Each.text().ends_with(Word); });
  }
  const bool IsRoot = F->In == Main && Callers.empty();
  if (RootStart == 0)
    Classes.push_back(Made);
  const llvm::SaveAndRestore Inside(F, &newFrame(F->In, F));
  F->IsClass = true;
  F->Function = Made;
  block(Node.field("body"));
  for (const auto &[Name, Member] : F->Locals)
    Made->Entries[Name.str()] =
        Made->IsWrapped && Member.Is != Value::Function ? Value() : Member;
  for (const Value &Method : Made->Items)
    Method.Ref->Owner = Made;
  if (IsRoot)
    Roots.push_back(Made);
  return {Value::Class, Made};
}

Value Interpreter::construct(Object &Class, Arguments Given, Ast Call) {
  Value Made(Value::Instance, make());
  Made.Ref->Owner = &Class;
  const Lineage All = lineage(Class);
  if (findMember(All, "__new__")) {
    escape(Given);
    return {};
  }
  const Value *Constructor = findMember(All, "__init__");
  callValue(Constructor ? member(Made, *Constructor, Call) : Value(),
            std::move(Given), Call);
  return Made;
}

Value Interpreter::inherited(StringRef Name, Ast Node) {
  Object *Class = F->Function ? F->Function->Owner : nullptr;
  const Value Self = F->Self;
  if (Class && Self.Is == Value::Instance)
    if (const Value *Member = findMember(
            llvm::ArrayRef<Object *>(lineage(*Class)).drop_front(), Name))
      return member(Self, *Member, Node);
  return {};
}

/// What an attribute of a class is when it is read through \p Owner.
Value Interpreter::member(const Value &Owner, const Value &Member, Ast Node) {
  if (Member.Is != Value::Function || Member.Ref->Binds == Object::Static)
    return resolve(Member);
  const bool IsInstance = Owner.Is == Value::Instance;
  Value Bound = Member;
  if (Member.Ref->Binds == Object::OfClass)
    Bound.Target = std::make_shared<Value>(
        Value::Class, IsInstance ? Owner.Ref->Owner : Owner.Ref);
  else if (IsInstance)
    Bound.Target = std::make_shared<Value>(Owner);
  return Member.Ref->Binds == Object::Property ? callValue(Bound, {}, Node)
                                               : Bound;
}

/// The join of what any code assigns to that attribute, if any does.
std::optional<Value> Interpreter::assignedTo(Object &Class, StringRef Name) {
  if (!Reassigned.contains(Name) && !Before.Attributes.contains(Name) &&
      findMember(lineage(Class), Name))
    return std::nullopt;
  NeedsAnotherRound = true;
  if (!llvm::is_contained(Before.Classes, &Class))
    return Value::cached();
  const auto Assigned = Before.Attributes.find(Name);
  if (Assigned == Before.Attributes.end())
    return std::nullopt;
  const Lineage Own = lineage(Class);
  std::vector<Value> All;
  for (const Assignment &Each : Assigned->second)
    if (!Each.Class || llvm::is_contained(Own, Each.Class) ||
        derives(*Each.Class, Class))
      All.push_back(Each.Given);
  if (All.empty())
    return std::nullopt;
  Value Any = joinAll(All);
  if (Mutated.contains(Name))
    escape(Any);
  // Code out of view may switch these.
  if (Any.Is == Value::Bool || Any.Is == Value::None)
    return Value::cached();
  return Any;
}

std::optional<Value> Interpreter::field(Object &Instance, StringRef Name) {
  const auto Own = Instance.Entries.find(Name);
  const bool IsSet = Own != Instance.Entries.end();
  const unsigned SetAt = IsSet ? Instance.SetAt.find(Name)->second : 0;
  const unsigned OpenSince = std::max(RootStart, Instance.EscapedAt);
  if (IsSet && SetAt < RootStart && Mutated.contains(Name))
    escape(Own->second);
  if (IsSet && (SetAt >= OpenSince || !Reassigned.contains(Name)))
    return Own->second;
  if (!Instance.IsAnyInstance && Instance.MadeAt >= OpenSince)
    return std::nullopt;
  return assignedTo(*Instance.Owner, Name);
}

void Interpreter::setAttribute(const Value &Owner, StringRef Name,
                               const Value &Given) {
  hold(Given);
  Object *Class = Owner.Is == Value::Instance ? Owner.Ref->Owner
                  : Owner.Is == Value::Class  ? Owner.Ref
                                              : nullptr;
  if (Owner.Is == Value::Settings)
    Owner.Ref->Entries[Name.str()] = {};
  if (!Class && Owner.isKnown())
    return escape(Given);
  std::vector<Assignment> &All = Current.Attributes[Name];
  const auto Old = llvm::find_if(
      All, [&](const Assignment &Each) { return Each.Class == Class; });
  if (Old == All.end())
    All.push_back({Class, Given});
  else
    Old->Given = join(Old->Given, Given);
  if (Owner.Is != Value::Instance)
    return Class ? void() : escape(Given);

  Object &Instance = *Owner.Ref;
  Value Stored = Given;
  if (Instance.MadeAt < BranchStart) {
    if (const std::optional<Value> Earlier = field(Instance, Name))
      Stored = join(*Earlier, Given);
    else if (const Value *Member = findMember(lineage(*Class), Name))
      Stored = join(*Member, Given);
  }
  Instance.Entries[Name.str()] = Stored;
  Instance.SetAt[Name.str()] =
      Instance.MadeAt < RootStart ? RootStart : ++Clock;
}

Value Interpreter::attribute(const Value &Owner, StringRef Name, Ast Node) {
  if (Owner.Is == Value::External)
    return resolve(Value::external(
        keep(Owner.Name + (Owner.Name.ends_with(".") ? "" : ".") + Name),
        Owner.Home));
  if (Owner.isCode())
    return llvm::is_contained({"ctypes", "data", "kernel", "module", "code"},
                              Name)
               ? Owner
               : Value();
  if (Owner.IsPath) {
    if (Name == "parent")
      return callPathMethod(Owner, Name, {});
    Value Made = Owner;
    Made.Name = Name;
    return Name == "parents" ? Made : Value();
  }
  if (Owner.Is != Value::Instance && Owner.Is != Value::Class)
    // A GPUArray keeps its shape as it was given, NumPy's integers included.
    return Name == "shape" && F->In->UsesPyCuda && Owner.From != Library::NumPy
               ? Value()
               : arrayAttribute(Owner, Name);

  const bool IsInstance = Owner.Is == Value::Instance;
  Object &Class = IsInstance ? *Owner.Ref->Owner : *Owner.Ref;
  const Value *Member = findMember(lineage(Class), Name);
  if (Member && (!IsInstance || Owner.Ref->IsAnyInstance) &&
      (IsInstance || Node.field("object").text() == "cls") &&
      llvm::any_of(Classes, [&](Object *Other) {
        return Other != &Class && Other->Entries.count(Name) != 0 &&
               derives(*Other, Class);
      })) {
    escape(Owner);
    return {};
  }
  const bool IsMethod = Member && Member->Is == Value::Function;
  if (IsMethod && !Reassigned.contains(Name))
    return member(Owner, *Member, Node);
  if (IsInstance && Owner.Ref->Entries.count(Name) != 0 && !IsMethod)
    if (const std::optional<Value> Own = field(*Owner.Ref, Name);
        Own && (!Member || Owner.Ref->SetAt[Name.str()] >= RootStart))
      return *Own;
  // A constructor's value hides the class's, so the next round must know it.
  NeedsAnotherRound |= Member != nullptr;
  const std::optional<Value> Assigned =
      IsInstance && (!Member || !Reassigned.contains(Name))
          ? field(*Owner.Ref, Name)
          : assignedTo(Class, Name);
  if (!Member)
    return Assigned.value_or(Value());
  if (Mutated.contains(Name))
    escape(*Member);
  if (IsMethod || Member->Is == Value::Bool)
    return {};
  if (Assigned)
    return join(*Member, *Assigned);
  return Member->Is == Value::None ? Value::cached() : resolve(*Member);
}

} // namespace cujit::python::launch
