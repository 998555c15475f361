// Cleanup deletes the program's name, which on some path is the caller's file.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class TempNameCleanup : public Check {
public:
  using Check::Check;

  void onReplace(const Value &Old, const Value &New, const ir::Op &At,
                 PathView Here) override {
    if (fileNameOf(Old, Here).IsCallers && fileNameOf(New, Here).IsTemporary)
      Redirects.insert(&At);
  }

  void onCall(const ApiCall &Call, PathView Here) override {
    if (const Argument *Passed = Call.argument(api::Role::ProgramName))
      if (const FileName Name = fileNameOf(Passed->Held, Here);
          Name.IsTemporary)
        TemporaryAt = Name.MadeAt ? Name.MadeAt : Call.At.At;
  }

  void onDelete(Place At, const Argument &Path, PathView Here) override {
    const FileName Deleted = fileNameOf(Path.Held, Here);
    if (!Deleted.IsCallers || Here.isOutOfView(Deleted.Id))
      return;
    for (const Handle &H : Here.handles())
      if (fileNameOf(H.Name, Here).Id == Deleted.Id)
        return Deletions.push_back(
            error(At, Here,
                  "this deletes the program's name, which on this path is the "
                  "caller's own file and not a temporary one; keep the "
                  "temporary path apart and delete only that")
                .note(H.CreatedAt.At,
                      "the caller's name is given to the program here"));
  }

  /// With no temporary file on any path, the caller may have made the file for
  /// this function to consume.
  void onEnd(bool) override {
    if (!TemporaryAt)
      return;
    for (Draft &Found : Deletions) {
      if (Redirects.size() == 1)
        Found.repair(fix::SeparateTempPath{outermost(Found.At),
                                           (*Redirects.begin())->Where});
      submit(Found.note(TemporaryAt,
                        "only on another path is it this temporary file"));
    }
  }

private:
  /// A helper that only deletes what it is given is skipped as a whole.
  ir::Span outermost(Place At) const {
    while (At.In->Caller && At.In->Fn->Purpose == ir::Function::Ordinary &&
           !Given.Code.touchesApi(*At.In->Fn))
      At = {At.In->CallSite, At.In->Caller};
    return At.At->Where;
  }

  std::vector<Draft> Deletions;
  llvm::SmallDenseSet<const ir::Op *> Redirects;
  const ir::Op *TemporaryAt = nullptr;
};

} // namespace

std::unique_ptr<Check> makeTempNameCleanup(const Setup &Given) {
  return makeCheck<TempNameCleanup>(Given);
}

} // namespace cujit::checks
