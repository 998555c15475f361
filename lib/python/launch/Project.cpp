// The project's other modules and files, which are read on demand.
#include "lib/files/Archived.h"
#include "lib/python/launch/Interpreter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace cujit::python::launch {

static constexpr size_t MostModules = 40;
static constexpr uint64_t LargestFile = 2 << 20;

/// Known by what they do, even if the project holds a module of that name.
static constexpr StringRef Libraries[] = {
    "numpy", "cupy",   "pycuda",   "cuda", "hip",     "torch",  "ctypes",
    "os",    "string", "textwrap", "math", "pathlib", "typing", "functools",
    "sys",   "io",     "codecs",   "time", "inspect", "re"};

static std::string joined(StringRef Folder, const llvm::Twine &Name) {
  llvm::SmallString<256> Result(Folder);
  path::append(Result, Name);
  path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

static bool isSmallFile(StringRef Path) {
  return files::isFile(Path) && files::sizeOf(Path) <= LargestFile;
}

/// The file's folder and its parents, up to the root of its project.
static std::vector<StringRef> foldersAbove(StringRef Path) {
  std::vector<StringRef> Folders;
  size_t InProject = 1;
  for (StringRef Folder = path::parent_path(Path); Folder.size() > 1;
       Folder = path::parent_path(Folder)) {
    Folders.push_back(Folder);
    if (files::typeOf((Folder + "/.git").str()) != files::Type::Missing ||
        files::archived().archiveOf(Folder) == Folder)
      return Folders;
    // Without a repository, all but the likes of /tmp and /home may be it.
    if (Folder.count('/') > 1)
      InProject = Folders.size();
  }
  Folders.resize(std::min(InProject, Folders.size()));
  return Folders;
}

void Interpreter::importNames(Ast Statement) {
  const Ast From = Statement.field("module_name");
  std::string Prefix = From.text().str();
  llvm::erase(Prefix, ' ');
  if (From && !StringRef(Prefix).ends_with("."))
    Prefix += '.';
  const auto Parts = Statement.children();
  for (const Ast Item :
       llvm::drop_begin(Parts, From && !Parts.empty() ? 1 : 0)) {
    const StringRef First = Item.text().split('.').first;
    if (Item.is("wildcard_import"))
      F->In->StarImports.push_back(keep(Prefix));
    else if (Item.is("aliased_import"))
      bind(Item.field("alias").text(),
           Value::external(keep(Prefix + Item.field("name").text()), F->In));
    else
      bind(First, Value::external(keep(Prefix + First), F->In));
  }
}

/// Most files of a project import the same few, so their trees are kept.
static std::shared_ptr<const Tree> parseModule(StringRef Text) {
  constexpr size_t MostBytes = 8 << 20;
  static thread_local llvm::StringMap<std::shared_ptr<const Tree>> Trees;
  static thread_local size_t Bytes = 0;
  if (const auto Known = Trees.find(Text); Known != Trees.end())
    return Known->second;
  Bytes += Text.size();
  if (Bytes > MostBytes) {
    Trees.clear();
    Bytes = Text.size();
  }
  return Trees[Text] =
             llvm::expectedToOptional(Tree::parse(Text, Dialect::Python))
                 .value_or(nullptr);
}

File *Interpreter::load(StringRef Path) {
  for (File &Each : Modules)
    if (Each.Path == Path)
      return &Each;
  if (Modules.size() >= MostModules || Nesting > 120)
    return nullptr;
  std::shared_ptr<const Tree> Parsed = parseModule(Files->text(Path));
  if (!Parsed)
    return nullptr;
  File &Made = Modules.emplace_back();
  Made.Path = Unit.intern(Path);
  Made.Owned = std::move(Parsed);
  Made.Source = Made.Owned.get();
  runTopLevel(Made);
  return &Made;
}

static bool isLibrary(StringRef Dotted) {
  return llvm::is_contained(Libraries, Dotted.split('.').first);
}

std::string ModuleFinder::find(StringRef From, StringRef Dotted) {
  if (isLibrary(Dotted))
    return "";
  std::string Relative = Dotted.ltrim('.').str();
  std::replace(Relative.begin(), Relative.end(), '.', '/');
  const size_t Dots = Dotted.size() - Relative.size();
  StringRef Start = From;
  for (size_t Up = 0; Up < Dots; ++Up)
    Start = path::parent_path(Start);
  const auto [Above, IsNewFile] = Folders.try_emplace(From);
  if (IsNewFile)
    Above->second = foldersAbove(Above->first());
  for (const StringRef Folder :
       Dots == 0 ? llvm::ArrayRef(Above->second) : llvm::ArrayRef(Start)) {
    const auto [Slot, IsNew] =
        Matches.try_emplace((Folder + "//" + Relative).str());
    if (IsNew)
      for (const std::string &Candidate :
           {joined(Folder, Relative + "/__init__.py"),
            joined(Folder, Relative + ".py"),
            joined(Folder, "src/" + Relative + "/__init__.py"),
            joined(Folder, "src/" + Relative + ".py")})
        if (isSmallFile(Candidate))
          Slot->second.push_back(Candidate);
    for (const std::string &Match : Slot->second)
      if (Match != From)
        return Match;
  }
  return "";
}

File *Interpreter::findModule(File &From, StringRef Dotted) {
  if (!Files || isLibrary(Dotted))
    return nullptr;
  if (const auto [Slot, IsNew] = From.Modules.try_emplace(Dotted); !IsNew)
    return Slot->second;
  const std::string Path = Finder.find(From.Path, Dotted);
  File *Loaded = Path.empty() ? nullptr : load(Path);
  return From.Modules[Dotted] = Loaded;
}

std::optional<Value> Interpreter::starImported(File &Module, StringRef Name,
                                               unsigned Depth) {
  // Which library gave a name is known only for these.
  static constexpr std::pair<StringRef, StringRef> Exports[] = {
      {"pycuda.compiler.", "SourceModule"},
      {"cupy.", "Raw"},
      {"ctypes.", "c_"},
      {"numpy.", "float3"},
      {"numpy.", "float6"},
      {"numpy.", "int3"},
      {"numpy.", "int6"},
      {"numpy.", "uint"}};
  const std::vector<StringRef> Stars = Module.StarImports;
  for (const StringRef Star : llvm::reverse(Stars)) {
    for (const auto &[Owner, Start] : Exports)
      if (Star == Owner && Name.starts_with(Start))
        return Value::external(keep(Star + Name));
    const StringRef Dotted = Star.ltrim('.').empty() ? Star : Star.drop_back();
    if (File *Home = Depth < 3 ? findModule(Module, Dotted) : nullptr)
      if (std::optional<Value> Match = exported(*Home, Name, Depth + 1))
        return Match;
  }
  return std::nullopt;
}

std::optional<Value> Interpreter::exported(File &Module, StringRef Name,
                                           unsigned Depth) {
  const auto Bound = Module.Top->Locals.find(Name);
  if (Bound == Module.Top->Locals.end())
    return starImported(Module, Name, Depth);
  if (Module.Globals.contains(Name) || Reassigned.contains(Name))
    return Bound->second.Is == Value::Function || Bound->second.isCode()
               ? Bound->second
               : Value();
  // The module's own functions, which have not run, may change it.
  if (Mutated.contains(Name))
    escape(Bound->second);
  return resolve(Value(Bound->second), Depth + 1);
}

Value Interpreter::resolve(const Value &Imported, unsigned Depth) {
  if (Imported.Is != Value::External || !Imported.Home || Depth > 6)
    return Imported;
  const StringRef Dotted = Imported.Name;
  const size_t Dots = Dotted.size() - Dotted.ltrim('.').size();
  const size_t Last = Dotted.rfind('.');
  if (Last != StringRef::npos)
    if (File *Home =
            findModule(*Imported.Home, Dotted.take_front(std::max(Last, Dots))))
      if (std::optional<Value> Match =
              exported(*Home, Dotted.substr(Last + 1), Depth))
        return *Match;
  return Imported;
}

Value Interpreter::readFile(const Value &Path) {
  const std::optional<StringRef> Name = Path.exactText();
  if (!Name || !Files)
    return {};
  if (const auto Known = FileTexts.find(*Name); Known != FileTexts.end())
    return Known->second;
  auto TextAt = [](std::string Characters, StringRef Where, unsigned Begin) {
    const unsigned End = Begin + Characters.size();
    return Value::text(
        kernel::Text{std::move(Characters), {{0, {Where.str(), Begin, End}}}});
  };
  Value &Result = FileTexts[*Name];
  if (Main->Source->Cells) {
    unsigned Writers = 0;
    for (const Notebook::MagicCell &Cell : Main->Source->Cells->magicCells())
      if (!Cell.File.empty() &&
          path::filename(Cell.File) == path::filename(*Name))
        Result = ++Writers == 1 ? TextAt(Cell.Body, Main->Path, Cell.Begin)
                                : Value();
    if (Writers != 0)
      return Result;
  }
  // A relative path may start at any folder that the program is run from.
  std::vector<std::string> Candidates;
  const std::vector<StringRef> Folders = foldersAbove(Main->Path);
  for (const StringRef Folder : Folders) {
    const std::string Full =
        joined(path::is_absolute(*Name) ? "" : Folder, *Name);
    if (StringRef(Full).starts_with(Folders.back().str() + "/") &&
        isSmallFile(Full) && !llvm::is_contained(Candidates, Full))
      Candidates.push_back(Full);
  }
  if (Candidates.empty())
    return Result;
  std::string Characters = Files->text(Candidates[0]);
  if (!Characters.empty() && !StringRef(Characters).contains('\0') &&
      llvm::all_of(llvm::drop_begin(Candidates), [&](StringRef Other) {
        return Files->text(Other) == Characters;
      }))
    Result = TextAt(std::move(Characters), Candidates[0], 0);
  return Result;
}

void Interpreter::addHeaders(kernel::Source &To, const kernel::Text &Includer) {
  const StringRef All = Includer.Characters;
  constexpr size_t MostHeaders = 64;
  for (size_t At = All.find("include");
       At != StringRef::npos && To.Headers.size() < MostHeaders;
       At = All.find("include", At + 1)) {
    const StringRef Rest = All.substr(At).drop_front(7).ltrim(" \t");
    const StringRef Name = Rest.substr(1, Rest.find_first_of("\">\n", 1) - 1);
    if (!All.take_front(At).rtrim(" \t").ends_with("#") || Name.empty() ||
        To.Headers.count(Name.str()) != 0)
      continue;
    std::vector<std::string> Folders;
    const std::optional<Location> Where = Includer.locate(At, 1);
    if (Where && Rest.starts_with("\""))
      Folders.push_back(path::parent_path(Where->Path).str());
    StringRef Previous;
    for (const StringRef Whole : To.Options.Known) {
      StringRef Option = Whole;
      if (Previous == "-I" || Option.consume_front("-I") ||
          Option.consume_front("--include-path="))
        Folders.push_back(Option.trim().str());
      Previous = Whole;
    }
    for (const StringRef Folder : Folders) {
      const Value Header = readFile(Value::text(joined(Folder, Name)));
      if (Header.Is != Value::Text)
        continue;
      To.Headers[Name.str()] = *Header.String;
      addHeaders(To, *Header.String);
      break;
    }
  }
}

} // namespace cujit::python::launch
