#include "lib/fix/Planner.h"
#include "lib/fix/rewrites/Rewrites.h"

using llvm::StringRef;

namespace cujit::fix {
namespace {
struct KindInfo {
  StringRef Name;
  StringRef Title;
  StringRef ByHand;
};
} // namespace

static constexpr KindInfo Kinds[] = {
#define CUJIT_FIX(Enumerator, Name, Languages, Title, ByHand)                  \
  {Name, Title, ByHand},
#include "lib/fix/Kinds.def"
};

static constexpr StringRef Disagreement =
    "its paths need different rewrites of the same text";

static const KindInfo &describe(Kind Which) {
  return Kinds[static_cast<size_t>(Which)];
}

unsigned rankOf(const Fix &Proposal) {
  return llvm::find_if(Kinds,
                       [&](const KindInfo &Each) {
                         return Each.Name == Proposal.Kinds.front();
                       }) -
         Kinds;
}

static std::string withAdvice(StringRef Reason, const KindInfo &Withheld) {
  return (Reason + "; by hand, " + Withheld.ByHand).str();
}

std::string withAdvice(StringRef Reason, const Fix &Withheld) {
  return withAdvice(Reason, Kinds[rankOf(Withheld)]);
}

/// Joins the changes that touch. False if any overlap.
static bool flatten(std::vector<Change> &Changes) {
  llvm::stable_sort(Changes, [](const Change &A, const Change &B) {
    return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
  });
  std::vector<Change> Flat;
  for (const Change &Each : Changes) {
    if (!Flat.empty() && Each.Begin < Flat.back().End)
      return false;
    if (Flat.empty() || Flat.back().End != Each.Begin)
      Flat.push_back({{Each.Begin, Each.Begin}, ""});
    Flat.back().End = Each.End;
    Flat.back().Text += Each.Text;
  }
  Changes = std::move(Flat);
  return true;
}

/// Clang widens a pure removal over white space, but not a replacement.
static void anchorRemovals(std::vector<Change> &Changes, StringRef Text) {
  for (Change &Each : Changes)
    if (Each.Text.empty() && Each.Begin > 0)
      Each.Text = Text[--Each.Begin];
  flatten(Changes);
}

/// Of one buffer, only what holds on all its paths may be relied on.
static Repair agreed(Repair One, llvm::ArrayRef<Repair> All) {
  if (auto *Own = std::get_if<WritableBytes>(&One))
    for (const Repair &Each : All)
      if (const auto *Other = std::get_if<WritableBytes>(&Each);
          Other && Other->Made == Own->Made) {
        Own->FilledWhole &= Other->FilledWhole;
        Own->Zeroed &= Other->Zeroed;
      }
  return One;
}

static bool startAlike(llvm::ArrayRef<Change> Some,
                       llvm::ArrayRef<Change> Others) {
  return llvm::any_of(Some, [&](const Change &A) {
    return llvm::any_of(Others,
                        [&](const Change &B) { return A.Begin == B.Begin; });
  });
}

void propose(Source &Code, llvm::ArrayRef<Repair> Repairs, Finding &Found) {
  Kind Done = std::visit([](const auto &R) { return R.Does; }, Repairs[0]);
  auto Withhold = [&](StringRef Reason) {
    Found.WhyNoFix = withAdvice(Reason, describe(Done));
  };
  std::vector<Change> Changes;
  const Outline *File = nullptr;
  for (const Repair &Each : Repairs) {
    Editor E(Code, std::visit([](const auto &R) { return R.Does; }, Each));
    if (!std::visit([&](const auto &R) { return spell(E, R); },
                    agreed(Each, Repairs)))
      return Withhold(E.Refusal.empty()
                          ? "the code is in a form that no rewrite knows"
                          : E.Refusal);
    if (File && File != &E.file())
      return Withhold("its paths need rewrites in different files");
    File = &E.file();
    Done = E.Done;
    llvm::erase_if(E.Changes, [&](const Change &New) {
      return llvm::is_contained(Changes, New);
    });
    if (startAlike(Changes, E.Changes))
      return Withhold(Disagreement);
    llvm::append_range(Changes, E.Changes);
  }
  if (!flatten(Changes))
    return Withhold(Disagreement);
  if (Code.edition() < Edition::Python)
    anchorRemovals(Changes, File->Text);
  Fix Proposal{describe(Done).Title.str(), {describe(Done).Name.str()}, {}};
  for (const Change &Each : Changes) {
    std::optional<Edit> InFile =
        Code.fileEdit({File->Path, Each.Begin, Each.End}, Each.Text);
    if (!InFile)
      return Withhold("the rewrite would span cells or touch a magic");
    Proposal.Edits.push_back(std::move(*InFile));
  }
  Found.Repair = std::move(Proposal);
}

} // namespace cujit::fix
