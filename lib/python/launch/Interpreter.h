// Runs Python over abstract values, to learn what its launches are given.
//
// Branches join to what agrees. The top level runs once, and then each function
// with unknown parameters. A function that reads an attribute or a global gets
// the join of all that the round before assigned to it. The first round knows
// none of those, so each round is sound and the next is more exact.
#ifndef CUJIT_PYTHON_LAUNCH_INTERPRETER_H
#define CUJIT_PYTHON_LAUNCH_INTERPRETER_H

#include "lib/python/launch/Imports.h"
#include "lib/python/launch/Launches.h"
#include "lib/python/launch/Value.h"
#include <deque>

namespace cujit::python::launch {

/// After these steps, a root enters hardly any other function.
constexpr unsigned FileSteps = 1000000;

struct File {
  StringRef Path;
  const Tree *Source = nullptr;
  std::shared_ptr<const Tree> Owned;
  Frame *Top = nullptr;
  std::vector<StringRef> StarImports;
  /// The names in its `global` and `nonlocal` statements.
  llvm::StringSet<> Globals, Nonlocals;
  bool IsPython2 = false;
  bool UsesPyCuda = false;
  bool UsesCuPy = false;
  bool UsesBindings = false;
  /// The file of each module that it imports, or null.
  llvm::StringMap<File *> Modules;
};

/// The variables on the ways that reach a point.
struct State {
  Names Locals;
  bool IsDead = false;
};

struct Frame : State {
  File *In = nullptr;
  Frame *Outer = nullptr;
  Object *Function = nullptr;
  Value Self;
  /// The join of all that each variable has held.
  Names Ever;
  std::vector<StringRef> Globals;
  std::optional<Value> Result;
  std::vector<State> Breaks, Continues;
  unsigned StartedAt = 0;
  bool IsRunning = true;
  bool IsClass = false;
  /// Some of its variables are items, such as `cache[key]`.
  bool HasItems = false;
};

class Interpreter {
public:
  Interpreter(ir::Unit &Unit, ir::Workspace *Files, kernel::Uses &Found)
      : Unit(Unit), Files(Files), Found(Found) {}
  void run(const Tree &Source);

private:
  /// What was assigned to an attribute; to that of anything, without a class.
  struct Assignment {
    Object *Class;
    Value Given;
  };
  struct Summary {
    llvm::StringMap<std::vector<Assignment>> Attributes;
    std::map<std::pair<File *, StringRef>, Value> Globals;
    /// The classes whose methods have all run.
    std::vector<Object *> Classes;
  };
  struct Mark {
    size_t Lookups, Launches;
  };

  // Interpreter.cpp
  void survey(File &Module);
  void runTopLevel(File &Module);
  void runRound();
  void runRoot(Object &Function, Object *Class);
  Object *make();
  Value sequence(Value::Kind Is, std::vector<Value> Items,
                 bool IsComplete = true);
  Frame &newFrame(File *In, Frame *Outer);
  Value lookUp(StringRef Name);
  Value readGlobal(File &Module, StringRef Name);
  void bind(StringRef Name, const Value &Given);
  ir::Span span(Ast Node) const {
    return Node ? ir::Span{F->In->Path, Node.begin(), Node.end()} : ir::Span();
  }
  StringRef keep(const llvm::Twine &Text) {
    return Kept.insert(Text.str()).first->getKey();
  }
  Mark mark() const { return {Found.Lookups.size(), Found.Launches.size()}; }
  void rollBack(Mark To);
  /// Whether a change to \p Changed is sure to happen once it has been made.
  bool isCertain(const Object &Changed);
  void escape(const Value &Given) { launch::escape(Given, ++Clock); }
  void escape(const Arguments &Given);
  bool isSpent() const { return Steps > StepLimit; }

  // Joins.cpp
  Value join(const Value &Left, const Value &Right, unsigned Depth = 0);
  Value joinObjects(const Value &Left, const Value &Right, unsigned Depth);
  Value joinAll(llvm::ArrayRef<Value> Values);
  void joinInto(State &Into, const State &Other);
  void joinInto(Names &Into, StringRef Name, const Value &Given);

  // Statements.cpp
  void block(Ast Node);
  void statement(Ast Node);
  void conditional(Ast Condition, Ast Body, llvm::ArrayRef<Ast> Others);
  void either(llvm::function_ref<void()> One, llvm::function_ref<void()> Other);
  std::optional<bool> test(Ast Condition);
  void loop(Ast Node);
  void repeat(Ast Node, llvm::function_ref<void()> Body);
  void tryStatement(Ast Node);
  void withStatement(Ast Node);
  void forget(Ast Node);
  void assign(Ast Target, const Value &Given);
  void unpack(Ast Target, const Value &Given);

  // Expressions.cpp
  Value evaluate(Ast Node);
  Value compute(Ast Node);
  Value literal(Ast Node);
  Value display(Ast Node);
  Value dictionary(Ast Node);
  Value comprehension(Ast Node);
  Value choice(Ast Node);
  Value augment(Ast Node);

