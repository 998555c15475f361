// A loader or linker gets something that is not the image.
#include "checks/Check.h"

namespace cujit::checks {

static llvm::StringRef describe(MistakenImage::Kind Mistake) {
  switch (Mistake) {
  case MistakenImage::Source:
    return "CUDA source, which it cannot compile; pass the compiled code";
  case MistakenImage::Path:
    return "a file's name where the image belongs; pass the file's contents";
  case MistakenImage::ContainerAddress:
    return "the address of a container, not of the image in it; pass its "
           "data()";
  case MistakenImage::PointerAddress:
    return "the address of a pointer, not of the image; pass the pointer";
  case MistakenImage::ImageForPath:
    break;
  }
  return "the code itself where a file's name belongs; use the function that "
         "takes data";
}

namespace {

class WrongImage : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    for (const Draft &Found : Garbled)
      if (Found.At.At == makerOfImage(Call, Here))
        report(Draft(Found).note(Call.At.At, "the array is loaded here"));
    const auto Mistake = mistakenImage(Call, Here);
    if (!Mistake)
      return;
    Draft Found = warning(Call.At, Here,
                          Call.Fn->Name + " gets " + describe(Mistake->Is));
    if (Mistake->Is == MistakenImage::ContainerAddress)
      Found.repair(
          fix::PassImage{Call.At.At->Where, spanOf(Mistake->Given.Where)});
    report(Found.note(Mistake->MadeAt, "it comes from here"));
  }

  void onUse(const Use &U, PathView Here) override {
    if (!makesCharArray(U) || U.Subject.Raw)
      return;
    const ir::Storage Kind = storageOf(U, Here);
    if (Kind == ir::Storage::Str)
      Garbled.push_back(warning(U.At, Here,
                                "np.char.array keeps a str in four bytes to a "
                                "character, which no loader reads; encode it"));
    if (Kind != ir::Storage::ByteArray)
      return;
    Draft Found = warning(U.At, Here,
                          "np.char.array turns " +
                              nameOf(Here, U.Subject, "a bytearray") +
                              " into one decimal string for each byte, which "
                              "no loader reads; convert it with bytes() first");
    Found.repair(fix::PassImage{U.At.At->Where, spanOf(U.Where)});
    // Fetched code has no other purpose, even if its loader is out of view.
    if (const auto Code = fetchedOutput(U, Here); Code && !Code->Output.isLog())
      report(Found.note(Code->FetchedAt.At, "the bytearray is filled here"));
    else
      Garbled.push_back(Found);
  }

private:
  /// A test may provoke the failure on purpose.
  void report(Draft Found) const {
    submit(Found.strictIf(mayExpectErrors(root())));
  }

  /// Arrays that are at fault once they are loaded.
  std::vector<Draft> Garbled;
};

} // namespace

std::unique_ptr<Check> makeWrongImage(const Setup &Given) {
  return makeCheck<WrongImage>(Given);
}

} // namespace cujit::checks
