// integration/contract holds these tables against the libraries.
#include "lib/api/Options.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cujit::api {

// clang-format off
static constexpr StringRef Flags[] = {
    "-G", "--device-debug", "-lineinfo", "--generate-line-info",
    "-dc", "--device-c", "-dw", "--device-w", "-dlto", "--dlink-time-opt",
    "-use_fast_math", "--use_fast_math", "-restrict", "--restrict",
    "-default-device", "--device-as-default-execution-space",
    "-extra-device-vectorization", "--extra-device-vectorization",
    "-device-int128", "--device-int128", "-optix-ir", "--optix-ir",
    "-w", "--disable-warnings"};

static constexpr StringRef WithWord[] = {
    "-arch", "--gpu-architecture", "-std", "--std", "-dopt", "--dopt",
    "-rdc", "--relocatable-device-code", "-Ofc", "--Ofast-compile",
    "-maxrregcount", "--maxrregcount", "-ftz", "--ftz", "-fmad", "--fmad",
    "-prec-div", "--prec-div", "-prec-sqrt", "--prec-sqrt"};

static constexpr StringRef Forwarding[] = {
    "-Xptxas", "--ptxas-options", "-Xnvvm", "-Xllc", "-Xopt"};

static constexpr StringRef WithText[] = {
    "-D", "--define-macro", "-U", "--undefine-macro", "-I", "--include-path",
    "-include", "--pre-include"};

static constexpr StringRef NvccOnly[] = {
    "-O0", "-O1", "-O2", "-O3", "--optimize", "-g", "-c", "-o",
    "-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin",
    "-shared", "--shared", "-Xcompiler", "--compiler-options",
    "-Xlinker", "--linker-options", "-ccbin", "--compiler-bindir",
    "-gencode", "--generate-code", "-code", "--gpu-code",
    "-expt-relaxed-constexpr", "--expt-relaxed-constexpr",
    "--expt-extended-lambda", "--extended-lambda"};

static constexpr StringRef OfNvvm[] = {
    "-g", "-generate-line-info", "-opt", "-arch", "-ftz", "-prec-sqrt",
    "-prec-div", "-fma", "-gen-lto"};

/// NVRTC 12.0 or 12.9 has these, and 13 does not.
static constexpr unsigned Dropped[] = {50, 52, 53, 60, 61, 62, 70, 72, 101};
// clang-format on

llvm::ArrayRef<StringRef> nvccOnlyOptions() { return NvccOnly; }
llvm::ArrayRef<StringRef> nvvmOptions() { return OfNvvm; }
llvm::ArrayRef<unsigned> droppedTargets() { return Dropped; }

std::optional<OptionValue> valueOfOption(StringRef Name) {
  if (llvm::is_contained(Flags, Name))
    return OptionValue::None;
  if (llvm::is_contained(WithWord, Name))
    return OptionValue::Word;
  if (llvm::is_contained(Forwarding, Name))
    return OptionValue::Forwarded;
  if (llvm::is_contained(WithText, Name))
    return OptionValue::Text;
  return std::nullopt;
}

bool startsOptionWithValue(StringRef Start) {
  auto Extends = [&](StringRef Name) {
    return Name != Start && Name.starts_with(Start);
  };
  return llvm::any_of(WithWord, Extends) || llvm::any_of(Forwarding, Extends) ||
         llvm::any_of(WithText, Extends);
}

std::optional<StringRef> targetIn(StringRef Text) {
  if (Text.consume_front("-arch=") || Text.consume_front("--gpu-architecture="))
    return Text;
  return std::nullopt;
}

bool isNvvmOption(StringRef Text) {
  return llvm::is_contained(OfNvvm, Text.split('=').first);
}

/// Whether \p Text is a flag, or an option with a word for its value.
static bool isWholeOption(StringRef Text) {
  const auto [Name, Value] = Text.split('=');
  return Value.empty() ? valueOfOption(Text) == OptionValue::None
                       : valueOfOption(Name) == OptionValue::Word;
}

static bool startsWithOption(StringRef Text) {
  return valueOfOption(Text.split('=').first) ||
         valueOfOption(Text.take_front(2)) == OptionValue::Text;
}

static OptionFault faultOfTarget(StringRef Target, char Hole) {
  const StringRef Start = Target.split(Hole).first;
  if (StringRef("sm_").starts_with(Start) ||
      StringRef("compute_").starts_with(Start))
    return Target.contains('.') ? OptionFault::MalformedTarget
                                : OptionFault::None;
  if ((!Target.consume_front("sm_") && !Target.consume_front("compute_")) ||
      Target.contains('.') || Target.contains(','))
    return OptionFault::MalformedTarget;
  if (Target.contains(Hole))
    return OptionFault::None;
  // A later release may bring another suffix letter.
  unsigned Number = 0;
  if (Target.consumeInteger(10, Number) || Target.size() > 1)
    return OptionFault::MalformedTarget;
  return llvm::is_contained(Dropped, Number) ? OptionFault::DroppedTarget
                                             : OptionFault::None;
}

OptionFault faultOfNvrtcOption(StringRef Text, char Hole) {
  Text = Text.split('\0').first.trim();
  const auto [First, Rest] = Text.split(' ');
  if (llvm::is_contained(NvccOnly, First.split('=').first))
    return OptionFault::OfNvcc;
  if (isWholeOption(First) && Rest.ltrim().starts_with("-"))
    return OptionFault::TwoInOne;
  if (valueOfOption(First) == OptionValue::Word && !Rest.empty())
    return OptionFault::SpaceBeforeValue;
  for (size_t At = First.find('-', 2); At != StringRef::npos;
       At = First.find('-', At + 1))
    if (isWholeOption(First.take_front(At)) &&
        startsWithOption(First.substr(At)))
      return OptionFault::MissingComma;
  const auto Target = targetIn(Text);
  return Target ? faultOfTarget(*Target, Hole) : OptionFault::None;
}

} // namespace cujit::api
