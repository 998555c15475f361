// Functions as control-flow graphs of a few operations.
//
// Every variable is a cell. Strings, arrays, containers and class objects live
// apart and the cell refers to them, in C++ as in Python.
#ifndef CUJIT_IR_IR_H
#define CUJIT_IR_IR_H

#include "lib/api/Catalog.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace cujit::ir {

class Unit;

/// Bytes [Begin, End) of a file. The unit owns the path.
struct Span {
  llvm::StringRef Path;
  unsigned Begin = 0;
  unsigned End = 0;

  bool isValid() const { return !Path.empty(); }
  bool contains(const Span &Inner) const {
    return Path == Inner.Path && Begin <= Inner.Begin && Inner.End <= End;
  }
  bool operator==(const Span &Other) const {
    return Begin == Other.Begin && End == Other.End && Path == Other.Path;
  }
};

/// Holds a value within one statement; what must last is put in a variable.
using Reg = unsigned;
constexpr Reg NoReg = 0;
constexpr Reg ReturnReg = 1;

using BlockId = unsigned;
constexpr BlockId NoBlock = ~0U;

/// Code nested deeper than this is treated as unknown.
constexpr unsigned MaxNesting = 400;

/// Stands for unknown characters in a text that is otherwise known.
constexpr char Hole = '\x01';

enum class Opcode : uint8_t {
  Integer,  ///< Number.
  Text,     ///< A literal: Name, held in storage of the given Kind.
  None,     ///< Python's None, or an empty optional.
  Copy,     ///< Args[0].
  Variable, ///< The address of variable Number.
  Global,   ///< The address of the global called Name.
  Field,    ///< The address of field Name of Args[0].
  Load,     ///< What Args[0] points to.
  Store,    ///< Writes Args[1] where Args[0] points.
  Binary,   ///< Args[0] Oper Args[1].
  Function, ///< Function Name or Api as a value; Args are captured cells.
  Call,     ///< Calls Args[0] if Indirect, else Api or the function Name.
  Builtin,  ///< Applies Which.
};

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Other,
};

enum class Storage : uint8_t {
  Unknown,
  Cell,
  Record,
  Array,
  Heap,
  Vector,
  String, ///< std::string, which owns one byte beyond its size.
  Literal,
  Bytes,
  ByteArray,
  Str,
  CBuffer, ///< A ctypes or cffi array.
  Box,     ///< A ctypes or cffi scalar.
  List,
  Tuple,
  Dict,
  File,
};

enum class Builtin : uint8_t {
#define CUJIT_BUILTIN(Name) Name,
#include "lib/ir/Builtins.def"
};

/// How a binding of an API function passes results and failures.
enum class Convention : uint8_t {
  C,
  Foreign,      ///< As in C, through ctypes or cffi.
  MaybeChecked, ///< Foreign, but a layer out of view may raise on failure.
  Tuple,        ///< Returns the status and then the results.
  Raises,       ///< Returns the results and raises on failure.
};

enum Flag : uint16_t {
  Zeroed = 1 << 0,
  ReadOnly = 1 << 1,
  /// The result is the first argument or, for a copy, may share its storage.
  Shared = 1 << 2,
  Indirect = 1 << 3,  ///< Args[0] is the callee.
  Method = 1 << 4,    ///< Name is looked up in the class of Args[0].
  NoReturn = 1 << 5,  ///< Taken to throw.
  Pure = 1 << 6,      ///< Gives the same result for the same arguments.
  Discarded = 1 << 7, ///< The result is not used.
  InTry = 1 << 8,     ///< A handler of this function encloses it.
  Unparsed = 1 << 9,  ///< Stands for text that the parser gave up on.
  System = 1 << 10,   ///< Calls a library function that keeps no argument.
  PerThread = 1 << 11,
  OfStatus = 1 << 12, ///< Compares with an API's constant for success.
  Garbage = 1 << 13,  ///< Allocates storage that is known not to be cleared.
  InBytes = 1 << 14,  ///< A size counts bytes, not elements.
  OfItself = 1 << 15, ///< Of a pointer, takes its own address.
};

