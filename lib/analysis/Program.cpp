#include "lib/analysis/Program.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::analysis {

/// Callers further than this from an API call are not starting points.
static constexpr unsigned MaxRootDistance = 2;
static constexpr size_t MaxLoadedFiles = 12;
static constexpr size_t MaxCallerFiles = 3;
static constexpr size_t MaxLivesPerClass = 48;

/// Link names are `scope::name/parameters` in C++ and plain names elsewhere.
static StringRef identifierOf(StringRef LinkName) {
  const StringRef Name = LinkName.split('#').first.split('/').first;
  return Name.substr(Name.find_last_of(":.") + 1);
}

unsigned Program::distance(const ir::Function &Fn) const {
  auto Found = Distance.find(&Fn);
  return Found == Distance.end() ? ~0U : Found->second;
}

Program::Program(const ir::Unit &Main, ir::Workspace *Others)
    : Main(Main), Others(Others) {
  index(Main);
}

llvm::SmallVector<const ir::Function *>
Program::callees(const ir::Function &Fn) {
  const ir::Unit &Home = *Fn.Owner;
  llvm::SmallVector<const ir::Function *> Found;
  Fn.forEachOp([&](const ir::Op &O) {
    const bool Names = O.Code == ir::Opcode::Call ||
                       O.Code == ir::Opcode::Function ||
                       O.Which == ir::Builtin::Destroy;
    if (!Names || O.Api || O.Name.empty())
      return;
    const ir::Function *Callee = nullptr;
    if (!O.has(ir::Method))
      Callee = resolve(Home, O, /*Search=*/false);
    else if (!(Callee = Home.findMethod(Fn.Class, O.Name)))
      for (const auto &[Name, Each] : Home.Classes)
        if (const ir::Function *Any = Home.findMethod(Name, O.Name);
            Any && O.Which == ir::Builtin::Unknown)
          Found.push_back(Any);
    if (Callee && Callee != &Fn)
      Found.push_back(Callee);
  });
  return Found;
}

void Program::index(const ir::Unit &Added) {
  if (!ir::semanticsOf(Added).ImportsNames)
    for (const ir::Function &Fn : Added.functions())
      if (!Fn.IsLocal)
        ByLinkName.try_emplace(Fn.LinkName, &Fn);

  llvm::DenseMap<const ir::Function *, llvm::SmallVector<const ir::Function *>>
      Callers;
  std::vector<const ir::Function *> Queue;
  auto Reach = [&](const ir::Function *Fn, unsigned Steps) {
    if (Distance.try_emplace(Fn, Steps).second)
      Queue.push_back(Fn);
  };
  for (const ir::Function &Fn : Added.functions()) {
    Fn.forEachOp([&](const ir::Op &O) {
      if (O.Api ? O.Api->Does != api::Action::Inspect &&
                      O.Api->Does != api::Action::Configure
                : O.Code == ir::Opcode::Call && api::isNamedIn(O.Name))
        Reach(&Fn, 0);
    });
    for (const ir::Function *Callee : callees(Fn)) {
      Callers[Callee].push_back(&Fn);
      Called.insert(Callee);
      if (Callee->Owner != &Added && touchesApi(*Callee))
        Reach(&Fn, 1);
    }
  }
  for (size_t Done = 0; Done < Queue.size();) {
    const ir::Function *Callee = Queue[Done++];
    for (const ir::Function *Caller : Callers.lookup(Callee))
      Reach(Caller, Distance[Callee] + 1);
  }
}

const ir::Unit *Program::load(StringRef Path, StringRef Wanted) {
  if (Path == Main.MainFile)
    return &Main;
  const std::string Key = ir::semanticsOf(Main).ImportsNames
                              ? Path.str()
                              : (Path + ":" + Wanted).str();
  if (auto Found = Loaded.find(Key); Found != Loaded.end())
    return Found->second.get();
  if (!Others || Loaded.size() >= MaxLoadedFiles)
    return nullptr;
  const ir::Unit *Added =
      (Loaded[Key] = Others->load(Path, Wanted.str())).get();
  if (Added)
    index(*Added);
  return Added;
}

