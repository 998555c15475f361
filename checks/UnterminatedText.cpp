// Text with no terminator goes to something that reads a C string.
#include "checks/Check.h"

namespace cujit::checks {

using ir::Storage;

/// std::string, bytes and bytearray all keep a terminator beyond their length.
static bool endsAtItsLength(const Object &Text) {
  return Text.Kind == Storage::Array || Text.Kind == Storage::Heap ||
         Text.Kind == Storage::Vector || Text.Kind == Storage::CBuffer;
}

static bool isPtx(const Use &U) {
  if (const Argument *Kind = U.By->argument(api::Role::InputKind);
      Kind && Kind->Held.asConstant())
    return Kind->Held.asConstant() == api::ptxInputKind(U.By->Fn->Lib);
  const llvm::StringRef Text = llvm::StringRef(U.Used->Text).ltrim();
  return U.Used->IsPtxFile || Text.starts_with(".version") ||
         (Text.starts_with("//") && Text.contains("\n.version")) ||
         (U.Used->Holds && U.Used->Holds->Output->Holds == api::Content::Ptx);
}

namespace {

class UnterminatedText : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, const State &S) override {
    const Object &Text = *U.Used;
    if (U.How == Use::Copy && Text.Kind == Storage::String &&
        U.Into == Storage::Vector)
      recordCopy(U, S);
    if (!endsAtItsLength(Text) || Text.DiedAt)
      return;
    if (Text.Holds && Text.Holds->Output->isLog())
      return checkLog(U, S);
    const bool ReadsCString =
        U.By && (U.How == Use::CString || (U.How == Use::Image && isPtx(U)));
    // Shrinking in place leaves the terminator in memory, but a copy has none.
    const bool CopiedWithout = Text.Holds && Text.Holds->Terminated == true &&
                               Text.SizedAt == Text.MadeAt &&
                               Text.Length == Term::of(Text.Holds->Size) - 1 &&
                               Text.MadeAt->Which == ir::Builtin::Convert;
    if (!ReadsCString || !(Text.Unterminated || CopiedWithout || isBareCopy(U)))
      return;
    const std::string Name = nameOf(S, U.Subject, "the text");
    Draft Found = draft(U.At, S, Severity::Error,
                        Name + " has no terminator, and " + U.By->Fn->Name +
                            " reads on until it finds one" +
                            (U.Extent ? ", whatever size it is given" : "") +
                            "; add a zero byte");
    Found.note(Text.MadeAt, Name + " is made here");
    if (Text.HasUnsetByte)
      Found.WhyNoFix = "the buffer has room for the byte, which is never set";
    else
      Found.repair(fix::AddTerminator{U.At.At->Where, spanOf(U.Where),
                                      spanOf(Text.SizedAt)});
    submit(std::move(Found));
  }

private:
  /// Notes a vector that is made of a string's characters and no more.
  void recordCopy(const Use &U, const State &S) {
    const Term Length = S.lengthOf(U.Subject.Target);
    if (U.Extent == Length && !U.Used->Holds &&
        !llvm::StringRef(U.Used->Text).contains('\0'))
      BareCopies.emplace_back(U.At.At, Length);
  }

  bool isBareCopy(const Use &U) const {
    const Object &Text = *U.Used;
    // PTX from elsewhere often has its terminator within the string.
    return Text.Kind == Storage::Vector && !Text.Epoch && Text.Items.empty() &&
           !Text.HasOptionalItems && Text.Length &&
           Text.SizedAt == Text.MadeAt &&
           (U.How == Use::CString || Text.hasExactText()) &&
           llvm::is_contained(BareCopies, std::pair(Text.MadeAt, *Text.Length));
  }

  void checkLog(const Use &U, const State &S) const {
    const HeldOutput &Log = *U.Used->Holds;
    // ctypes' .value stops at the end of the buffer; a raw pointer does not.
    if (U.How != Use::CString || !U.Subject.Raw || Log.Terminated != false ||
        Log.Output->Terminated ||
        S.lengthOf(U.Subject.Target) - Log.Start != Term::of(Log.Size))
      return;
    Draft Found =
        draft(U.At, S, Severity::Error,
              "hiprtc writes no terminator after its log, so reading " +
                  nameOf(S, U.Subject) +
                  " as a C string runs past its end; allocate one more, "
                  "zeroed, byte");
    Found.note(U.Used->SizedAt, "the buffer has exactly the log's size")
        .note(Log.FetchedAt.At, "the log is fetched here");
    Found.repair(
        fix::RoomForTerminator{retrievalOf(Log, S), spanOf(U.Used->SizedAt)});
    submit(std::move(Found));
  }

  std::vector<std::pair<const ir::Op *, Term>> BareCopies;
};

} // namespace

std::unique_ptr<Check> makeUnterminatedText(const Context &Given) {
  return std::make_unique<UnterminatedText>(Given);
}

} // namespace cujit::checks
