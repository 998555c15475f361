// Text with no terminator goes to something that reads a C string.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class UnterminatedText : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, PathView Here) override {
    if (const auto Copy = bareCopyBy(U, Here))
      Copies.push_back(*Copy);
    if (const auto Text = unterminatedText(U, Copies, Here))
      reportInput(U, *Text, Here);
    else if (const auto Log = fetchedOutput(U, Here);
             Log && Log->Output.isLog() && U.How == Use::CString &&
             Log->runsPastBuffer())
      reportLog(U, *Log, Here);
  }

private:
  void reportInput(const Use &U, const Unterminated &Text,
                   PathView Here) const {
    const std::string Name = nameOf(Here, U.Subject, "the text");
    Draft Found = error(U.At, Here,
                        Name + " has no terminator, and " + U.By->Fn->Name +
                            " reads on until it finds one" +
                            (U.Extent ? ", whatever size it is given" : "") +
                            "; add a zero byte");
    if (Text.HasUnsetByte)
      Found.WhyNoFix = "the buffer has room for the byte, which is never set";
    else
      Found.repair(fix::AddTerminator{U.At.At->Where, spanOf(U.Where),
                                      spanOf(Text.SizedAt)});
    submit(Found.note(Text.MadeAt, Name + " is made here"));
  }

  void reportLog(const Use &U, const FetchedOutput &Log, PathView Here) const {
    submit(error(U.At, Here,
                 "hiprtc writes no terminator after its log, so reading " +
                     nameOf(Here, U.Subject) +
                     " as a C string runs past its end; allocate one more, "
                     "zeroed, byte")
               .note(Log.SizedAt, "the buffer has exactly the log's size")
               .note(Log.FetchedAt.At, "the log is fetched here")
               .repair(fix::RoomForTerminator{retrievalOf(Log),
                                              spanOf(Log.SizedAt)}));
  }

  std::vector<BareCopy> Copies;
};

} // namespace

std::unique_ptr<Check> makeUnterminatedText(const Setup &Given) {
  return makeCheck<UnterminatedText>(Given);
}

} // namespace cujit::checks
