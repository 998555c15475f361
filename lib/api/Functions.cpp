// The table of API functions. integration/contract holds it against the
// libraries.
#include "lib/api/Catalog.h"
#include <deque>

namespace cujit::api {
namespace {

using llvm::StringRef;

/// Collects the rows that share a library and a handle type.
class Table {
public:
  void begin(Library NewLib, Parameter NewHandle) {
    Lib = NewLib;
    Handle = NewHandle;
    Handle.Use = Role::Handle;
  }

  Function &add(StringRef Name, Action Does, std::vector<Parameter> Parameters,
                StringRef SnakeName = "") {
    return Rows.emplace_back(
        Function{Name, Lib, Does, std::move(Parameters), SnakeName});
  }

  /// Adds a function whose first parameter is the handle.
  Function &method(StringRef Name, Action Does, std::vector<Parameter> Rest,
                   StringRef SnakeName = "") {
    Rest.insert(Rest.begin(), Handle);
    return add(Name, Does, std::move(Rest), SnakeName);
  }

  /// Adds a size query and its getter.
  void pair(const Output &Out, StringRef Type, StringRef Name,
            StringRef SnakeQuery = "", StringRef SnakeGetter = "") {
    const Output *Kept = keep(Out);
    method(Out.Query, Action::QuerySize, {{"size_t *", "size", Role::SizeOut}},
           SnakeQuery)
        .Fetches = Kept;
    method(Out.Getter, Action::Retrieve, {{Type, Name, Role::Destination}},
           SnakeGetter)
        .Fetches = Kept;
  }

  /// Marks the functions so far that take the current handle by value.
  void allCrashOnNull() {
    for (Function &Row : Rows)
      if (Row.position(Role::Handle) && Row.Parameters[0].Type == Handle.Type)
        Row.CrashesOnNull = true;
  }

