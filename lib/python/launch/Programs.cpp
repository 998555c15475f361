// From source to kernel, in each interface.
#include "lib/python/launch/Interpreter.h"
#include "lib/python/launch/Texts.h"

using cujit::kernel::Interface;
using cujit::kernel::NamedBy;
using cujit::kernel::Source;

namespace cujit::python::launch {

/// Adds each string of the list at that place, if one is given.
static void addStrings(kernel::Strings &To, const Arguments &Given,
                       size_t Index, StringRef Keyword, StringRef Prefix = "") {
  if (Given.lacks(Index, Keyword))
    return;
  const Value List = Given.get(Index, Keyword);
  To.Complete &= List.items() || List.Is == Value::Text;
  for (const Value &Each : List.isSequence() ? llvm::ArrayRef(List.Ref->Items)
                           : List.Is == Value::Text ? llvm::ArrayRef(List)
                                                    : llvm::ArrayRef<Value>())
    if (Each.Is == Value::Text)
      To.Known.push_back(Prefix.str() + Each.String->Characters);
    else if (Prefix == "-I")
      To.Known.push_back(Prefix.str() + ir::Hole);
    else
      To.Complete = false;
}

/// Those of cuda.core's ProgramOptions that can change a signature.
static void addProgramOptions(kernel::Strings &To, const Value &Options) {
  if (Options.Is != Value::Settings) {
    To.Complete = false;
    return;
  }
  Arguments Given;
  Given.HasAllKeywords = Options.Ref->IsComplete;
  for (const auto &[Name, Each] : Options.Ref->Entries)
    Given.Keywords[Name] = Each;
  // A tuple is a name and a value.
  const Value Macro = Given.get(ByKeyword, "define_macro");
  if (Macro.Is == Value::Tuple)
    To.Complete = false;
  else
    addStrings(To, Given, ByKeyword, "define_macro", "-D");
  addStrings(To, Given, ByKeyword, "undefine_macro", "-U");
  addStrings(To, Given, ByKeyword, "include_path", "-I");
  addStrings(To, Given, ByKeyword, "pre_include", "--pre-include=");
}

Value Interpreter::code(Value::Kind Is, const Value &Text, Source Settings) {
  Value Made(Is, make());
  // A text without a kernel only stands in for one that is set elsewhere.
  if (Text.Is != Value::Text ||
      StringRef(Text.String->Characters).trim(" \n\1").empty()) {
    Made.Ref->Code.WhyUnknown = "the kernel's source is not in view";
    return Made;
  }
  Settings.Code = *Text.String;
  Steps += Settings.Code.Characters.size() / 256;
  addHeaders(Settings, *Text.String);
  Made.Ref->Code.From = std::make_shared<Source>(std::move(Settings));
  return Made;
}

Value Interpreter::derive(Value::Kind Is, const Value &From) {
  if (!From.isCode())
    return code(Is, {}, {});
  Value Made(Is, make());
  Made.Ref->Code = From.Ref->Code;
  Made.Ref->Through = From.Ref->Through;
  Made.Ref->Api = From.Ref->Api;
  return Made;
}

void Interpreter::amend(const Value &Code,
                        llvm::function_ref<void(Source &)> How) {
  if (!Code.isCode() || !Code.Ref->Code.From)
    return;
  auto Changed = std::make_shared<Source>(*Code.Ref->Code.From);
  Steps += Changed->Code.Characters.size() / 256;
  How(*Changed);
  addHeaders(*Changed, Code.Ref->Code.From->Code);
  Code.Ref->Code.From = std::move(Changed);
}

/// False if the call is not one to report on.
bool Interpreter::describe(kernel::Call &Record, Ast Call) {
  const Ast Callee = Call.field("function");
  Record.Where =
      span(Callee.is("attribute") ? Callee.field("attribute") : Callee);
  Record.Whole = span(Call);
  Record.Function =
      F->Function ? F->Function->Definition.field("name").text() : "<module>";
  if (F->Function && F->Function->Owner)
    Record.Function.insert(
        0, F->Function->Owner->Definition.field("name").text().str() + ".");
  Record.Callers = Callers;
  return F->In == Main && ExpectsFailure == 0 && !Call.hasError();
}

Value Interpreter::lookUpKernel(const Value &Image, const Value &Name,
                                NamedBy How, Ast Call) {
  Value Made = derive(Value::Kernel, Image);
  kernel::Lookup &Record = Made.Ref->Code;
  // A lowered name is the lookup that gave it.
  if (Name.Is == Value::Kernel) {
    Record = Name.Ref->Code;
    return Made;
  }
  Record.Name = shown(Name).String->Characters;
  Record.How = How;
  // RawKernel looks its name up only at the first launch.
  Record.IsOptional = Call.text().begin() == Attempt.text().begin() &&
                      Call.end() == Attempt.end() &&
                      Call.field("function").lastName().starts_with("get_");
  if (describe(Record, Call))
    Found.Lookups.push_back(Record);
  return Made;
}

std::optional<Value>
Interpreter::callCompiler(StringRef Name, const Arguments &Given, Ast Call) {
  const StringRef Package = Name.split('.').first;
  const StringRef Last = Name.rsplit('.').second;
  Source Settings;
  Settings.Options.Complete = Settings.NameExpressions.Complete = true;
  auto Finish = [&](Value::Kind Is, const Value &Text, Interface Through,
                    StringRef Api) {
    Value Made = code(Is, Text, Settings);
    Made.Ref->Through = Through;
    Made.Ref->Api = Api;
    return Made;
  };
  if (Package == "cupy" && (Last == "RawKernel" || Last == "RawModule" ||
                            Last == "compile_with_cache")) {
    const bool IsKernel = Last == "RawKernel";
    addStrings(Settings.Options, Given, IsKernel ? 2 : 1, "options");
    addStrings(Settings.NameExpressions, Given, ByKeyword, "name_expressions");
    if (Given.get(IsKernel ? 3 : ByKeyword, "backend").exactText() == "nvcc")
      Settings.ReadBy = kernel::Compiler::Nvcc;
    const Value Image = Finish(
        Value::Image, Given.get(0, Last.starts_with("Raw") ? "code" : "source"),
        Interface::CuPy, IsKernel ? "cupy.RawKernel" : "cupy.RawModule");
    return IsKernel ? lookUpKernel(Image, Given.get(1, "name"), NamedBy::Symbol,
                                   Call)
                    : Image;
  }
  if (Package == "pycuda" && Last.ends_with("SourceModule")) {
    const bool IsDynamic = Last != "SourceModule";
    Settings.ReadBy = kernel::Compiler::Nvcc;
    Settings.HasCLinkage =
        Given.get(IsDynamic ? 5 : 4, "no_extern_c").truth() != true;
    addStrings(Settings.Options, Given, IsDynamic ? 3 : 2, "options");
    addStrings(Settings.Options, Given, ByKeyword, "include_dirs", "-I");
    return Finish(Value::Image, Given.get(0, "source"), Interface::PyCuda,
                  "pycuda.SourceModule");
  }
  if (!Name.starts_with("cuda.core."))
    return std::nullopt;
  if (Last == "launch") {
    launchCore(Given, Call);
    return Value();
  }
  if (Last == "ProgramOptions" || Last == "LaunchConfig") {
    Value Made(Value::Settings, make());
    Made.Ref->IsComplete = Given.HasAllKeywords && Given.Positional.empty();
    for (const auto &[Key, Each] : Given.Keywords)
      Made.Ref->Entries[Key.str()] = Each;
    return Made;
  }
  if (Last == "Program") {
    if (!Given.lacks(2, "options"))
      addProgramOptions(Settings.Options, Given.get(2, "options"));
    const bool IsSource = Given.get(1, "code_type")
                              .exactText()
                              .value_or("")
                              .equals_insensitive("c++");
    return Finish(Value::Program, IsSource ? Given.get(0, "code") : Value(),
                  Interface::Core, "cuda.core.launch");
  }
  if (Last == "Linker" && Given.get(0).isCode()) {
    Value Made = derive(Value::Program, Given.get(0));
    amend(Made, [](Source &Linked) { Linked.HasOtherInputs = true; });
    return Made;
  }
  if (Last == "allocate")
    return Value::DeviceMemory;
  if (Last == "Device")
    return Value::external(Name);
  return std::nullopt;
}

Value Interpreter::callCodeMethod(const Value &Self, StringRef Name,
                                  const Arguments &Given, Ast Call) {
  if (Self.Is == Value::Kernel) {
    if (Name == "prepare") {
      prepare(*Self.Ref, Given.get(0, "arg_types"));
      return Self;
    }
    if (Name.starts_with("prepared_"))
      launchPrepared(Self, Name, Given, Call);
    RaisesSharedLimit |= Name == "set_attribute";
    return {};
  }
  if (Self.Is == Value::Program && (Name == "compile" || Name == "link")) {
    Value Made = derive(Value::Image, Self);
    amend(Made, [&](Source &Compiled) {
      addStrings(Compiled.NameExpressions, Given, 1, "name_expressions");
      addStrings(Compiled.Options, Given, ByKeyword, "options");
    });
    return Made;
  }
  if (Self.Is == Value::Image &&
      (Name == "get_function" || Name == "get_kernel"))
    return lookUpKernel(Self, Given.get(0, "name"),
                        Self.Ref->Through == Interface::PyCuda
                            ? NamedBy::Symbol
                            : NamedBy::Either,
                        Call);
  if (Self.isCode())
    return Name == "decode" || Name == "encode" || Name == "tobytes" ? Self
                                                                     : Value();
  // The module is out of view, but the launch can still be listed.
  const bool UsesCuPy = F->In->UsesCuPy;
  if (Name != "get_function" || UsesCuPy == F->In->UsesPyCuda)
    return {};
  Value Made = code(Value::Kernel, {}, {});
  Made.Ref->Code.Name = shown(Given.get(0, "name")).String->Characters;
  Made.Ref->Through = UsesCuPy ? Interface::CuPy : Interface::PyCuda;
  Made.Ref->Api = UsesCuPy ? "cupy.RawModule" : "pycuda.SourceModule";
  return Made;
}

std::optional<Value>
Interpreter::callBinding(StringRef Name, const Arguments &Given, Ast Call) {
  auto Result = [&](const Value &Made) {
    Value Pair = sequence(Value::Tuple, {{}, Made});
    Pair.IsResult = true;
    return Pair;
  };
  const Value First = Given.get(0);
  const bool IsHip = Name.starts_with("hip");
  Value Pointer(Value::DeviceMemory);
  Pointer.Name = IsHip ? "" : "CUdeviceptr";
  StringRef Does = Name;
  if (!llvm::any_of(std::array{"nvrtc", "hiprtc", "hip", "cuda", "cu"},
                    [&](StringRef Start) { return Does.consume_front(Start); }))
    return Name == "CUdeviceptr" ? std::optional(Pointer) : std::nullopt;
  if (Does == "CreateProgram") {
    Source Settings;
    Settings.ReadBy =
        IsHip ? kernel::Compiler::Hiprtc : kernel::Compiler::Nvrtc;
    Settings.NameExpressions.Complete = true;
    const Value Texts = Given.get(3, "headers");
    const Value Titles = Given.get(4, "includeNames");
    if (Texts.items() && Titles.items())
      for (const auto &[Text, Title] :
           llvm::zip(*Texts.items(), *Titles.items()))
        if (Text.Is == Value::Text && Title.exactText())
          Settings.Headers[Title.exactText()->str()] = *Text.String;
    return Result(code(Value::Program, Given.get(0, "src"), Settings));
  }
  if (Does == "AddNameExpression") {
    // One that is added after the compile, which sets Api, does not count.
    if (First.isCode() && First.Ref->Api.empty())
      amend(First, [&](Source &Named) {
        const std::string Added = shown(Given.get(1)).String->Characters;
        if (!llvm::is_contained(Named.NameExpressions.Known, Added))
          Named.NameExpressions.Known.push_back(Added);
      });
    return Value();
  }
  if (Does == "CompileProgram") {
    amend(First, [&](Source &Compiled) {
      const bool IsFirst = First.Ref->Api.empty();
      Compiled.Options = {{}, IsFirst};
      addStrings(Compiled.Options, Given, 2, "options");
    });
    if (First.isCode())
      First.Ref->Api = Name;
    return Value();
  }
  if (Does == "GetLoweredName")
    return Result(lookUpKernel(First, Given.get(1), NamedBy::Expression, Call));
  if (Does == "GetPTX" || Does == "GetCUBIN" || Does == "GetCode") {
    assign(Call.field("arguments").child(1), derive(Value::Image, First));
    return Value();
  }
  if (Does.starts_with("ModuleLoadData") || Does == "LibraryLoadData")
    return Result(derive(Value::Image, First));
  if (Does == "LibraryGetModule" || Does == "KernelGetFunction")
    return Result(First);
  if (Does == "ModuleGetFunction" || Does == "LibraryGetKernel")
    return Result(lookUpKernel(First, Given.get(1), NamedBy::Symbol, Call));
  if (Does == "MemAlloc" || (IsHip && Does == "Malloc"))
    return Result(Pointer);
  if (llvm::is_contained({"cuLaunchKernel", "cuLaunchKernelEx",
                          "cuLaunchCooperativeKernel", "hipModuleLaunchKernel"},
                         Name)) {
    launchBinding(Name, Given, Call);
    return Value();
  }
  return std::nullopt;
}

} // namespace cujit::python::launch
