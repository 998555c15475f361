#include "lib/models/Functions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cujit::models {
namespace {
struct Row {
  /// Separated by spaces. After a name with a class or module, a bare name
  /// has the same one.
  llvm::StringRef Names;
  Function Model;
};
} // namespace

using E = Effect;
using Y = Yield;

// clang-format off
static const Row Rows[] = {
    // C and C++
    {"malloc alloca make_unique make_unique_for_overwrite", {E::Allocates, "n"}},
    {"calloc", {E::Allocates, "nu"}},
    {"strdup", {E::Allocates, "s"}},
    {"free", {E::Releases, "x"}},
    {"strlen strcmp atoi", {E::None, "s"}},
    {"strnlen", {E::None, "s."}},
    {"strncmp", {E::None, "ss."}},
    {"strstr strchr strrchr", {E::None, "s", Y::Inner}},
    {"memcmp", {E::None, "bbn"}},
    {"memcpy memmove", {E::ChangesFirst, "wbn", Y::Inner}},
    {"memset", {E::ChangesFirst, "w.n", Y::Inner}},
    {"strcpy strcat", {E::ChangesFirst, "ws", Y::Inner}},
    {"strncpy strncat", {E::ChangesFirst, "ws.", Y::Inner}},
    {"sprintf", {E::ChangesFirst, "wf"}},
    {"snprintf", {E::ChangesFirst, "w.f"}},
    {"min max to_string", {E::None, "."}},
    {"printf", {E::Prints, "f"}},
    {"fprintf", {E::Prints, "of"}},
    {"puts", {E::PrintsLine, "s"}},
    {"fputs", {E::Prints, "so"}},
    {"fflush", {E::Prints, "o"}},
    {"fwrite", {E::Prints, "buno"}},
    {"fread", {E::Other, "wuno"}},
    {"write", {E::Other, "obn"}},
    {"read", {E::Other, "own"}},
    {"fopen unlink remove system", {E::Other, "s"}},
    {"fclose ferror", {E::Other, "o"}},
    {"exception::exception", {E::None, "s"}},
    {"ostream::write", {E::Prints, "obn"}},
    {"ostream::flush", {E::Prints, "o"}},
    {"ostream::close is_open good fail", {E::Other, "o"}},
    {"istream::read", {E::Other, "own"}},
    {"string::data c_str begin cbegin", {E::None, "p", Y::Inner}},
    {"vector::data begin cbegin", {E::None, "p", Y::Inner}},
    {"owner::get", {E::None, "p", Y::Inner}},
    {"string::size length empty end cend back find rfind compare substr", {E::None, "as"}},
    {"vector::size empty end cend back", {E::None, "a"}},
    {"string::resize reserve clear", {E::ChangesFirst, "zn."}},
    {"vector::resize reserve clear assign", {E::ChangesFirst, "zn."}},
    {"string::pop_back push_back", {E::ChangesFirst, "a."}},
    {"vector::pop_back", {E::ChangesFirst, "a"}},
    {"string::assign", {E::ChangesFirst, "zbn"}},
    {"string::append", {E::ChangesFirst, "abn"}},

    // Python
    {"builtins.bytearray", {E::Allocates, "A", Y::Copy}},
    {"builtins.bytes", {E::None, "A", Y::Copy}},
    {"builtins.len", {E::None, "A"}},
    {"builtins.str repr isinstance int bool type min max", {E::None, "a"}},
    {"builtins.print", {E::PrintsLine, "a"}},
    {"builtins.open", {E::Other, "a"}},
    {"sys.stdout.write", {E::Prints, "a"}},
    {"sys.stderr.write", {E::Prints, "a"}},
    {"logging.debug info warning error critical", {E::Logs, "a"}},
    {"logging.getLogger().debug info warning error critical", {E::Logs, "a"}},
    {"warnings.warn", {E::Logs, "a"}},
    {"builtins.open().write", {E::Other, "A"}},
    {"pathlib.Path().write_bytes", {E::Other, "A"}},
    {"hashlib.md5 sha1 sha256 sha512", {E::None, "A"}},
    {"base64.b64encode", {E::None, "A"}},
    {"hip.hip.hipModuleGetFunction", {E::Other, ".s"}},
    {"numpy.char.array", {E::None, "a"}},
    {"numpy.zeros empty", {E::Allocates, "n."}},
    {"ctypes.create_string_buffer", {E::Allocates, "n"}},
    {"ctypes.byref addressof pointer", {E::None, "p", Y::Inner}},
    {"ctypes.cast", {E::None, "p.", Y::Inner}},
    {"ctypes.string_at", {E::None, "bn"}},
    {"ctypes.c_size_t c_int c_uint", {E::None, "."}},
    {"bytes::decode encode", {E::None, "A", Y::Copy}},
    {"bytes::startswith endswith find count hex format", {E::None, "A"}},
    {"bytes::rstrip strip replace", {E::None, "tA", Y::SameType}},
    {"bytes::lstrip split splitlines partition lower", {E::None, "A", Y::SameType}},
};
// clang-format on

static llvm::StringMap<const Function *> indexRows() {
  llvm::StringMap<const Function *> ByName;
  for (const Row &Each : Rows) {
    const llvm::StringRef First = Each.Names.split(' ').first;
    const llvm::StringRef Scope =
        First.take_front(First.find_last_of(".:") + 1);
    for (const llvm::StringRef Name :
         llvm::split(Each.Names.drop_front(Scope.size()), ' '))
      ByName[(Scope + Name).str()] = &Each.Model;
  }
  return ByName;
}

const Function *findFunction(llvm::StringRef Name) {
  static const llvm::StringMap<const Function *> ByName = indexRows();
  return ByName.lookup(Name);
}

} // namespace cujit::models
