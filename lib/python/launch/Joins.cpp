// What is known of a value that is one of two.
#include "lib/python/launch/Interpreter.h"
#include "lib/python/launch/Texts.h"

namespace cujit::python::launch {

static bool isSameSource(const kernel::Source *Left,
                         const kernel::Source *Right) {
  auto Key = [](const kernel::Source &Of) {
    return std::tie(Of.Code.Characters, Of.ReadBy, Of.Options.Known,
                    Of.Options.Complete, Of.NameExpressions.Known,
                    Of.NameExpressions.Complete, Of.HasCLinkage,
                    Of.HasOtherInputs);
  };
  return Left == Right || (Left && Right && Key(*Left) == Key(*Right));
}

/// Whether two imports are one thing under its old and its new name.
static bool isRenamed(StringRef Left, StringRef Right) {
  auto Plain = [](StringRef Name) {
    for (const StringRef Start :
         {"importlib.", "importlib_", "cuda.core.experimental", "cuda.core",
          "cuda.bindings", "cuda"})
      if (Name.consume_front(Start))
        break;
    return Name == ".cuda" ? ".driver" : Name == ".cudart" ? ".runtime" : Name;
  };
  return Plain(Left) == Plain(Right);
}

Value Interpreter::joinObjects(const Value &Left, const Value &Right,
                               unsigned Depth) {
  const Object &One = *Left.Ref;
  const Object &Other = *Right.Ref;
  if (Left.isCode()) {
    if (One.Through != Other.Through)
      return {};
    if (One.Code.Name == Other.Code.Name &&
        isSameSource(One.Code.From.get(), Other.Code.From.get()) &&
        (!One.Prepared || !Other.Prepared || One.Prepared == Other.Prepared))
      return One.Prepared ? Left : Right;
    // The choice may go with that of the arguments.
    Value Made = derive(Left.Is, Left);
    Made.Ref->Code.From = nullptr;
    Made.Ref->Code.WhyUnknown = "the kernel is one of several";
    if (One.Code.Name != Other.Code.Name)
      Made.Ref->Code.Name = ir::Hole;
    return Made;
  }
  if (Left.Is == Value::Function &&
      One.Definition.text().data() == Other.Definition.text().data() &&
      One.Outer == Other.Outer && !Left.Target && !Right.Target)
    return Left;
  if (Left.Is == Value::Instance && One.Owner == Other.Owner) {
    escape(Left);
    escape(Right);
    Value Made(Value::Instance, make());
    Made.Ref->Owner = One.Owner;
    Made.Ref->IsAnyInstance = true;
    return Made;
  }
  constexpr unsigned Deepest = 4;
  if (Left.Is == Value::Dict && Depth < Deepest) {
    Value Made(Value::Dict, make());
    Made.Ref->IsComplete = false;
    for (const auto &[Key, Entry] : One.Entries)
      if (const auto Match = Other.Entries.find(Key);
          Match != Other.Entries.end())
        Made.Ref->Entries[Key] = join(Entry, Match->second, Depth + 1);
    return Made;
  }
  if (!Left.isSequence() || Depth >= Deepest)
    return {};
  const bool IsAlike = One.IsComplete && Other.IsComplete &&
                       One.Items.size() == Other.Items.size();
  std::vector<Value> Items;
  for (const auto &[A, B] : llvm::zip(One.Items, Other.Items))
    Items.push_back(join(A, B, Depth + 1));
  return sequence(Left.Is, std::move(Items), IsAlike);
}

Value Interpreter::join(const Value &Left, const Value &Right, unsigned Depth) {
  if (JoinsLiveValues && (Left.Life != Right.Life || Left.Ref != Right.Ref)) {
    hold(Left);
    hold(Right);
  }
  if (Left.Is != Right.Is) {
    for (const auto &[One, Other] :
         {std::tie(Left, Right), std::tie(Right, Left)}) {
      const bool IsDefinition = Other.isCode() || Other.Is == Value::External ||
                                Other.Is == Value::Function;
      if (One.Is != Value::None && !(One.IsCached && IsDefinition))
        continue;
      Value Made = Other;
      Made.MayBeNone = true;
      return Made;
    }
    return {};
  }
  Value Made = Left;
  if (Left.Is == Value::Text || Left.Is == Value::Template ||
      Left.Is == Value::OpenFile) {
    if (Left.String != Right.String)
      Made = eitherText(Left, Right);
    if (Made.Is != Left.Is)
      return {};
  } else if (Left.Is == Value::External) {
    // NumPy stands in where there is no GPU, and then nothing is launched.
    if (Left.names("numpy") && Right.names("cupy"))
      return Right;
    if (Left.Name != Right.Name &&
        !(Left.names("cupy") && Right.names("numpy")))
      return isRenamed(Left.Name, Right.Name) ? Left : Value();
  } else if (Left.Is >= Value::Tuple) {
    if (Left.Ref != Right.Ref)
      Made = joinObjects(Left, Right, Depth);
    else if (Left.Target && Right.Target &&
             Left.Target->Ref != Right.Target->Ref)
      return {};
    Made.IsResult = Left.IsResult && Right.IsResult;
  } else {
    auto Agree = [](auto &Mine, const auto &Theirs) {
      if (!(Mine == Theirs))
        Mine = {};
    };
    Agree(Made.Name, Right.Name);
    Agree(Made.From, Right.From);
    Agree(Made.Of, Right.Of);
    Agree(Made.Integer, Right.Integer);
    Agree(Made.Real, Right.Real);
    Agree(Made.Ref, Right.Ref);
    Agree(Made.Target, Right.Target);
    Agree(Made.Life, Right.Life);
    Agree(Made.Copied, Right.Copied);
    Made.IsNotNegative &= Right.IsNotNegative;
    Made.IsAddress &= Right.IsAddress;
    Made.IsOnDevice &= Right.IsOnDevice;
    Made.IsCached &= Right.IsCached;
  }
  Made.MayBeNone = Left.MayBeNone || Right.MayBeNone;
  Made.Where = Left.Where == Right.Where ? Left.Where : ir::Span();
  return Made;
}

Value Interpreter::joinAll(llvm::ArrayRef<Value> Values) {
  Value Made = Values.empty() ? Value() : Values.front();
  for (size_t Index = 1; Index < Values.size(); ++Index)
    Made = join(Made, Values[Index]);
  return Made;
}

void Interpreter::joinInto(Names &Into, StringRef Name, const Value &Given) {
  if (const auto [Slot, IsNew] = Into.try_emplace(Name, Given); !IsNew)
    Slot->second = join(Slot->second, Given);
}

void Interpreter::joinInto(State &Into, const State &Other) {
  if (Other.IsDead)
    return;
  if (Into.IsDead) {
    Into = Other;
    return;
  }
  Steps += Other.Locals.size() / 16;
  for (const auto &[Name, Given] : Other.Locals)
    joinInto(Into.Locals, Name, Given);
}

} // namespace cujit::python::launch
