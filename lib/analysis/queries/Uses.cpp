#include "lib/analysis/queries/Uses.h"
#include "lib/analysis/State.h"
#include "lib/api/Hints.h"
#include "lib/ir/Semantics.h"

using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

/// Whether a string goes to a declared function that may change it.
static bool editsInPlace(const Use &U, const State &S) {
  const ir::Op &Call = *U.At.At;
  if (U.Subject.Raw || S.find(U.Subject.Target)->Kind != Storage::String ||
      Call.Code != ir::Opcode::Call || Call.has(ir::Unparsed) ||
      Call.has(ir::Indirect) ||
      ir::semanticsOf(*U.At.In->Fn->Owner).HasDynamicTypes)
    return false;
  return llvm::any_of(llvm::enumerate(Call.ArgSpans), [&](const auto &Arg) {
    return &Arg.value() == U.Where && Arg.index() < 64 &&
           !(Call.ReadOnlyArgs >> Arg.index() & 1);
  });
}

/// Whether the result of the call at \p At is printed in the same expression.
static bool isPrinted(Place At) {
  llvm::SmallVector<ir::Reg> Carriers{At.At->Result};
  bool Printed = false;
  At.In->Fn->forEachOp([&](const ir::Op &O) {
    if (O.Code == ir::Opcode::Call || llvm::none_of(O.Args, [&](ir::Reg R) {
          return llvm::is_contained(Carriers, R);
        }))
      return;
    Printed |= O.Which == ir::Builtin::Write;
    if (O.Result != ir::NoReg)
      Carriers.push_back(O.Result);
  });
  return Printed;
}

Fate fateOf(const Use &U, PathView Here) {
  switch (U.How) {
  case Use::Stream:
    return Fate::Printed;
  case Use::File:
  case Use::Extend:
    return Fate::Shown;
  case Use::Escape:
    break;
  default:
    return Fate::Read;
  }
  const bool Converts =
      (!U.At.At->has(ir::Discarded) || editsInPlace(U, Here.state())) &&
      !isPrinted(U.At);
  return Converts || api::hints(api::Hint::Assertion, calleeOf(*U.At.At))
             ? Fate::HandedOn
             : Fate::Shown;
}

bool isUnparsedTest(const Use &U) {
  return U.At.At->has(ir::Unparsed) &&
         StringRef(U.At.At->Name).starts_with("if ");
}

bool makesCharArray(const Use &U) {
  return StringRef(U.At.At->Name).ends_with("char.array");
}

ReadBack readBackIn(const ir::Unit &Code) {
  bool Reads = false;
  bool ReadsOther = false;
  bool Loads = false;
  bool Caches = false;
  for (const ir::Function &Fn : Code.functions()) {
    bool ReadsHere = false;
    bool LoadsHere = false;
    bool CreatesHere = false;
    bool CallsApi = false;
    Caches |= api::hints(api::Hint::Cache, Fn.Name);
    for (const ir::Variable &Each : Fn.Variables)
      Caches |= api::hints(api::Hint::Cache, Each.Name);
    Fn.forEachOp([&](const ir::Op &O) {
      ReadsHere |= O.Which == ir::Builtin::ReadFile;
      CallsApi |= O.Api != nullptr;
      LoadsHere |= O.Api && O.Api->position(api::Role::Image);
      CreatesHere |= O.Api && O.Api->position(api::Role::Source);
      Caches |= api::hints(api::Hint::Cache, O.Name);
    });
    // What a function reads and does not compile is what it loads.
    Caches |= ReadsHere && LoadsHere && !CreatesHere;
    ReadsOther |= ReadsHere && !CallsApi;
    Reads |= ReadsHere;
    Loads |= LoadsHere;
  }
  if (!Reads || !Loads)
    return ReadsOther ? ReadBack::Possible : ReadBack::No;
  return Caches ? ReadBack::Likely : ReadBack::Possible;
}

std::optional<BareCopy> bareCopyBy(const Use &U, PathView Here) {
  const Object &Text = *Here.state().find(U.Subject.Target);
  if (U.How != Use::Copy || Text.Kind != Storage::String ||
      U.Into != Storage::Vector || Text.Holds ||
      StringRef(Text.Text).contains('\0') ||
      U.Extent != Here.state().lengthOf(U.Subject.Target))
    return std::nullopt;
  return BareCopy(U.At.At, *U.Extent);
}

static bool isPtx(const Object &Image, const ApiCall &Call) {
  if (const Argument *Kind = Call.argument(api::Role::InputKind);
      Kind && Kind->Held.asConstant())
    return Kind->Held.asConstant() == api::ptxInputKind(Call.Fn->Lib);
  const StringRef Text = StringRef(Image.Text).ltrim();
  return Image.IsPtxFile || Text.starts_with(".version") ||
         (Text.starts_with("//") && Text.contains("\n.version")) ||
         (Image.Holds && Image.Holds->Output->Holds == api::Content::Ptx);
}

std::optional<Unterminated>
unterminatedText(const Use &U, llvm::ArrayRef<BareCopy> Copies, PathView Here) {
  const Object &Text = *Here.state().find(U.Subject.Target);
  if (!U.By || !Text.endsAtItsLength() || Text.DiedAt ||
      (Text.Holds && Text.Holds->Output->isLog()) ||
      !(U.How == Use::CString || (U.How == Use::Image && isPtx(Text, *U.By))))
    return std::nullopt;
  // Shrinking in place leaves the terminator in memory, but a copy has none.
  const bool IsAsMade = Text.Length && Text.SizedAt == Text.MadeAt;
  const bool CopiedWithout = IsAsMade && Text.Holds &&
                             Text.Holds->Terminated == true &&
                             Text.Length == Term::of(Text.Holds->Size) - 1 &&
                             Text.MadeAt->Which == ir::Builtin::Convert;
  // PTX from elsewhere often has its terminator within the string.
  const bool IsBare =
      IsAsMade && Text.Kind == Storage::Vector && !Text.Epoch &&
      Text.Items.empty() && !Text.HasOptionalItems &&
      (U.How == Use::CString || Text.hasExactText()) &&
      llvm::is_contained(Copies, BareCopy(Text.MadeAt, *Text.Length));
  if (!Text.Unterminated && !CopiedWithout && !IsBare)
    return std::nullopt;
  return Unterminated{Text.MadeAt, Text.SizedAt, Text.HasUnsetByte};
}

bool isLinkedImage(const Value &Image, PathView Here) {
  const Object *Code = Here.state().objectOf(Image);
  return Code && (Code->Lender || (Code->Holds && Code->Holds->Binary));
}

ObjectId localBuffer(const Value &V, Place At, PathView Here) {
  if (!ir::semanticsOf(*At.In->Fn->Owner).VariablesOwnObjects)
    return NoObject;
  const Object *Buffer = Here.state().find(V.Target);
  return Buffer && !Buffer->External && !Buffer->Static ? V.Target : NoObject;
}

llvm::SmallVector<ObjectId> objectsWithin(const Value &V, PathView Here) {
  llvm::SmallVector<ObjectId> Found;
  Here.state().forEachReachable(
      V, [&](const Value &Each) { Found.push_back(Each.Target); });
  return Found;
}

} // namespace cujit::analysis
