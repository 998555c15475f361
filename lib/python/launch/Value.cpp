#include "lib/python/launch/Value.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cujit::python::launch {

Value Value::integer(std::optional<int64_t> Number) {
  Value Made(Int);
  Made.Integer = Number;
  Made.IsNotNegative = Number && *Number >= 0;
  return Made;
}

Value Value::size() {
  Value Made(Int);
  Made.IsNotNegative = true;
  return Made;
}

Value Value::boolean(std::optional<bool> Truth) {
  Value Made(Bool);
  Made.IsNotNegative = true;
  if (Truth)
    Made.Integer = *Truth;
  return Made;
}

Value Value::array(Library From, Type Of) {
  Value Made(Array, Of);
  Made.From = From;
  return Made;
}

Value Value::text(kernel::Text Characters) {
  constexpr size_t Longest = 4 << 20;
  if (Characters.Characters.size() > Longest)
    return {};
  Value Made(Text);
  Made.String = std::make_shared<kernel::Text>(std::move(Characters));
  return Made;
}

Value Value::text(StringRef Characters) {
  return text(kernel::Text{Characters.str(), {}});
}

Value Value::external(StringRef Name, File *Home) {
  Value Made(External);
  Made.Name = Name;
  Made.Home = Home;
  return Made;
}

Value Value::cached() {
  Value Made;
  Made.IsCached = true;
  return Made;
}

std::optional<StringRef> Value::exactText() const {
  if (Is != Text || StringRef(String->Characters).contains(ir::Hole))
    return std::nullopt;
  return String->Characters;
}

std::optional<int64_t> Value::constant() const {
  return Is == Int || ((Is == Scalar || Is == Ctypes) && Of.Is == Type::Integer)
             ? Integer
             : std::nullopt;
}

const std::vector<Value> *Value::items() const {
  return isSequence() && Ref->IsComplete ? &Ref->Items : nullptr;
}

std::optional<bool> Value::truth() const {
  if (MayBeNone)
    return std::nullopt;
  if (Is == None)
    return false;
  if ((Is == Bool || Is == Int) && Integer)
    return *Integer != 0;
  if (const auto Characters = exactText(); Characters && !IsPath)
    return !Characters->empty();
  if (items())
    return !items()->empty();
  return std::nullopt;
}

const Value *Arguments::find(size_t Index, StringRef Keyword) const {
  if (Index < Positional.size())
    return &Positional[Index];
  const auto Found = Keywords.find(Keyword);
  return Found == Keywords.end() ? nullptr : &Found->second;
}

Value Arguments::get(size_t Index, StringRef Keyword) const {
  const Value *Found = find(Index, Keyword);
  return Found ? *Found : Value();
}

bool Arguments::lacks(size_t Index, StringRef Keyword) const {
  if (const Value *Found = find(Index, Keyword))
    return Found->Is == Value::None;
  return HasAllKeywords && (HasAllPositional || Index == ByKeyword);
}

std::optional<std::string> keyOf(const Value &Key) {
  if (Key.MayBeNone)
    return std::nullopt;
  if (const auto Characters = Key.exactText())
    return "'" + Characters->str();
  if ((Key.Is == Value::Int || Key.Is == Value::Bool) && Key.Integer)
    return std::to_string(*Key.Integer);
  return std::nullopt;
}

/// Visits \p Root and what it holds, each object once.
static void forEachPart(const Value &Root,
                        llvm::function_ref<void(const Value &)> Visit) {
  llvm::SmallVector<const Value *> Left = {&Root};
  llvm::SmallPtrSet<Object *, 8> Seen;
  while (!Left.empty()) {
    const Value &Next = *Left.pop_back_val();
    Visit(Next);
    if (Next.Target && Next.Is != Value::Int)
      Left.push_back(Next.Target.get());
    if ((!Next.isSequence() && Next.Is != Value::Dict) ||
        !Seen.insert(Next.Ref).second)
      continue;
    for (const Value &Item : Next.Ref->Items)
      Left.push_back(&Item);
    for (const auto &Entry : Next.Ref->Entries)
      Left.push_back(&Entry.second);
  }
}

void hold(const Value &Kept) {
  forEachPart(Kept, [](const Value &Part) {
    if (Part.Life)
      Part.Life->MayBeHeld = true;
  });
}

void escape(const Value &Given, unsigned Now) {
  hold(Given);
  llvm::SmallVector<Object *> Lists;
  forEachPart(Given, [&](const Value &Part) {
    if (Part.Is == Value::List)
      Lists.push_back(Part.Ref);
    else if (Part.Is == Value::Dict || Part.Is == Value::Settings)
      Part.Ref->IsComplete = false;
    else if (Part.Is == Value::Instance)
      Part.Ref->EscapedAt = Now;
  });
  for (Object *Each : Lists) {
    Each->IsComplete = false;
    Each->Items.clear();
  }
}

} // namespace cujit::python::launch
