// A temporary path replaces the caller's program name, and its folder is lost.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class TempNameIncludes : public Check {
public:
  using Check::Check;

  void onReplace(const Value &Old, const Value &, const ir::Op &At,
                 PathView Here) override {
    if (const FileName Name = fileNameOf(Old, Here); Name.IsArgument) {
      CallersName = Name.Id;
      Redirect = &At;
    }
  }

  void onCall(const ApiCall &Call, PathView Here) override {
    const Handle *H = handleOf(Call, Here);
    if (Call.Fn->Does != api::Action::Compile || !H)
      return;
    const FileName Name = fileNameOf(H->Name, Here);
    if (Name.IsArgument)
      CallersName = Name.Id;
    const auto Source = sourceOfOptions(Call, Here);
    if (!Name.IsTemporary || !H->MayInclude || !Call.Options ||
        (Source && Source->HasUnseenOnes) ||
        llvm::any_of(Call.Options->Known, [&](const Option &Each) {
          return mayIncludeWorkingFolder(Each, Here);
        }))
      return;
    Compiles.emplace_back(
        Call, warning(H->CreatedAt, Here,
                      "a temporary path replaces the caller's program name, so "
                      "#include \"x.h\" no longer looks beside the caller's "
                      "file; pass that file's folder with --include-path"));
  }

  void onEnd(bool) override {
    auto MayAddFolder = [&](const Option &Each) {
      return llvm::is_contained(Each.Sources, CallersName);
    };
    for (auto &[Call, Found] : Compiles)
      if (CallersName && llvm::none_of(Call.Options->Known, MayAddFolder))
        submit(Found.note(Redirect, "the name is replaced here")
                   .note(Call.At.At, "these options do not add its folder"));
  }

private:
  std::vector<std::pair<ApiCall, Draft>> Compiles;
  Symbol CallersName = NoSymbol;
  const ir::Op *Redirect = nullptr;
};

} // namespace

std::unique_ptr<Check> makeTempNameIncludes(const Setup &Given) {
  return makeCheck<TempNameIncludes>(Given);
}

} // namespace cujit::checks
