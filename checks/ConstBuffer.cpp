// The destination is not writable.
#include "checks/Check.h"

namespace cujit::checks {

using ir::Storage;

namespace {

class ConstBuffer : public Check {
public:
  using Check::Check;

  void onWrite(const Write &W, const State &S) override {
    const Value &Pointer = W.Destination.Held;
    const Object *Buffer = S.objectOf(Pointer);
    if (!Buffer || (!Buffer->ReadOnly && !Pointer.ConstView))
      return;
    Draft Found = Buffer->isImmutableText() ? aboutBytes(W, S, *Buffer)
                                            : aboutConst(W, S, *Buffer);
    Faults.emplace_back(*W.Call, std::move(Found));
  }

  void onUse(const Use &U, const State &) override {
    if (U.Used->Holds && U.Used->Kind == Storage::Bytes &&
        llvm::StringRef(U.At.At->Name).ends_with("char.array"))
      CharArrays.try_emplace(U.Used->Holds->FetchedAt.At, U.At.At);
  }

  void onEnd(bool) override {
    for (auto &[Call, Found] : Faults) {
      if (const ir::Op *Array = CharArrays.lookup(Call.At.At)) {
        Found.Message += ", and convert it back with bytes() for np.char.array";
        Found.note(Array, "a bytearray would become decimal strings here");
      }
      Found.Condemns = &Call;
      submit(std::move(Found));
    }
  }

private:
  static Draft aboutBytes(const Write &W, const State &S,
                          const Object &Buffer) {
    const ir::Convention Binding = W.Call->Binding;
    const bool ThroughCtypes = Binding == ir::Convention::Foreign ||
                               Binding == ir::Convention::MaybeChecked;
    const bool Refused =
        Binding == ir::Convention::Raises || Buffer.Kind == Storage::Str;
    const std::string Name = nameOf(S, W.Destination.Held, "the destination");
    Draft Found = draft(
        W.Call->At, S, Severity::Warning,
        Name + " is an immutable " +
            (Buffer.Kind == Storage::Str ? "str" : "bytes") + " object, " +
            (Refused ? "which " + W.Call->Fn->Name + " cannot fill"
                     : "and " + W.Call->Fn->Name +
                           " overwrites it behind Python's back") +
            "; use " +
            (ThroughCtypes ? "ctypes.create_string_buffer(size)"
                           : "bytearray(size)"));
    Found.note(Buffer.MadeAt, Name + " is made here");
    if (Buffer.Kind == Storage::Bytes)
      Found.repair(writableBytes(W, S));
    return Found;
  }

  static Draft aboutConst(const Write &W, const State &S,
                          const Object &Buffer) {
    const Value &Pointer = W.Destination.Held;
    const std::string Name = nameOf(S, Pointer, "the destination");
    if (!Pointer.ConstView && Buffer.Kind != Storage::String) {
      Draft Found =
          draft(W.Call->At, S, Severity::Error,
                Name +
                    (Buffer.Kind == Storage::Literal ? " is a string literal"
                                                     : " is const") +
                    ", so " + W.Call->Fn->Name +
                    " may crash when it writes there; use a writable buffer");
      return std::move(Found.note(Buffer.MadeAt, Name + " is made here"));
    }
    Draft Found =
        draft(W.Call->At, S, Severity::Warning,
              W.Call->Fn->Name + " writes through a read-only pointer into " +
                  nameOf(S, Pointer, "a string") +
                  ", which is undefined behaviour; use a non-const string's "
                  "data() or &s[0]");
    Found.note(Pointer.ConstView, "the read-only pointer is taken here");
    if (Pointer.ConstView)
      Found.repair(fix::WritableString{Pointer.ConstView->Where});
    return Found;
  }

  std::vector<std::pair<ApiCall, Draft>> Faults;
  /// For a retrieval, the call of np.char.array that gets its bytes.
  llvm::DenseMap<const ir::Op *, const ir::Op *> CharArrays;
};

} // namespace

std::unique_ptr<Check> makeConstBuffer(const Context &Given) {
  return std::make_unique<ConstBuffer>(Given);
}

} // namespace cujit::checks
