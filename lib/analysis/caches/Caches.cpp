#include "lib/analysis/caches/Caches.h"
#include "lib/analysis/caches/Flow.h"
#include "lib/analysis/queries/Caches.h"
#include "lib/api/Names.h"
#include "lib/ir/Reach.h"

namespace cujit::analysis {

using caches::Cause;
using caches::Flow;
using caches::Made;
using caches::NodeId;
using caches::Stored;
using caches::Tags;

static bool same(const Tags &A, const Tags &B) {
  return !A.test(B) && !B.test(A);
}

/// What a path is spelt from.
static Tags spelling(const Flow &Seen, const Tags &Path) {
  return Seen.only(Path, {Cause::Input, Cause::Literal});
}

/// Whether \p Tested looks for the file that \p Store writes, to read it.
static bool findsFile(const Flow &Seen, const Stored &Store, const Cause &Build,
                      const Tags &Tested) {
  return llvm::any_of(Tested.set_bits(), [&](unsigned Each) {
    const Cause &Look = Seen.Causes[Each];
    const Tags Path = spelling(Seen, Look.From.May);
    // A test that the source's own file exists skips nothing.
    return Look.Is == Cause::Looked && Path.any() && !Path.test(Store.Key) &&
           (Path.test(Build.From.May) || Build.IsPerContext) &&
           llvm::any_of(Seen.Reads, [&](const auto &Read) {
             return same(spelling(Seen, Read.first), Path) &&
                    !(Read.second && Seen.Nodes[*Read.second].IsWritten);
           });
  });
}

/// Whether a look at the place of \p Store decides if \p Build is compiled.
static bool skips(Flow &Seen, const Stored &Store, unsigned Build) {
  if (Store.In == Stored::Static)
    return true;
  const Tags Tested = Seen.withConditions(Seen.Causes[Build].Control);
  if (Store.In == Stored::File)
    return findsFile(Seen, Store, Seen.Causes[Build], Tested);
  return llvm::any_of(Store.Where.Refs, [&](NodeId Id) {
    return Seen.Nodes[Id].Lasts && Tested.anyCommon(Seen.lookedAt(Id));
  });
}

namespace {

/// What the builds that one store saves are made from.
struct Saved {
  Tags Source;
  Tags Options;
  Tags Control;
  const ir::Op *BuiltAt = nullptr;
  bool IsPerContext = false;
};

} // namespace

static Saved savedBy(Flow &Seen, const Stored &Store) {
  Saved All;
  const Tags Builds = Seen.only(Store.Value, {Cause::Build});
  for (const unsigned Each : Builds.set_bits()) {
    if (!skips(Seen, Store, Each))
      continue;
    const Cause &Build = Seen.Causes[Each];
    All.Source |=
        Seen.withConditions(Build.From.Sure, &Made::Sure, Build.Control);
    All.Options |=
        Seen.withConditions(Build.Options.Sure, &Made::Sure, Build.Control);
    All.Control |= Build.Control;
    All.IsPerContext |= Build.IsPerContext;
    if (!All.BuiltAt)
      All.BuiltAt = Build.At;
  }
  return All;
}

static Keep judge(const Flow &Seen, const Stored &Store, const Saved &Code) {
  Tags Covered = Store.Key;
  Covered |= Store.Value;
  Covered |= Store.Around;
  Covered |= Code.Control;
  Covered = Seen.withConditions(std::move(Covered));
  Keep Kept;
  Kept.At = Store.At;
  Kept.BuiltAt = Code.BuiltAt;
  Kept.HasKey = Store.In == Stored::Table || Store.In == Stored::File;
  Tags Source = Seen.only(Code.Source, {Cause::Input});
  Tags Options = Seen.only(Code.Options, {Cause::Input});
  const bool HoldsSource = Source.none() || Source.anyCommon(Covered);
  Options.reset(Source);
  if (Options.reset(Covered).any() && HoldsSource) {
    Kept.LeavesOut = Keep::Options;
    Kept.Parameter = Seen.Causes[Options.find_first()].Name;
  } else if (Source.reset(Covered).any()) {
    Kept.LeavesOut = Keep::Source;
    Kept.Parameter = Seen.Causes[Source.find_first()].Name;
  }
  Kept.IgnoresContext = Code.IsPerContext && Store.In == Stored::Table &&
                        Seen.only(Covered, {Cause::Context}).none();
  return Kept;
}

/// The call in the function where the flow started that leads to \p At.
static Place outermost(Place At) {
  while (At.In->Caller)
    At = {At.In->CallSite, At.In->Caller};
  return At;
}

/// Whether both calls may run, with nothing that empties a table beside them.
static bool bothRun(const Place &First, const Place &Second) {
  bool Empties = false;
  for (const Place &Each : {First, Second})
    Each.In->Fn->forEachOp([&](const ir::Op &Op) {
      Empties |= isOneOf(caches::shortName(Op), {"clear", "erase", "pop"});
    });
  return First.At != Second.At && !Empties &&
         (First.In != Second.In ||
          canFollow(*First.In->Fn, *First.At, *Second.At));
}

static Keep::Part clash(Flow &Seen, const Stored &A, const Stored &B) {
  const Tags Key = Seen.withConditions(A.Key);
  if (A.At.At != B.At.At || A.Where.Refs != B.Where.Refs ||
      Seen.only(Key, {Cause::Outside, Cause::Looked, Cause::Context}).any() ||
      !same(spelling(Seen, Key), spelling(Seen, Seen.withConditions(B.Key))) ||
      !same(spelling(Seen, A.Where.May), spelling(Seen, B.Where.May)) ||
      !bothRun(outermost(A.At), outermost(B.At)))
    return Keep::Nothing;
  const Saved First = savedBy(Seen, A);
  const Saved Second = savedBy(Seen, B);
  auto Differ = [&](const Tags &X, const Tags &Y) {
    return Seen.only(X, {Cause::Input}).none() &&
           Seen.only(Y, {Cause::Input}).none() &&
           !same(spelling(Seen, X), spelling(Seen, Y));
  };
  if (!First.BuiltAt || !Second.BuiltAt)
    return Keep::Nothing;
  if (Differ(First.Source, Second.Source))
    return Keep::Source;
  return Differ(First.Options, Second.Options) ? Keep::Options : Keep::Nothing;
}

/// Follows the callers of \p Fn in one flow, so that they share its tables.
static void findClash(Executor &Engine, const ir::Function &Fn, Keep &Kept) {
  Flow Seen(Engine);
  for (const ir::Function &Caller : Fn.Owner->functions()) {
    bool Calls = false;
    Caller.forEachOp([&](const ir::Op &Op) {
      Calls |= Op.Code == ir::Opcode::Call &&
               (Op.has(ir::Method) ? Fn.Owner->findMethod(Fn.Class, Op.Name)
                                   : Fn.Owner->find(Op.Name)) == &Fn;
    });
    if (Calls && !Seen.run(Caller))
      return;
  }
  for (const auto &[Index, Second] : llvm::enumerate(Seen.Stores))
    for (const Stored &First : llvm::ArrayRef(Seen.Stores).take_front(Index)) {
      if (First.At.At != Kept.At.At || !clash(Seen, First, Second))
        continue;
      Kept.Clashes = clash(Seen, First, Second);
      Kept.FirstCall = outermost(First.At).At;
      Kept.SecondCall = outermost(Second.At);
      return;
    }
}

void findCaches(Executor &Engine, const ir::Function &Fn,
                const State &AtEntry) {
  Flow Seen(Engine);
  if (!Seen.run(Fn))
    return;
  llvm::DenseSet<const ir::Op *> Judged;
  for (const Stored &Store : Seen.Stores) {
    const Saved Code = savedBy(Seen, Store);
    if (!Code.BuiltAt)
      continue;
    Keep Kept = judge(Seen, Store, Code);
    // One compile may be stored twice, as a module and as its kernel.
    if ((Kept.LeavesOut || Kept.IgnoresContext) &&
        !Judged.insert(Code.BuiltAt).second)
      continue;
    if (Kept.LeavesOut)
      findClash(Engine, Fn, Kept);
    Engine.notify(&Observer::onKeep, Kept, AtEntry);
  }
}

} // namespace cujit::analysis
