#include "lib/analysis/Classes.h"
#include "llvm/ADT/StringExtras.h"

using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

/// The Python class of a value, or nothing if it is not known.
static StringRef classOf(const State &S, const Value &V) {
  if (const Symbol Unknown = V.asSymbol();
      Unknown && S.info(Unknown).From == Origin::Status)
    return api::info(S.info(Unknown).Api->Lib).StatusType;
  if (V.Is == Value::None)
    return "NoneType";
  const Object *O = S.find(V.Target);
  switch (O ? O->Kind : Storage::Unknown) {
  case Storage::Bytes:
    return "bytes";
  case Storage::ByteArray:
    return "bytearray";
  case Storage::Str:
    return O->Temporary ? "" : "str";
  case Storage::List:
    return "list";
  case Storage::Tuple:
    return "tuple";
  default:
    return "";
  }
}

static bool derivesFrom(const ir::Unit &Home, StringRef Class, StringRef Base) {
  llvm::SmallVector<StringRef> Queue{Class};
  for (size_t Done = 0; Done < Queue.size(); ++Done)
    if (const auto Found = Home.Classes.find(Queue[Done]);
        Found != Home.Classes.end())
      for (const std::string &Next : Found->second.Bases)
        if (!llvm::is_contained(Queue, Next))
          Queue.push_back(Next);
  return llvm::is_contained(Queue, Base);
}

/// Whether the object may be of a subclass that has its own method Name.
static bool mayOverride(const Operation &Now) {
  const Object *O = Now.Path.objectOf(Now.arg(0));
  if (!O || !O->Home || O->MadeAt)
    return false;
  const ir::Unit &Home = *O->Home;
  return llvm::any_of(Home.Classes, [&](const auto &Each) {
    return derivesFrom(Home, Each.first, O->Class) &&
           Home.findMethod(Each.first, Now.Op.Name) !=
               Home.findMethod(O->Class, Now.Op.Name);
  });
}

Value isInstance(Operation &Now) {
  if (Now.Op.has(ir::Method))
    return Value::number(mayOverride(Now) ? 1 : 0);
  const StringRef Class = classOf(Now.Path, Now.arg(0));
  const bool IsStatus = Now.arg(0).isNumber() && !Class.empty();
  if (Class.empty())
    return pureResult(Now, "isinstance " + Now.Op.Name, /*Revealing=*/false);
  bool Unsure = false;
  for (const StringRef Name : llvm::split(Now.Op.Name, ' ')) {
    if (Name == Class ||
        (IsStatus && (Name == "int" || Name.ends_with("Enum"))))
      return Value::number(1);
    Unsure |= llvm::is_contained({"?", "Sequence", "Iterable", "Collection",
                                  "Sized", "object", "Buffer"},
                                 Name);
  }
  return Unsure ? Now.unknown(Now.Args) : Value::number(0);
}

} // namespace cujit::analysis
