#include "lib/python/Declarator.h"

namespace cujit::python {

std::string spellType(Tokens Items) {
  std::string Text;
  bool AfterWord = false;
  for (const Token &Item : Items) {
    const bool IsWord = Item.Kind != TokenKind::Operator;
    if (AfterWord && IsWord)
      Text += ' ';
    Text += Item.Text;
    AfterWord = IsWord;
  }
  return Text;
}

/// The bracketed group that starts \p Items, if \p Opener opens one there.
static Tokens leadingGroup(Tokens Items, llvm::StringRef Opener) {
  if (Items.empty() || !Items[0].is(Opener) || Items[0].Span == 1 ||
      Items[0].Span > Items.size())
    return {};
  return Items.take_front(Items[0].Span);
}

static Tokens inside(Tokens Group) { return Group.drop_front().drop_back(); }

/// Tells `char[N]` from a template instance or a memory view.
static bool isArrayLength(const Token &Before, Tokens Length) {
  if (Length.empty() || findOutsideBrackets(Length, {":"}) < Length.size())
    return false;
  return Length[0].Kind == TokenKind::Number ||
         Before.isAny(
             {"*", "char", "short", "int", "long", "float", "double"}) ||
         Before.Text.ends_with("_t");
}

static void readType(Tokens Type, Declarator &Result) {
  size_t Last = 0;
  for (size_t Index = 0; Index < Type.size(); Index += Type[Index].Span)
    Last = Index;
  const Tokens Group = leadingGroup(Type.drop_front(Last), "[");
  if (Last > 0 && !Group.empty() &&
      isArrayLength(Type[Last - 1], inside(Group))) {
    Result.Length = inside(Group);
    Result.BaseIsArray = true;
    Result.Base = spellType(Type.take_front(Last));
    return;
  }
  const size_t Pointer = findOutsideBrackets(Type, {"*", "&"});
  Result.Base = spellType(Type.take_front(Pointer));
  Result.Derivation = spellType(Type.drop_front(Pointer));
}

/// The name in the `(*name)` of a pointer to a function or an array.
static const Token *pointerName(Tokens Group) {
  Tokens Items = inside(Group);
  if (!Items.empty() && Items[0].Text.starts_with("__"))
    Items = Items.drop_front(); // A calling convention.
  if (Items.empty() || !Items[0].is("*"))
    return nullptr;
  Items = Items.drop_while([](const Token &Item) { return Item.is("*"); });
  return !Items.empty() && Items[0].isName() ? &Items[0] : nullptr;
}

std::optional<Declarator> parseDeclarator(Tokens Items) {
  Declarator Result;
  for (size_t Index = 0; Index < Items.size(); Index += Items[Index].Span) {
    const Token &Item = Items[Index];
    if (Item.isAny({"not", "or"})) // `not None`
      break;
    const Tokens Group = leadingGroup(Items.drop_front(Index), "(");
    if (Group.empty()) {
      if (Item.isName())
        Result.Name = &Item;
      else if (Item.isAny({"*", "&"}))
        Result.Name = nullptr;
      continue;
    }
    const bool AnotherGroupFollows =
        Index + Item.Span < Items.size() && Items[Index + Item.Span].Span > 1;
    if (const Token *Name =
            AnotherGroupFollows ? pointerName(Group) : nullptr) {
      readType(Items.take_front(Index), Result);
      Result.Name = Name;
      Result.Derivation += "(*)";
      return Result;
    }
    // With no name before it, the group is a tuple type.
    if (Result.Name && !Result.Name->is("const")) {
      Result.Parameters = Group;
      break;
    }
  }
  if (!Result.Name)
    return std::nullopt;

  const size_t NameIndex = Result.Name - Items.begin();
  readType(Items.take_front(NameIndex), Result);
  Tokens Rest = Items.drop_front(NameIndex + 1);
  for (Tokens Group; !(Group = leadingGroup(Rest, "[")).empty();
       Rest = Rest.drop_front(Group.size())) {
    if (inside(Group).empty())
      Result.Derivation += '*';
    else if (Result.Length.empty())
      Result.Length = inside(Group);
    else
      Result.Derivation += spellType(Group);
  }
  return Result;
}

} // namespace cujit::python