const ir::Function *Program::resolveImport(StringRef Home, StringRef Name,
                                           bool Search) {
  constexpr int MaxReexports = 4;
  for (int Hops = 0; Hops < MaxReexports; ++Hops) {
    if (!Search && !Loaded.contains(Home) && Home != Main.MainFile)
      return nullptr;
    const ir::Unit *Module = load(Home, Name);
    if (!Module)
      return nullptr;
    if (const ir::Function *Fn = Module->find(Name))
      return Fn;
    if (const ir::Function *Constructor = Module->findMethod(Name, "__init__"))
      return Constructor;
    auto Next = Module->Imports.find(Name);
    if (Next == Module->Imports.end())
      return nullptr;
    Home = Next->second.Home;
    Name = Next->second.Name;
  }
  return nullptr;
}

/// Whether the text has `Name(...) {`, which is far cheaper than parsing it.
static bool seemsToDefine(StringRef Text, StringRef Name) {
  for (size_t At = Text.find(Name); At != StringRef::npos;
       At = Text.find(Name, At + 1)) {
    StringRef Rest = Text.substr(At + Name.size()).ltrim();
    if ((At && (llvm::isAlnum(Text[At - 1]) || Text[At - 1] == '_')) ||
        !Rest.starts_with("("))
      continue;
    int Depth = 0;
    Rest = Rest.drop_while([&](char C) {
      Depth += static_cast<int>(C == '(') - static_cast<int>(C == ')');
      return Depth > 0;
    });
    if (Rest.substr(1)
            .drop_while(
                [](char C) { return llvm::isSpace(C) || llvm::isAlpha(C); })
            .starts_with("{"))
      return true;
  }
  return false;
}

const ir::Function *Program::searchDefinition(const ir::Unit &From,
                                              StringRef LinkName) {
  constexpr int MaxCandidates = 2;
  if (!Others || !Searched.insert(LinkName).second)
    return nullptr;
  const StringRef Name = identifierOf(LinkName);
  int Tried = 0;
  for (const std::string &Path : Others->filesNaming(Name)) {
    if (Path == From.MainFile || !seemsToDefine(Others->text(Path), Name))
      continue;
    load(Path, Name);
    if (ByLinkName.contains(LinkName) || ++Tried == MaxCandidates)
      break;
  }
  return ByLinkName.lookup(LinkName);
}

const ir::Function *Program::resolve(const ir::Unit &From, const ir::Op &Use,
                                     bool Search) {
  if (Use.Name.empty() || Use.has(ir::System))
    return nullptr;
  if (!Use.Home.empty())
    return resolveImport(Use.Home, Use.Name, Search);
  if (const ir::Function *Own = From.find(Use.Name))
    return Own;
  const ir::Semantics Language = ir::semanticsOf(From);
  if (Language.ImportsNames ||
      (Use.has(ir::Unparsed) && !Language.LinksByBareName))
    return nullptr;
  const StringRef LinkName = StringRef(Use.Name).split('#').first;
  if (const ir::Function *Known = ByLinkName.lookup(LinkName);
      Known && Known->Owner != &From)
    return Known;
  return Search ? searchDefinition(From, LinkName) : nullptr;
}

const ir::Function *Program::onlyMethod(const ir::Unit &From,
                                        StringRef Name) const {
  const ir::Function *Only = nullptr;
  for (const auto &[ClassName, Each] : From.Classes) {
    auto Key = Each.Methods.find(Name);
    if (Key == Each.Methods.end())
      continue;
    if (Only)
      return nullptr;
    Only = From.find(Key->second);
  }
  return Only && touchesApi(*Only) ? Only : nullptr;
}

static llvm::StringSet<> fieldsOf(const ir::Function &Fn) {
  llvm::StringSet<> Names;
  Fn.forEachOp([&](const ir::Op &O) {
    if (O.Code == ir::Opcode::Field)
      Names.insert(O.Name);
  });
  return Names;
}

bool Program::mayFetch(const ir::Function &Fn, unsigned Depth) {
  bool Fetches = false;
  Fn.forEachOp([&](const ir::Op &O) {
    Fetches |= O.Api && O.Api->Does == api::Action::Retrieve;
  });
  return Fetches ||
         (Depth < MaxRootDistance && llvm::any_of(
                                         callees(Fn),
                                         [&](const ir::Function *Callee) {
                                           return touchesApi(*Callee) &&
                                                  mayFetch(*Callee, Depth + 1);
                                         }));
}

