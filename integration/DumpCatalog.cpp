// Prints the API catalog, the marshalling table and the kinds of fix as JSON,
// for the suite to test.
#include "lib/api/Catalog.h"
#include "lib/api/Options.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

using namespace cujit::api;
using llvm::StringRef;
namespace json = llvm::json;

#define SPELL(Enumerator)                                                      \
  case decltype(Value)::Enumerator:                                            \
    return #Enumerator

static StringRef spell(Role Value) {
  switch (Value) {
    SPELL(Other);
    SPELL(OtherOut);
    SPELL(Handle);
    SPELL(HandleOut);
    SPELL(HandleAddress);
    SPELL(SizeOut);
    SPELL(Destination);
    SPELL(String);
    SPELL(Source);
    SPELL(ProgramName);
    SPELL(OptionCount);
    SPELL(Options);
    SPELL(HeaderCount);
    SPELL(Headers);
    SPELL(JitCount);
    SPELL(JitKeys);
    SPELL(JitValues);
    SPELL(InputKind);
    SPELL(Image);
    SPELL(ImageSize);
    SPELL(BorrowedOut);
    SPELL(MajorOut);
    SPELL(MinorOut);
    SPELL(VersionOut);
    SPELL(KernelName);
    SPELL(KernelOut);
    SPELL(Kernel);
    SPELL(Extent);
    SPELL(SharedBytes);
    SPELL(LaunchConfig);
    SPELL(KernelParams);
    SPELL(Extra);
  }
  llvm_unreachable("unknown role");
}

static StringRef spell(Content Value) {
  switch (Value) {
    SPELL(Log);
    SPELL(Ptx);
    SPELL(Cubin);
    SPELL(LtoIr);
    SPELL(OtherBinary);
    SPELL(PtxOrBinary);
    SPELL(Integers);
  }
  llvm_unreachable("unknown content");
}

static json::Value describe(const Output &Out) {
  return json::Object{
      {"query", Out.Query},          {"getter", Out.Getter},
      {"holds", spell(Out.Holds)},   {"element_size", Out.elementSize()},
      {"empty_size", Out.EmptySize}, {"empty_write", Out.EmptyWrite},
      {"terminated", Out.Terminated}};
}

static json::Value describe(const Function &Row) {
  json::Array Parameters;
  for (const Parameter &Param : Row.Parameters)
    Parameters.push_back(json::Object{{"type", Param.Type},
                                      {"name", Param.Name},
                                      {"role", spell(Param.Use)},
                                      {"is_result", isResult(Param.Use)}});
  return json::Object{
      {"name", Row.Name},
      {"library", info(Row.Lib).Name},
      {"parameters", std::move(Parameters)},
      {"snake_name", Row.SnakeName},
      {"output", Row.Fetches ? describe(*Row.Fetches) : json::Value(nullptr)},
      {"crashes_on_null", Row.CrashesOnNull}};
}

int main() {
  json::Array Libraries, Functions, Constants;
  for (const LibraryInfo &Lib : libraries())
    Libraries.push_back(json::Object{{"name", Lib.Name},
                                     {"header", Lib.Header},
                                     {"status_type", Lib.StatusType},
                                     {"snake_module", Lib.SnakeModule}});
  for (const Function &Row : functions())
    Functions.push_back(describe(Row));
  for (const Constant &Row : constants())
    Constants.push_back(json::Object{{"library", info(Row.Lib).Name},
                                     {"enum", Row.Enum},
                                     {"name", Row.Name},
                                     {"value", Row.Value}});
  json::Object Options{{"nvcc_only", json::Array(nvccOnlyOptions())},
                       {"nvvm", json::Array(nvvmOptions())},
                       {"dropped_targets", json::Array(droppedTargets())}};
  json::Object Kinds;
#define CUJIT_FIX(Enumerator, Name, Languages, Title, ByHand)                  \
  Kinds[Name] = Languages;
#include "lib/fix/Kinds.def"
  json::Array Rows;
#define CUJIT_PASSES(Through, Given, What, After)                              \
  Rows.push_back(json::Object{{"interface", #Through},                         \
                              {"given", #Given},                               \
                              {"sends", #What},                                \
                              {"beyond", #After}});
#include "lib/kernel/Marshalling.def"

  llvm::outs() << llvm::formatv(
      "{0:2}\n", json::Value(json::Object{{"libraries", std::move(Libraries)},
                                          {"functions", std::move(Functions)},
                                          {"constants", std::move(Constants)},
                                          {"options", std::move(Options)},
                                          {"marshalling", std::move(Rows)},
                                          {"fix_kinds", std::move(Kinds)}}));
}
