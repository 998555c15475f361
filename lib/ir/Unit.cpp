#include "lib/ir/Unit.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cujit::ir {

Function &Unit::addFunction(StringRef Key) {
  Function &Added = Functions.emplace_back();
  Added.Owner = this;
  Added.Key = Key.str();
  ByKey[Key] = &Added;
  return Added;
}

const Function *Unit::findMethod(StringRef ClassName, StringRef Method) const {
  llvm::SmallVector<StringRef> Queue{ClassName};
  for (size_t Done = 0; Done < Queue.size();) {
    auto Found = Classes.find(Queue[Done++]);
    if (Found == Classes.end())
      continue;
    auto Key = Found->second.Methods.find(Method);
    if (Key != Found->second.Methods.end())
      return find(Key->second);
    for (const std::string &Base : Found->second.Bases)
      if (!llvm::is_contained(Queue, Base))
        Queue.push_back(Base);
  }
  return nullptr;
}

static StringRef mnemonic(const Op &O) {
  static constexpr StringRef Opcodes[] = {
      "integer", "text", "none",  "copy",   "variable", "global",
      "field",   "load", "store", "binary", "function", "call"};
  static constexpr StringRef Operators[] = {
      "+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "?"};
  static constexpr StringRef Builtins[] = {
#define CUJIT_BUILTIN(Name) #Name,
#include "lib/ir/Builtins.def"
  };
  if (O.Code == Opcode::Builtin)
    return Builtins[static_cast<size_t>(O.Which)];
  if (O.Code == Opcode::Binary)
    return Operators[static_cast<size_t>(O.Oper)];
  return Opcodes[static_cast<size_t>(O.Code)];
}

static void printOp(llvm::raw_ostream &OS, const Function &Fn, const Op &O) {
  OS << "    %" << O.Result << " = " << mnemonic(O);
  if (O.Code == Opcode::Integer)
    OS << ' ' << O.Number;
  else if (O.Code == Opcode::Variable)
    OS << ' ' << Fn.Variables[O.Number].Name << '.' << O.Number;
  else if (O.Api)
    OS << ' ' << O.Api->Name;
  else if (!O.Name.empty())
    (OS << " \"").write_escaped(O.Name) << '"';
  for (const Reg Arg : O.Args)
    OS << " %" << Arg;
  if (O.Unwind != NoBlock)
    OS << " unwind b" << O.Unwind;
  OS << '\n';
}

static void printEnd(llvm::raw_ostream &OS, const Terminator &End) {
  static constexpr StringRef Names[] = {"stop", "jump", "branch", "return",
                                        "throw"};
  OS << "    " << Names[End.Does];
  if (End.Condition != NoReg)
    OS << " %" << End.Condition;
  for (const BlockId Next : {End.Then, End.Else})
    if (Next != NoBlock)
      OS << " b" << Next;
  OS << '\n';
}

void Unit::print(llvm::raw_ostream &OS) const {
  for (const Function &Fn : Functions) {
    OS << "function " << Fn.Key << '\n';
    for (const auto &[Id, B] : llvm::enumerate(Fn.Blocks)) {
      OS << "  b" << Id << ":\n";
      for (const Op &O : B.Ops)
        printOp(OS, Fn, O);
      printEnd(OS, B.End);
    }
  }
}

} // namespace cujit::ir
