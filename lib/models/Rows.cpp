#include "lib/models/Rows.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::models {

static StringRef scopeOf(StringRef Name) {
  return Name.take_front(Name.find_last_of(".:") + 1);
}

void forEachName(StringRef Names,
                 llvm::function_ref<void(const std::string &)> Visit) {
  StringRef Scope;
  for (const StringRef Name : llvm::split(Names, ' ')) {
    if (!scopeOf(Name).empty())
      Scope = scopeOf(Name);
    Visit((Scope + Name.drop_front(scopeOf(Name).size())).str());
  }
}

static llvm::ArrayRef<const Row *> rowsOf(StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<llvm::SmallVector<const Row *, 2>> Index;
    for (const llvm::ArrayRef<Row> Table : {cxxRows(), pythonRows()})
      for (const Row &Each : Table)
        forEachName(Each.Names,
                    [&](StringRef Key) { Index[Key].push_back(&Each); });
    return Index;
  }();
  const auto Found = ByName.find(Name);
  if (Found == ByName.end())
    return {};
  return Found->second;
}

const Function *findFunction(StringRef Name) {
  for (const Row *Each : rowsOf(Name))
    if (!Each->Model.Roles.empty())
      return &Each->Model;
  return nullptr;
}

static bool fits(const Row &Each, const Call &Made) {
  return Each.Lowered.Is != Recipe::Absent &&
         Each.Takes.Least <= Made.Arguments &&
         Made.Arguments <= Each.Takes.Most &&
         (Each.Holds == When::Always ||
          (Made.Satisfies && Made.Satisfies(Each.Holds)));
}

const Recipe *findRecipe(const Call &Made) {
  const std::string Any = (scopeOf(Made.Name) + "*").str();
  for (const StringRef Name : {Made.Name, StringRef(Any)})
    for (const Row *Each : rowsOf(Name))
      if (fits(*Each, Made))
        return &Each->Lowered;
  return nullptr;
}

Recipe own(ir::Builtin Which, Parts Operands, uint16_t Flags) {
  Recipe Made(Recipe::Builtin, Operands);
  Made.Which = Which;
  Made.Flags = Flags;
  return Made;
}

Recipe op(ir::Builtin Which, Parts Operands, ir::Storage Kind, uint16_t Flags) {
  Recipe Made = own(Which, Operands, Flags);
  Made.Kind = Kind;
  return Made;
}

Recipe named(ir::Builtin Which, StringRef Name) {
  Recipe Made = op(Which);
  Made.Name = Name;
  return Made;
}

Recipe binary(const Recipe &Left, ir::Operator Oper, const Recipe &Right) {
  Recipe Made(Recipe::Binary, {Left, Right});
  Made.Oper = Oper;
  return Made;
}

Recipe integer(int Value) {
  Recipe Made(Recipe::Integer);
  Made.Number = Value;
  return Made;
}

Recipe inPlace(Recipe Made) {
  Made.StandsForFirst = true;
  return Made;
}

} // namespace cujit::models
