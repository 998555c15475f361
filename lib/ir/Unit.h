// One source file or translation unit, lowered to IR.
#ifndef CUJIT_IR_UNIT_H
#define CUJIT_IR_UNIT_H

#include "lib/ir/IR.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"
#include <deque>
#include <map>
#include <memory>

namespace cujit::ir {

struct Class {
  std::vector<std::string> Bases;
  /// Function keys by method name.
  llvm::StringMap<std::string> Methods;
};

/// A name that a Python module takes from another file.
struct Import {
  llvm::StringRef Home;
  std::string Name;
};

/// A retrieval call that is in the text, whether or not any path reaches it.
struct Mention {
  const api::Function *Api;
  Span Where;
  /// The call that gets the function as an argument, and may be judged for it.
  Span PassedIn = {};
  /// A bare name or a string, which any other site of that function explains.
  bool IsNameOnly = false;
};

/// A name that is put together as the program runs, and may be a retrieval's.
struct BuiltName {
  std::string Pattern; ///< See api/NameParts.h.
  Span Where;
};

class Unit {
public:
  explicit Unit(Language Lang) : Lang(Lang) {}

  Function &addFunction(llvm::StringRef Key);
  const Function *find(llvm::StringRef Key) const { return ByKey.lookup(Key); }
  const Function *findMethod(llvm::StringRef ClassName,
                             llvm::StringRef Method) const;
  const std::deque<Function> &functions() const { return Functions; }

  llvm::StringRef intern(llvm::StringRef Path) {
    return Paths.insert(Path).first->getKey();
  }

  Language Lang;
  llvm::StringRef MainFile;
  bool UsesThreads = false;
  std::map<std::string, Class, std::less<>> Classes;
  llvm::StringMap<Import> Imports;
  std::vector<Mention> Mentions;
  std::vector<BuiltName> BuiltNames;

private:
  std::deque<Function> Functions;
  llvm::StringMap<const Function *> ByKey;
  llvm::StringSet<> Paths;
};

} // namespace cujit::ir

#endif
