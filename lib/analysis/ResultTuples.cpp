#include "lib/analysis/ResultTuples.h"
#include "lib/analysis/queries/Bindings.h"

using cujit::ir::Operator;

namespace cujit::analysis {

static bool allocates(const ir::Op &Op) {
  return Op.Code == ir::Opcode::Builtin &&
         (Op.Which == ir::Builtin::Allocate ||
          (Op.Which == ir::Builtin::Convert && Op.has(ir::Zeroed)));
}

/// How a binary operator takes the tuple at \p Index, if as a number.
static std::optional<TupleUse::Kind>
asOperand(const Operation &Now, size_t Index, const ResultTuple &Whole) {
  const Argument Other = Now.argument(1 - Index);
  const Operator Oper = Now.Op.Oper;
  const bool IsSize = Whole.Call->Api->Does == api::Action::QuerySize;
  if (Oper == Operator::Multiply)
    return IsSize && Other.Held.isReference() ? std::optional(TupleUse::AsSize)
                                              : std::nullopt;
  if (Now.Op.has(ir::OfStatus))
    return TupleUse::AsStatus;
  // `not x` compares with a zero too, which has no text of its own.
  if (!Other.Held.asConstant() || !Other.Where || *Other.Where == Now.Op.Where)
    return std::nullopt;
  if (IsSize)
    return TupleUse::AsSize;
  return Oper == Operator::Equal || Oper == Operator::NotEqual
             ? std::optional(TupleUse::AsStatus)
             : std::nullopt;
}

void noticeTupleOperands(Operation &Now) {
  const bool IsBinary = Now.Op.Code == ir::Opcode::Binary;
  if ((!IsBinary && !allocates(Now.Op)) || !Now.language().HasDynamicTypes)
    return;
  for (size_t I = 0; I < Now.Args.size(); ++I) {
    const auto Whole = resultTuple(Now.argument(I), Now.Path);
    if (!Whole)
      continue;
    const auto How = IsBinary ? asOperand(Now, I, *Whole) : TupleUse::AsSize;
    if (!How)
      continue;
    Now.Engine.notify(&Observer::onTupleUse,
                      TupleUse{*How, Now.place(), *Whole, nullptr}, Now.Path);
    if (IsBinary && Now.Op.Oper >= Operator::Equal &&
        Now.Op.Oper <= Operator::GreaterEqual) {
      const auto &Parts = Now.Path.find(Now.Args[I].Target)->Items;
      Now.Args[I] =
          (*How == TupleUse::AsSize ? Parts.back() : Parts.front()).Held;
    }
  }
}

void noticeTupleArguments(Operation &Now, const ApiCall &Call) {
  if (!isOwnBinding(Call))
    return;
  bool IsRefused = false;
  for (const Argument &Given : Call.Args)
    if (const auto Whole = resultTuple(Given, Now.Path)) {
      IsRefused = true;
      Now.Engine.notify(&Observer::onTupleUse,
                        TupleUse{TupleUse::AsArgument, Call.At, *Whole, &Call},
                        Now.Path);
    }
  if (IsRefused && Now.Op.has(ir::InTry)) {
    // As a guess, so that no check blames the handler for it.
    State Raised = Now.Path;
    Raised.Unsure = true;
    Now.forkThrow(std::move(Raised), "TypeError");
  }
}

} // namespace cujit::analysis
