#include "lib/ir/Print.h"
#include "llvm/ADT/StringExtras.h"

using llvm::raw_ostream;
using llvm::StringRef;

namespace cujit::ir {

StringRef nameOf(Storage Kind) {
  switch (Kind) {
  case Storage::Unknown:
    return "Unknown";
  case Storage::Cell:
    return "Cell";
  case Storage::Record:
    return "Record";
  case Storage::Array:
    return "Array";
  case Storage::Heap:
    return "Heap";
  case Storage::Vector:
    return "Vector";
  case Storage::String:
    return "String";
  case Storage::Literal:
    return "Literal";
  case Storage::Bytes:
    return "Bytes";
  case Storage::ByteArray:
    return "ByteArray";
  case Storage::Str:
    return "Str";
  case Storage::CBuffer:
    return "CBuffer";
  case Storage::Box:
    return "Box";
  case Storage::List:
    return "List";
  case Storage::Tuple:
    return "Tuple";
  case Storage::Dict:
    return "Dict";
  case Storage::File:
    return "File";
  }
  llvm_unreachable("not a kind of storage");
}

static StringRef nameOf(Builtin Which) {
  static constexpr StringRef Names[] = {
#define CUJIT_BUILTIN(Name) #Name,
#include "lib/ir/Builtins.def"
  };
  return Names[static_cast<size_t>(Which)];
}

static StringRef mnemonic(const Op &O) {
  static constexpr StringRef Opcodes[] = {
      "integer", "text", "none",  "copy",   "variable", "global",
      "field",   "load", "store", "binary", "function", "call"};
  static constexpr StringRef Operators[] = {
      "+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "?"};
  if (O.Code == Opcode::Builtin)
    return nameOf(O.Which);
  if (O.Code == Opcode::Binary)
    return Operators[static_cast<size_t>(O.Oper)];
  return Opcodes[static_cast<size_t>(O.Code)];
}

static void printQuoted(raw_ostream &OS, StringRef Text) {
  (OS << '"').write_escaped(Text) << '"';
}

/// The path is given only where it is not the function's own.
static void printSpan(raw_ostream &OS, const Function &Fn, StringRef Label,
                      const Span &Where) {
  if (!Where.isValid())
    return;
  OS << ' ' << Label << '@';
  if (Where.Path != Fn.Where.Path)
    OS << Where.Path << ':';
  OS << Where.Begin << '-' << Where.End;
}

static void printFlags(raw_ostream &OS, uint16_t Flags) {
  static constexpr StringRef Names[] = {
      "zeroed",    "read-only", "shared",   "indirect", "method", "noreturn",
      "pure",      "discarded", "in-try",   "unparsed", "system", "per-thread",
      "of-status", "garbage",   "in-bytes", "of-itself"};
  for (unsigned Bit = 0; Flags >> Bit; ++Bit) {
    if (!(Flags >> Bit & 1))
      continue;
    if (Bit < std::size(Names))
      OS << ' ' << Names[Bit];
    else
      OS << " flag" << Bit;
  }
}

static void printOperands(raw_ostream &OS, const Function &Fn, const Op &O) {
  if (O.Code == Opcode::Integer)
    OS << ' ' << O.Number;
  if (O.Code == Opcode::Variable) {
    const bool Exists = static_cast<size_t>(O.Number) < Fn.Variables.size();
    OS << ' ' << (Exists ? Fn.Variables[O.Number].Name : "?") << '.'
       << O.Number;
  }
  if (O.Api)
    OS << ' ' << O.Api->Name;
  if (O.Code == Opcode::Text ||
      (!O.Name.empty() && (!O.Api || O.Api->Name != O.Name)))
    printQuoted(OS << ' ', O.Name);
  for (const auto &[Index, Arg] : llvm::enumerate(O.Args)) {
    OS << ' ';
    if (const size_t Left = O.Args.size() - Index; Left <= O.Keywords.size())
      OS << O.Keywords[O.Keywords.size() - Left] << '=';
    if (Index < 64 && (O.ReadOnlyArgs >> Index & 1))
      OS << "const:";
    OS << '%' << Arg << (llvm::is_contained(O.LastUses, Arg) ? "!" : "");
  }
}

void print(raw_ostream &OS, const Function &Fn, const Op &O) {
  static constexpr StringRef Conventions[] = {"c", "foreign", "maybe-checked",
                                              "tuple", "raises"};
  OS << '%' << O.Result << " = " << mnemonic(O);
  printOperands(OS, Fn, O);
  if (O.Kind != Storage::Unknown)
    OS << " kind=" << nameOf(O.Kind);
  if (O.Number && O.Code != Opcode::Integer && O.Code != Opcode::Variable)
    OS << " element=" << O.Number;
  if (O.Code != Opcode::Builtin && O.Which != Builtin::Unknown)
    OS << " otherwise=" << nameOf(O.Which);
  if (O.Binding != Convention::C)
    OS << " binding=" << Conventions[static_cast<size_t>(O.Binding)];
  if (!O.Home.empty())
    printQuoted(OS << " home=", O.Home);
  printFlags(OS, O.Flags);
  if (O.Unwind != NoBlock)
    OS << " unwind b" << O.Unwind;
  printSpan(OS, Fn, "", O.Where);
  printSpan(OS, Fn, "name", O.NameAt);
  for (const Span &Arg : O.ArgSpans)
    printSpan(OS, Fn, "arg", Arg);
}

void print(raw_ostream &OS, const Function &Fn, const Terminator &End) {
  static constexpr StringRef Names[] = {"stop", "jump", "branch", "return",
                                        "throw"};
  OS << Names[End.Does];
  if (End.Condition != NoReg)
    OS << " %" << End.Condition;
  for (const BlockId Next : {End.Then, End.Else})
    if (Next != NoBlock)
      OS << " b" << Next;
  if (End.Loop != NoBlock)
    OS << " loop=b" << End.Loop;
  printSpan(OS, Fn, "", End.Where);
}

static void printHead(raw_ostream &OS, const Function &Fn) {
  static constexpr StringRef Roles[] = {
      "",        " constructor", " copier",   " destructor",
      " closer", " main",        " generator"};
  OS << "function " << Fn.Key;
  if (Fn.Name != Fn.Key)
    printQuoted(OS << " name=", Fn.Name);
  if (!Fn.LinkName.empty() && Fn.LinkName != Fn.Key)
    printQuoted(OS << " link=", Fn.LinkName);
  if (!Fn.Class.empty())
    printQuoted(OS << " class=", Fn.Class);
  OS << Roles[Fn.Purpose] << (Fn.IsLocal ? " local" : "")
     << (Fn.HandlesFiles ? " handles-files" : "")
     << (Fn.NeverThrows ? " never-throws" : "") << " @" << Fn.Where.Path << ':'
     << Fn.Where.Begin << '-' << Fn.Where.End << '\n';
}

void print(raw_ostream &OS, const Function &Fn) {
  printHead(OS, Fn);
  for (const auto &[Index, Each] : llvm::enumerate(Fn.Variables)) {
    if (Index < Fn.Parameters)
      OS << "  parameter ";
    else
      OS << (Index < Fn.Parameters + Fn.Captures ? "  capture " : "  local ");
    OS << Each.Name << '.' << Index;
    if (!Each.Class.empty())
      printQuoted(OS << " class=", Each.Class);
    OS << (static_cast<int>(Index) == Fn.RestParameter ? " rest" : "")
       << (Each.Captured ? " captured" : "") << '\n';
  }
  for (const auto &[Id, B] : llvm::enumerate(Fn.Blocks)) {
    OS << "  b" << Id << (B.StartsLoop ? ": loop\n" : ":\n");
    for (const Op &O : B.Ops) {
      print(OS << "    ", Fn, O);
      OS << '\n';
    }
    print(OS << "    ", Fn, B.End);
    OS << '\n';
  }
}

template <typename T>
static std::vector<StringRef> sortedKeys(const llvm::StringMap<T> &Map) {
  std::vector<StringRef> Keys;
  for (const auto &Entry : Map)
    Keys.push_back(Entry.getKey());
  llvm::sort(Keys);
  return Keys;
}

void print(raw_ostream &OS, const Unit &Code) {
  static constexpr StringRef Languages[] = {"C", "C++", "Python", "Cython"};
  OS << "unit " << Code.MainFile << ' '
     << Languages[static_cast<size_t>(Code.Lang)]
     << (Code.UsesThreads ? " threads\n" : "\n");
  for (const StringRef Name : sortedKeys(Code.Imports)) {
    const Import From = Code.Imports.lookup(Name);
    OS << "import " << Name << " = " << From.Home << ':' << From.Name << '\n';
  }
  for (const Mention &Use : Code.Mentions)
    OS << "mention " << Use.Api->Name << " @" << Use.Where.Path << ':'
       << Use.Where.Begin << '-' << Use.Where.End << '\n';
  for (const BuiltName &Name : Code.BuiltNames)
    OS << "built " << Name.Pattern << " @" << Name.Where.Path << ':'
       << Name.Where.Begin << '-' << Name.Where.End << '\n';
  for (const auto &[Name, Each] : Code.Classes) {
    OS << "class " << Name << '(' << llvm::join(Each.Bases, ", ") << ")\n";
    for (const StringRef Method : sortedKeys(Each.Methods))
      OS << "  method " << Method << " = " << Each.Methods.lookup(Method)
         << '\n';
  }
  for (const Function &Fn : Code.functions())
    print(OS, Fn);
}

} // namespace cujit::ir
