#include "lib/ir/Reach.h"
#include "llvm/ADT/BitVector.h"

namespace cujit::ir {

static bool holds(const Block &Code, const Op &Wanted) {
  return llvm::is_contained(llvm::make_pointer_range(Code.Ops), &Wanted);
}

bool leadsTo(const Function &Fn, BlockId From, const Op &Wanted) {
  llvm::BitVector Seen(Fn.Blocks.size());
  llvm::SmallVector<BlockId> Queue{From};
  while (!Queue.empty()) {
    const BlockId Next = Queue.pop_back_val();
    if (Next >= Seen.size() || Seen.test(Next))
      continue;
    Seen.set(Next);
    const Block &Code = Fn.Blocks[Next];
    if (holds(Code, Wanted))
      return true;
    Queue.append({Code.End.Then, Code.End.Else});
  }
  return false;
}

bool canFollow(const Function &Fn, const Op &Earlier, const Op &Later) {
  for (const Block &Code : Fn.Blocks)
    if (holds(Code, Earlier))
      return (holds(Code, Later) && &Earlier < &Later) ||
             leadsTo(Fn, Code.End.Then, Later) ||
             leadsTo(Fn, Code.End.Else, Later);
  return false;
}

} // namespace cujit::ir
