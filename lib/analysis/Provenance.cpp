#include "lib/analysis/Provenance.h"
#include "llvm/ADT/Twine.h"

using cujit::api::Action;
using cujit::api::Role;
using llvm::StringRef;

namespace cujit::analysis {

/// Holes, so that nothing else takes the expression for the name's text.
static constexpr StringRef BeforeExpression = "\x01\x02";
static constexpr StringRef AfterExpression = "\x02\x01";

static std::string textOf(const State &S, const Value &V) {
  const Object *O = S.objectOf(V);
  if (!O || O->DiedAt || (V.isReference() && V.Amount != 0))
    return {ir::Hole};
  return StringRef(O->Text).split('\0').first.str();
}

static bool hasHole(StringRef Text) { return Text.contains(ir::Hole); }

std::string loweredNameText(const State &S, const ApiCall &Call) {
  return (BeforeExpression + textOf(S, Call.argument(Role::String)->Held) +
          AfterExpression)
      .str();
}

kernel::Call describeCall(const ApiCall &Call) {
  kernel::Call Made{
      Call.At.At->place(), Call.At.At->Where, Call.At.In->Fn->Name, {}};
  for (const Activation *In = Call.At.In; In->Caller; In = In->Caller)
    Made.Callers.push_back(In->CallSite->Where);
  return Made;
}

/// Finds in the text the literals of the functions that have run, longest
/// first.
static kernel::Text locate(Operation &Now, const Value &V) {
  kernel::Text Result{textOf(Now.Path, V), {}};
  if (Result.Characters.size() <= 1)
    return Result;
  std::vector<const ir::Op *> Literals;
  for (const ir::Function *Fn : Now.Engine.entered())
    Fn->forEachOp([&](const ir::Op &O) {
      if (O.Code == ir::Opcode::Text && !O.ArgSpans.empty())
        Literals.push_back(&O);
    });
  const ir::Op *Own = Now.Path.objectOf(V)->MadeAt;
  llvm::sort(Literals, [&](const ir::Op *A, const ir::Op *B) {
    auto Rank = [&](const ir::Op *O) {
      return std::tuple(O != Own, ~O->Name.size(), O->ArgSpans[0].Path,
                        O->ArgSpans[0].Begin);
    };
    return Rank(A) < Rank(B);
  });
  std::string Left = Result.Characters;
  for (const ir::Op *Literal : Literals) {
    const StringRef Written = StringRef(Literal->Name).split('\0').first;
    size_t Offset = StringRef(Left).find(Written);
    if (Offset == StringRef::npos)
      continue;
    Left.replace(Offset, Written.size(), Written.size(), ir::Hole);
    for (const ir::Span &Run : Literal->ArgSpans) {
      Result.Runs.push_back({static_cast<unsigned>(Offset),
                             {Run.Path.str(), Run.Begin, Run.End}});
      Offset += Run.End - Run.Begin;
    }
  }
  llvm::stable_sort(Result.Runs, [](const auto &A, const auto &B) {
    return A.Offset < B.Offset;
  });
  return Result;
}

static Provenance unknownBecause(const llvm::Twine &Why) {
  Provenance Lost;
  Lost.HasUnknownInputs = true;
  Lost.WhyUnknown = Why.str();
  return Lost;
}

static void addHeaders(Operation &Now, const ApiCall &Call,
                       kernel::Source &Into) {
  const unsigned First = Call.Fn->position(Role::Headers).value_or(0);
  const Object *Texts = Now.Path.find(Call.Args[First].Held.Target);
  const Object *Names = Now.Path.find(Call.Args[First + 1].Held.Target);
  if (!Texts || !Names || Texts->HasOptionalItems || Names->HasOptionalItems)
    return;
  int64_t Left =
      Call.argument(Role::HeaderCount)->Held.asConstant().value_or(0);
  for (const auto &[Text, Name] : llvm::zip(Texts->Items, Names->Items))
    if (const std::string Spelt = textOf(Now.Path, Name.Held);
        Left-- > 0 && !hasHole(Spelt))
      Into.Headers[Spelt] = locate(Now, Text.Held);
}

static Provenance ofProgram(Operation &Now, const ApiCall &Call) {
  auto Made = std::make_shared<kernel::Source>();
  Made->Code = locate(Now, Call.argument(Role::Source)->Held);
  if (StringRef(Made->Code.Characters).trim(ir::Hole).empty())
    return unknownBecause("the source given to " + Call.Fn->Name +
                          " is not in view");
  if (Call.Fn->Lib == api::Library::Hiprtc)
    Made->ReadBy = kernel::Compiler::Hiprtc;
  Made->NameExpressions.Complete = true;
  addHeaders(Now, Call, *Made);
  Provenance Result;
  Result.Sources.push_back(std::move(Made));
  return Result;
}

static Provenance ofImage(const State &S, const ApiCall &Call, unsigned Index) {
  const Value &Image = Call.Args[Index].Held;
  if (Call.Fn->Parameters[Index].Use == Role::String)
    return unknownBecause(Call.Fn->Name + " reads the code from a file");
  const Handle *Maker = nullptr;
  if (const Object *O = S.objectOf(Image)) {
    const SymbolInfo &Size = S.info(O->Holds ? O->Holds->Size : O->CopyOf);
    const Term Offset = Image.isReference() ? Image.Amount : Term(0);
    Maker = S.findHandle(O->Lender ? O->Lender : Size.Handle);
    if (Maker && !O->Lender &&
        (Maker->CompileStatus != Size.Generation ||
         Offset != (O->Holds ? O->Holds->Start : Term(0))))
      Maker = nullptr;
  }
  if (Maker && Maker->Code && Maker->CompiledAt)
    return *Maker->Code;
  return unknownBecause("the code given to " + Call.Fn->Name +
                        " does not come from a compile in view");
}

/// Whether the option changes what the preprocessor makes of the source.
static bool mayDefine(StringRef Option) {
  const StringRef Name = Option.ltrim('-');
  return !Option.starts_with("-") ||
         llvm::any_of(llvm::ArrayRef<StringRef>{"D", "U", "define", "undefine",
                                                "include=", "pre-include"},
                      [&](StringRef Start) { return Name.starts_with(Start); });
}

static kernel::Strings optionsOf(const State &S, const ApiCall &Call) {
  const Value &Count = Call.argument(Role::OptionCount)->Held;
  const Object *List = S.objectOf(Call.argument(Role::Options)->Held);
  const bool AreAllPassed =
      List && !List->HasOptionalItems && Count.asConstant();
  kernel::Strings Result{{}, Call.Options->Complete};
  if (Count.isNull())
    return {{}, true};
  for (const Option &Each : Call.Options->Known)
    if (AreAllPassed || !mayDefine(Each.Text))
      Result.Known.push_back(Each.Text);
    else
      Result.Complete = false;
  return Result;
}

static void editSource(Provenance &Code,
                       llvm::function_ref<void(kernel::Source &)> Edit) {
  if (Code.Sources.empty())
    return;
  auto Copy = std::make_shared<kernel::Source>(*Code.Sources[0]);
  Edit(*Copy);
  Code.Sources[0] = std::move(Copy);
}

static kernel::Lookup lookUp(const ApiCall &Call, const Provenance &Within,
                             StringRef Name, kernel::NamedBy How) {
  kernel::Lookup Made{describeCall(Call), nullptr, Within.WhyUnknown,
                      Name.str(), How};
  if (Within.Sources.empty())
    return Made;
  const auto Named = llvm::find_if(Within.Sources, [&](const auto &Each) {
    return StringRef(Each->Code.Characters).contains(Name.split('<').first);
  });
  Made.From = Named == Within.Sources.end() ? Within.Sources[0] : *Named;
  if (Within.HasUnknownInputs || Within.Sources.size() > 1) {
    auto Linked = std::make_shared<kernel::Source>(*Made.From);
    Linked->HasOtherInputs = true;
    Made.From = std::move(Linked);
  }
  return Made;
}

static Provenance ofKernel(Operation &Now, const ApiCall &Call) {
  const Handle *Module = Now.Path.findHandle(Call.HandleValue.asSymbol());
  const std::string Text =
      textOf(Now.Path, Call.argument(Role::KernelName)->Held);
  StringRef Name = Text;
  const bool IsLowered = Name.consume_front(BeforeExpression) &&
                         Name.consume_back(AfterExpression);
  Provenance Result;
  Result.Found = lookUp(
      Call,
      Module && Module->Code
          ? *Module->Code
          : unknownBecause("the kernel's module is loaded out of view"),
      IsLowered || !StringRef(Text).contains('\x02') ? Name
                                                     : StringRef(&ir::Hole, 1),
      IsLowered ? kernel::NamedBy::Expression : kernel::NamedBy::Symbol);
  if (!IsLowered)
    Now.Engine.notify(&Observer::onLookup, *Result.Found, Now.Path);
  return Result;
}

/// An expression that was added has compiled, and may name a variable.
static void askForLoweredName(Operation &Now, const ApiCall &Call,
                              const Provenance &Code) {
  const std::string Name = textOf(Now.Path, Call.argument(Role::String)->Held);
  if (Code.Sources.size() == 1 && Code.Sources[0]->NameExpressions.Complete &&
      !hasHole(Name) &&
      !llvm::is_contained(Code.Sources[0]->NameExpressions.Known, Name))
    Now.Engine.notify(&Observer::onLookup,
                      lookUp(Call, Code, Name, kernel::NamedBy::Expression),
                      Now.Path);
}

static Provenance withInput(Provenance Code, const Provenance &Input) {
  llvm::append_range(Code.Sources, Input.Sources);
  Code.HasUnknownInputs |= Input.HasUnknownInputs;
  if (!Input.WhyUnknown.empty())
    Code.WhyUnknown = Input.WhyUnknown;
  return Code;
}

static std::optional<Provenance> after(Operation &Now, const ApiCall &Call,
                                       const Handle &H) {
  const api::Function &Fn = *Call.Fn;
  const State &S = Now.Path;
  if (Fn.Does == Action::LoadImage)
    return ofImage(S, Call, 1);
  if (Fn.Does == Action::LookUp)
    return ofKernel(Now, Call);
  if (Fn.Does == Action::Create && Fn.position(Role::Source))
    return ofProgram(Now, Call);
  if (Fn.Does == Action::Create && Fn.Lib == api::Library::NvPtxCompiler)
    return ofImage(S, Call, 2);
  if (Fn.Does == Action::Create && Fn.Lib != api::Library::Nvvm &&
      Fn.Lib != api::Library::NvFatbin)
    return Provenance{{}, false, "the linker's inputs are not in view", {}};
  if (!H.Code)
    return std::nullopt;
  if (Fn.Does == Action::GetName && H.CompiledAt)
    askForLoweredName(Now, Call, *H.Code);
  if (Fn.Does == Action::AddInput)
    return withInput(*H.Code, ofImage(S, Call, 2));
  Provenance Code = *H.Code;
  if (Fn.Does == Action::AddName && !H.CompiledAt)
    editSource(Code, [&](kernel::Source &Into) {
      Into.NameExpressions.Known.push_back(
          textOf(S, Call.argument(Role::String)->Held));
      Into.NameExpressions.Complete &=
          !hasHole(Into.NameExpressions.Known.back());
    });
  else if (Fn.Does != Action::Compile)
    return std::nullopt;
  else if (!H.Creator || !H.Creator->position(Role::Source))
    Code.HasUnknownInputs |= H.Escaped;
  else
    editSource(Code, [&](kernel::Source &Into) {
      Into.Options = optionsOf(S, Call);
      Into.NameExpressions.Complete &= !H.Escaped;
    });
  return Code;
}

void followSource(Operation &Now, const ApiCall &Call, Symbol Id) {
  Handle *H = Now.Path.findHandle(Id);
  if (!H || !Now.language().HasPointers)
    return;
  if (std::optional<Provenance> Code = after(Now, Call, *H))
    H->Code = std::make_shared<Provenance>(std::move(*Code));
}

static bool sameStrings(const kernel::Strings &X, const kernel::Strings &Y) {
  return X.Known == Y.Known && X.Complete == Y.Complete;
}

static bool sameTexts(const kernel::Source &X, const kernel::Source &Y) {
  return X.Code.Characters == Y.Code.Characters &&
         std::equal(X.Headers.begin(), X.Headers.end(), Y.Headers.begin(),
                    Y.Headers.end(), [](const auto &A, const auto &B) {
                      return A.first == B.first &&
                             A.second.Characters == B.second.Characters;
                    });
}

static bool sameSource(const std::shared_ptr<const kernel::Source> &X,
                       const std::shared_ptr<const kernel::Source> &Y) {
  return X == Y || (X && Y && sameTexts(*X, *Y) &&
                    X->HasOtherInputs == Y->HasOtherInputs &&
                    sameStrings(X->Options, Y->Options) &&
                    sameStrings(X->NameExpressions, Y->NameExpressions));
}

bool sameProvenance(const Handle &X, const Handle &Y) {
  if (X.Code == Y.Code || !X.Code || !Y.Code)
    return X.Code == Y.Code;
  const Provenance &A = *X.Code;
  const Provenance &B = *Y.Code;
  if (A.Found && B.Found)
    return A.Found->Name == B.Found->Name && A.Found->How == B.Found->How &&
           sameSource(A.Found->From, B.Found->From);
  return A.HasUnknownInputs == B.HasUnknownInputs &&
         std::equal(A.Sources.begin(), A.Sources.end(), B.Sources.begin(),
                    B.Sources.end(), sameSource);
}

static void keepCommon(kernel::Strings &Both, const kernel::Strings &Theirs) {
  Both.Complete &= sameStrings(Both, Theirs);
  llvm::erase_if(Both.Known, [&](const std::string &Each) {
    return !llvm::is_contained(Theirs.Known, Each);
  });
}

void joinProvenance(Handle &Both, const Handle &Theirs) {
  if (sameProvenance(Both, Theirs))
    return;
  Provenance Joined = unknownBecause("the kernel's source depends on the path");
  if (Both.Code && Theirs.Code && !Both.Code->Sources.empty() &&
      !Theirs.Code->Sources.empty() &&
      sameTexts(*Both.Code->Sources[0], *Theirs.Code->Sources[0])) {
    Joined.Sources = {Both.Code->Sources[0]};
    Joined.HasUnknownInputs =
        Both.Code->HasUnknownInputs || Theirs.Code->HasUnknownInputs ||
        Both.Code->Sources.size() + Theirs.Code->Sources.size() > 2;
    editSource(Joined, [&](kernel::Source &Into) {
      keepCommon(Into.Options, Theirs.Code->Sources[0]->Options);
      keepCommon(Into.NameExpressions,
                 Theirs.Code->Sources[0]->NameExpressions);
    });
  }
  Both.Code = std::make_shared<Provenance>(std::move(Joined));
}

} // namespace cujit::analysis
