// The names here are those that Programs.cpp makes a kernel or a launch from.
#include "lib/python/launch/Imports.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <deque>
#include <map>

using llvm::StringRef;

namespace cujit::python::launch {

namespace {
/// What the words of a module say, without its comments and plain strings.
struct Glance {
  /// All that may be a module, such as `a` and `a.b` in `from a import b`.
  std::vector<std::string> Imports;
  /// It may give an importer something to call that is a lookup or a launch.
  bool OffersKernel = false;
  /// It names a function that looks up or launches.
  bool UsesKernel = false;
  /// `launch` is a common name, which counts only beside cuda.core.
  bool NamesLaunch = false;
  bool NamesCore = false;
};

class Scanner {
public:
  explicit Scanner(StringRef Code) : Code(Code), Rest(Code) {}
  Glance run();
  bool findLaunchForm();

private:
  StringRef next();
  void skipString();
  void note(StringRef Word, bool IsImported);
  void addImport(StringRef Dotted);
  void readImports(StringRef From);

  StringRef Code, Rest;
  llvm::StringSet<> Seen;
  Glance Result;
  bool RenamesLaunch = false;
};
} // namespace

static bool isWordPart(char C) {
  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
}

void Scanner::skipString() {
  const StringRef Prefix = Code.drop_back(Rest.size()).take_back(2);
  const char Quote = Rest.front();
  const size_t Width = Rest.starts_with(std::string(3, Quote)) ? 3 : 1;
  const StringRef Ending = Rest.take_front(Width);
  size_t At = Width;
  while (At < Rest.size() && (Width == 3 || Rest[At] != '\n') &&
         (Rest[At] != Quote || !Rest.substr(At).starts_with(Ending)))
    At += Rest.substr(At).starts_with("\\\r\n") ? 3 : Rest[At] == '\\' ? 2 : 1;
  const StringRef After = Rest.substr(At + Width);
  // Its fields are code.
  if (Prefix.contains_insensitive('f'))
    for (Rest = Rest.take_front(At); !Rest.empty(); Rest = Rest.substr(1)) {
      const StringRef Word = Rest.take_while(isWordPart);
      Rest = Rest.drop_front(Word.size());
      note(Word, /*IsImported=*/false);
    }
  Rest = After;
}

/// A word, a sign or the end of a line. Empty at the end of the text.
StringRef Scanner::next() {
  while (!Rest.empty()) {
    const char First = Rest.front();
    if (First == ' ' || First == '\t' || First == '\r') {
      Rest = Rest.drop_front();
    } else if (First == '#') {
      Rest = Rest.drop_until([](char C) { return C == '\n' || C == '\r'; });
    } else if (First == '"' || First == '\'') {
      skipString();
    } else if (First != '\\' ||
               (!Rest.consume_front("\\\n") && !Rest.consume_front("\\\r\n"))) {
      size_t Length = 1;
      while (isWordPart(First) && Length < Rest.size() &&
             isWordPart(Rest[Length]))
        ++Length;
      const StringRef Token = Rest.take_front(Length);
      Rest = Rest.drop_front(Length);
      return Token;
    }
  }
  return "";
}

void Scanner::note(StringRef Word, bool IsImported) {
  if (Word.size() < StringRef("launch").size())
    return;
  Result.OffersKernel |= Word == "RawKernel" || Word == "RawModule" ||
                         Word == "compile_with_cache" ||
                         Word.ends_with("SourceModule");
  const bool IsMethod = Word == "get_function" || Word == "get_kernel" ||
                        Word.starts_with("prepared_");
  StringRef Does = Word;
  const bool IsBinding =
      llvm::any_of(
          std::array{"nvrtc", "hiprtc", "hip", "cuda", "cu"},
          [&](StringRef Start) { return Does.consume_front(Start); }) &&
      llvm::is_contained({"LaunchKernel", "LaunchKernelEx",
                          "LaunchCooperativeKernel", "ModuleLaunchKernel",
                          "GetLoweredName", "ModuleGetFunction",
                          "LibraryGetKernel"},
                         Does);
  const bool IsLaunch = Word == "launch";
  if (!IsMethod && !IsBinding && !IsLaunch)
    return;
  Result.UsesKernel |= !IsLaunch;
  Result.NamesLaunch |= IsLaunch;
  if (Word == "get_function" && !Result.OffersKernel)
    Result.OffersKernel = Code.contains("cupy") || Code.contains("pycuda");
  // An importer may call it by another name.
  const StringRef After = Rest.ltrim(" \t\r\n\\");
  if (IsImported ? After.starts_with("as") : !After.starts_with("(")) {
    Result.OffersKernel |= IsBinding;
    RenamesLaunch |= IsLaunch;
  }
}

void Scanner::addImport(StringRef Dotted) {
  // One of its classes does not lead to `launch`.
  const StringRef Last = Dotted.rsplit('.').second;
  Result.NamesCore |= Dotted.starts_with("cuda.core")
                          ? !Last.empty() && !llvm::isUpper(Last.front())
                          : Dotted.split('.').first == "cuda" &&
                                (Last.empty() || Code.contains("cuda.core."));
  for (size_t End = Dotted.size() - Dotted.ltrim('.').size();
       End <= Dotted.size(); ++End)
    if (End != 0 &&
        (End == Dotted.size() || Dotted[End] == '.' ||
         Dotted.take_front(End).ltrim('.').empty()) &&
        Seen.insert(Dotted.take_front(End)).second)
      Result.Imports.push_back(Dotted.take_front(End).str());
}

/// Reads what follows `import`.
void Scanner::readImports(StringRef From) {
  const std::string Prefix =
      From.str() + (From.empty() || From.ends_with(".") ? "" : ".");
  std::string Name;
  bool IsInBrackets = false;
  for (bool More = true; More;) {
    const StringRef Token = next();
    IsInBrackets |= Token == "(";
    More = !Token.empty() && Token != ")" && Token != ";" &&
           (IsInBrackets || Token != "\n");
    if (Token == "as") {
      next();
    } else if (!More || Token == ",") {
      if (!Name.empty())
        addImport(Prefix + std::exchange(Name, ""));
    } else if (Token == "*") {
      addImport(From);
    } else if (Token == "." || isWordPart(Token.front())) {
      note(Token, /*IsImported=*/true);
      Name += Token;
    }
  }
}

Glance Scanner::run() {
  std::optional<std::string> From;
  for (StringRef Token = next(); !Token.empty(); Token = next()) {
    if (Token == "from") {
      From = "";
    } else if (Token == "import") {
      readImports(From.value_or(""));
      From.reset();
    } else if (Token == "." || isWordPart(Token.front())) {
      note(Token, /*IsImported=*/false);
      if (From)
        *From += Token;
    } else {
      From.reset();
    }
  }
  Result.OffersKernel |= RenamesLaunch && Result.NamesCore;
  return std::move(Result);
}

/// Errs towards true wherever the test on the tree, mayLaunch, may hold.
bool Scanner::findLaunchForm() {
  struct Brackets {
    bool IsCall;
    const char *Start; ///< Of the argument.
    unsigned Index = 0;
    StringRef First = "";
    bool InLambda = false;
    unsigned Tuples = 0;
    bool HasForm = false;
  };
  llvm::SmallVector<Brackets> Open = {{false, nullptr}};
  StringRef Last;
  StringRef BeforeLast;
  for (StringRef Token = next(); !Token.empty(); Token = next()) {
    if (Token == "\n" && Open.size() > 1)
      continue;
    Brackets &In = Open.back();
    if ((Token == "(" && Last == "launch") ||
        (Token == "=" && Last == "block" && In.IsCall))
      return true;
    const bool Closes = Token == ")" || Token == "]" || Token == "}";
    if (In.IsCall && (Closes || (Token == "," && !In.InLambda))) {
      const bool IsDisplay =
          (In.First == "(" || In.First == "[") && (Last == ")" || Last == "]");
      In.Tuples += IsDisplay && In.First == "(" ? 1 : 0;
      if (In.Index == 1)
        In.HasForm =
            In.Tuples == 2 || StringRef(In.Start, Token.data() - In.Start)
                                  .contains_insensitive("block");
      if (In.Index == 2 && (In.HasForm || IsDisplay || Last.ends_with("args")))
        return true;
      ++In.Index;
      In.Start = Token.end();
      In.First = "";
    } else if (In.First.empty()) {
      In.First = Token;
    }
    In.InLambda = Token == "lambda" || (In.InLambda && Token != ":");
    if (Token == "(" || Token == "[" || Token == "{")
      Open.push_back(
          {Token == "(" && BeforeLast != "def" && !Last.empty() &&
               (isWordPart(Last.front()) || Last == ")" || Last == "]"),
           Token.end()});
    else if (Closes && Open.size() > 1)
      Open.pop_back();
    BeforeLast = std::exchange(Last, Token);
  }
  return Open.size() > 1;
}

bool mayHaveLaunchForm(StringRef Code) {
  return Scanner(Code).findLaunchForm();
}

/// Valid until the next call.
static const Glance &glanceAt(StringRef Code) {
  constexpr size_t MostKept = 10000;
  static thread_local std::map<std::pair<uint64_t, size_t>, Glance> Known;
  if (Known.size() > MostKept)
    Known.clear();
  const auto [Slot, IsNew] =
      Known.try_emplace({llvm::xxh3_64bits(Code), Code.size()});
  if (IsNew)
    Slot->second = Scanner(Code).run();
  return Slot->second;
}

bool mayReachKernel(StringRef Path, StringRef Code, ir::Workspace *Files,
                    ModuleFinder &Finder) {
  // Beyond this, it costs less to run the file.
  constexpr size_t MostModules = 400;
  const Glance Own = glanceAt(Code);
  if (Own.UsesKernel)
    return true;
  llvm::StringSet<> Seen = {Path};
  std::deque<StringRef> Left;
  auto Suffices = [&](StringRef Where, const Glance &Module) {
    if (Module.OffersKernel || (Own.NamesLaunch && Module.NamesCore))
      return true;
    if (!Files)
      return false;
    llvm::StringMap<std::string> Paths;
    for (const StringRef Dotted : Module.Imports) {
      // Only a package has modules, and they lie in its folder.
      const auto [Owner, Name] = Dotted.rsplit('.');
      const std::string Home =
          Name.empty() || Owner.ends_with(".") ? "" : Paths.lookup(Owner);
      std::string &Found = Paths[Dotted];
      if (Home.empty())
        Found = Finder.find(Where, Dotted);
      else if (StringRef(Home).ends_with("/__init__.py"))
        Found = Finder.find(Home, "." + Name.str());
      if (!Found.empty())
        if (const auto [Slot, IsNew] = Seen.insert(Found); IsNew)
          Left.push_back(Slot->getKey());
    }
    return Seen.size() > MostModules;
  };
  if (Suffices(Path, Own))
    return true;
  for (; !Left.empty(); Left.pop_front())
    if (Suffices(Left.front(), glanceAt(Files->text(Left.front()))))
      return true;
  return false;
}

} // namespace cujit::python::launch
