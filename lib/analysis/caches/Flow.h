// What each value is made from, by data or by control, on all paths at once.
//
// Silence about a key needs everything that it may depend on, which the
// executor's merges and budgets forget. Here nothing is ever forgotten.
#ifndef CUJIT_ANALYSIS_CACHES_FLOW_H
#define CUJIT_ANALYSIS_CACHES_FLOW_H

#include "lib/analysis/Executor.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Twine.h"

namespace cujit::analysis::caches {

/// Indices of Flow::Causes.
using Tags = llvm::BitVector;
using NodeId = unsigned;

struct Made {
  Tags May;
  Tags Sure; ///< The part of May that passed through no unknown code.
  llvm::SmallVector<NodeId, 2> Refs;

  Made() = default;
  explicit Made(const Tags &From) : May(From), Sure(From) {}
  Made &operator|=(const Made &Other);
};

struct Cause {
  enum Kind : uint8_t {
    Input,   ///< A parameter of the function where the flow starts.
    Literal, ///< A text or a number.
    Outside, ///< Members, globals and the results of unknown code.
    Context, ///< Something named like a device or a context.
    Looked,  ///< The contents of a table, a lasting variable or a file.
    Branch,
    Build, ///< A program, linker or module. It hides what it was made from.
  };
  Kind Is = Outside;
  llvm::StringRef Name;
  /// A branch's condition, a build's source or the path of a file.
  Made From;
  Made Options;
  Tags Control; ///< The branches that decide whether a build is compiled.
  const ir::Op *At = nullptr;
  bool IsPerContext = false;
};

/// A variable or an object, with all its elements taken as one.
struct Node {
  Made Held;
  llvm::SmallVector<std::pair<llvm::StringRef, NodeId>, 0> Fields;
  /// The outermost table that it is an entry of, or itself.
  NodeId Home = 0;
  bool Lasts = false; ///< It is there before and after the call.
  bool IsFile = false;
  bool IsWritten = false;
  /// For an entry of a table, or a part of one, its index in Flow::Entries.
  std::optional<unsigned> Entry;
  llvm::StringRef Class;
  const ir::Unit *Owner = nullptr;
  const ir::Op *Callable = nullptr;
  llvm::SmallVector<NodeId, 0> Captured;
};

/// A value with a build in it is put somewhere that lasts.
struct Stored {
  enum Kind : uint8_t { Table, Variable, Static, File };
  Kind In = Table;
  Place At;
  Made Where; ///< The table or the variable.
  Tags Key;
  Tags Value;
  /// All else that may tell two entries apart, or empty the table.
  Tags Around;
};

class Flow {
public:
  explicit Flow(Executor &Engine) : Engine(Engine) {}

  /// Follows a call with unknown arguments. False if the budget ran out.
  bool run(const ir::Function &Fn);

  Tags only(Tags From, std::initializer_list<Cause::Kind> Kinds) const;
  /// Adds what the branches tested, other than those in \p Skipped.
  Tags withConditions(Tags From, Tags Made::*Which = &Made::May,
                      const Tags &Skipped = Tags()) const;
  Tags lookedAt(NodeId Id);

  std::deque<Cause> Causes;
  std::deque<Node> Nodes;
  std::vector<Stored> Stores;
  /// The paths that are read from, loaded or returned.
  std::vector<std::pair<Tags, std::optional<NodeId>>> Reads;

private:
  struct Call {
    const Activation *In = nullptr;
    std::vector<NodeId> Cells;
    llvm::DenseMap<ir::Reg, Made> Registers;
  };
  using Values = llvm::ArrayRef<Made>;

  Tags add(Cause::Kind Is, llvm::StringRef Name = "");
  Tags named(Cause::Kind Is, const llvm::Twine &Name);
  Made fresh(Made Held = Made(), bool Lasts = false);
  Made global(llvm::StringRef Name);
  Made field(const Made &Base, llvm::StringRef Name);
  Made load(const Made &Pointer);
  /// The value with all that can be reached from it, and no references.
  Made whole(Values From) const;
  void write(const Made &Target, Made Written);
  void keep(Stored::Kind In, const Made &Where, const Tags &Key,
            const Made &Value);
  Made lookUp(const Made &Table, Values Key);
  Made lookForFile(const Made &Path);

  Made enter(const ir::Function &Fn, Values Args,
             llvm::ArrayRef<NodeId> Captured = {});
  Made evaluate(const ir::Op &Op, Values Args, const Call &Scope);
  Made builtin(const ir::Op &Op, Values Args);
  Made call(const ir::Op &Op, Values Args);
  Made callBody(const ir::Op &Op, const ir::Function *Callee, Values Args,
                llvm::ArrayRef<NodeId> Captured = {});
  Made callApi(const ir::Op &Named, Values Args);
  std::optional<Made> callContainer(const ir::Op &Op, Values Args);
  Made callUnknown(const ir::Op &Op, Values Args);

  Executor &Engine;
  Place Now;
  Tags Control;
  size_t Steps = 0;
  llvm::StringMap<Tags> Names;
  llvm::StringMap<Made> Globals;
  std::vector<std::pair<Made, Tags>> Entries; ///< A table and a key.
};

/// The name of a function or a method, without its scope.
llvm::StringRef shortName(const ir::Op &Call);
bool namesContext(llvm::StringRef Name);

} // namespace cujit::analysis::caches

#endif
