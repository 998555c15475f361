// Not JSON, because paths and source text need not be UTF-8.
#include "tools/audit/Wire.h"
#include <cstring>

namespace cujit::audit {
namespace {

/// One description of each type serves both directions.
class Codec {
public:
  Codec() = default;
  explicit Codec(llvm::StringRef Bytes) : Input(Bytes), Reading(true) {}

  template <typename... Ts> void operator()(Ts &...Values) {
    (code(Values), ...);
  }

  std::string Output;

private:
  void bytes(void *Data, size_t Size) {
    if (!Reading)
      Output.append(static_cast<const char *>(Data), Size);
    else if (Size <= Input.size())
      std::memcpy(Data, Input.data(), Size);
    Input = Input.substr(Size);
  }
  template <typename Sequence> void length(Sequence &Values) {
    size_t Size = Values.size();
    code(Size);
    if (Reading)
      Values.resize(std::min(Size, Input.size()));
  }

  template <typename T> std::enable_if_t<std::is_scalar_v<T>> code(T &Value) {
    bytes(&Value, sizeof(Value));
  }
  void code(std::string &Text) {
    length(Text);
    bytes(Text.data(), Text.size());
  }
  template <typename T> void code(std::vector<T> &Values) {
    length(Values);
    for (T &Value : Values)
      code(Value);
  }
  template <typename T> void code(std::optional<T> &Value) {
    bool Present = Value.has_value();
    code(Present);
    if (Present)
      code(Reading ? Value.emplace() : *Value);
  }
  void code(Location &V) { (*this)(V.Path, V.Begin, V.End); }
  void code(Note &V) { (*this)(V.Where, V.Message); }
  void code(Edit &V) { (*this)(V.Where, V.Text); }
  void code(Fix &V) { (*this)(V.Title, V.Kinds, V.Edits); }
  void code(FileError &V) { (*this)(V.Path, V.Message); }
  void code(Site &V) {
    (*this)(V.Api, V.Where, V.Result, V.Reason, V.Provisional);
  }
  void code(LaunchSite &V) {
    (*this)(V.Api, V.Where, V.Kernel, V.Result, V.Reason);
  }
  void code(Finding &V) {
    (*this)(V.Check, V.Level, V.Stake, V.Where, V.Message, V.Notes, V.Function,
            V.Repair, V.WhyNoFix, V.Suppressed);
  }
  void code(Report &V) {
    (*this)(V.Findings, V.Sites, V.Errors, V.Skipped, V.Launches);
  }
  void code(BufferReport &V) {
    (*this)(V.Found, V.Mistakes, V.SyntaxErrors, V.Covered, V.Paths, V.Words,
            V.Operations);
  }

  llvm::StringRef Input;
  bool Reading = false;
};

} // namespace

template <typename T> static std::string bytesOf(T &Value) {
  Codec Writer;
  Writer(Value);
  return std::move(Writer.Output);
}

template <typename T> static T valueOf(llvm::StringRef Bytes) {
  T Value;
  Codec Reader(Bytes);
  Reader(Value);
  return Value;
}

std::string encode(Report Value) { return bytesOf(Value); }
Report decode(llvm::StringRef Bytes) { return valueOf<Report>(Bytes); }
std::string encodeBuffer(BufferReport Value) { return bytesOf(Value); }
BufferReport decodeBuffer(llvm::StringRef Bytes) {
  return valueOf<BufferReport>(Bytes);
}

} // namespace cujit::audit
