#include "tools/audit/CxxFile.h"
#include "lib/api/NameParts.h"
#include "tools/audit/CxxInput.h"
#include "tools/audit/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <ctime>
#include <deque>

using cujit::cxx::Mention;
using llvm::Expected;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cujit::audit {

static constexpr unsigned MostConfigurations = 16;
static constexpr size_t MostRoutes = 2;
static constexpr size_t MostIncluders = 24;

CxxFile::CxxFile(SharedInputs &Shared, std::string Path,
                 const std::string &Text, const api::Recognizer &Names,
                 llvm::ArrayRef<std::string> Wanted)
    : Shared(Shared), Path(std::move(Path)), Names(Names), Wanted(Wanted),
      Tokens(cxx::TokenScan::of(Text, Names, Wanted)),
      ConfiguresLibrary(StringRef(Text).contains("_GLIBCXX_")) {}

cxx::Input CxxFile::inputFor(const std::string &File) {
  cxx::Input Result = audit::inputFor(Shared, File, Tokens);
  Result.UsePrelude = !ConfiguresLibrary;
  Result.Names = &Names;
  Result.Wanted = Wanted;
  Result.Checked = Path;
  return Result;
}

std::vector<CxxFile::Step> CxxFile::includersOf(const std::string &Header) {
  Project &Tree = Shared.projectOf(Path);
  std::vector<Step> Result;
  for (const std::string &File :
       Tree.filesNaming(path::filename(Header), Header, /*InPython=*/false)) {
    const auto Text = llvm::expectedToOptional(Shared.read(File));
    cxx::TokenScan Contents = cxx::TokenScan::of(Text.value_or(""), Names);
    const auto Line = llvm::find_if(Contents.Includes, [&](const auto &Entry) {
      const std::string Beside = joinPath(path::parent_path(File), Entry.Name);
      return path::filename(Entry.Name) == path::filename(Header) &&
             Header == (fileExists(Beside) ? absolutePath(Beside)
                                           : Tree.findHeader(Entry.Name, File));
    });
    if (Line != Contents.Includes.end())
      Result.push_back({File, std::move(Contents.Arms), Line->Where});
    if (Result.size() == MostIncluders)
      break;
  }
  return Result;
}

/// Source files come first; a header serves if nothing includes it.
std::vector<CxxFile::Route> CxxFile::routesThroughIncluders() {
  std::vector<std::vector<Step>> Sources;
  std::vector<std::vector<Step>> TopHeaders;
  std::deque<std::vector<Step>> Chains(1);
  std::set<std::string> Seen = {Path};
  for (size_t Searches = 0;
       !Chains.empty() && Sources.empty() && Searches < MostIncluders;
       ++Searches, Chains.pop_front()) {
    const std::vector<Step> Chain = Chains.front();
    const std::vector<Step> Above =
        includersOf(Chain.empty() ? Path : Chain.front().Path);
    if (Above.empty() && !Chain.empty())
      TopHeaders.push_back(Chain);
    for (const Step &Includer : Above) {
      if (!Seen.insert(Includer.Path).second)
        continue;
      std::vector<Step> Longer = Chain;
      Longer.insert(Longer.begin(), Includer);
      if (languageOf(Includer.Path) == Language::Header)
        Chains.push_back(std::move(Longer));
      else
        Sources.push_back(std::move(Longer));
    }
  }
  llvm::append_range(Sources, TopHeaders);
  Sources.resize(std::min(Sources.size(), MostRoutes));
  std::vector<Route> Routes;
  for (std::vector<Step> &Chain : Sources) {
    cxx::Input Main = inputFor(Chain.front().Path);
    Routes.push_back({std::move(Main), std::move(Chain)});
  }
  return Routes;
}

std::vector<const Mention *> CxxFile::targets() const {
  const bool HasCalls = llvm::any_of(Tokens.Mentions, [](const Mention &Use) {
    return Use.What <= Mention::Call;
  });
  std::vector<const Mention *> Result;
  for (const Mention &Use : Tokens.Mentions)
    if (Use.What <= Mention::Call ||
        (Use.What == Mention::Name && Use.Api && Use.Api->Fetches) ||
        (Use.What == Mention::Option && HasCalls))
      Result.push_back(&Use);
  llvm::stable_sort(Result, [](const Mention *Left, const Mention *Right) {
    return Left->What < Right->What;
  });
  return Result;
}

Expected<CxxFile::Parsed> CxxFile::parseOnce(const cxx::Input &Main) {
  Expected<Parsed> File = cxx::parse(Main, Shared.environment());
  if (File && Shared.options().DumpIr) {
    llvm::errs() << "; parsed " << Main.Path;
    for (const std::string &Header : Main.Preincludes)
      llvm::errs() << " <" << Header << '>';
    for (const auto &[Name, Pin] : Main.Macros)
      llvm::errs() << ' ' << (Pin.Is == cxx::MacroValue::Undefined ? "!" : "")
                   << Name << '=' << Pin.Value;
    llvm::errs() << '\n';
    (*File)->printProblems(llvm::errs());
  }
  return File;
}

/// Adds the macros that take the arms around \p Where. False if none would.
static bool pinArms(const cxx::ParsedFile &Earlier, StringRef File,
                    llvm::ArrayRef<cxx::Arm> Arms, cxx::Place Where,
                    cxx::Pins &Macros) {
  const std::optional<cxx::Pins> Changes =
      cxx::pinsToReach(Arms, Where.InArm, [&](StringRef Name, unsigned Offset) {
        return Earlier.macroAt(Name, File, Offset);
      });
  for (const auto &[Name, Pin] : Changes.value_or(cxx::Pins()))
    Macros[Name] = Pin;
  return Changes && !Changes->empty();
}

/// Adds the macros under which a header defines a class that this file needs.
void CxxFile::pinSkippedClass(const cxx::ParsedFile &Earlier,
                              cxx::Pins &Macros) {
  const auto Class = Earlier.skippedClass(Path);
  if (!Class)
    return;
  const std::string Header = absolutePath(Class->Path);
  const cxx::TokenScan Contents = cxx::TokenScan::of(
      llvm::expectedToOptional(Shared.read(Header)).value_or(""), Names,
      Class->Name);
  for (const Mention &Use : Contents.Mentions)
    if (Use.What == Mention::Wanted &&
        !Earlier.reached(Header, Use.Where.Offset) &&
        pinArms(Earlier, Header, Contents.Arms, Use.Where, Macros))
      return;
}

/// Tries again with the declarations that were missing, or without the standard
/// prelude if it may clash, and keeps the change if it did no harm.
Expected<CxxFile::Parsed> CxxFile::parseMended(cxx::Input &Main) {
  Expected<Parsed> First = parseOnce(Main);
  if (!First || (*First)->errorsIn(Path) == 0)
    return First;
  cxx::Input Mended = Main;
  Mended.Preincludes.insert((*First)->missingDeclarations().begin(),
                            (*First)->missingDeclarations().end());
  if (Main.Language != cxx::Dialect::C && (*First)->clashesIn(Path) > 0)
    Mended.UsePrelude = false;
  for (const cxx::MacroHead &Head : Tokens.Heads)
    if ((*First)->errorsIn(Path, Head.Begin, Head.End) > 0)
      Mended.Macros[Head.Name] = {cxx::MacroValue::Head};
  for (const cxx::MacroHead &Word : Tokens.Decorations)
    if ((*First)->errorsIn(Path, Word.Begin, Word.End) > 0 &&
        (*First)->isUnknownWord(Word.Name))
      Mended.Macros.try_emplace(Word.Name,
                                cxx::MacroValue{cxx::MacroValue::Empty});
  pinSkippedClass(**First, Mended.Macros);
  // What the blocks then lack is found on the next parse.
  if (Mended.Macros.size() > Main.Macros.size()) {
    Main.Macros = std::move(Mended.Macros);
    First->reset();
    return parseMended(Main);
  }
  const bool Adds = Mended.Preincludes != Main.Preincludes;
  if ((!Adds && Mended.UsePrelude == Main.UsePrelude) ||
      !TriedMends.emplace(Main.Path, Mended.Preincludes, Mended.UsePrelude)
           .second)
    return First;
  // Two parses at once would double the memory, and harm is rare.
  const size_t Clashes = (*First)->clashes();
  First->reset();
  Expected<Parsed> Second = parseOnce(Mended);
  if (Second && (*Second)->clashes() >= Clashes + Adds) {
    Second->reset();
    return parseOnce(Main);
  }
  Main = std::move(Mended);
  return Second;
}

/// An arm may define or include what decides the next, so this can take turns.
Expected<CxxFile::Parsed> CxxFile::reach(Route &Way, const cxx::Place *Target) {
  std::vector<Step> Steps = Way.Includes;
  if (Target)
    Steps.push_back({Path, Tokens.Arms, *Target});
  for (size_t Turn = 0;; ++Turn) {
    Expected<Parsed> File = parseMended(Way.Main);
    if (!File)
      return File;
    const auto Missed = llvm::find_if(Steps, [&](const Step &Next) {
      return !(*File)->reached(Next.Path, Next.Where.Offset);
    });
    if (Missed == Steps.end() || Turn > Steps.size() ||
        !pinArms(**File, Missed->Path, Missed->Arms, Missed->Where,
                 Way.Main.Macros))
      return File;
  }
}

Expected<CxxFile::Parsed> CxxFile::chooseRoute(Route &Way,
                                               const cxx::Place *Target) {
  const bool IsHeader = languageOf(Path) == Language::Header;
  // A fix for a header that C code includes must be C.
  const bool MayBeC = IsHeader && StringRef(Path).ends_with_insensitive(".h") &&
                      !Tokens.UsesCxx && !Tokens.UsesCuda;
  std::vector<Route> Others;
  if (MayBeC)
    Others = routesThroughIncluders();
  if (llvm::any_of(Others, [](const Route &Other) {
        return Other.Main.Language == cxx::Dialect::C;
      }))
    Way.Main.Language = cxx::Dialect::C;

  auto Faults = [&](const Parsed &File) {
    return std::make_pair(!File->reached(Path, Target ? Target->Offset : 0),
                          File->errorsIn(Path));
  };
  Expected<Parsed> Best = reach(Way, Target);
  if (!Best || !IsHeader || Faults(*Best).second == 0)
    return Best;
  if (IsOnlyConsulted && !Faults(*Best).first)
    return Best;
  if (!MayBeC) {
    Others = routesThroughIncluders();
  } else if (Others.empty()) {
    Others.push_back({inputFor(Path), {}});
    Others.back().Main.Language = cxx::Dialect::C;
  }
  for (Route &Other : Others) {
    Other.Main.Macros = Way.Main.Macros;
    std::optional<Parsed> File = llvm::expectedToOptional(reach(Other, Target));
    if (!File || Faults(*File) >= Faults(*Best))
      break;
    *Best = std::move(*File);
    Way = std::move(Other);
    if (Faults(*Best).second == 0)
      break;
  }
  return Best;
}

void CxxFile::record(const cxx::ParsedFile &File) {
  HadErrors |= File.errorsIn(Path) > 0;
  for (const Mention &Use : Tokens.Lookalikes)
    if (File.isUndeclared(Use.Spelling))
      Undeclared.insert(Use.Spelling);
  std::map<int, bool> ArmIsTaken;
  for (const Mention &Use : Tokens.Mentions) {
    // Only a name in capitals is taken for a macro from a missing header.
    if (!Use.GivenTo.empty() && llvm::none_of(Use.GivenTo, llvm::isLower) &&
        File.isUnknownWord(Use.GivenTo))
      Undeclared.insert(Use.GivenTo);
    const auto [Taken, IsNew] = ArmIsTaken.try_emplace(Use.Where.InArm);
    if (IsNew)
      Taken->second = File.reached(Path, Use.Where.Offset);
    if (Taken->second)
      Reached.insert(Use.Where.InArm);
  }
}

llvm::Error
CxxFile::parseEachArm(llvm::function_ref<bool(const cxx::ParsedFile &)> Visit) {
  const std::clock_t Start = std::clock();
  const std::vector<const Mention *> Targets = targets();
  // The first parse aims at the least conditional of the targets that matter
  // most, so that a file wholly inside one #if is not analysed while empty.
  const Mention *First = Targets.empty() ? nullptr : Targets.front();
  for (const Mention *Use : Targets)
    if (Use->What <= std::max(First->What, Mention::Call) &&
        (First->What != Mention::Wanted || Use->What == Mention::Wanted) &&
        Use->Where.InArm < First->Where.InArm)
      First = Use;

  Route Way = {inputFor(Path), {}};
  Expected<Parsed> Base = chooseRoute(Way, First ? &First->Where : nullptr);
  if (!Base)
    return Base.takeError();
  record(**Base);
  if (!Visit(**Base))
    return llvm::Error::success();

  std::vector<std::pair<const Mention *, cxx::Pins>> Variants;
  std::set<int> Planned = Reached;
  for (const Mention *Use : Targets) {
    cxx::Pins Macros = Way.Main.Macros;
    if (Planned.insert(Use->Where.InArm).second &&
        pinArms(**Base, Path, Tokens.Arms, Use->Where, Macros))
      Variants.emplace_back(Use, std::move(Macros));
  }
  Base->reset();

  unsigned Configurations = 1;
  for (auto &[Use, Macros] : Variants) {
    if (Reached.count(Use->Where.InArm))
      continue;
    // Stopping early keeps what the parses so far have found.
    const bool IsLate =
        std::clock() - Start >
        Shared.options().TimeLimit.count() * CLOCKS_PER_SEC * 2 / 3;
    HitLimit = IsLate || ++Configurations > MostConfigurations;
    if (IsLate)
      return llvm::createStringError(
          "some #if arms were not checked, for want of time; see --timeout");
    if (HitLimit)
      break;
    Route Variant = Way;
    Variant.Main.Macros = std::move(Macros);
    Expected<Parsed> File = reach(Variant, &Use->Where);
    if (!File)
      return File.takeError();
    record(**File);
    if (!Visit(**File))
      break;
  }
  return llvm::Error::success();
}

std::vector<Site>
CxxFile::retrievalSites(const llvm::StringSet<> &Called) const {
  auto ReasonFor = [&](const Mention &Use) -> std::string {
    if (!Reached.count(Use.Where.InArm))
      return HitLimit ? "the limit of time or of " +
                            std::to_string(MostConfigurations) +
                            " #if arms came first"
                      : "it lies in an #if arm that no macros switch on";
    if (!Use.InMacro.empty())
      return "no use of the macro '" + Use.InMacro + "' was analysed";
    return HadErrors ? "the code around it does not parse"
                     : "it lies in code that is not analysed";
  };
  std::vector<Site> Sites;
  auto Add = [&](const Mention &Use, StringRef Name, std::string Reason) {
    const unsigned End = Use.Where.Offset + Use.Spelling.size();
    Sites.push_back({Name.str(),
                     {Path, Use.Where.Offset, End},
                     Verdict::Unknown,
                     std::move(Reason),
                     /*Provisional=*/true});
  };
  for (const Mention &Use : Tokens.Mentions)
    if (Use.What == Mention::Retrieval)
      Add(Use, Use.Api->Name, ReasonFor(Use));
  for (const Mention &Use : Tokens.Mentions)
    if (Use.IsValue && Use.Api->Does == api::Action::Retrieve &&
        !Called.contains(Use.Api->Name))
      Add(Use, Use.Api->Name,
          "it is used as a value, and no call of that was followed");
  for (const Mention &Use : Tokens.Mentions) {
    if (Use.Pattern.empty() || llvm::any_of(Called.keys(), [&](StringRef Name) {
          return api::fitsPattern(Name, Use.Pattern);
        }))
      continue;
    if (Use.GivenTo.empty())
      Add(Use, Use.Pattern, ReasonFor(Use));
    else if (Undeclared.count(Use.GivenTo))
      Add(Use, Use.Pattern,
          "the macro '" + Use.GivenTo +
              "', which may complete its name, is out of view");
  }
  for (const Mention &Use : Tokens.Lookalikes)
    if (Undeclared.count(Use.Spelling))
      Add(Use, Use.Spelling,
          "nothing declares it; if the build defines it, give the same -D");
  return Sites;
}

} // namespace cujit::audit
