// A source is read once for each way that its open conditions can go, and a
// lookup keeps what those readings agree on.
#include "lib/kernel/Signature.h"
#include "lib/kernel/Lookup.h"
#include "llvm/Support/thread.h"
#include <deque>
#include <list>
#include <set>

using llvm::StringRef;

namespace cujit::kernel {
namespace {

struct Readings {
  std::deque<Variant> Variants;
  /// Each condition went both ways, but not in every combination.
  bool IsPartial = false;
  std::string WhyNone;
  Prober Types;
};

} // namespace

static bool canMatter(const Condition &Open, const Outline &Declared) {
  const auto IsBefore = [&](const Gap &Each) {
    return Each.NextToken <= Open.NextToken;
  };
  const auto IsAround = [&](std::pair<size_t, size_t> Body) {
    return Body.first < Open.NextToken && Open.NextToken <= Body.second;
  };
  return (Open.IsOpen || llvm::any_of(Declared.Gaps, IsBefore)) &&
         (Open.MayDefineMacros || llvm::none_of(Declared.Bodies, IsAround));
}

static void readAllWays(const Source &From, Readings &Result) {
  constexpr size_t MostCombinations = 32;
  constexpr size_t MostReadings = 128;
  constexpr size_t MostTokens = 2'000'000;
  const Predefined Given = predefinedFor(From);
  std::deque<Choices> Work(1);
  std::set<Place> Turned;
  size_t Combinations = 0;
  size_t TokenCount = 0;
  for (size_t Count = 0; !Work.empty(); ++Count, Work.pop_front()) {
    Variant &Read = Result.Variants.emplace_back();
    Read.Code = preprocess(From, Given, Work.front());
    TokenCount += Read.Code.All.size();
    if (Read.Code.IsTooLarge || Count == MostReadings ||
        TokenCount > MostTokens) {
      Result.WhyNone = Read.Code.IsTooLarge
                           ? "the source is too large"
                           : "too many of the source's #if lines are undecided";
      Result.Variants.clear();
      return;
    }
    Read.Declared = outline(Read.Code, From.HasCLinkage);
    // Earlier ones are settled, so that no combination comes twice.
    const Choices &Chosen = Work.front();
    Choices Settled = Chosen;
    for (const Condition &Each : Read.Code.Conditions) {
      if (Settled.count(Each.At) || !canMatter(Each, Read.Declared))
        continue;
      if (Turned.insert(Each.At).second || ++Combinations <= MostCombinations) {
        Choices Other = Result.IsPartial ? Chosen : Settled;
        Other[Each.At] = !Each.WasTrue;
        Work.push_back(std::move(Other));
      } else {
        Result.IsPartial = true;
      }
      Settled[Each.At] = Each.WasTrue;
    }
    if (Read.Code.HasErrorDirective)
      Result.Variants.pop_back();
  }
  if (Result.Variants.empty())
    Result.WhyNone = "the source reaches an #error";
}

static Resolution resolveIn(Readings &Read, const Source &From, StringRef Name,
                            NamedBy How) {
  if (Read.Variants.empty())
    return unknownBecause(Read.WhyNone);
  constexpr const char *Undecided = "it depends on an #if that is undecided";
  std::vector<Resolution> Each;
  std::optional<Resolution> Found;
  std::set<StringRef> GapsWhereFound;
  for (const Variant &In : Read.Variants) {
    const Resolution &One =
        Each.emplace_back(lookUp(From, In, Name, How, Read.Types));
    if (One.Is != Resolution::Found)
      continue;
    for (const Gap &Unseen : In.Declared.Gaps)
      GapsWhereFound.insert(Unseen.What);
    if (Found)
      keepCommon(*Found->Kernel, *One.Kernel, Undecided);
    else
      Found = One;
  }

  // Where the lookup fails nothing is launched, unless another kernel of that
  // name takes the place of this one.
  if (Found) {
    for (const auto &[In, One] : llvm::zip(Read.Variants, Each)) {
      if (One.Is == Resolution::Unknown && One.Kernel)
        keepCommon(*Found->Kernel, *One.Kernel, Undecided);
      for (const Gap &Unseen : In.Declared.Gaps)
        if (!GapsWhereFound.count(Unseen.What))
          return unknownBecause("the name may come from " + Unseen.What);
    }
    return std::move(*Found);
  }
  for (Resolution &One : Each)
    if (One.Is == Resolution::Unknown)
      return std::move(One);
  if (Read.IsPartial || llvm::any_of(Each, [&](const Resolution &One) {
        return One.Is != Each[0].Is;
      }))
    return unknownBecause(Undecided);
  return std::move(Each[0]);
}

/// All that the tokens depend on; not where the text was written.
static std::string keyOf(const Source &From) {
  std::string Key = {char(From.ReadBy), char(From.HasCLinkage),
                     char(From.Options.Complete)};
  const auto Add = [&](char Kind, const std::string &Part) {
    Key += Kind + std::to_string(Part.size()) + ':' + Part;
  };
  Add('c', From.Code.Characters);
  for (const std::string &Option : From.Options.Known)
    Add('o', Option);
  for (const auto &[Name, Header] : From.Headers) {
    Add('n', Name);
    Add('h', Header.Characters);
  }
  return Key;
}

struct Reader::Cache {
  /// The most recently used is first.
  std::list<std::pair<std::string, Readings>> Sources;
};

Reader::Reader() : Kept(std::make_unique<Cache>()) {}
Reader::~Reader() = default;

Resolution Reader::resolve(const Source &From, StringRef Name, NamedBy How) {
  constexpr size_t MostSources = 16;
  auto &Sources = Kept->Sources;
  std::string Key = keyOf(From);
  const auto Known = llvm::find_if(
      Sources, [&](const auto &Each) { return Each.first == Key; });
  const bool IsNew = Known == Sources.end();
  if (IsNew)
    Sources.emplace_front().first = std::move(Key);
  else
    Sources.splice(Sources.begin(), Sources, Known);
  if (Sources.size() > MostSources)
    Sources.pop_back();

  // Clang recurses as deeply as the text nests.
  constexpr std::optional<unsigned> StackSize = 64U << 20;
  Resolution Result;
  llvm::thread(StackSize, [&] {
    if (IsNew)
      readAllWays(From, Sources.front().second);
    Result = resolveIn(Sources.front().second, From, Name, How);
  }).join();
  return Result;
}

} // namespace cujit::kernel
