#include "lib/analysis/World.h"

using llvm::StringRef;

namespace cujit::analysis {

World::World() : Symbols(MinorVersion + 1), Identities(1) {
  for (const Symbol S : {MajorVersion, MinorVersion}) {
    Symbols[S].From = Origin::Version;
    Symbols[S].Bounds = {0, 99};
  }
}

SymbolInfo &World::editInfo(Symbol S) {
  if (S < MarkedSymbols)
    Edits.emplace_back(S, Symbols[S]);
  return Symbols[S];
}

World::Age World::mark() {
  MarkedSymbols = Symbols.size();
  return {Symbols.size(), Identities.size(), Written.size(), Edits.size()};
}

template <typename Map> static void forgetFrom(size_t First, Map &Names) {
  for (auto Next = Names.begin(); Next != Names.end();)
    if (const auto Each = Next++; Each->second >= First)
      Names.erase(Each);
}

void World::rewind(const Age &Then) {
  for (; Edits.size() > Then.Edits; Edits.pop_back())
    Symbols[Edits.back().first] = std::move(Edits.back().second);
  Symbols.resize(MarkedSymbols = Then.Symbols);
  for (; Identities.size() > Then.Objects; Identities.pop_back())
    if (const ObjectId Parent = Identities.back().Parent)
      Identities[Parent].Fields.pop_back();
  Written.resize(Then.Written);
  forgetFrom(Then.Symbols, SymbolNames);
  forgetFrom(Then.Symbols, PureResults);
  forgetFrom(Then.Symbols, Tests);
  forgetFrom(Then.Objects, ObjectNames);
  forgetFrom(Then.Objects, Pointees);
  forgetFrom(Then.Objects, Globals);
}

Symbol World::freshSymbol(SymbolInfo Info) {
  Symbols.push_back(std::move(Info));
  return Symbols.size() - 1;
}

Symbol World::symbol(const Key &Name, const SymbolInfo &Info) {
  Symbol &Named = SymbolNames[Name];
  if (!Named)
    Named = freshSymbol(Info);
  for (const Symbol Source : Info.Sources)
    if (!llvm::is_contained(Symbols[Named].Sources, Source))
      editInfo(Named).Sources.push_back(Source);
  return Named;
}

Symbol World::testOf(const Fact &F) {
  const Fact Normal = F.normalised();
  Symbol &Named = Tests[Normal];
  if (!Named) {
    SymbolInfo Info;
    Info.From = Origin::Test;
    Info.Bounds = {0, 1};
    Info.Test = Normal;
    for (const Term::Part &P : Normal.Subject.parts())
      Info.Sources.push_back(P.first);
    Named = freshSymbol(std::move(Info));
  }
  return Named;
}

ObjectId World::freshObject() {
  Identities.emplace_back();
  return Identities.size() - 1;
}

ObjectId World::object(const Key &Name, StringRef Label) {
  ObjectId &Named = ObjectNames[Name];
  if (!Named) {
    Named = freshObject();
    Identities[Named].Name = Label;
  }
  return Named;
}

ObjectId World::addLazy(Identity Added, bool External) {
  Object Start;
  Start.Kind = Added.Pointer ? ir::Storage::Unknown : ir::Storage::Cell;
  Start.External = External;
  Start.HasUnlistedItems = true;
  Start.SameAs = Added.Pointer;
  Added.Initial = CopyOnWrite(std::move(Start));
  Identities.push_back(std::move(Added));
  return Identities.size() - 1;
}

ObjectId World::pointee(Symbol Pointer) {
  ObjectId &Named = Pointees[Pointer];
  if (!Named) {
    Identity Added;
    Added.Pointer = Pointer;
    Added.From = Symbols[Pointer].From;
    if (!llvm::is_contained({Origin::Argument, Origin::Member, Origin::Global,
                             Origin::OtherVersion},
                            Added.From))
      Added.From = Origin::Unknown;
    Named = addLazy(std::move(Added), /*External=*/true);
  }
  return Named;
}

ObjectId World::field(ObjectId Parent, int64_t Element, StringRef Name) {
  for (const ObjectId Id : Identities[Parent].Fields)
    if (Identities[Id].Element == Element && Identities[Id].Name == Name)
      return Id;
  Identity Added;
  Added.From = Identities[Parent].From;
  Added.Parent = Parent;
  Added.Element = Element;
  Added.Name = Name;
  const auto &Outer = Identities[Parent].Initial;
  const ObjectId Id = addLazy(std::move(Added), Outer && Outer->External);
  Identities[Parent].Fields.push_back(Id);
  return Id;
}

ObjectId World::global(StringRef Name) {
  auto &Entry = *Globals.try_emplace(Name, NoObject).first;
  if (!Entry.second) {
    Identity Added;
    Added.From = Origin::Global;
    Added.Name = Entry.getKey();
    Entry.second = addLazy(std::move(Added), /*External=*/true);
  }
  return Entry.second;
}

const Activation *World::activation(const Activation *Caller,
                                    const ir::Op *CallSite, unsigned Tick,
                                    const ir::Function &Fn) {
  const Key Name{Caller, CallSite, Tick, reinterpret_cast<uintptr_t>(&Fn)};
  const Activation Made{&Fn, CallSite, Caller, Caller ? Caller->Depth + 1 : 0};
  return &Activations.try_emplace(Name, Made).first->second;
}

} // namespace cujit::analysis
