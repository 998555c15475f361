// A Python binding gets a result tuple, a str or a buffer that it refuses.
#include "checks/Check.h"
#include "llvm/ADT/MapVector.h"

namespace cujit::checks {

static std::string describe(const TupleUse &U, PathView Here) {
  const llvm::StringRef Maker = U.Whole.Call->Api->Name;
  const std::string Subject =
      (nameOf(Here, U.Whole.Given.Held, "this") + " is the whole " +
       (U.Whole.HasResults ? "(status, value)" : "(status,)") + " tuple from " +
       Maker)
          .str();
  if (U.How == TupleUse::AsArgument)
    return Subject + ", which " + U.By->Fn->Name.str() + " refuses";
  return Subject + (U.How == TupleUse::AsSize
                        ? ", not a size"
                        : ", which never equals a status");
}

namespace {

class BindingMisuse : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, PathView) override {
    if (asksForType(U))
      Examined.insert(U.Subject.Target);
  }

  void onTupleUse(const TupleUse &U, PathView Here) override {
    if (Examined.contains(U.Whole.Given.Held.Target))
      return;
    if (U.By && U.By->Fn->Does == api::Action::Retrieve)
      Spoiled.emplace_back(U.Whole.Call, *U.By);
    if (U.How == TupleUse::AsSize)
      SizedBy.try_emplace(U.At.At, U.Whole.Call);
    if (Here.restsOnGuess() || FindingFor.contains(U.Whole.Call))
      return;
    // Code that takes one result for a plain value takes them all so.
    const auto [Slot, IsFirst] = Tuples.insert(
        {U.At.In->Fn,
         warning(U.At, Here,
                 describe(U, Here) + "; unpack it and test the status")});
    FindingFor[U.Whole.Call] = U.At.In->Fn;
    if (IsFirst)
      Slot->second.note(U.Whole.Call, "the tuple is returned here");
    else
      Slot->second.note(U.At.At, "likewise, " + describe(U, Here));
  }

  void onCall(const ApiCall &Call, PathView Here) override {
    auto Texts = refusedTexts(Call, Here);
    llvm::erase_if(Texts, [&](const RefusedText &Each) {
      return Examined.contains(Each.Given.Held.Target);
    });
    if (Texts.empty())
      return;
    Draft Found = warning(Call.At, Here,
                          Call.Fn->Name + " takes bytes " +
                              (Texts[0].IsElement ? "in '" : "for '") +
                              Texts[0].Parameter +
                              "' and raises TypeError for a str; encode it");
    for (const RefusedText &Each : Texts)
      Found.note(Each.Given.Where, "this is a str")
          .repair(
              fix::BytesLiteral{Call.At.At->Where, spanOf(Each.Given.Where)});
    report(Found);
  }

  void onWrite(const Write &W, PathView Here) override {
    const auto Buffer = destinationOf(W, Here);
    if (!Buffer || !W.Output)
      return;
    if (const ir::Op *Query = SizedBy.lookup(Buffer->MadeAt))
      Spoiled.emplace_back(Query, *W.Call);
    if (!refusesDestination(W, Here))
      return;
    const std::string Name = nameOf(Here, W.Destination.Held, "its argument");
    report(warning(W.Call->At, Here,
                   W.Call->Fn->Name + " raises TypeError for " + Name +
                       ", as it takes no ctypes or NumPy array and no "
                       "address; use bytearray(size)")
               .note(Buffer->MadeAt, "the buffer is made here")
               .condemn(*W.Call));
  }

  void onEnd(bool) override {
    for (const auto &[Function, Found] : Tuples) {
      report(Found);
      for (const auto &[Maker, Retrieval] : Spoiled)
        if (FindingFor.lookup(Maker) == Function)
          report(Draft(Found).condemn(Retrieval));
    }
  }

private:
  /// A test may provoke the failure on purpose.
  void report(Draft Found) const {
    submit(Found.strictIf(mayExpectErrors(root())));
  }

  /// Objects whose type the code asks for, and so may deal with.
  llvm::DenseSet<ObjectId> Examined;
  llvm::MapVector<const ir::Function *, Draft> Tuples;
  /// For the call that returned a tuple, the function whose finding tells it.
  llvm::DenseMap<const ir::Op *, const ir::Function *> FindingFor;
  /// For an allocation, the call whose tuple it took for a size.
  llvm::DenseMap<const ir::Op *, const ir::Op *> SizedBy;
  /// Retrievals that cannot work, each after the call whose tuple is to blame.
  std::vector<std::pair<const ir::Op *, ApiCall>> Spoiled;
};

} // namespace

std::unique_ptr<Check> makeBindingMisuse(const Setup &Given) {
  return makeCheck<BindingMisuse>(Given);
}

} // namespace cujit::checks
