#include "lib/analysis/queries/Outputs.h"
#include "lib/analysis/Texts.h"

using cujit::ir::Storage;

namespace cujit::analysis {

FetchedOutput::FetchedOutput(const Value &Pointer, const Object &Buffer,
                             PathView Here)
    : Output(*Buffer.Holds->Output), FetchedAt(Buffer.Holds->FetchedAt),
      Size(Buffer.Holds->Size),
      From(Here.handle(Here.state().info(Size).Handle)),
      CompileStatus(Here.state().info(Size).Generation),
      IsBinary(Buffer.Holds->Binary), Kind(Buffer.Kind), MadeAt(Buffer.MadeAt),
      SizedAt(Buffer.SizedAt), Pointer(Pointer), Buffer(Buffer),
      S(Here.state()) {}

/// The buffer's length from the output's start on.
Term FetchedOutput::length() const {
  return S.lengthOf(S.idOf(Pointer)) - Buffer.Holds->Start;
}

bool FetchedOutput::isAtStart() const {
  return Pointer.Amount == Buffer.Holds->Start;
}

bool FetchedOutput::fillsBuffer() const {
  return Buffer.Length == Term::of(Size);
}

bool FetchedOutput::endsBuffer() const {
  return length() == Term::of(Size) &&
         S.Known.proves(Fact::atLeast(Term::of(Size), 1));
}

bool FetchedOutput::losesLastByte(const Use &U) const {
  const Term Short = Term::of(Size) - 1;
  // A copy of what is already short is not a second fault.
  return (U.How == Use::Copy || U.How == Use::Image) && U.Extent == Short &&
         length() != Short;
}

bool FetchedOutput::keepsTerminator(const std::optional<Term> &Extent) const {
  return analysis::keepsTerminator(
      S, Buffer, Extent ? *Extent : S.lengthOf(S.idOf(Pointer)));
}

bool FetchedOutput::isString() const {
  return !Pointer.Raw && (Kind == Storage::String || Kind == Storage::Str);
}

bool FetchedOutput::staysEmpty() const {
  const bool ReadAsCString =
      Pointer.Raw || Kind == Storage::CBuffer || Kind == Storage::Vector;
  return ReadAsCString || !Buffer.Holds->Terminated || !Buffer.Length ||
         !S.Known.proves(Fact::atLeast(length() - Term::of(Size), 0));
}

bool FetchedOutput::runsPastBuffer() const {
  return Pointer.Raw && Buffer.endsAtItsLength() && !Output.Terminated &&
         Buffer.Holds->Terminated == false && length() == Term::of(Size);
}

bool FetchedOutput::refersToStatic(const ir::Function &In) const {
  const bool IsCopy = ir::semanticsOf(*In.Owner).VariablesOwnObjects ||
                      Buffer.isImmutableText();
  return Buffer.Static && (Pointer.Raw || !IsCopy);
}

const ir::Op *FetchedOutput::displaced(bool WantsCode) const {
  const ir::Op *Earlier = Buffer.Holds->Overwrote;
  const bool WantsEarlier =
      Pointer.Expects == Earlier || (WantsCode && Output.isLog());
  return WantsEarlier && Earlier != FetchedAt.At ? Earlier : nullptr;
}

std::optional<FetchedOutput> fetchedOutput(const Value &V, PathView Here) {
  const Object *Buffer = Here.state().find(V.Target);
  if (!Buffer || !Buffer->Holds)
    return std::nullopt;
  return std::make_optional<FetchedOutput>(V, *Buffer, Here);
}

std::optional<FetchedOutput> fetchedImage(const ApiCall &Call, PathView Here) {
  const Argument *Image = Call.argument(api::Role::Image);
  if (!Image)
    return std::nullopt;
  return fetchedOutput(Value::reference(Here.state().idOf(Image->Held)), Here);
}

} // namespace cujit::analysis
