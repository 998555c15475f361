// A temporary path replaces the caller's program name, and its folder is lost.
#include "checks/Check.h"
#include "lib/analysis/Texts.h"

namespace cujit::checks {

/// Whether the option may put the folder of \p Name on the include path.
static bool mayRestoreFolder(const Option &Each, Symbol Name, const State &S) {
  if (llvm::is_contained(Each.Sources, Name))
    return true;
  llvm::StringRef Text = Each.Text;
  if (!Text.consume_front("-I") && !Text.consume_front("--include-path"))
    return false;
  return Text.ltrim("= ") == "." ||
         llvm::any_of(Each.Sources, [&](Symbol Source) {
           const ir::Op *From = S.info(Source).MadeAt;
           return From &&
                  (llvm::StringRef(From->Name).contains("cwd") ||
                   llvm::StringRef(From->Name).contains("current_path"));
         });
}

namespace {

class TempNameIncludes : public Check {
public:
  using Check::Check;

  void onReplace(const Value &Old, const Value &, const ir::Op &At,
                 const State &S) override {
    if (const Symbol Name = textIdentity(S, Old);
        S.info(Name).From == Origin::Argument) {
      CallersName = Name;
      Redirect = &At;
    }
  }

  void onCall(const ApiCall &Call, const State &S) override {
    const Handle *H = handleOf(Call, S);
    if (Call.Fn->Does != api::Action::Compile || !H || !S.objectOf(H->Name))
      return;
    if (const Symbol Name = textIdentity(S, H->Name);
        S.info(Name).From == Origin::Argument)
      CallersName = Name;
    if (S.objectOf(H->Name)->Temporary && H->MayInclude && Call.Options)
      Compiles.push_back({*H, Call, S});
  }

  void onEnd(bool) override {
    for (const auto &[H, Call, S] :
         CallersName ? Compiles : decltype(Compiles)()) {
      const Object *List = S.objectOf(Call.argument(api::Role::Options)->Held);
      // Options that unknown code has worked on may include the folder by now.
      const bool Unseen = List && List->HasUnlistedItems &&
                          (List->Epoch || !isFromCaller(*List, S));
      if (Unseen ||
          llvm::any_of(Call.Options->Known, [&, &Path = S](const Option &Each) {
            return mayRestoreFolder(Each, CallersName, Path);
          }))
        continue;
      Draft Found = draft(H.CreatedAt, S, Severity::Warning,
                          "a temporary path replaces the caller's program "
                          "name, so #include \"x.h\" no longer looks "
                          "beside the caller's file; pass that file's folder "
                          "with --include-path");
      Found.note(Redirect, "the name is replaced here")
          .note(Call.At.At, "these options do not add its folder");
      submit(std::move(Found));
    }
  }

private:
  /// A caller that does not know of the temporary file does not make up for it.
  static bool isFromCaller(const Object &List, const State &S) {
    return !List.SameAs || S.info(List.SameAs).From == Origin::Argument;
  }

  std::vector<std::tuple<Handle, ApiCall, State>> Compiles;
  Symbol CallersName = NoSymbol;
  const ir::Op *Redirect = nullptr;
};

} // namespace

std::unique_ptr<Check> makeTempNameIncludes(const Context &Given) {
  return std::make_unique<TempNameIncludes>(Given);
}

} // namespace cujit::checks
