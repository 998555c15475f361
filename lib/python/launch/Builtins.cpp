// Python's builtins and its standard library.
#include "lib/python/launch/Arrays.h"
#include "lib/python/launch/Interpreter.h"
#include "lib/python/launch/Texts.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace cujit::python::launch {

static constexpr StringRef GiveFloats[] = {
    "math.sqrt", "math.exp",      "math.log",      "math.log2", "math.log10",
    "math.sin",  "math.cos",      "math.tan",      "math.pow",  "math.fabs",
    "time.time", "random.random", "random.uniform"};
static constexpr StringRef ChangeNothing[] = {"print", "isinstance", "hasattr",
                                              "repr",  "type",       "sum",
                                              "any",   "all",        "id"};
static constexpr StringRef KeepPath[] = {"os.path.abspath", "os.path.realpath",
                                         "os.path.normpath",
                                         "os.path.expanduser", "os.fspath"};

/// These take a package, and all but `files` the name of a file in it.
static constexpr StringRef ReadResources[] = {
    "importlib.resources.files",     "importlib_resources.files",
    "importlib.resources.read_text", "pkgutil.get_data",
    "pkg_resources.resource_string", "pkg_resources.resource_filename"};

/// The folder of \p Package, if that is the one of the file at \p Path or lies
/// beside a folder above it.
static Value folderOf(const Value &Package, StringRef Path) {
  if (Package.names("__name__") || Package.names("__package__"))
    return Value::text(path::parent_path(Path));
  std::string Relative = Package.exactText().value_or("").str();
  std::replace(Relative.begin(), Relative.end(), '.', '/');
  const size_t At =
      Path.rfind("/" + StringRef(Relative).split('/').first.str() + "/");
  return Relative.empty() || At == StringRef::npos
             ? Value()
             : Value::text(Path.take_front(At + 1).str() + Relative);
}

static Value asPath(Value Text) {
  Text.IsPath = Text.Is == Value::Text;
  return Text;
}

Value Interpreter::open(const Value &Path, const Value *Mode) {
  if (Mode && !Mode->exactText().value_or("").starts_with("r")) {
    // What lies there now is not what the program will read.
    if (Path.exactText())
      FileTexts[*Path.exactText()] = {};
    return {};
  }
  Value Made = readFile(Path);
  if (Made.Is == Value::Text)
    Made.Is = Value::OpenFile;
  return Made;
}

std::optional<Value> Interpreter::callPathFunction(StringRef Name,
                                                   const Arguments &Given) {
  const Value First = Given.get(0);
  if (Name == "open" || Name == "io.open" || Name == "codecs.open")
    return open(Given.get(0, "file"), Given.find(1, "mode"));
  if (llvm::is_contained(KeepPath, Name))
    return shown(First);
  if (llvm::is_contained(ReadResources, Name)) {
    Arguments Parts = Given;
    Parts.Positional.resize(Name.ends_with(".files") ? 1 : 2);
    Parts.Positional[0] = folderOf(First, F->In->Path);
    const Value Whole = *callPathFunction("pathlib.Path", Parts);
    return Name.ends_with(".files")     ? Whole
           : Name.ends_with("filename") ? shown(Whole)
                                        : readFile(Whole);
  }
  if (Name == "os.getcwd")
    return Value::text(".");
  if (Name == "pathlib.Path.cwd")
    return asPath(Value::text("."));
  if (Name == "os.path.dirname")
    return First.exactText()
               ? Value::text(path::parent_path(*First.exactText()))
               : Value();
  if (Name == "os.path.split" && First.exactText())
    return sequence(Value::Tuple,
                    {Value::text(path::parent_path(*First.exactText())),
                     Value::text(path::filename(*First.exactText()))});
  if (Name != "os.path.join" && Name != "pathlib.Path")
    return std::nullopt;
  std::string Whole;
  for (const Value &Part : Given.Positional) {
    const std::string Next = Part.Is == Value::Text ? Part.String->Characters
                                                    : std::string(1, ir::Hole);
    if (path::is_absolute(Next))
      Whole.clear();
    Whole += (Whole.empty() ? "" : "/") + Next;
  }
  const Value Made = Given.HasAllPositional ? Value::text(Whole) : Value();
  return Name == "os.path.join" ? Made : asPath(Made);
}

/// For a path or an open file.
Value Interpreter::callPathMethod(const Value &Self, StringRef Name,
                                  const Arguments &Given) {
  if (Self.Is == Value::OpenFile) {
    Value Whole = Self;
    Whole.Is = Name == "read" ? Value::Text : Value::OpenFile;
    return (Name == "read" || Name == "readlines") && Given.lacks(0, "")
               ? Whole
               : Value();
  }
  if (Name == "resolve" || Name == "absolute" || Name == "expanduser")
    return Self;
  if (Name == "as_posix")
    return shown(Self);
  if (Name == "read_text" || Name == "read_bytes")
    return readFile(Self);
  if (Name == "open")
    return open(Self, Given.find(0, "mode"));
  const Value First = Given.get(0);
  if (const Value Anything; Name.starts_with("write_"))
    return open(Self, &Anything);
  if (Name == "joinpath") {
    Arguments Parts = Given;
    Parts.Positional.insert(Parts.Positional.begin(), Self);
    return *callPathFunction("pathlib.Path", Parts);
  }
  if (!Self.exactText())
    return {};
  llvm::SmallString<256> Own = *Self.exactText();
  if (Name == "with_suffix" && First.exactText()) {
    path::replace_extension(Own, *First.exactText());
    return asPath(Value::text(Own));
  }
  Own = Own == "." ? ".." : path::parent_path(*Self.exactText());
  if (Name == "with_name" && First.exactText())
    path::append(Own, *First.exactText());
  else if (Name != "parent")
    return {};
  return asPath(Value::text(Own));
}