/// A life is a constructor, up to two methods, and whatever ends the object.
void Program::addLives(StringRef ClassName, std::vector<Root> &Roots) {
  using Role = ir::Function::Role;
  std::map<Role, std::vector<const ir::Function *>> Members;
  bool Matters = false;
  for (const ir::Function &Fn : Main.functions())
    if (Fn.Class == ClassName) {
      Members[Fn.Purpose].push_back(&Fn);
      Matters |= distance(Fn) <= MaxRootDistance;
    }
  if (!Matters)
    return;

  std::vector<Root> Middles{{}};
  const auto &Methods = Members[Role::Ordinary];
  for (const ir::Function *First : Methods)
    if (touchesApi(*First))
      Middles.push_back({First});
  for (const ir::Function *First : Methods) {
    if (!touchesApi(*First))
      continue;
    const llvm::StringSet<> Fields = fieldsOf(*First);
    for (const ir::Function *Second : Methods)
      if (Second != First &&
          llvm::any_of(fieldsOf(*Second).keys(),
                       [&](StringRef Name) { return Fields.contains(Name); }))
        Middles.push_back({First, Second});
  }
  // Any other method may be the one that reads or deletes what was made.
  for (const ir::Function *Other : Methods)
    if (!touchesApi(*Other) && !hasCallers(*Other) &&
        llvm::any_of(Members[Role::Constructor],
                     [&](auto *Fn) { return touchesApi(*Fn); }))
      Middles.push_back({Other});
  for (const ir::Function *Twice : Methods)
    if (touchesApi(*Twice) && mayFetch(*Twice))
      Middles.push_back({Twice, Twice});

  if (Members[Role::Constructor].empty())
    Members[Role::Constructor].push_back(nullptr);
  const size_t Limit = Roots.size() + MaxLivesPerClass;
  for (const Root &Middle : Middles)
    for (const ir::Function *Constructor : Members[Role::Constructor]) {
      Root Life;
      if (Constructor)
        Life.push_back(Constructor);
      llvm::append_range(Life, Middle);
      llvm::append_range(Life,
                         llvm::ArrayRef(Members[Role::Closer]).take_front());
      llvm::append_range(Life, Members[Role::Destructor]);
      if (Life.size() > 1 && Roots.size() < Limit &&
          llvm::any_of(Life, [&](auto *Fn) { return touchesApi(*Fn); }))
        Roots.push_back(std::move(Life));
    }
}

std::vector<Root> Program::roots() {
  std::vector<Root> Roots;
  for (unsigned Steps = 0; Steps <= MaxRootDistance; ++Steps)
    for (const ir::Function &Fn : Main.functions())
      if (distance(Fn) == Steps)
        Roots.push_back({&Fn});
  for (const auto &[Name, Each] : Main.Classes)
    addLives(Name, Roots);
  return Roots;
}

static bool isHeader(StringRef Path) {
  const StringRef Ending = Path.rsplit('.').second;
  return Ending.starts_with("h") && Ending != "hip";
}

std::vector<Root> Program::callersElsewhere(const ir::Function &Callee) {
  std::vector<Root> Roots;
  if (!Others || Callee.IsLocal || Callee.Purpose != ir::Function::Ordinary)
    return Roots;
  const StringRef Name = identifierOf(Callee.LinkName);
  size_t Files = 0;
  std::vector<std::string> Paths = Others->filesNaming(Name);
  std::stable_partition(Paths.begin(), Paths.end(),
                        [](StringRef Path) { return !isHeader(Path); });
  for (const std::string &Path : Paths) {
    // A header that a source file's function is named in only declares it.
    if (Path == Main.MainFile || Path == Callee.Where.Path ||
        (isHeader(Path) && !isHeader(Callee.Where.Path)))
      continue;
    if (++Files > MaxCallerFiles)
      break;
    const ir::Unit *Other = load(Path, Name);
    if (!Other)
      continue;
    for (const ir::Function &Fn : Other->functions())
      if (llvm::any_of(callees(Fn), [&](const ir::Function *Each) {
            return Each->Where == Callee.Where;
          }))
        Roots.push_back({&Fn});
  }
  return Roots;
}

} // namespace cujit::analysis
