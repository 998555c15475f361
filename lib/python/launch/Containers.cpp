// Tuples, lists and dicts.
#include "lib/python/launch/Interpreter.h"
#include "lib/python/launch/Texts.h"

namespace cujit::python::launch {

static Value keyValue(StringRef Key) {
  int64_t Number = 0;
  if (Key.consume_front("'"))
    return Value::text(Key);
  return Key.getAsInteger(10, Number) ? Value() : Value::integer(Number);
}

std::optional<std::vector<Value>> Interpreter::itemsOf(const Value &Iterable) {
  if (!Iterable.items())
    return std::nullopt;
  Steps += Iterable.items()->size() / 4;
  return *Iterable.items();
}

Value Interpreter::anyItem(const Value &Iterable) {
  if (Iterable.Is == Value::Shape)
    return Value::size();
  return Iterable.items() ? joinAll(*itemsOf(Iterable)) : Value();
}

Value Interpreter::slice(const Value &Whole, Ast Range) {
  hold(Whole);
  if (!Whole.items())
    return {};
  const std::vector<Value> Items = *Whole.items();
  const int64_t Size = Items.size();
  std::array<int64_t, 2> Bounds = {0, Size};
  size_t Place = 0;
  for (const Ast Part : Range.children(/*Tokens=*/true)) {
    if (Part.is(":")) {
      ++Place;
      continue;
    }
    const std::optional<int64_t> Bound = evaluate(Part).constant();
    if (!Bound || Place > 1)
      return {};
    Bounds[Place] =
        std::clamp<int64_t>(*Bound < 0 ? *Bound + Size : *Bound, 0, Size);
  }
  return sequence(Whole.Is, {Items.begin() + Bounds[0],
                             Items.begin() + std::max(Bounds[0], Bounds[1])});
}

Value Interpreter::entry(const Value &Table, const Value &Key) {
  const Object &Own = *Table.Ref;
  if (const auto Name = keyOf(Key)) {
    const auto Match = Own.Entries.find(*Name);
    // A table of kernels may grow, but its names keep their meaning.
    if (Match != Own.Entries.end() &&
        (Own.IsComplete || Match->second.isCode()))
      return Match->second;
    if (Match != Own.Entries.end())
      escape(Match->second);
    return Value::cached();
  }
  std::vector<Value> All = Own.Items;
  for (const auto &Each : Own.Entries)
    All.push_back(Each.second);
  Steps += All.size();
  Value Any = joinAll(All);
  if (Own.IsComplete && Any.isCode())
    return Any;
  for (const Value &Each : All)
    escape(Each);
  return Value::cached();
}

void Interpreter::setEntry(Object &Table, const Value &Key,
                           const Value &Given) {
  hold(Given);
  const auto Name = keyOf(Key);
  const bool IsCertain = isCertain(Table);
  Table.IsComplete &= IsCertain && Name;
  if (!Name) {
    escape(Given);
    return;
  }
  if (const auto [Slot, IsNew] = Table.Entries.try_emplace(*Name, Given);
      !IsNew)
    Slot->second = IsCertain ? Given : join(Slot->second, Given);
}

Value Interpreter::subscript(Ast Node) {
  if (const auto Known = F->Locals.find(Node.text()); Known != F->Locals.end())
    return Known->second;
  Value Whole = evaluate(Node.field("value"));
  const auto Parts = Node.children();
  if (Parts.size() < 2)
    return {};
  const Ast Index = Parts[1];
  if (Whole.Is == Value::Array) {
    const bool HasSlice =
        llvm::any_of(Parts, [](Ast Part) { return Part.is("slice"); });
    hold(Whole);
    // An element of a host array is a scalar, and a row is not.
    return HasSlice || Whole.From == Library::CuPy
               ? Value::array(Whole.From, Whole.Of)
               : Value();
  }
  if (Index.is("slice"))
    return Whole.Is == Value::Shape ? Whole : slice(Whole, Index);
  const Value Key = Parts.size() == 2 ? evaluate(Index) : Value();
  if (Whole.Is == Value::Shape)
    return Value::size();
  if (Whole.Is == Value::Dict)
    return entry(Whole, Key);
  if (Whole.isCode())
    return Whole;
  if (Whole.IsPath && Whole.Name == "parents" && Key.constant()) {
    for (int64_t Up = 0; Up <= std::min<int64_t>(*Key.constant(), 32); ++Up)
      Whole = attribute(Whole, "parent", Node);
    return Whole;
  }
  if (!Whole.isSequence())
    return Whole.isKnown() ? Value() : Value::cached();
  if (!Key.constant())
    return anyItem(Whole);
  const std::vector<Value> &Items = Whole.Ref->Items;
  const size_t At = *Key.constant() +
                    (*Key.constant() < 0 && Whole.items() ? Items.size() : 0);
  return At < Items.size() ? Items[At] : Value();
}

void Interpreter::setItem(Ast Target, const Value &Given) {
  const Value Whole = evaluate(Target.field("value"));
  const Value Key =
      Target.children().size() == 2 ? evaluate(Target.child(1)) : Value();
  F->HasItems |= Given.isCode();
  if (Given.isCode())
    F->Locals[Target.text()] = Given;
  else
    F->Locals.erase(Target.text());
  if (Whole.Is == Value::Dict)
    return setEntry(*Whole.Ref, Key, Given);
  escape(Given);
  if (Whole.Is != Value::List && (Whole.Is != Value::Array || !Whole.Ref))
    return escape(Whole);
  std::vector<Value> &Items = Whole.Ref->Items;
  if (const size_t At = Key.constant().value_or(-1); At < Items.size()) {
    Value Item = Given;
    Item.Where = {};
    Items[At] = isCertain(*Whole.Ref) ? Item : join(Items[At], Item);
    return;
  }
  isCertain(*Whole.Ref);
  hold(Whole);
  Items.clear();
  Whole.Ref->IsComplete = false;
}

void Interpreter::extend(Object &Items, const Value &More, bool IsCertain) {
  constexpr size_t Longest = 1024;
  if (!IsCertain || !Items.IsComplete || !More.isSequence() ||
      Items.Items.size() + More.Ref->Items.size() > Longest) {
    Items.IsComplete = false;
    hold(More);
    return;
  }
  llvm::append_range(Items.Items, std::vector(More.Ref->Items));
  Items.IsComplete = More.Ref->IsComplete;
}

Value Interpreter::callContainerMethod(const Value &Self, StringRef Name,
                                       const Arguments &Given) {
  Object &Own = *Self.Ref;
  const Value First = Given.get(0);
  if (Name == "copy") {
    Value Made = sequence(Self.Is, Own.Items, Own.IsComplete);
    Made.Ref->Entries = Own.Entries;
    return Made;
  }
  if (Name == "index" || Name == "count")
    return Value::size();
  if (Name == "append" || Name == "extend") {
    extend(Own, Name == "append" ? sequence(Value::Tuple, {First}) : First,
           isCertain(Own));
    return Value::None;
  }
  if (Self.Is == Value::Dict && Name == "get") {
    Value Result = entry(Self, First);
    Result.MayBeNone = true;
    return Given.find(1) ? join(Result, Given.get(1)) : Result;
  }
  if (Self.Is == Value::Dict && Name == "update") {
    if (First.Is == Value::Dict)
      for (const auto &[Key, Each] : std::map(First.Ref->Entries))
        setEntry(Own, keyValue(Key), Each);
    for (const auto &[Key, Each] : Given.Keywords)
      setEntry(Own, Value::text(Key), Each);
    Own.IsComplete &= Given.HasAllKeywords &&
                      (Given.lacks(0, "") ||
                       (First.Is == Value::Dict && First.Ref->IsComplete));
    return Value::None;
  }
  // The order of the entries is not kept, which one entry does not need.
  if (Name == "items" || Name == "values" || Name == "keys") {
    std::vector<Value> Items;
    Items.reserve(Own.Entries.size());
    for (const auto &[Key, Each] : Own.Entries)
      Items.push_back(Name == "items"
                          ? sequence(Value::Tuple, {keyValue(Key), Each})
                      : Name == "keys" ? keyValue(Key)
                                       : Each);
    if (Own.IsComplete && (Name == "items" || Items.size() < 2))
      return sequence(Value::Tuple, std::move(Items));
    for (const Value &Each : Items)
      escape(Each);
    return {};
  }
  isCertain(Own);
  escape(Self);
  escape(Given);
  return {};
}

} // namespace cujit::python::launch
