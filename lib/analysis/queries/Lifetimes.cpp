#include "lib/analysis/queries/Lifetimes.h"
#include "lib/analysis/State.h"
#include "lib/ir/Reach.h"

namespace cujit::analysis {

std::optional<Dangling> danglingLoan(const Value &V, PathView Here) {
  const Object *Borrowed = Here.state().find(V.Target);
  const Handle *H = Borrowed ? Here.handle(Borrowed->Lender) : nullptr;
  if (!H || !H->DestroyedAt)
    return std::nullopt;
  return Dangling{Dangling::LenderIsGone, Borrowed->MadeAt, H->DestroyedAt.At,
                  H};
}

std::optional<Dangling> danglingDestination(const Write &W, PathView Here) {
  const Object *Buffer = Here.state().objectOf(W.Destination.Held);
  if (!Buffer || !Buffer->DiedAt)
    return std::nullopt;
  return Dangling{Dangling::Ended, Buffer->MadeAt, Buffer->DiedAt};
}

std::optional<Dangling> danglingArgument(const Use &U, PathView Here) {
  const Object &Used = *Here.state().find(U.Subject.Target);
  if (!U.By)
    return std::nullopt;
  if (Used.DiedAt)
    return Dangling{Dangling::Ended, Used.MadeAt, Used.DiedAt};
  // A helper is judged by itself, where it is known to run once.
  const ir::Op *Taken = U.Subject.ConstView;
  if (!Taken || !Used.MadeAt || Used.Kind != ir::Storage::String ||
      U.At.In->Caller || Here.guessesOrder())
    return std::nullopt;
  const ir::Function &Fn = *U.At.In->Fn;
  if (!ir::canFollow(Fn, *Taken, *Used.MadeAt) ||
      ir::canFollow(Fn, *Used.MadeAt, *Taken))
    return std::nullopt;
  return Dangling{Dangling::Reassigned, Taken, Used.MadeAt};
}

} // namespace cujit::analysis
