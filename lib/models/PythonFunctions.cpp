// Python's built-in functions and methods, ctypes, cffi, NumPy and the standard
// library.
#include "lib/models/Rows.h"

namespace cujit::models {

using B = ir::Builtin;
using E = Effect;
using S = ir::Storage;
using Y = Yield;

static Recipe copyAtPointer() {
  return op(B::Convert, {inPlace(op(B::Data, {A0})), From1}, S::Bytes);
}

static Recipe pureCall() {
  return op(B::Unknown, {From0}, S::Unknown, ir::System | ir::Pure);
}

// clang-format off
llvm::ArrayRef<Row> pythonRows() {
  static const Row Rows[] = {
    // Built in
    {"builtins.bytearray", {E::Allocates, "A", Y::Copy}, 0, op(B::Allocate, {integer(0)}, S::ByteArray)},
    {"builtins.bytearray", {}, 1, op(B::Convert, {A0}, S::ByteArray, ir::Zeroed)},
    {"builtins.bytearray", {}, atLeast(2), op(B::Convert, {A0}, S::ByteArray)},
    {"builtins.bytes", {E::None, "A", Y::Copy}, 0, op(B::Allocate, {integer(0)}, S::Bytes)},
    {"builtins.bytes", {}, 1, op(B::Convert, {A0}, S::Bytes, ir::Zeroed)},
    {"builtins.bytes builtins.str.encode os.fsencode", {}, atLeast(1), op(B::Convert, {A0}, S::Bytes)},
    {"builtins.str", {E::None, "a"}, 1, op(B::Concatenate, {A0}, S::Str)},
    {"builtins.str", {}, atLeast(2), op(B::Convert, {A0}, S::Str)},
    {"builtins.list", {}, 0, op(B::Gather, {}, S::List)},
    {"builtins.list", {}, atLeast(1), op(B::Convert, {A0}, S::List)},
    {"builtins.tuple", {}, atLeast(1), op(B::Convert, {A0}, S::Tuple)},
    {"builtins.dict", {}, 0, op(B::Gather, {}, S::Dict)},
    {"builtins.len", {E::None, "A"}, atLeast(1), op(B::Size, {A0})},
    {"builtins.int", {E::None, "a"}, 1, A0},
    {"builtins.memoryview", {}, 1, A0},
    {"builtins.bool", {E::None, "a"}, atLeast(1), binary(A0, ir::Operator::NotEqual, integer(0))},
    {"builtins.min", {E::None, "a"}, 2, op(B::Minimum, {A0, A1}), When::Positional},
    {"builtins.max", {E::None, "a"}, 2, op(B::Maximum, {A0, A1}), When::Positional},
    {"builtins.range", {}, 1, op(B::Allocate, {A0}, S::List)},
    {"builtins.map", {}, 2, op(B::Convert, {A1}, S::List, ir::ReadOnly), When::EncoderFirst},
    {"builtins.repr", {E::None, "a"}, atLeast(1), pureCall()},
    {"builtins.any all hash sum sorted enumerate zip range", {}, atLeast(1), pureCall()},
    {"builtins.type", {E::None, "a"}, atLeast(1), op(B::Inspect, {From0})},
    {"builtins.hasattr id", {}, atLeast(1), op(B::Inspect, {From0})},
    {"builtins.isinstance", {E::None, "a"}},
    {"bytes::decode encode", {E::None, "A", Y::Copy}},
    {"bytes::startswith endswith find count hex format", {E::None, "A"}},
    {"bytes::rstrip strip replace", {E::None, "tA", Y::SameType}},
    {"bytes::lstrip split splitlines partition lower", {E::None, "A", Y::SameType}},

    // Output and the process
    {"builtins.print", {E::PrintsLine, "a"}},
    {"sys.stdout.write sys.stderr.write", {E::Prints, "a"}},
    {"logging.debug info warning error critical warnings.warn", {E::Logs, "a"}},
    {"logging.getLogger().debug info warning error critical", {E::Logs, "a"}},
    {"builtins.exit quit sys.exit os._exit abort pytest.skip xfail fail", {}, atLeast(0), halt()},

    // Files and paths
    {"builtins.open", {E::Other, "a"}, atLeast(1), op(B::Gather, {A0}, S::File)},
    {"os.fdopen io.open", {}, atLeast(1), op(B::Gather, {A0}, S::File)},
    {"builtins.open().write pathlib.Path().write_bytes", {E::Other, "A"}},
    {"tempfile.mkstemp", {}, atLeast(0), op(B::Gather, {op(B::Unknown), op(B::TempPath, {}, S::Str)}, S::Tuple)},
    {"tempfile.*", {}, atLeast(0), op(B::TempPath, {}, S::Str)},
    {"os.unlink remove", {}, atLeast(1), op(B::Delete, {A0})},
    {"os.close os.path.exists isfile lexists", {}, atLeast(1), op(B::Inspect, {A0})},
    {"os.fsdecode fspath os.path.abspath realpath", {}, atLeast(1), op(B::Convert, {A0}, S::Str)},
    {"pathlib.Path", {}, 1, op(B::Convert, {A0}, S::Str)},
    {"pathlib.Path os.path.join", {}, atLeast(1), op(B::Concatenate, {From0}, S::Str)},
    {"os.path.*", {}, atLeast(1), op(B::Derive, {From0})},

    // Other modules
    {"hashlib.md5 sha1 sha256 sha512 base64.b64encode", {E::None, "A"}},
    {"hip.hip.hipModuleGetFunction", {E::Other, ".s"}},
    {"array.array", {}, 2, op(B::Convert, {A1}, S::ByteArray), When::ByteTypeFirst},
    {"numpy.char.array", {E::None, "a"}},
    {"numpy.zeros empty", {E::Allocates, "n."}, 2, op(B::Allocate, {A0}, S::CBuffer), When::ByteShape},
    {"numpy.ones ndarray", {}, 2, op(B::Allocate, {A0}, S::CBuffer), When::ByteShape},
    {"numpy.frombuffer", {}, {1, 2}, A0},
    {"numpy.fromfile", {}, atLeast(1), op(B::ReadFile, {A0}, S::CBuffer)},

    // ctypes and cffi
    {"ctypes.create_string_buffer", {E::Allocates, "n"}, atLeast(1), op(B::Convert, {From0}, S::CBuffer, ir::Zeroed)},
    {"ctypes.byref", {}, 2, plus(op(B::Data, {A0}, S::Unknown, ir::OfItself), A1)},
    {"ctypes.byref addressof pointer", {E::None, "p", Y::Inner}, atLeast(1), op(B::Data, {A0}, S::Unknown, ir::OfItself)},
    {"ctypes.cast", {E::None, "p.", Y::Inner}, 2, op(B::Data, {A0}, S::Box), When::CtypesSecond},
    {"ctypes.string_at", {E::None, "bn"}, atLeast(1), copyAtPointer()},
    {"ctypes.c_size_t c_int c_uint", {E::None, "."}},
    {"ffi.string", {}, atLeast(1), op(B::CString, {A0}, S::Bytes)},
    {"ffi.buffer unpack", {}, atLeast(1), op(B::Convert, {From0}, S::Bytes)},
    {"ffi.from_buffer", {}, 1, op(B::Data, {A0})},
    {"ffi.from_buffer cast", {}, {2, 3}, op(B::Data, {A1})},

    // What Cython imports from C
    {"libc.malloc cpython.PyMem_Malloc PyMem_RawMalloc PyObject_Malloc", {}, 1, heap(A0), When::Cython},
    {"libc.free cpython.PyMem_Free", {}, atLeast(1), op(B::Destroy, {A0}), When::Cython},
    {"cpython.PyBytes_AS_STRING PyBytes_AsString PyByteArray_AS_STRING PyByteArray_AsString", {}, 1, op(B::Data, {A0})},
    // CPython allows filling a new bytes object that nothing else has seen. Like
    // std::string, it owns a terminator beyond its size.
    {"cpython.PyBytes_FromStringAndSize", {}, 2, op(B::Allocate, {A1}, S::String), When::NullFirst},
    {"cpython.PyBytes_FromStringAndSize PyBytes_FromString", {}, atLeast(1), copyAtPointer()},
  };
  return Rows;
}
// clang-format on

constexpr unsigned All = ~0U;

static const std::pair<llvm::StringRef, Method> Methods[] = {
    {"append push_back", {B::Push}},
    {"extend", {B::Append}},
    {"resize clear", {B::Resize}},
    {"reserve", {B::Reserve}},
    {"pop pop_back", {B::Shrink}},
    {"size", {B::Size}},
    {"data", {B::Data}},
    {"c_str", {B::Data, All, S::Unknown, ir::ReadOnly}},
    {"keys", {B::Keys}},
    {"values", {B::Values}},
    {"encode tobytes", {B::Convert, 0, S::Bytes}},
    {"decode", {B::Convert, 0, S::Str}},
    {"strip rstrip removesuffix", {B::Strip}},
    {"ljust rjust center zfill", {B::Pad}},
    {"format", {B::Format, All, S::Str}},
    {"join", {B::Join}},
    {"write", {B::Write}},
    {"write_bytes write_text", {B::Write, 1, S::File}},
    {"read read_bytes", {B::ReadFile, 0, S::Bytes}},
    {"unlink", {B::Delete}},
    {"exists is_file", {B::Inspect}},
    {"startswith endswith lower", {B::Derive}},
    {"createRef", {B::Identity}},
    {"acquire", {B::Lock}},
};

Method findPythonMethod(llvm::StringRef Name) {
  static const llvm::StringMap<Method> ByName = indexByName(Methods);
  return ByName.lookup(Name);
}

} // namespace cujit::models