  // Containers.cpp
  std::optional<std::vector<Value>> itemsOf(const Value &Iterable);
  Value anyItem(const Value &Iterable);
  Value subscript(Ast Node);
  Value slice(const Value &Whole, Ast Range);
  Value entry(const Value &Table, const Value &Key);
  void setEntry(Object &Table, const Value &Key, const Value &Given);
  void setItem(Ast Target, const Value &Given);
  void extend(Object &Items, const Value &More, bool IsCertain);
  Value callContainerMethod(const Value &Self, StringRef Name,
                            const Arguments &Given);

  // Operators.cpp
  Value binary(StringRef Operator, const Value &Left, const Value &Right);
  Value unary(Ast Node);
  Value compare(Ast Node);

  // Calls.cpp
  Value call(Ast Node);
  Arguments argumentsOf(Ast Call);
  Value callValue(const Value &Callee, Arguments Given, Ast Call);
  Value enter(Object &Function, const Arguments &Given, Ast Call);
  void bindParameters(Object &Function, const Arguments &Given);
  Value defineFunction(Ast Node, llvm::ArrayRef<Ast> Decorators);

  // Classes.cpp
  Value defineClass(Ast Node, llvm::ArrayRef<Ast> Decorators);
  Value construct(Object &Class, Arguments Given, Ast Call);
  Value attribute(const Value &Owner, StringRef Name, Ast Node);
  Value member(const Value &Owner, const Value &Member, Ast Node);
  std::optional<Value> field(Object &Instance, StringRef Name);
  std::optional<Value> assignedTo(Object &Class, StringRef Name);
  void setAttribute(const Value &Owner, StringRef Name, const Value &Given);
  Value inherited(StringRef Name, Ast Node);

  // Project.cpp
  void importNames(Ast Statement);
  Value resolve(const Value &Imported, unsigned Depth = 0);
  std::optional<Value> exported(File &Module, StringRef Name, unsigned Depth);
  std::optional<Value> starImported(File &Module, StringRef Name,
                                    unsigned Depth);
  File *findModule(File &From, StringRef Dotted);
  File *load(StringRef Path);
  Value readFile(const Value &Path);
  void addHeaders(kernel::Source &To, const kernel::Text &Includer);

  // Builtins.cpp
  std::optional<Value> callBuiltin(StringRef Name, const Arguments &Given);
  std::optional<Value> callIterator(StringRef Name, const Arguments &Given);
  std::optional<Value> callPathFunction(StringRef Name, const Arguments &Given);
  Value callPathMethod(const Value &Self, StringRef Name,
                       const Arguments &Given);
  Value open(const Value &Path, const Value *Mode);

  // Programs.cpp
  std::optional<Value> callCompiler(StringRef Name, const Arguments &Given,
                                    Ast Call);
  std::optional<Value> callBinding(StringRef Name, const Arguments &Given,
                                   Ast Call);
  Value callCodeMethod(const Value &Self, StringRef Name,
                       const Arguments &Given, Ast Call);
  Value code(Value::Kind Is, const Value &Text, kernel::Source Settings);
  Value derive(Value::Kind Is, const Value &From);
  void amend(const Value &Code, llvm::function_ref<void(kernel::Source &)> How);
  Value lookUpKernel(const Value &Image, const Value &Name, kernel::NamedBy How,
                     Ast Call);
  bool describe(kernel::Call &Record, Ast Call);

  // Launches.cpp
  kernel::Launch startLaunch(const Value &Kernel, StringRef Api,
                             kernel::Interface Through);
  void record(kernel::Launch Made, Ast Call);
  void launchKernel(const Value &Kernel, const Arguments &Given, Ast Call);
  void launchPrepared(const Value &Kernel, StringRef Name,
                      const Arguments &Given, Ast Call);
  void prepare(Object &Kernel, const Value &Format);
  void launchCore(const Arguments &Given, Ast Call);
  void launchBinding(StringRef Name, const Arguments &Given, Ast Call);
  void addAddresses(kernel::Launch &Made, const Object &List);
  bool isReachable(const Lifetime &Life) const;

  ir::Unit &Unit;
  ir::Workspace *Files;
  kernel::Uses &Found;

  ModuleFinder Finder;
  std::deque<File> Modules;
  std::deque<Frame> Frames;
  std::deque<Object> Objects;
  llvm::StringSet<> Kept;
  llvm::StringMap<Value> FileTexts;
  File *Main = nullptr;
  Frame *F = nullptr;
  std::vector<Frame *> Stack;
  std::vector<ir::Span> Callers;

  /// Functions to run as roots, and all classes that outlast a round.
  std::vector<Object *> Roots, Classes;
  Summary Before, Current;
  /// Attributes that are assigned, or changed in place, outside a constructor.
  llvm::StringSet<> Reassigned, Mutated;
  bool NeedsAnotherRound = false;
  bool RaisesSharedLimit = false;
  /// Then a join that loses sight of an array must take it to be kept alive.
  bool JoinsLiveValues = true;

  unsigned Clock = 0;
  /// When the innermost branch, and the root, began.
  unsigned BranchStart = 0, RootStart = 0;
  unsigned Steps = 0, StepLimit = 0, Nesting = 0;
  /// How many blocks around the code expect it to fail.
  unsigned ExpectsFailure = 0;
  /// The call whose failure the innermost `try` is there to get past.
  Ast Attempt;
};

using Lineage = llvm::SmallVector<Object *, 8>;
/// The class and those that it derives from, in the order of lookup.
Lineage lineage(Object &Class);

} // namespace cujit::python::launch

#endif
