// nvcc's command line, as far as host code is concerned.
#include "lib/flags/Flags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cujit::flags {
namespace {

enum class Use : uint8_t { Respell, Language, HostFlags, Drop };

/// An option of nvcc that takes a value.
struct NvccOption {
  StringRef Short;
  StringRef Long;
  Use Does = Use::Drop;
  StringRef Clang = "";
};

} // namespace

static constexpr NvccOption Options[] = {
    {"-I", "--include-path", Use::Respell, "-I"},
    {"-D", "--define-macro", Use::Respell, "-D"},
    {"-U", "--undefine-macro", Use::Respell, "-U"},
    {"-isystem", "--system-include", Use::Respell, "-isystem"},
    {"-include", "--pre-include", Use::Respell, "--include="},
    {"-std", "--std", Use::Respell, "-std="},
    {"-x", "--x", Use::Language},
    {"-Xcompiler", "--compiler-options", Use::HostFlags},
    // Only options whose value may start with a dash need a row to be dropped.
    {"-Xptxas", "--ptxas-options"},
    {"-Xlinker", "--linker-options"},
    {"-Xnvlink", "--nvlink-options"},
    {"-Xarchive", "--archive-options"},
    {"-Xfatbin", "--fatbin-options"},
    {"-Xcudafe", "--cudafe-options"},
    {"-Xcicc", "--cicc-options"},
    {"-o", "--output-file"},
};

static std::optional<StringRef> takeValue(ArrayRef<std::string> &Rest,
                                          const NvccOption &Option) {
  for (const StringRef Name : {Option.Long, Option.Short}) {
    StringRef Value = Rest.front();
    if (!Value.consume_front(Name))
      continue;
    if (Value.empty() && Rest.size() > 1) {
      Rest = Rest.drop_front();
      return StringRef(Rest.front());
    }
    const bool MayBeJoined = Name.size() == 2 || Name == "-isystem";
    if (Value.consume_front("=") || MayBeJoined)
      return Value;
  }
  return std::nullopt;
}

/// nvcc splits values at \p Separators, unless escaped or in double quotes.
static Arguments splitList(StringRef List, StringRef Separators) {
  Arguments Items(1);
  bool Quoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    Quoted ^= List[I] == '"';
    if (List.substr(I).starts_with("\\,"))
      Items.back() += List[++I];
    else if (!Quoted && Separators.contains(List[I]))
      Items.emplace_back();
    else
      Items.back() += List[I];
  }
  llvm::erase(Items, "");
  return Items;
}

static void translate(const NvccOption &Option, StringRef Value,
                      Arguments &Result) {
  switch (Option.Does) {
  case Use::Respell:
    for (const std::string &Item : splitList(Value, ","))
      Result.push_back(Option.Clang.str() + Item);
    break;
  case Use::Language:
    if (!Value.empty())
      Result.push_back(Value == "cu" ? "-xcuda" : ("-x" + Value).str());
    break;
  case Use::HostFlags:
    if (Value.size() > 1 && Value.front() == '"' && Value.back() == '"')
      Value = Value.drop_front().drop_back();
    llvm::append_range(Result, keepParsingFlags(splitList(Value, ", "), ""));
    break;
  case Use::Drop:
    break;
  }
}

Arguments translateNvcc(ArrayRef<std::string> Flags) {
  Arguments Result;
  for (; !Flags.empty(); Flags = Flags.drop_front()) {
    // CMake has nvcc forward the flags that it does not know.
    if (StringRef(Flags.front()).starts_with("-f"))
      llvm::append_range(Result, keepParsingFlags(Flags.front(), ""));
    for (const NvccOption &Option : Options) {
      if (const std::optional<StringRef> Value = takeValue(Flags, Option)) {
        translate(Option, *Value, Result);
        break;
      }
    }
  }
  return Result;
}

} // namespace cujit::flags
