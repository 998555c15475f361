#include "tools/audit/Helpers.h"

namespace cujit::audit {

/// Twice what one check may consult.
static constexpr size_t MostKept = 24;
static constexpr size_t MostOperations = 200'000;

Helpers::Lowered Helpers::get(const std::string &Key,
                              llvm::function_ref<Lowered()> Lower) {
  const auto Known =
      llvm::find_if(Kept, [&](const Entry &Each) { return Each.Key == Key; });
  if (Known != Kept.end()) {
    Kept.splice(Kept.begin(), Kept, Known);
    files::Footprint::noteAll(Known->Answers);
    return Known->Unit;
  }
  files::Footprint Asked;
  Lowered Unit = Lower();
  size_t Size = 0;
  if (Unit)
    for (const ir::Function &Each : Unit->functions())
      Size += Each.Size;
  Kept.push_front({Key, Unit, Size, std::move(Asked.Answers)});
  size_t Count = 0;
  size_t Total = 0;
  Kept.remove_if([&](const Entry &Each) {
    Total += Each.Size;
    return ++Count > MostKept || Total > MostOperations;
  });
  return Unit;
}

void Helpers::forget(llvm::StringRef Path) {
  Kept.remove_if([&](const Entry &Each) {
    return llvm::any_of(
        std::array{files::Question::Text, files::Question::Type},
        [&](files::Question What) {
          return Each.Answers.contains(files::Footprint::keyOf(What, Path));
        });
  });
}

} // namespace cujit::audit
