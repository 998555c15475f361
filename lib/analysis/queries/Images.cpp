#include "lib/analysis/queries/Images.h"
#include "lib/analysis/State.h"
#include "lib/kernel/Pointee.h"

using cujit::api::Action;
using cujit::api::Role;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

static bool takesCode(const api::Function &Fn) {
  return Fn.Does == Action::LoadImage || Fn.Does == Action::AddInput;
}

/// Code that is not read as a C string has no role, but only it has these
/// types.
static const Argument *imageOf(const ApiCall &Call) {
  if (takesCode(*Call.Fn) || Call.Fn->Does == Action::Create)
    for (const auto &[Param, Arg] : llvm::zip(Call.Fn->Parameters, Call.Args))
      if (Param.Use == Role::Image ||
          (Param.Use == Role::Other &&
           llvm::is_contained({"const void *", "void *", "const char *"},
                              Param.Type)))
        return &Arg;
  return nullptr;
}

static bool isPtx(StringRef Text) {
  return Text.contains(".version ") && Text.contains(".target ");
}

static bool isSource(StringRef Text) {
  // PTX and NVVM IR may quote their source in comments.
  return Text.contains("__global__") && Text.contains("void") &&
         !Text.contains(".version") && !Text.contains(".entry") &&
         !Text.contains("define void @") && !Text.contains("target triple");
}

static bool isFileName(const Object &Text) {
  const StringRef Name = Text.Text;
  return Text.MadeAt && Text.MadeAt->Code == ir::Opcode::Text &&
         !Name.contains('\n') &&
         llvm::is_contained({"ptx", "cubin", "fatbin", "hsaco"},
                            Name.rsplit('.').second);
}

static const ir::Op *fetchOfCode(const Object *Buffer) {
  return Buffer && Buffer->Holds && !Buffer->Holds->Output->isLog() &&
                 Buffer->Holds->Start == 0
             ? Buffer->Holds->FetchedAt.At
             : nullptr;
}

/// Only a conversion that compiled shows that an address was taken.
static bool isAddressOfObject(const Value &V) {
  return V.TypedAt && !V.Raw &&
         (V.isReference() || kernel::Pointee::decode(V.TypedAt->Name).Is ==
                                 kernel::Pointee::Address);
}

std::optional<MistakenImage> mistakenImage(const ApiCall &Call, PathView Here) {
  const State &S = Here.state();
  const Argument *Image = imageOf(Call);
  const Argument *Given =
      Image || !takesCode(*Call.Fn) ? Image : Call.argument(Role::String);
  const Object *O = Given ? S.objectOf(Given->Held) : nullptr;
  if (!O || (Given->Held.isReference() && Given->Held.Amount != 0))
    return std::nullopt;
  const ir::Op *Fetch = fetchOfCode(O);
  auto Is = [&](MistakenImage::Kind Kind) {
    return MistakenImage{Kind, *Given, Fetch ? Fetch : O->MadeAt};
  };
  if (!Image)
    return Fetch || isPtx(O->Text)
               ? std::optional(Is(MistakenImage::ImageForPath))
               : std::nullopt;
  if (isSource(O->Text))
    return Is(MistakenImage::Source);
  if (isFileName(*O))
    return Is(MistakenImage::Path);
  if (!isAddressOfObject(Given->Held))
    return std::nullopt;
  if (O->Kind == Storage::Vector || O->Kind == Storage::String)
    return Is(MistakenImage::ContainerAddress);
  if (O->Kind == Storage::Cell && O->Items.size() == 1)
    Fetch = fetchOfCode(S.objectOf(O->Items[0].Held));
  return Fetch && O->Kind == Storage::Cell
             ? std::optional(Is(MistakenImage::PointerAddress))
             : std::nullopt;
}

const ir::Op *makerOfImage(const ApiCall &Call, PathView Here) {
  const Argument *Image = imageOf(Call);
  const Symbol Result = Image ? Image->Held.asSymbol() : NoSymbol;
  return Result ? Here.state().info(Result).MadeAt : nullptr;
}

Storage storageOf(const Use &U, PathView Here) {
  return Here.state().find(U.Subject.Target)->Kind;
}

} // namespace cujit::analysis
