// Python's built-in functions, ctypes, cffi and the standard library, as
// builtins.
#include "lib/api/Names.h"
#include "lib/python/Lowering.h"
#include "llvm/ADT/StringSwitch.h"

using cujit::ir::Builtin;
using cujit::ir::Reg;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::python {

int64_t ctypesSize(StringRef Name) {
  if (isOneOf(Name, {"c_char", "c_byte", "c_ubyte", "c_int8", "c_uint8"}))
    return 1;
  if (isOneOf(Name, {"c_int", "c_uint", "c_int32", "c_uint32"}))
    return 4;
  return isOneOf(Name, {"c_char_p", "c_void_p", "c_size_t", "c_ssize_t",
                        "c_long", "c_ulong", "c_longlong", "c_ulonglong",
                        "c_int64", "c_uint64", "POINTER"})
             ? 8
             : 0;
}

Reg Lowering::isInstance(Ast Subject, Ast Classes) {
  std::string Listed;
  Classes.walk([&](Ast Part) {
    const bool IsName = !Part.lastName().empty();
    // A variable may hold any class.
    if (IsName)
      Listed += (isLocal(Part) || (Part.is("identifier") &&
                                   Names.Globals.contains(Part.text()))
                     ? "?"
                     : Part.lastName().str()) +
                " ";
    return !IsName;
  });
  return B.named(Builtin::IsInstance, Listed, value(Subject));
}

Reg Lowering::print(Asts Args) {
  llvm::SmallVector<Reg> Parts{B.none()};
  for (const Ast Arg : Args) {
    if (!Arg.is("keyword_argument"))
      Parts.push_back(value(Arg));
    else if (Arg.field("name").text() == "file")
      Parts[0] = value(Arg);
  }
  return B.builtin(Builtin::Write, Parts);
}

std::optional<Reg> Lowering::builtinCall(StringRef Name, Asts Args) {
  if (Name == "print")
    return print(Args);
  if (Args.empty()) {
    if (isOneOf(Name, {"bytes", "bytearray"}))
      return B.builtin(Builtin::Allocate, B.integer(0),
                       Name == "bytes" ? Storage::Bytes : Storage::ByteArray);
    if (isOneOf(Name, {"list", "dict"}))
      return B.builtin(Builtin::Gather, {},
                       Name == "list" ? Storage::List : Storage::Dict);
    return std::nullopt;
  }
  if (isOneOf(Name, {"bytes", "bytearray", "str.encode"}))
    return B.builtin(Builtin::Convert, value(Args[0]),
                     Name == "bytearray" ? Storage::ByteArray : Storage::Bytes,
                     Args.size() == 1 && Name != "str.encode" ? ir::Zeroed : 0);
  if (Name == "str")
    return B.builtin(Args.size() == 1 ? Builtin::Concatenate : Builtin::Convert,
                     value(Args[0]), Storage::Str);
  if (isOneOf(Name, {"list", "tuple"}))
    return B.builtin(Builtin::Convert, value(Args[0]),
                     Name == "list" ? Storage::List : Storage::Tuple);
  if (Name == "len")
    return B.builtin(Builtin::Size, value(Args[0]));
  if (isOneOf(Name, {"int", "memoryview"}) && Args.size() == 1)
    return value(Args[0]);
  if (Name == "bool") {
    const Reg Tested = value(Args[0]);
    return B.binary(ir::Operator::NotEqual, Tested, B.integer(0));
  }
  if (isOneOf(Name, {"min", "max"}) && Args.size() == 2 &&
      !Args[1].is("keyword_argument"))
    return B.builtin(Name == "min" ? Builtin::Minimum : Builtin::Maximum,
                     values(Args));
  if (Name == "range" && Args.size() == 1)
    return B.builtin(Builtin::Allocate, value(Args[0]), Storage::List);
  if (Name == "map" && Args.size() == 2 &&
      isOneOf(Args[0].text(), {"str.encode", "os.fsencode"}))
    return B.builtin(Builtin::Convert, value(Args[1]), Storage::List);
  if (Name == "isinstance" && Args.size() == 2)
    return isInstance(Args[0], Args[1]);
  if (Name == "open")
    return B.builtin(Builtin::Gather, value(Args[0]), Storage::File);
  if (Name == "getattr" && Args.size() >= 2)
    if (const auto Member = stringValue(Args[1])) {
      const ApiName Named = Names.apiCalled(*Member, Args[0]);
      return Named.Api ? apiValue(Named, Args[1])
                       : B.load(B.field(value(Args[0]), *Member));
    }
  if (isOneOf(Name, {"any", "all", "repr", "hash", "sum", "sorted", "enumerate",
                     "zip", "range"}))
    return B.builtin(Builtin::Unknown, values(Args), Storage::Unknown,
                     ir::System | ir::Pure);
  if (isOneOf(Name, {"hasattr", "type", "id"}))
    return B.builtin(Builtin::Inspect, values(Args));
  return std::nullopt;
}

/// ctypes, NumPy, and the C functions that Cython code imports.
std::optional<Reg> Lowering::foreignCall(StringRef Name, Asts Args) {
  if (ctypesSize(Name) && Name != "POINTER")
    return B.builtin(Builtin::Gather,
                     Args.empty() ? B.integer(0) : value(Args[0]),
                     Storage::Box);
  if (Args.empty())
    return std::nullopt;
  if (Name == "create_string_buffer")
    return B.builtin(Builtin::Convert, values(Args), Storage::CBuffer,
                     ir::Zeroed);
  if (isOneOf(Name, {"byref", "pointer", "addressof", "PyBytes_AS_STRING",
                     "PyBytes_AsString", "PyByteArray_AS_STRING",
                     "PyByteArray_AsString"})) {
    const Reg Start = B.builtin(Builtin::Data, value(Args[0]));
    return Args.size() == 2 ? B.binary(ir::Operator::Add, Start, value(Args[1]))
                            : Start;
  }
  if (Name == "cast" && Args.size() == 2 && Names.UsesCtypes &&
      ctypesSize(Args[1].is("call") ? Args[1].field("function").lastName()
                                    : Args[1].lastName()))
    return B.builtin(Builtin::Data, value(Args[0]));
  if (isOneOf(Name, {"string_at", "PyBytes_FromStringAndSize",
                     "PyBytes_FromString"})) {
    // CPython allows filling a new bytes object that nothing else has seen.
    // Like std::string, it owns a terminator beyond its size.
    if (Args[0].text() == "NULL" && Args.size() == 2)
      return B.builtin(Builtin::Allocate, value(Args[1]), Storage::String);
    llvm::SmallVector<Reg, 4> Parts = values(Args);
    Parts[0] =
        B.spanned(B.builtin(Builtin::Data, Parts[0]), B.spanOf(Parts[0]));
    return B.builtin(Builtin::Convert, Parts, Storage::Bytes);
  }
  if (Name.ends_with_insensitive("malloc") && Args.size() == 1 &&
      Names.Source.IsCython)
    return B.builtin(Builtin::Allocate, value(Args[0]), Storage::Heap);
  if (Name == "calloc" && Args.size() == 2) {
    const auto Factors = values(Args);
    return B.builtin(Builtin::Allocate,
                     B.binary(ir::Operator::Multiply, Factors[0], Factors[1]),
                     Storage::Heap, ir::Zeroed);
  }
  if (Name == "fread" && Args.size() == 4) {
    const auto Parts = values(Args);
    return B.builtin(Builtin::ReadFile,
                     {Parts[3], Parts[0],
                      B.binary(ir::Operator::Multiply, Parts[1], Parts[2])});
  }
  if (isOneOf(Name, {"free", "PyMem_Free"}) && Names.Source.IsCython)
    return B.builtin(Builtin::Destroy, value(Args[0]));
  if (Name == "sizeof" && Args.size() == 1) {
    if (Args[0].text() == "char")
      return B.integer(1);
    return isLocal(Args[0])
               ? B.builtin(Builtin::Size, value(Args[0]), Storage::Array)
               : B.builtin(Builtin::Inspect);
  }
  return std::nullopt;
}

std::optional<Reg> Lowering::cffiCall(StringRef Name, Asts Args) {
  if (Args.empty())
    return std::nullopt;
  if (Name == "string")
    return B.builtin(Builtin::CString, value(Args[0]), Storage::Bytes);
  if (Name == "buffer" || Name == "unpack")
    return B.builtin(Builtin::Convert, values(Args), Storage::Bytes);
  if (Name == "from_buffer" || Name == "cast")
    return B.builtin(Builtin::Data, value(Args.back()));
  const auto Type = Name == "new" ? stringValue(Args[0]) : std::nullopt;
  if (!Type)
    return std::nullopt;
  const auto [Element, Bounds] = StringRef(*Type).split('[');
  if (Bounds.empty())
    return B.builtin(Builtin::Gather,
                     Args.size() > 1 ? value(Args[1]) : B.integer(0),
                     Storage::Box);
  if (!Element.rtrim().ends_with("char"))
    return Args.size() > 1 && Element.contains('*')
               ? std::optional(B.unknown(value(Args[1])))
               : std::nullopt;
  if (int64_t Length = 0; !Bounds.rtrim(']').getAsInteger(10, Length))
    return B.builtin(Builtin::Allocate, B.integer(Length), Storage::CBuffer,
                     ir::Zeroed);
  return Args.size() > 1
             ? std::optional(B.builtin(Builtin::Convert, value(Args[1]),
                                       Storage::CBuffer, ir::Zeroed))
             : std::nullopt;
}

std::optional<Reg> Lowering::systemCall(StringRef Dotted, Asts Args) {
  if (isOneOf(Dotted, {"sys.exit", "exit", "quit", "os._exit", "os.abort",
                       "pytest.skip", "pytest.xfail", "pytest.fail"})) {
    B.builtin(Builtin::Halt, values(Args));
    B.stop();
    return B.none();
  }
  if (Dotted.starts_with("tempfile.")) {
    const Reg Path = B.builtin(Builtin::TempPath, {}, Storage::Str);
    if (Dotted != "tempfile.mkstemp")
      return Path;
    return B.builtin(Builtin::Gather, {B.unknown(), Path}, Storage::Tuple);
  }
  if (Args.empty())
    return std::nullopt;
  if (isOneOf(Dotted, {"os.unlink", "os.remove"}))
    return B.builtin(Builtin::Delete, value(Args[0]));
  if (isOneOf(Dotted, {"os.path.exists", "os.path.isfile", "os.path.lexists",
                       "os.close"}))
    return B.builtin(Builtin::Inspect, value(Args[0]));
  if (isOneOf(Dotted, {"os.fsencode", "os.fsdecode", "os.fspath",
                       "os.path.abspath", "os.path.realpath"}) ||
      (Dotted == "pathlib.Path" && Args.size() == 1))
    return B.builtin(Builtin::Convert, value(Args[0]),
                     Dotted == "os.fsencode" ? Storage::Bytes : Storage::Str);
  if (isOneOf(Dotted, {"os.path.join", "pathlib.Path"}))
    return B.builtin(Builtin::Concatenate, values(Args), Storage::Str);
  if (Dotted.starts_with("os.path."))
    return B.named(Builtin::Derive, Dotted, values(Args));
  if (isOneOf(Dotted, {"os.fdopen", "io.open"}))
    return B.builtin(Builtin::Gather, value(Args[0]), Storage::File);
  if (Dotted == "numpy.frombuffer" && Args.size() <= 2)
    return value(Args[0]);
  if (Dotted == "numpy.fromfile")
    return B.builtin(Builtin::ReadFile, value(Args[0]), Storage::CBuffer);
  if (isOneOf(Dotted, {"numpy.zeros", "numpy.empty"}) && Args.size() == 2 &&
      (!Args[0].is("tuple") || Args[0].children().size() == 1) &&
      (Args[1].text().contains("int8") || Args[1].text().ends_with("byte")))
    return B.builtin(Builtin::Allocate,
                     value(Args[0].is("tuple") ? Args[0].child(0) : Args[0]),
                     Storage::CBuffer);
  return std::nullopt;
}

std::optional<Reg> Lowering::libraryCall(StringRef Dotted, Asts Args) {
  const size_t Dot = Dotted.rfind('.');
  const StringRef Name = Dotted.substr(Dot + 1);
  if (api::describesStatus(Name))
    return B.builtin(Builtin::Inspect, values(Args));
  if (llvm::any_of(Args, [](Ast Arg) { return Arg.type().ends_with("splat"); }))
    return std::nullopt;
  if (Dotted.take_front(Dot).ends_with("ffi"))
    return cffiCall(Name, Args);
  if (auto Known = builtinCall(Dotted, Args))
    return Known;
  if (auto Known = systemCall(Dotted, Args))
    return Known;
  const bool MayBeForeign =
      Dot == StringRef::npos ||
      isOneOf(Dotted.split('.').first, {"ctypes", "libc", "cpython"});
  return MayBeForeign ? foreignCall(Name, Args) : std::nullopt;
}

} // namespace cujit::python