  const Output *keep(const Output &Out) { return &Outputs.emplace_back(Out); }
  llvm::ArrayRef<Function> rows() const { return Rows; }

private:
  std::vector<Function> Rows;
  std::deque<Output> Outputs;
  Library Lib = Library::Nvrtc;
  Parameter Handle;
};

} // namespace

// clang-format off
using A = Action;
using C = Content;
using R = Role;
static constexpr std::nullopt_t Never = std::nullopt;

static void addNvrtc(Table &T) {
  T.begin(Library::Nvrtc, {"nvrtcProgram", "prog"});
  T.add("nvrtcVersion", A::QueryVersion, {{"int *", "major", R::MajorOut}, {"int *", "minor", R::MinorOut}});
  T.add("nvrtcCreateProgram", A::Create,
        {{"nvrtcProgram *", "prog", R::HandleOut}, {"const char *", "src", R::Source},
         {"const char *", "name", R::ProgramName}, {"int", "numHeaders", R::HeaderCount},
         {"const char *const *", "headers", R::Headers}, {"const char *const *", "includeNames", R::Headers}});
  T.add("nvrtcDestroyProgram", A::Destroy, {{"nvrtcProgram *", "prog", R::HandleAddress}});
  T.method("nvrtcCompileProgram", A::Compile,
           {{"int", "numOptions", R::OptionCount}, {"const char *const *", "options", R::Options}});
  T.method("nvrtcAddNameExpression", A::AddName, {{"const char *", "name_expression", R::String}}).CrashesOnNull = true;
  T.method("nvrtcGetLoweredName", A::GetName,
           {{"const char *", "name_expression", R::String}, {"const char **", "lowered_name", R::BorrowedOut}}).CrashesOnNull = true;
  T.method("nvrtcGetPCHCreateStatus", A::Inspect, {});
  T.method("nvrtcGetPCHHeapSizeRequired", A::Inspect, {{"size_t *", "size", R::OtherOut}});
  T.pair({"log", "nvrtcGetProgramLogSize", "nvrtcGetProgramLog", C::Log, 1, 1, true}, "char *", "log");
  T.pair({"PTX", "nvrtcGetPTXSize", "nvrtcGetPTX", C::Ptx, 1, 1, true}, "char *", "ptx");
  T.pair({"CUBIN", "nvrtcGetCUBINSize", "nvrtcGetCUBIN", C::Cubin, 0, 0, false}, "char *", "cubin");
  T.pair({"LTO IR", "nvrtcGetLTOIRSize", "nvrtcGetLTOIR", C::LtoIr, 0, 0, false}, "char *", "LTOIR");
  T.pair({"NVVM IR", "nvrtcGetNVVMSize", "nvrtcGetNVVM", C::LtoIr, 0, 0, false}, "char *", "nvvm");
  T.pair({"OptiX IR", "nvrtcGetOptiXIRSize", "nvrtcGetOptiXIR", C::OtherBinary, 0, 0, false}, "char *", "optixir");
  T.pair({"Tile IR", "nvrtcGetTileIRSize", "nvrtcGetTileIR", C::OtherBinary, 0, 0, false}, "char *", "TileIR");
  const Output *Archs = T.keep({"architecture list", "nvrtcGetNumSupportedArchs", "nvrtcGetSupportedArchs", C::Integers, Never, 0, false});
  T.add(Archs->Query, A::QuerySize, {{"int *", "numArchs", R::SizeOut}}).Fetches = Archs;
  T.add(Archs->Getter, A::Retrieve, {{"int *", "supportedArchs", R::Destination}}).Fetches = Archs;
}

static void addNvvm(Table &T) {
  T.begin(Library::Nvvm, {"nvvmProgram", "prog"});
  const std::vector<Parameter> Module = {{"const char *", "buffer"}, {"size_t", "size"}, {"const char *", "name", R::String}};
  const std::vector<Parameter> Options = {{"int", "num_options", R::OptionCount}, {"const char **", "options", R::Options}};
  T.add("nvvmCreateProgram", A::Create, {{"nvvmProgram *", "prog", R::HandleOut}}, "create_program");
  T.add("nvvmDestroyProgram", A::Destroy, {{"nvvmProgram *", "prog", R::HandleAddress}}, "destroy_program");
  T.method("nvvmAddModuleToProgram", A::AddInput, Module, "add_module_to_program");
  T.method("nvvmLazyAddModuleToProgram", A::AddInput, Module, "lazy_add_module_to_program");
  T.method("nvvmVerifyProgram", A::Compile, Options, "verify_program");
  T.method("nvvmCompileProgram", A::Compile, Options, "compile_program");
  T.pair({"log", "nvvmGetProgramLogSize", "nvvmGetProgramLog", C::Log, 1, 1, true}, "char *", "buffer",
         "get_program_log_size", "get_program_log");
  T.pair({"compiled result", "nvvmGetCompiledResultSize", "nvvmGetCompiledResult", C::PtxOrBinary, 1, 1, true}, "char *", "buffer",
         "get_compiled_result_size", "get_compiled_result");
}

static void addNvJitLink(Table &T) {
  T.begin(Library::NvJitLink, {"nvJitLinkHandle", "handle"});
  T.add("nvJitLinkVersion", A::QueryVersion, {{"unsigned int *", "major", R::MajorOut}, {"unsigned int *", "minor", R::MinorOut}}, "version");
  const Parameter Kind = {"nvJitLinkInputType", "input_type", R::InputKind};
  T.add("nvJitLinkCreate", A::Create,
        {{"nvJitLinkHandle *", "handle", R::HandleOut}, {"uint32_t", "num_options", R::OptionCount},
         {"const char **", "options", R::Options}}, "create");
  T.add("nvJitLinkDestroy", A::Destroy, {{"nvJitLinkHandle *", "handle", R::HandleAddress}}, "destroy");
  T.method("nvJitLinkAddData", A::AddInput,
           {Kind, {"const void *", "data", R::Image}, {"size_t", "size", R::ImageSize}, {"const char *", "name", R::String}}, "add_data");
  T.method("nvJitLinkAddFile", A::AddInput, {Kind, {"const char *", "file_name", R::String}}, "add_file");
  T.method("nvJitLinkComplete", A::Compile, {}, "complete");
  T.pair({"error log", "nvJitLinkGetErrorLogSize", "nvJitLinkGetErrorLog", C::Log, 0, 1, true}, "char *", "log",
         "get_error_log_size", "get_error_log");
  T.pair({"info log", "nvJitLinkGetInfoLogSize", "nvJitLinkGetInfoLog", C::Log, 0, 1, true}, "char *", "log",
         "get_info_log_size", "get_info_log");
  T.pair({"linked PTX", "nvJitLinkGetLinkedPtxSize", "nvJitLinkGetLinkedPtx", C::Ptx, Never, 0, true}, "char *", "ptx",
         "get_linked_ptx_size", "get_linked_ptx");
  T.pair({"linked CUBIN", "nvJitLinkGetLinkedCubinSize", "nvJitLinkGetLinkedCubin", C::Cubin, Never, 0, false}, "void *", "cubin",
         "get_linked_cubin_size", "get_linked_cubin");
  T.pair({"linked LTO IR", "nvJitLinkGetLinkedLTOIRSize", "nvJitLinkGetLinkedLTOIR", C::LtoIr, Never, 0, false}, "void *", "ltoir",
         "get_linked_ltoir_size", "get_linked_ltoir");
}

static void addNvPtxCompiler(Table &T) {
  T.begin(Library::NvPtxCompiler, {"nvPTXCompilerHandle", "compiler"});
  T.add("nvPTXCompilerGetVersion", A::QueryVersion, {{"unsigned int *", "major", R::MajorOut}, {"unsigned int *", "minor", R::MinorOut}});
  T.add("nvPTXCompilerCreate", A::Create,
        {{"nvPTXCompilerHandle *", "compiler", R::HandleOut}, {"size_t", "ptxCodeLen"}, {"const char *", "ptxCode"}});
  T.add("nvPTXCompilerDestroy", A::Destroy, {{"nvPTXCompilerHandle *", "compiler", R::HandleAddress}});
  T.method("nvPTXCompilerCompile", A::Compile,
           {{"int", "numCompileOptions", R::OptionCount}, {"const char *const *", "compileOptions", R::Options}});
  T.pair({"error log", "nvPTXCompilerGetErrorLogSize", "nvPTXCompilerGetErrorLog", C::Log, 0, 1, true}, "char *", "errorLog");
  T.pair({"info log", "nvPTXCompilerGetInfoLogSize", "nvPTXCompilerGetInfoLog", C::Log, 0, 1, true}, "char *", "infoLog");
  T.pair({"CUBIN", "nvPTXCompilerGetCompiledProgramSize", "nvPTXCompilerGetCompiledProgram", C::Cubin, Never, 0, false}, "void *", "binaryImage");
}

static void addNvFatbin(Table &T) {
  T.begin(Library::NvFatbin, {"nvFatbinHandle", "handle"});
  const Parameter Code = {"const void *", "code"};
  const Parameter Size = {"size_t", "size"};
  const Parameter Arch = {"const char *", "arch", R::String};
  const Parameter Identifier = {"const char *", "identifier", R::String};
  const Parameter CommandLine = {"const char *", "options_cmd_line", R::String};
  T.add("nvFatbinCreate", A::Create,
        {{"nvFatbinHandle *", "handle", R::HandleOut}, {"const char **", "options", R::Options},
         {"size_t", "options_count", R::OptionCount}}, "create");
  T.add("nvFatbinDestroy", A::Destroy, {{"nvFatbinHandle *", "handle", R::HandleAddress}}, "destroy");
  T.method("nvFatbinAddPTX", A::AddInput, {{"const char *", "code"}, Size, Arch, Identifier, CommandLine}, "add_ptx");
  T.method("nvFatbinAddCubin", A::AddInput, {Code, Size, Arch, Identifier}, "add_cubin");
  T.method("nvFatbinAddLTOIR", A::AddInput, {Code, Size, Arch, Identifier, CommandLine}, "add_ltoir");
  T.method("nvFatbinAddIndex", A::AddInput, {Code, Size, Identifier}, "add_index");
  T.method("nvFatbinAddReloc", A::AddInput, {Code, Size}, "add_reloc");
  T.method("nvFatbinAddTileIR", A::AddInput, {Code, Size, Identifier, CommandLine}, "add_tile_ir");
  T.pair({"fatbin", "nvFatbinSize", "nvFatbinGet", C::OtherBinary, 16, 16, false}, "void *", "buffer", "size", "get");
}

/// The driver and the runtime load a library alike, each with its own types.
static void addLibraryLoad(Table &T, StringRef Name, StringRef Result, Parameter Code, StringRef Keys, StringRef LibraryKeys) {
  T.add(Name, A::LoadImage,
        {{Result, "library", R::HandleOut}, Code,
         {Keys, "jitOptions", R::JitKeys}, {"void **", "jitOptionsValues", R::JitValues},
         {"unsigned int", "numJitOptions", R::JitCount}, {LibraryKeys, "libraryOptions"},
         {"void **", "libraryOptionValues"}, {"unsigned int", "numLibraryOptions"}});
}

static constexpr Parameter LibraryCode = {"const void *", "code", R::Image};
static constexpr Parameter LibraryFile = {"const char *", "fileName", R::String};

static void addDriver(Table &T) {
  T.begin(Library::Driver, {"CUlinkState", "state"});
  T.add("cuDriverGetVersion", A::QueryVersion, {{"int *", "driverVersion", R::VersionOut}});
  const Parameter Count = {"unsigned int", "numOptions", R::JitCount};
  const Parameter Keys = {"CUjit_option *", "options", R::JitKeys};
  const Parameter Values = {"void **", "optionValues", R::JitValues};
  const Parameter Kind = {"CUjitInputType", "typename", R::InputKind};
  const Parameter Module = {"CUmodule *", "module", R::HandleOut};
  const Parameter Image = {"const void *", "image", R::Image};
  T.add("cuLinkCreate", A::Create, {Count, Keys, Values, {"CUlinkState *", "stateOut", R::HandleOut}});
  T.method("cuLinkDestroy", A::Destroy, {});
  T.method("cuLinkAddData", A::AddInput,
           {Kind, {"void *", "data", R::Image}, {"size_t", "size", R::ImageSize}, {"const char *", "name", R::String}, Count, Keys, Values});
  T.method("cuLinkAddFile", A::AddInput, {Kind, {"const char *", "path", R::String}, Count, Keys, Values});
  T.method("cuLinkComplete", A::Compile, {{"void **", "cubinOut", R::BorrowedOut}, {"size_t *", "sizeOut", R::OtherOut}});
  T.add("cuModuleLoadData", A::LoadImage, {Module, Image});
  T.add("cuModuleLoadDataEx", A::LoadImage, {Module, Image, Count, Keys, Values});
  addLibraryLoad(T, "cuLibraryLoadData", "CUlibrary *", LibraryCode, "CUjit_option *", "CUlibraryOption *");
  addLibraryLoad(T, "cuLibraryLoadFromFile", "CUlibrary *", LibraryFile, "CUjit_option *", "CUlibraryOption *");
  T.add("cuModuleLoad", A::LoadImage, {Module, {"const char *", "fname", R::String}});
  T.add("cuModuleLoadFatBinary", A::LoadImage, {Module, {"const void *", "fatCubin"}});
}

static constexpr Parameter KernelName = {"const char *", "name", R::KernelName};
static constexpr Parameter KernelParams = {"void **", "kernelParams", R::KernelParams};
static constexpr Parameter Extra = {"void **", "extra", R::Extra};

static void addLaunch(Table &T, StringRef Name, StringRef Kernel, Parameter Stream, bool TakesExtra) {
  std::vector<Parameter> All = {{Kernel, "f", R::Kernel}};
  for (const StringRef Extent : {"gridDimX", "gridDimY", "gridDimZ", "blockDimX", "blockDimY", "blockDimZ"})
    All.push_back({"unsigned int", Extent, R::Extent});
  All.insert(All.end(), {{"unsigned int", "sharedMemBytes", R::SharedBytes}, Stream, KernelParams});
  if (TakesExtra)
    All.push_back(Extra);
  T.add(Name, A::Launch, std::move(All));
}

static void addDriverKernels(Table &T) {
  T.begin(Library::Driver, {});
  const Parameter Module = {"CUmodule", "hmod", R::Handle};
  const Parameter Loaded = {"CUlibrary", "library", R::Handle};
  const Parameter Kernel = {"CUkernel", "kernel", R::Kernel};
  const Parameter Address = {"CUdeviceptr *", "dptr", R::OtherOut};
  const Parameter Bytes = {"size_t *", "bytes", R::OtherOut};
  const Parameter Attribute = {"CUfunction_attribute", "attrib"};
  T.add("cuModuleUnload", A::Destroy, {Module});
  T.add("cuLibraryUnload", A::Destroy, {Loaded});
  T.add("cuModuleGetFunction", A::LookUp, {{"CUfunction *", "hfunc", R::KernelOut}, Module, KernelName});
  T.add("cuModuleGetGlobal", A::LookUp, {Address, Bytes, Module, KernelName});
  T.add("cuLibraryGetKernel", A::LookUp, {{"CUkernel *", "pKernel", R::KernelOut}, Loaded, KernelName});
  T.add("cuLibraryGetGlobal", A::LookUp, {Address, Bytes, Loaded, KernelName});
  T.add("cuLibraryGetModule", A::LookUp, {{"CUmodule *", "pMod", R::OtherOut}, Loaded});
  T.add("cuKernelGetFunction", A::LookUp, {{"CUfunction *", "pFunc", R::KernelOut}, Kernel});
  addLaunch(T, "cuLaunchKernel", "CUfunction", {"CUstream", "hStream"}, /*TakesExtra=*/true);
  addLaunch(T, "cuLaunchCooperativeKernel", "CUfunction", {"CUstream", "hStream"}, /*TakesExtra=*/false);
  T.add("cuLaunchKernelEx", A::Launch,
        {{"const CUlaunchConfig *", "config", R::LaunchConfig}, {"CUfunction", "f", R::Kernel}, KernelParams, Extra});
  T.add("cuFuncSetAttribute", A::Configure, {{"CUfunction", "hfunc", R::Kernel}, Attribute, {"int", "value"}});
  T.add("cuKernelSetAttribute", A::Configure, {Attribute, {"int", "val"}, Kernel, {"CUdevice", "dev"}});
}

static void addCudaRuntime(Table &T) {
  T.begin(Library::CudaRuntime, {});
  T.add("cudaDriverGetVersion", A::QueryVersion, {{"int *", "driverVersion", R::VersionOut}});
  T.add("cudaRuntimeGetVersion", A::QueryVersion, {{"int *", "runtimeVersion", R::VersionOut}});
  addLibraryLoad(T, "cudaLibraryLoadData", "cudaLibrary_t *", LibraryCode, "cudaJitOption *", "cudaLibraryOption *");
  addLibraryLoad(T, "cudaLibraryLoadFromFile", "cudaLibrary_t *", LibraryFile, "cudaJitOption *", "cudaLibraryOption *");
  const Parameter Loaded = {"cudaLibrary_t", "library", R::Handle};
  T.add("cudaLibraryUnload", A::Destroy, {Loaded});
  T.add("cudaLibraryGetKernel", A::LookUp, {{"cudaKernel_t *", "pKernel", R::KernelOut}, Loaded, KernelName});
}

static void addHip(Table &T) {
  T.begin(Library::Hiprtc, {"hiprtcProgram", "prog"});
  T.add("hiprtcCreateProgram", A::Create,
        {{"hiprtcProgram *", "prog", R::HandleOut}, {"const char *", "src", R::Source},
         {"const char *", "name", R::ProgramName}, {"int", "numHeaders", R::HeaderCount},
         {"const char *const *", "headers", R::Headers}, {"const char *const *", "includeNames", R::Headers}});
  T.add("hiprtcDestroyProgram", A::Destroy, {{"hiprtcProgram *", "prog", R::HandleAddress}});
  T.method("hiprtcCompileProgram", A::Compile,
           {{"int", "numOptions", R::OptionCount}, {"const char *const *", "options", R::Options}});
  T.method("hiprtcAddNameExpression", A::AddName, {{"const char *", "name_expression", R::String}});
  T.method("hiprtcGetLoweredName", A::GetName,
           {{"const char *", "name_expression", R::String}, {"const char **", "lowered_name", R::BorrowedOut}});
  T.pair({"log", "hiprtcGetProgramLogSize", "hiprtcGetProgramLog", C::Log, 0, 0, false}, "char *", "log");
  T.pair({"code object", "hiprtcGetCodeSize", "hiprtcGetCode", C::OtherBinary, 0, 0, false}, "char *", "code");
  T.pair({"bitcode", "hiprtcGetBitcodeSize", "hiprtcGetBitcode", C::OtherBinary, Never, 0, false}, "char *", "bitcode");
  T.allCrashOnNull();

  T.begin(Library::Hiprtc, {"hiprtcLinkState", "hip_link_state"});
  const Parameter Count = {"unsigned int", "num_options"};
  const Parameter Kind = {"hiprtcJITInputType", "input_type"};
  const Parameter Keys = {"hiprtcJIT_option *", "options_ptr"};
  const Parameter Values = {"void **", "option_values"};
  T.add("hiprtcLinkCreate", A::Create,
        {Count, {Keys.Type, "option_ptr"}, {Values.Type, "option_vals_pptr"}, {"hiprtcLinkState *", "hip_link_state_ptr", R::HandleOut}});
  T.method("hiprtcLinkDestroy", A::Destroy, {});
  T.method("hiprtcLinkAddData", A::AddInput,
           {Kind, {"void *", "image"}, {"size_t", "image_size"}, {"const char *", "name", R::String}, Count, Keys, Values});
  T.method("hiprtcLinkAddFile", A::AddInput, {Kind, {"const char *", "file_path", R::String}, Count, Keys, Values});
  T.method("hiprtcLinkComplete", A::Compile, {{"void **", "bin_out", R::BorrowedOut}, {"size_t *", "size_out", R::OtherOut}});

  T.begin(Library::HipRuntime, {});
  const Parameter Loaded = {"hipModule_t *", "module", R::HandleOut};
  const Parameter Module = {"hipModule_t", "module", R::Handle};
  T.add("hipModuleLoad", A::LoadImage, {Loaded, {"const char *", "fname", R::String}});
  T.add("hipModuleLoadData", A::LoadImage, {Loaded, {"const void *", "image"}});
  T.add("hipModuleLoadDataEx", A::LoadImage,
        {Loaded, {"const void *", "image"}, {"unsigned int", "numOptions", R::JitCount},
         {"hipJitOption *", "options", R::JitKeys}, {"void **", "optionValues", R::JitValues}});
  T.add("hipModuleUnload", A::Destroy, {Module});
  T.add("hipModuleGetFunction", A::LookUp,
        {{"hipFunction_t *", "function", R::KernelOut}, Module, {"const char *", "kname", R::KernelName}});
  T.add("hipModuleGetGlobal", A::LookUp,
        {{"hipDeviceptr_t *", "dptr", R::OtherOut}, {"size_t *", "bytes", R::OtherOut}, {Module.Type, "hmod", R::Handle}, KernelName});
  addLaunch(T, "hipModuleLaunchKernel", "hipFunction_t", {"hipStream_t", "stream"}, /*TakesExtra=*/true);
  addLaunch(T, "hipModuleLaunchCooperativeKernel", "hipFunction_t", {"hipStream_t", "stream"}, /*TakesExtra=*/false);
}
// clang-format on

llvm::ArrayRef<Function> functions() {
  static const Table All = [] {
    Table T;
    for (auto *Add :
         {addNvrtc, addNvvm, addNvJitLink, addNvPtxCompiler, addNvFatbin,
          addDriver, addDriverKernels, addCudaRuntime, addHip})
      Add(T);
    return T;
  }();
  return All.rows();
}

} // namespace cujit::api
