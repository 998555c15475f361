// The checked unit and the files that it draws on: which function a call
// reaches, which functions matter, and where analysis starts.
#ifndef CUJIT_ANALYSIS_PROGRAM_H
#define CUJIT_ANALYSIS_PROGRAM_H

#include "lib/ir/Semantics.h"
#include "lib/ir/Unit.h"
#include "lib/ir/Workspace.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace cujit::analysis {

/// A function to start from, or the methods to call in turn on a new object.
using Root = llvm::SmallVector<const ir::Function *, 1>;

class Program {
public:
  Program(const ir::Unit &Main, ir::Workspace *Others);

  const ir::Unit &main() const { return Main; }
  /// Callees come before their callers, and lives of objects come last.
  std::vector<Root> roots();
  /// The functions of other files that call \p Callee.
  std::vector<Root> callersElsewhere(const ir::Function &Callee);

  /// The function that \p Use calls or names. With \p Search, other files are
  /// loaded to find it.
  const ir::Function *resolve(const ir::Unit &From, const ir::Op &Use,
                              bool Search);
  /// The one method of that name that touches the APIs, whatever its class.
  const ir::Function *onlyMethod(const ir::Unit &From,
                                 llvm::StringRef Name) const;
  /// Whether it, or something that it calls, calls an API function.
  bool touchesApi(const ir::Function &Fn) const {
    return Distance.contains(&Fn);
  }
  /// How many calls lie between \p Fn and the nearest API call.
  unsigned distance(const ir::Function &Fn) const;
  bool hasCallers(const ir::Function &Fn) const { return Called.contains(&Fn); }
  /// Changes whenever a call may have come to reach another function.
  size_t revision() const { return Loaded.size() + Searched.size(); }

private:
  void index(const ir::Unit &Added);
  llvm::SmallVector<const ir::Function *> callees(const ir::Function &Fn);
  const ir::Unit *load(llvm::StringRef Path, llvm::StringRef Wanted);
  const ir::Function *resolveImport(llvm::StringRef Home, llvm::StringRef Name,
                                    bool Search);
  const ir::Function *searchDefinition(const ir::Unit &From,
                                       llvm::StringRef LinkName);
  bool mayFetch(const ir::Function &Fn, unsigned Depth = 0);
  void addLives(llvm::StringRef ClassName, std::vector<Root> &Roots);

  const ir::Unit &Main;
  ir::Workspace *Others;
  /// By path and, for C and C++, the function that was asked for.
  llvm::StringMap<std::shared_ptr<const ir::Unit>> Loaded;
  llvm::StringMap<const ir::Function *> ByLinkName;
  llvm::StringSet<> Searched;

  llvm::DenseMap<const ir::Function *, unsigned> Distance;
  llvm::DenseSet<const ir::Function *> Called;
};

} // namespace cujit::analysis

#endif
