#include "lib/analysis/queries/Bindings.h"
#include "lib/analysis/State.h"
#include "lib/analysis/queries/Images.h"
#include "lib/ir/Unit.h"

using cujit::api::Role;
using cujit::ir::Storage;

namespace cujit::analysis {

static bool isOwnBinding(const ir::Op *Named) {
  return Named && Named->Api && Named->Binding == ir::Convention::Tuple &&
         Named->has(ir::System);
}

bool isOwnBinding(const ApiCall &Call) {
  return isOwnBinding(Call.NamedAt ? Call.NamedAt : Call.At.At);
}

std::optional<ResultTuple> resultTuple(const Argument &Given, PathView Here) {
  const Object *Tuple = Here.state().find(Given.Held.Target);
  if (!Tuple || Tuple->Kind != Storage::Tuple || Tuple->Items.empty() ||
      !isOwnBinding(Tuple->MadeAt))
    return std::nullopt;
  return ResultTuple{Given, Tuple->MadeAt, Tuple->Items[0].Held.asSymbol(),
                     Tuple->Items.size() > 1};
}

bool asksForType(const Use &U) {
  return U.At.At->Code == ir::Opcode::Builtin &&
         U.At.At->Which == ir::Builtin::Inspect;
}

/// hip-python converts a str, and takes any buffer.
static bool takesOnlyBytes(const ApiCall &Call) {
  return isOwnBinding(Call) && Call.Fn->Lib != api::Library::Hiprtc &&
         Call.Fn->Lib != api::Library::HipRuntime;
}

/// The functions of os.path are modelled as giving a str, but give bytes for
/// bytes.
static bool mayBeBytesPath(const ir::Op *Made, const ir::Function &In) {
  if (!Made || Made->Code != ir::Opcode::Builtin)
    return false;
  if (Made->Which != ir::Builtin::Concatenate || Made->Args.size() == 1)
    return Made->Which == ir::Builtin::Convert;
  bool HasLiteral = false;
  for (const ir::Function &Fn : In.Owner->functions())
    if (Fn.Where.contains(Made->Where))
      Fn.forEachOp([&](const ir::Op &O) {
        HasLiteral |= O.Code == ir::Opcode::Text && O.Kind == Storage::Str &&
                      Made->Where.contains(O.Where) &&
                      llvm::is_contained(Made->Args, O.Result);
      });
  return !HasLiteral;
}

llvm::SmallVector<RefusedText> refusedTexts(const ApiCall &Call,
                                            PathView Here) {
  llvm::SmallVector<RefusedText> Refused;
  if (!takesOnlyBytes(Call))
    return Refused;
  const State &S = Here.state();
  auto Add = [&](const RefusedText &Text) {
    const Object *O = S.find(Text.Given.Held.Target);
    if (O && O->Kind == Storage::Str && !Text.Given.Held.Raw &&
        !mayBeBytesPath(O->MadeAt, *Call.At.In->Fn))
      Refused.push_back(Text);
  };
  // Encoding what is not the image would mend nothing.
  const auto Mistaken = mistakenImage(Call, Here);
  for (const auto &[Param, Arg] : llvm::zip(Call.Fn->Parameters, Call.Args)) {
    if (Mistaken && Mistaken->Given.Where == Arg.Where)
      continue;
    if (llvm::is_contained({Role::String, Role::KernelName, Role::Source,
                            Role::ProgramName, Role::Image},
                           Param.Use))
      Add({Arg, Param.Name, false});
    const Object *List = S.find(Arg.Held.Target);
    // A list that has been written to may have been encoded in place.
    if ((Param.Use == Role::Options || Param.Use == Role::Headers) && List &&
        List->isGrowable() && !List->Epoch)
      for (const Item &Element : List->Items)
        Add({{Element.Held, Element.Where}, Param.Name, true});
  }
  return Refused;
}

bool refusesDestination(const Write &W, PathView Here) {
  const Value &Given = W.Destination.Held;
  const Object *Buffer = Here.state().find(Given.Target);
  return W.Output && takesOnlyBytes(*W.Call) && Buffer &&
         (Buffer->Kind == Storage::CBuffer ||
          (Given.Raw && Buffer->Kind == Storage::ByteArray));
}

} // namespace cujit::analysis
