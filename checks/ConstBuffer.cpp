// The destination is not writable.
#include "checks/Check.h"

namespace cujit::checks {

using ir::Convention;
using ir::Storage;

static Draft aboutImmutable(const Write &W, const Destination &Buffer,
                            PathView Here) {
  const Convention Binding = W.Call->Binding;
  const bool ThroughCtypes =
      Binding == Convention::Foreign || Binding == Convention::MaybeChecked;
  const bool IsStr = Buffer.Kind == Storage::Str;
  const bool IsRefused = IsStr || Binding == Convention::Raises;
  const std::string Name = nameOf(Here, W.Destination.Held, "the destination");
  return warning(W.Call->At, Here,
                 Name + " is an immutable " + (IsStr ? "str" : "bytes") +
                     " object, " +
                     (IsRefused ? "which " + W.Call->Fn->Name + " cannot fill"
                                : "and " + W.Call->Fn->Name +
                                      " overwrites it behind Python's back") +
                     "; use " +
                     (ThroughCtypes ? "ctypes.create_string_buffer(size)"
                                    : "bytearray(size)"))
      .impactIf(IsRefused, Impact::Breaks)
      .note(Buffer.MadeAt, Name + " is made here");
}

static Draft aboutConst(const Write &W, const Destination &Buffer,
                        PathView Here) {
  const std::string Name = nameOf(Here, W.Destination.Held, "the destination");
  return error(W.Call->At, Here,
               Name +
                   (Buffer.Kind == Storage::Literal ? " is a string literal"
                                                    : " is const") +
                   ", so " + W.Call->Fn->Name +
                   " may crash when it writes there; use a writable buffer")
      .impact(Impact::Corrupts)
      .note(Buffer.MadeAt, Name + " is made here");
}

static Draft aboutView(const Write &W, const Destination &Buffer,
                       PathView Here) {
  Draft Found =
      warning(W.Call->At, Here,
              W.Call->Fn->Name + " writes through a read-only pointer into " +
                  nameOf(Here, W.Destination.Held, "a string") +
                  ", which is undefined behaviour; use a non-const string's "
                  "data() or &s[0]");
  if (Buffer.ReadOnlyView)
    Found.note(Buffer.ReadOnlyView, "the read-only pointer is taken here")
        .repair(fix::WritableString{Buffer.ReadOnlyView->Where});
  return Found;
}

namespace {

class ConstBuffer : public BytesCheck {
public:
  using BytesCheck::BytesCheck;

  void onWrite(const Write &W, PathView Here) override {
    const auto Buffer = destinationOf(W, Here);
    if (!Buffer || (!Buffer->ReadOnly && !Buffer->ReadOnlyView))
      return;
    if (Buffer->IsImmutableText)
      submitAboutBytes(aboutImmutable(W, *Buffer, Here), W, Here);
    else if (Buffer->ReadOnlyView || Buffer->Kind == Storage::String)
      submit(aboutView(W, *Buffer, Here).condemn(*W.Call));
    else
      submit(aboutConst(W, *Buffer, Here).condemn(*W.Call));
  }
};

} // namespace

std::unique_ptr<Check> makeConstBuffer(const Setup &Given) {
  return makeCheck<ConstBuffer>(Given);
}

} // namespace cujit::checks
