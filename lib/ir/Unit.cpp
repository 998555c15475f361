#include "lib/ir/Unit.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cujit::ir {

Function &Unit::addFunction(StringRef Key) {
  Function &Added = Functions.emplace_back();
  Added.Owner = this;
  Added.Key = Key.str();
  ByKey[Key] = &Added;
  return Added;
}

const Function *Unit::findMethod(StringRef ClassName, StringRef Method) const {
  llvm::SmallVector<StringRef> Queue{ClassName};
  for (size_t Done = 0; Done < Queue.size();) {
    auto Found = Classes.find(Queue[Done++]);
    if (Found == Classes.end())
      continue;
    auto Key = Found->second.Methods.find(Method);
    if (Key != Found->second.Methods.end())
      return find(Key->second);
    for (const std::string &Base : Found->second.Bases)
      if (!llvm::is_contained(Queue, Base))
        Queue.push_back(Base);
  }
  return nullptr;
}

} // namespace cujit::ir