struct Op {
  Opcode Code = Opcode::Builtin;
  Operator Oper = Operator::Other;
  /// For a Call with Method set, what to do if no class defines the method.
  Builtin Which = Builtin::Unknown;
  Storage Kind = Storage::Unknown;
  Convention Binding = Convention::C;
  uint16_t Flags = 0;
  Reg Result = NoReg;
  BlockId Unwind = NoBlock;
  /// An integer, a variable, or the size of an element in bytes.
  int64_t Number = 0;
  /// Bit N is set if the callee cannot change what argument N refers to.
  uint64_t ReadOnlyArgs = 0;
  const api::Function *Api = nullptr;
  std::string Name;
  /// The file that an imported callee comes from, if known.
  llvm::StringRef Home;
  llvm::SmallVector<Reg, 2> Args;
  /// The arguments that nothing reads after this operation.
  llvm::SmallVector<Reg, 2> LastUses;
  /// Names of the last arguments, where they are passed by keyword.
  std::vector<std::string> Keywords;
  Span Where;
  /// Where a call is reported: its callee's name, in a macro's body if there.
  Span NameAt;
  std::vector<Span> ArgSpans;

  bool has(Flag F) const { return (Flags & F) != 0; }
  const Span &place() const { return NameAt.isValid() ? NameAt : Where; }
};

struct Terminator {
  enum Kind : uint8_t {
    Stop, ///< The path is impossible or of no interest.
    Jump,
    Branch,
    Return,
    Throw, ///< An exception leaves the function.
  };
  Kind Does = Stop;
  Reg Condition = NoReg;
  BlockId Then = NoBlock;
  BlockId Else = NoBlock;
  /// For the test of a loop, that loop's first block.
  BlockId Loop = NoBlock;
  Span Where;
};

struct Block {
  std::vector<Op> Ops;
  Terminator End;
  bool StartsLoop = false;
};

enum class Language : uint8_t { C, Cxx, Python, Cython };

inline bool isPythonLike(Language Lang) {
  return Lang == Language::Python || Lang == Language::Cython;
}

struct Variable {
  std::string Name;
  std::string Class;     ///< Of the object it refers to, where declared.
  bool Captured = false; ///< A closure may outlive the call with it.
};

struct Function {
  enum Role : uint8_t {
    Ordinary,
    Constructor,
    Copier, ///< A copy or move constructor.
    Destructor,
    Closer,   ///< A method such as close() that ends the object's use.
    Main,     ///< main, or a script's top level.
    Generator ///< Calling it runs nothing yet.
  };

  const Unit *Owner = nullptr;
  std::string Key;      ///< Unique within the unit.
  std::string LinkName; ///< The same in every unit that declares it.
  std::string Name;     ///< For people.
  std::string Class;    ///< If set, the first parameter is the object.
  Role Purpose = Ordinary;
  bool IsLocal = false;      ///< No other file can call it.
  bool HandlesFiles = false; ///< It makes a temporary path or deletes a file.
  bool NeverThrows = false;  ///< An exception that leaves it ends the process.
  Span Where;

  /// Parameters come first, then captured variables, then the rest.
  std::vector<Variable> Variables;
  unsigned Parameters = 0;
  unsigned Captures = 0;
  /// The parameter that gathers surplus arguments, as Python's *args does.
  int RestParameter = -1;

  /// In reverse post-order, so only loops jump backwards.
  std::vector<Block> Blocks;
  /// For each register, the first block that sets it and the last that reads
  /// it.
  std::vector<std::pair<BlockId, BlockId>> Lifetimes;
  unsigned Size = 0; ///< The number of operations.

  template <typename Visitor> void forEachOp(Visitor Visit) const {
    for (const Block &B : Blocks)
      for (const Op &O : B.Ops)
        Visit(O);
  }
};

} // namespace cujit::ir

#endif
