#include "lib/ir/Verify.h"
#include "lib/ir/Print.h"

using llvm::StringRef;

namespace cujit::ir {
namespace {

class Verifier {
public:
  Verifier(const Function &Fn, std::vector<std::string> &Problems)
      : Fn(Fn), Problems(Problems), IsSet(Fn.Lifetimes.size()),
        IsDead(Fn.Lifetimes.size()), IsReached(Fn.Blocks.size()) {}
  void run();

private:
  void check(const Op &O);
  void check(const Terminator &End);
  void checkRead(Reg Number);
  void checkEdge(BlockId To);
  bool require(bool Holds, StringRef Otherwise);

  const Function &Fn;
  std::vector<std::string> &Problems;
  BlockId Block = 0;
  const Op *Current = nullptr;
  /// What the operations so far have done to each register and block.
  std::vector<bool> IsSet;
  std::vector<bool> IsDead;
  std::vector<bool> IsReached;
};

} // namespace

bool Verifier::require(bool Holds, StringRef Otherwise) {
  if (Holds)
    return true;
  llvm::raw_string_ostream OS(Problems.emplace_back());
  OS << Fn.Where.Path << ": " << Fn.Key << " b" << Block << ": " << Otherwise;
  if (Current)
    print(OS << ": ", Fn, *Current);
  return false;
}

static bool hasRightArity(const Op &O) {
  switch (O.Code) {
  case Opcode::Integer:
  case Opcode::Text:
  case Opcode::None:
  case Opcode::Variable:
  case Opcode::Global:
    return O.Args.empty();
  case Opcode::Copy:
  case Opcode::Field:
  case Opcode::Load:
    return O.Args.size() == 1;
  case Opcode::Store:
  case Opcode::Binary:
    return O.Args.size() == 2;
  case Opcode::Call:
    return !O.Args.empty() || !(O.has(Indirect) || O.has(Method));
  case Opcode::Function:
  case Opcode::Builtin:
    return true;
  }
  llvm_unreachable("not an opcode");
}

static bool runsForwards(const Span &Where) { return Where.Begin <= Where.End; }

/// NoReg stands for an unset value, and may be read anywhere.
void Verifier::checkRead(Reg Number) {
  if (Number == NoReg ||
      !require(Number < IsSet.size(), "reads a register that does not exist"))
    return;
  require(IsSet[Number], "reads a register that nothing before it sets");
  require(!IsDead[Number], "reads a register after its last use");
  require(Block <= Fn.Lifetimes[Number].second,
          "reads a register after its lifetime");
}

void Verifier::checkEdge(BlockId To) {
  if (require(To < Fn.Blocks.size(), "leads to a block that does not exist"))
    IsReached[To] = true;
}

void Verifier::check(const Op &O) {
  require(hasRightArity(O), "has the wrong number of arguments");
  require(O.Keywords.size() <= O.Args.size(), "has too many keywords");
  require(runsForwards(O.Where) && runsForwards(O.NameAt) &&
              llvm::all_of(O.ArgSpans, runsForwards),
          "has a span that ends before it begins");
  if (O.Code == Opcode::Call || O.Code == Opcode::Builtin)
    require(O.ArgSpans.size() >= O.Args.size(), "lacks an argument's span");
  if (O.Code == Opcode::Variable)
    require(static_cast<size_t>(O.Number) < Fn.Variables.size(),
            "names a variable that does not exist");
  if (O.Code == Opcode::Call || O.Unwind != NoBlock)
    checkEdge(O.Unwind);

  for (const Reg Arg : O.Args)
    checkRead(Arg);
  for (const Reg Last : O.LastUses)
    if (require(llvm::is_contained(O.Args, Last) && Last < IsDead.size(),
                "ends the life of a register that it does not read"))
      IsDead[Last] = true;
  if (!require(O.Result != NoReg && O.Result < IsSet.size(),
               "sets a register that does not exist"))
    return;
  require(!IsSet[O.Result] || O.Code == Opcode::Copy,
          "sets a register again, which only a copy may do");
  require(Fn.Lifetimes[O.Result].first <= Block,
          "sets a register before its lifetime");
  IsSet[O.Result] = true;
}

void Verifier::check(const Terminator &End) {
  const bool Forks = End.Does == Terminator::Branch;
  if (Forks || End.Does == Terminator::Jump)
    checkEdge(End.Then);
  else
    require(End.Then == NoBlock, "leaves the function but has a successor");
  if (Forks) {
    checkEdge(End.Else);
    checkRead(End.Condition);
  } else {
    require(End.Else == NoBlock && End.Condition == NoReg,
            "has a condition but does not branch");
  }
  require(End.Loop == NoBlock ||
              (End.Loop < Fn.Blocks.size() && Fn.Blocks[End.Loop].StartsLoop),
          "tests a loop that does not exist");
}

void Verifier::run() {
  require(Fn.Parameters + Fn.Captures <= Fn.Variables.size(),
          "has more parameters and captures than variables");
  require(Fn.RestParameter < static_cast<int>(Fn.Parameters),
          "gathers arguments in a parameter that does not exist");
  if (!require(!Fn.Blocks.empty(), "has no blocks"))
    return;
  size_t Size = 0;
  for (const auto &[Id, B] : llvm::enumerate(Fn.Blocks)) {
    Block = Id;
    require(Id == 0 || IsReached[Id], "is not reached from an earlier block");
    for (const Op &O : B.Ops) {
      Current = &O;
      check(O);
    }
    Current = nullptr;
    check(B.End);
    Size += B.Ops.size();
  }
  require(Size == Fn.Size, "miscounts its operations");
}

std::vector<std::string> verify(const Unit &Code) {
  std::vector<std::string> Problems;
  for (const Function &Fn : Code.functions()) {
    if (Fn.Owner != &Code || Code.find(Fn.Key) != &Fn)
      Problems.push_back(Code.MainFile.str() + ": " + Fn.Key +
                         ": is not the function that its key finds");
    Verifier(Fn, Problems).run();
  }
  return Problems;
}

} // namespace cujit::ir
