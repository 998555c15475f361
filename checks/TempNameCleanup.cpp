// Cleanup deletes the program's name, which on some path is the caller's file.
#include "checks/Check.h"
#include "lib/analysis/Texts.h"

namespace cujit::checks {

/// Whether \p Name is an argument, or a field of what was made from one, as a
/// checked copy of the caller's options is.
static bool comesFromCaller(const State &S, Symbol Name) {
  auto IsArgument = [&](Symbol Each) {
    return S.info(Each).From == Origin::Argument;
  };
  const SymbolInfo &Info = S.info(Name);
  const bool IsField = Info.From == Origin::Unknown &&
                       (!Info.MadeAt || Info.MadeAt->Code == ir::Opcode::Load ||
                        Info.MadeAt->Which == ir::Builtin::Item);
  return IsArgument(Name) ||
         (IsField && llvm::any_of(Info.Sources, IsArgument));
}

namespace {

class TempNameCleanup : public Check {
public:
  using Check::Check;

  void onReplace(const Value &Old, const Value &New, const ir::Op &At,
                 const State &S) override {
    if (comesFromCaller(S, textIdentity(S, Old)) && S.objectOf(New)->Temporary)
      Redirects.insert(&At);
  }

  void onCall(const ApiCall &Call, const State &S) override {
    const Argument *Name = Call.argument(api::Role::ProgramName);
    if (const Object *Text = Name ? S.objectOf(Name->Held) : nullptr;
        Text && Text->Temporary)
      TemporaryAt = Text->MadeAt ? Text->MadeAt : Call.At.At;
  }

  void onDelete(Place At, const Argument &Path, const State &S) override {
    const Symbol Deleted = textIdentity(S, Path.Held);
    if (!comesFromCaller(S, Deleted) || S.isObscured(Deleted))
      return;
    for (const Handle &H : S.Handles) {
      if (textIdentity(S, H.Name) != Deleted)
        continue;
      Draft Found = draft(
          At, S, Severity::Error,
          "this deletes the program's name, which on this path is the caller's "
          "own file and not a "
          "temporary one; keep the temporary path apart and delete only that");
      Found.note(H.CreatedAt.At,
                 "the caller's name is given to the program here");
      // A helper that only deletes what it is given is skipped as a whole.
      Place Owner = At;
      while (Owner.In->Caller &&
             Owner.In->Fn->Purpose == ir::Function::Ordinary &&
             !Given.Code.touchesApi(*Owner.In->Fn))
        Owner = {Owner.In->CallSite, Owner.In->Caller};
      Found.repair(fix::SeparateTempPath{Owner.At->Where, {}});
      return Suspects.push_back(std::move(Found));
    }
  }

  /// With no temporary file on any path, the caller may have made the file for
  /// this function to consume.
  void onEnd(bool) override {
    if (!TemporaryAt)
      return;
    for (Draft &Found : Suspects) {
      Found.note(TemporaryAt, "only on another path is it this temporary file");
      if (Redirects.size() == 1)
        std::get<fix::SeparateTempPath>(Found.Repairs[0]).Redirect =
            (*Redirects.begin())->Where;
      else
        Found.Repairs.clear();
      submit(std::move(Found));
    }
  }

private:
  std::vector<Draft> Suspects;
  llvm::SmallDenseSet<const ir::Op *> Redirects;
  const ir::Op *TemporaryAt = nullptr;
};

} // namespace

std::unique_ptr<Check> makeTempNameCleanup(const Context &Given) {
  return std::make_unique<TempNameCleanup>(Given);
}

} // namespace cujit::checks
