// Builds a function's graph for either front end. It owns branches, loops and
// the stack of cleanups (destructors, `finally`, `with`) and handlers.
#ifndef CUJIT_IR_BUILDER_H
#define CUJIT_IR_BUILDER_H

#include "lib/ir/IR.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>
#include <functional>

namespace cujit::ir {

class Builder {
public:
  using Body = llvm::function_ref<void()>;
  /// Emits a test that ends in a jump to one of the two blocks.
  using Test = llvm::function_ref<void(BlockId Then, BlockId Else)>;
  using ScopeMark = unsigned;

  explicit Builder(Function &Fn);
  /// Returns from the last block and puts the blocks in order.
  void finish();

  /// The source of the operations that follow.
  Span Here;

  Reg emit(Op O);
  Op &lastOp() { return Fn.Blocks[Current].Ops.back(); }
  Reg integer(int64_t Value);
  Reg constant(const api::Constant &Named);
  Reg text(llvm::StringRef Value, Storage Kind);
  Reg none();
  Reg variable(unsigned Index);
  Reg global(llvm::StringRef Name, uint16_t Flags = 0);
  Reg field(Reg Object, llvm::StringRef Name);
  Reg load(Reg Address);
  void store(Reg Address, Reg Value);
  Reg binary(Operator Oper, Reg Left, Reg Right, uint16_t Flags = 0);
  Reg builtin(Builtin Which, llvm::ArrayRef<Reg> Args = {},
              Storage Kind = Storage::Unknown, uint16_t Flags = 0,
              int64_t ElementSize = 1);
  Reg named(Builtin Which, llvm::StringRef Name, llvm::ArrayRef<Reg> Args = {});
  Reg unknown(llvm::ArrayRef<Reg> Args = {}) {
    return builtin(Builtin::Unknown, Args);
  }
  /// A register that several branches set with copy().
  Reg newRegister();
  void copy(Reg Target, Reg Value);
  /// Records which text \p Value stands for, and returns it.
  Reg spanned(Reg Value, Span Where);
  Span spanOf(Reg Value) const { return Spans[Value]; }
  unsigned addVariable(llvm::StringRef Name = "");

  BlockId newBlock();
  /// Falls through to \p Target and continues there.
  void enter(BlockId Target);
  void jump(BlockId Target);
  void branch(Reg Condition, BlockId Then, BlockId Else);
  void stop();
  void ifElse(Test Condition, Body Then, Body Else = nullptr);
  void ifElse(Reg Condition, Body Then, Body Else = nullptr);
  /// \p Exhausted runs when the condition fails, but not after a break.
  void loop(Test Condition, Body Each, Body Step = nullptr,
            Body Exhausted = nullptr, bool TestFirst = true);
  void forEach(Reg Sequence, llvm::function_ref<void(Reg Element)> Each,
               Body Exhausted = nullptr);
  /// Runs \p Inside with break, but not continue, leading to \p Exit.
  void breakable(BlockId Exit, Body Inside);
  void breakOut();
  void continueLoop();

  ScopeMark mark() const { return Top; }
  /// \p Action is emitted on each way out of the current scope.
  void pushCleanup(std::function<void()> Action);
  /// Likewise, but only where an exception leaves it.
  void pushUnwinding(std::function<void()> Action);
  /// Emits the cleanups above \p Mark and forgets them.
  void popTo(ScopeMark Mark);
  /// Jumps to a block outside the scopes above \p Mark.
  void leave(ScopeMark Mark, BlockId Target);
  /// \p Handlers must end in rethrow() if none matches; they call \p Done.
  void tryCatch(Body Guarded, llvm::function_ref<void(BlockId Done)> Handlers,
                Body Otherwise = nullptr);
  void returnValue(Reg Value);
  void raise(llvm::StringRef ClassName, llvm::ArrayRef<Reg> Args = {});
  void rethrow();

private:
  struct Scope {
    ScopeMark Parent = 0;
    std::function<void()> Cleanup;
    bool InTry = false;
    bool OnlyOnThrow = false;
    BlockId OnThrow = NoBlock;
    BlockId OnReturn = NoBlock;
  };
  struct Exit {
    BlockId Target = NoBlock;
    ScopeMark Mark = 0;
  };

  void terminate(Terminator End);
  void runCleanup(ScopeMark Which, bool Throws);
  BlockId exitPath(ScopeMark From, BlockId Scope::*Cached);
  void orderBlocks();
  void computeLifetimes();
  void markLastUses();

  Function &Fn;
  BlockId Current = 0;
  /// When each block was entered, which approximates its place in the text.
  std::vector<unsigned> EnteredAt;
  unsigned Entered = 0;
  std::vector<Span> Spans;
  llvm::DenseSet<Reg> Successes;
  std::deque<Scope> Scopes;
  ScopeMark Top = 0;
  unsigned CleanupDepth = 0;
  Exit Break;
  Exit Continue;
};

} // namespace cujit::ir

#endif