std::optional<Value> Interpreter::callIterator(StringRef Name,
                                               const Arguments &Given) {
  Value First = Given.get(0);
  if (Name == "tuple" || Name == "list") {
    if (First.Is == Value::Shape)
      return First;
    Value Made = sequence(Name == "list" ? Value::List : Value::Tuple, {});
    if (!Given.lacks(0, ""))
      extend(*Made.Ref, First, /*IsCertain=*/true);
    return Made;
  }
  // Its numbers are integers, and how many does not matter.
  if (Name == "range" || Name == "xrange") {
    Value Made(Value::Shape);
    return Given.Positional.size() == 1 ||
                   (First.IsNotNegative && Given.get(1).IsNotNegative)
               ? Made
               : Value();
  }
  if (Name == "map" && Given.Positional.size() == 2 &&
      First.Is == Value::External && Given.Positional[1].items()) {
    std::vector<Value> Items = *Given.Positional[1].items();
    for (Value &Item : Items) {
      Arguments One;
      One.Positional = {Item};
      Item =
          callBuiltin(First.Name, One)
              .value_or(callArrayFunction(First.Name, One).value_or(Value()));
    }
    return sequence(Value::List, std::move(Items));
  }
  if (Name == "dict") {
    Value Made(Value::Dict, make());
    callContainerMethod(Made, "update", Given);
    return Made;
  }
  return std::nullopt;
}

static Value toInt(const Value &Given) {
  if (Given.isCode())
    return Given;
  Value Made =
      Given.Is == Value::Int ? Given : Value::integer(Given.constant());
  Made.MayBeNone = false;
  if (Given.Is == Value::DeviceMemory)
    Made.IsAddress = Made.IsOnDevice = true;
  return Made;
}

static Value extreme(const Arguments &Given, bool IsMin) {
  const Value One = Given.get(0);
  const Value Other = Given.get(1);
  if (Given.Positional.size() != 2 || One.Is != Other.Is ||
      !One.isPythonNumber())
    return {};
  if (One.Integer && Other.Integer)
    return (One.Integer < Other.Integer) == IsMin ? One : Other;
  Value Made(One.Is);
  Made.IsNotNegative = IsMin ? One.IsNotNegative && Other.IsNotNegative
                             : One.IsNotNegative || Other.IsNotNegative;
  return Made;
}

std::optional<Value> Interpreter::callBuiltin(StringRef Name,
                                              const Arguments &Given) {
  Value First = Given.get(0);
  if (Name == "int")
    return toInt(First);
  if (Name == "float") {
    Value Made(Value::Float);
    Made.Real = First.Real;
    if (First.constant())
      Made.Real = *First.constant();
    return Made;
  }
  if (llvm::is_contained(GiveFloats, Name))
    return Value::Float;
  if (Name == "math.ceil" || Name == "math.floor")
    return F->In->IsPython2 ? Value::Unknown : Value::Int;
  if (Name == "complex")
    return Value::Complex;
  if (Name == "bool")
    return Value::boolean(First.truth());
  if (Name == "len")
    return First.items() ? Value::integer(First.items()->size())
                         : Value::size();
  if (Name == "min" || Name == "max")
    return extreme(Given, Name == "min");
  if (Name == "str" && First.Is == Value::Dtype && First.From != Library::Torch)
    return dtypeName(First.Of);
  if (Name == "str" || Name == "bytes" || Name == "bytearray" ||
      Name == "str.encode" || Name == "ctypes.c_char_p") {
    if (First.isCode())
      return First;
    return Name == "str" || First.Is == Value::Text ? shown(First) : Value();
  }
  if (Name == "textwrap.dedent" || Name == "inspect.cleandoc")
    return First.Is == Value::Text ? dedent(*First.String) : Value();
  if (Name == "string.Template" && First.Is == Value::Text) {
    Value Made = First;
    Made.Is = Value::Template;
    return Made;
  }
  if (Name == "setattr" && Given.get(1).exactText()) {
    Reassigned.insert(*Given.get(1).exactText());
    setAttribute(First, keep(*Given.get(1).exactText()), Given.get(2));
    return Value();
  }
  if (Name == "hip.hip.dim3") {
    std::vector<Value> Items;
    for (const StringRef Axis : {"x", "y", "z"})
      Items.push_back(Given.lacks(Items.size(), Axis)
                          ? Value::integer(1)
                          : Given.get(Items.size(), Axis));
    return sequence(Value::Tuple, std::move(Items));
  }
  // It stands in for an import where there is no GPU.
  if (Name.starts_with("unittest.mock."))
    return Value::cached();
  if (llvm::is_contained(ChangeNothing, Name))
    return Value();
  if (std::optional<Value> Result = callIterator(Name, Given))
    return Result;
  return callPathFunction(Name, Given);
}

} // namespace cujit::python::launch
