#include "lib/fix/Planner.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using llvm::StringRef;

namespace cujit::fix {
namespace {

/// Findings whose changes touch each other, and so share one fix.
struct Group {
  StringRef Path;
  std::vector<Finding *> Members;
  std::vector<Kind> Kinds;
  std::vector<Change> Changes;
};

struct KindInfo {
  StringRef Name;
  StringRef Title;
};

} // namespace

static const KindInfo &describe(Kind Which) {
  static constexpr KindInfo All[] = {
#define CUJIT_FIX(Enumerator, Name, Languages, Title) {Name, Title},
#include "lib/fix/Kinds.def"
  };
  return All[static_cast<size_t>(Which)];
}

template <typename Element>
static void addNew(std::vector<Element> &To, const std::vector<Element> &From) {
  for (const Element &Each : From)
    if (!llvm::is_contained(To, Each))
      To.push_back(Each);
}

static bool touch(const Change &A, const Change &B) {
  return A.Begin <= B.End && B.Begin <= A.End;
}

static bool isInside(const Change &Inner, const Change &Guard) {
  return Guard.Shape == Change::Guard && Inner.Shape == Change::Replace &&
         Guard.Begin <= Inner.Begin && Inner.End <= Guard.End;
}

static bool collide(const Change &A, const Change &B) {
  return !(A == B) && A.Begin < B.End && B.Begin < A.End && !isInside(A, B) &&
         !isInside(B, A);
}

static bool anyPair(const Group &A, const Group &B,
                    bool (*Test)(const Change &, const Change &)) {
  return A.Path == B.Path && llvm::any_of(A.Changes, [&](const Change &X) {
           return llvm::any_of(B.Changes,
                               [&](const Change &Y) { return Test(X, Y); });
         });
}

static llvm::Expected<Group> spell(Rewriter &Language, const Request &Asked) {
  Group Made;
  Made.Members.push_back(Asked.Target);
  for (const Repair &Each : Asked.Repairs) {
    llvm::Expected<Rewrite> Spelt = Language.spell(Each);
    if (!Spelt)
      return Spelt.takeError();
    const Group Next{Spelt->Path, {}, {Spelt->Done}, Spelt->Changes};
    // One destroy is plainly right where several are a matter of design.
    const bool IsSecondDestroy = Each.What == Kind::AddDestroy &&
                                 !Made.Changes.empty() &&
                                 Made.Changes != Next.Changes;
    if ((!Made.Path.empty() && Made.Path != Next.Path) ||
        anyPair(Made, Next, collide) || IsSecondDestroy)
      return llvm::createStringError("different paths need different rewrites");
    Made.Path = Next.Path;
    addNew(Made.Kinds, Next.Kinds);
    addNew(Made.Changes, Next.Changes);
  }
  return Made;
}

static void sortByPlace(std::vector<Change> &Changes) {
  llvm::stable_sort(Changes, [](const Change &A, const Change &B) {
    return std::tie(A.Begin, A.End, A.Shape) <
           std::tie(B.Begin, B.End, B.Shape);
  });
}

/// The guarded text, with the changes inside it made and its lines indented.
static std::string applyGuard(StringRef Text, const Change &Guard,
                              const std::vector<Change> &All) {
  std::string Body;
  unsigned Done = Guard.Begin;
  for (const Change &Each : All) {
    if (!isInside(Each, Guard))
      continue;
    Body += Text.slice(Done, Each.Begin).str() + Each.Text;
    Done = Each.End;
  }
  Body += Text.slice(Done, Guard.End);
  std::string Result = Guard.Text;
  for (const auto &[Index, C] : llvm::enumerate(Body)) {
    Result += C;
    if (C == '\n' && Index + 1 < Body.size() && Body[Index + 1] != '\n' &&
        Body[Index + 1] != '\r')
      Result += Guard.Indent;
  }
  return Result + Guard.Closing;
}

/// Plain replacements, of which no two touch.
static std::vector<Change> flatten(StringRef Text,
                                   std::vector<Change> Changes) {
  sortByPlace(Changes);
  std::vector<Change> Flat;
  for (const Change &Each : Changes) {
    if (llvm::any_of(Changes, [&](const Change &Guard) {
          return isInside(Each, Guard);
        }))
      continue;
    const std::string New = Each.Shape == Change::Guard
                                ? applyGuard(Text, Each, Changes)
                                : Each.Text;
    if (Flat.empty() || Flat.back().End != Each.Begin)
      Flat.push_back({Change::Replace, Each.Begin, Each.Begin});
    Flat.back().End = Each.End;
    Flat.back().Text += New;
  }
  return Flat;
}

/// A last defence against rewrites that are each right, but wrong together.
static bool keepsBrackets(StringRef Text, llvm::ArrayRef<Change> Flat) {
  return llvm::all_of(
      llvm::ArrayRef<StringRef>{"()", "[]", "{}"}, [&](StringRef Pair) {
        size_t Opened = 0;
        size_t Closed = 0;
        for (const Change &Each : Flat) {
          const StringRef Old = Text.slice(Each.Begin, Each.End);
          Opened += StringRef(Each.Text).count(Pair[0]) + Old.count(Pair[1]);
          Closed += StringRef(Each.Text).count(Pair[1]) + Old.count(Pair[0]);
        }
        return Opened == Closed;
      });
}

static void attach(Rewriter &Language, const Group &Planned) {
  Fix Shared;
  for (const Kind Each : Planned.Kinds) {
    Shared.Kinds.push_back(describe(Each).Name.str());
    std::string Title = describe(Each).Title.str();
    if (!Shared.Title.empty())
      Title =
          ", and " + std::string(1, llvm::toLower(Title[0])) + Title.substr(1);
    Shared.Title += Title;
  }
  const StringRef Text = Language.text(Planned.Path);
  const std::vector<Change> Flat = flatten(Text, Planned.Changes);
  if (!keepsBrackets(Text, Flat)) {
    for (Finding *Member : Planned.Members)
      Member->WhyNoFix = "another fix changes the same text";
    return;
  }
  bool Fits = true;
  for (const Change &Each : Flat) {
    std::optional<Edit> InFile =
        Language.fileEdit({Planned.Path, Each.Begin, Each.End}, Each.Text);
    Fits &= InFile.has_value();
    if (InFile)
      Shared.Edits.push_back(std::move(*InFile));
  }
  for (Finding *Member : Planned.Members) {
    if (Fits)
      Member->Repair = Shared;
    else
      Member->WhyNoFix = "the rewrite would span cells or touch a magic";
  }
}

/// The pages of text that a group touches. Only groups that share one can meet.
static std::set<unsigned> pagesOf(const Group &Planned) {
  constexpr unsigned PageSize = 1024;
  std::set<unsigned> Pages;
  for (const Change &Each : Planned.Changes)
    for (unsigned Page = Each.Begin / PageSize; Page <= Each.End / PageSize;
         ++Page)
      Pages.insert(Page);
  return Pages;
}

/// A buffer's old contents can be dropped only if that holds on every path.
static void agreeOnContents(std::vector<Request> &Requests) {
  llvm::DenseSet<std::pair<StringRef, unsigned>> Kept;
  for (const Request &Asked : Requests)
    for (const Repair &Each : Asked.Repairs)
      if (Each.What == Kind::WritableBytes && !Each.Exact)
        Kept.insert({Each.Made.Path, Each.Made.Begin});
  for (Request &Asked : Requests)
    for (Repair &Each : Asked.Repairs)
      if (Each.What == Kind::WritableBytes &&
          Kept.contains({Each.Made.Path, Each.Made.Begin}))
        Each.Exact = false;
}

void plan(Rewriter &Language, llvm::ArrayRef<Request> Requests) {
  std::vector<Request> Ordered(Requests.begin(), Requests.end());
  llvm::stable_sort(Ordered, [](const Request &A, const Request &B) {
    return A.Repairs[0].What < B.Repairs[0].What;
  });
  agreeOnContents(Ordered);
  std::vector<Group> Groups;
  std::map<unsigned, std::vector<size_t>> ByPage;
  for (const Request &Asked : Ordered) {
    llvm::Expected<Group> New = spell(Language, Asked);
    if (!New) {
      Asked.Target->WhyNoFix = llvm::toString(New.takeError());
      continue;
    }
    std::set<size_t> Near;
    for (const unsigned Page : pagesOf(*New))
      Near.insert(ByPage[Page].begin(), ByPage[Page].end());
    if (llvm::any_of(Near, [&](size_t Old) {
          return anyPair(Groups[Old], *New, collide);
        })) {
      Asked.Target->WhyNoFix = "another fix changes the same text";
      continue;
    }
    Group Merged{New->Path, {}, {}, {}};
    auto Absorb = [&](const Group &Part) {
      addNew(Merged.Members, Part.Members);
      addNew(Merged.Kinds, Part.Kinds);
      addNew(Merged.Changes, Part.Changes);
    };
    for (const size_t Old : Near)
      if (anyPair(Groups[Old], *New, touch))
        Absorb(std::exchange(Groups[Old], {}));
    Absorb(*New);
    for (const unsigned Page : pagesOf(Merged))
      ByPage[Page].push_back(Groups.size());
    Groups.push_back(std::move(Merged));
  }
  for (const Group &Planned : Groups)
    if (!Planned.Members.empty())
      attach(Language, Planned);
}

} // namespace cujit::fix
