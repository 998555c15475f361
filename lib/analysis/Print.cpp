#include "lib/analysis/Print.h"
#include "lib/ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using llvm::raw_ostream;
using llvm::StringRef;

namespace cujit::analysis {
namespace {

/// Prints the parts of one state, and then the symbols that they named.
class Printer {
public:
  Printer(raw_ostream &OS, const State &S) : OS(OS), S(S) {}
  void run();

private:
  void print(const Term &T);
  void print(const Fact &F);
  void print(const Value &V);
  void print(const HeldOutput &Held);
  void print(ObjectId Id, const Object &O);
  void print(const Handle &H);
  void print(const Alternative &Way);
  void printSymbol(StringRef Label, Symbol Which);
  void describe(Symbol Which);
  void flag(bool IsSet, StringRef Name) {
    if (IsSet)
      OS << ' ' << Name;
  }

  raw_ostream &OS;
  const State &S;
  std::set<Symbol> Named;
};

} // namespace

raw_ostream &operator<<(raw_ostream &OS, Range R) {
  OS << '[';
  if (R.Low > -Unbounded)
    OS << R.Low;
  OS << "..";
  if (R.High < Unbounded)
    OS << R.High;
  return OS << ']';
}

raw_ostream &operator<<(raw_ostream &OS, const Term &T) {
  if (T.isConstant())
    return OS << T.constant();
  llvm::ListSeparator Plus("+");
  for (const auto &[Which, Factor] : T.parts()) {
    const StringRef Sign = Plus;
    OS << (Factor < 0 ? "-" : Sign);
    if (std::abs(Factor) != 1)
      OS << std::abs(Factor) << '*';
    OS << 's' << Which;
  }
  if (T.constant())
    OS << (T.constant() > 0 ? "+" : "") << T.constant();
  return OS;
}

raw_ostream &operator<<(raw_ostream &OS, const Fact &F) {
  OS << F.Subject;
  if (F.Within.isPoint())
    return OS << (F.Outside ? " != " : " == ") << F.Within.Low;
  return OS << " in " << F.Within;
}

static StringRef nameOf(Origin From) {
  switch (From) {
  case Origin::Unknown:
    return "Unknown";
  case Origin::Argument:
    return "Argument";
  case Origin::Member:
    return "Member";
  case Origin::Global:
    return "Global";
  case Origin::Result:
    return "Result";
  case Origin::Merged:
    return "Merged";
  case Origin::Test:
    return "Test";
  case Origin::Uninitialised:
    return "Uninitialised";
  case Origin::OutputSize:
    return "OutputSize";
  case Origin::Status:
    return "Status";
  case Origin::Handle:
    return "Handle";
  case Origin::UsedLength:
    return "UsedLength";
  case Origin::Version:
    return "Version";
  case Origin::OtherVersion:
    return "OtherVersion";
  }
  llvm_unreachable("not an origin");
}

/// Unknown parts appear as {?}.
static void printText(raw_ostream &OS, StringRef Text) {
  constexpr size_t MaxShown = 60;
  llvm::ListSeparator Gap("{?}");
  OS << '"';
  for (const StringRef Part : llvm::split(Text.take_front(MaxShown), ir::Hole))
    (OS << Gap).write_escaped(Part);
  OS << (Text.size() > MaxShown ? "\"..." : "\"");
}

void Printer::print(const Term &T) {
  for (const Term::Part &P : T.parts())
    Named.insert(P.first);
  OS << T;
}

void Printer::print(const Fact &F) {
  for (const Term::Part &P : F.Subject.parts())
    Named.insert(P.first);
  OS << F;
}

void Printer::printSymbol(StringRef Label, Symbol Which) {
  if (Which == NoSymbol)
    return;
  OS << ' ' << Label << '=';
  print(Term::of(Which));
}

void Printer::print(const Value &V) {
  if (V.isNumber())
    return print(V.Amount);
  if (!V.isReference()) {
    OS << (V.Is == Value::None ? "none" : "unset");
    return;
  }
  OS << (V.Stale ? "stale:" : "") << (V.ConstView ? "const:" : "")
     << (V.Raw ? "&o" : "o") << V.Target;
  if (V.Amount != 0) {
    OS << '[';
    print(V.Amount);
    OS << ']';
  }
}

void Printer::print(const HeldOutput &Held) {
  OS << " holds(" << (Held.Output ? Held.Output->Noun : "log");
  printSymbol("size", Held.Size);
  OS << " start=";
  print(Held.Start);
  flag(Held.Binary, "binary");
  if (Held.Terminated)
    OS << (*Held.Terminated ? " terminated" : " unterminated");
  flag(Held.WasRead, "read");
  flag(Held.Overwrote, "overwrote");
  OS << ')';
}

void Printer::print(ObjectId Id, const Object &O) {
  const World::Identity &Who = S.world().identity(Id);
  OS << "  object o" << Id << ' ' << ir::nameOf(O.Kind);
  if (!Who.Name.empty())
    OS << " '" << Who.Name << '\'';
  if (Who.Parent != NoObject)
    OS << " of=o" << Who.Parent;
  printSymbol("at", Who.Pointer);
  if (!O.Class.empty())
    OS << " class=" << O.Class;
  if (O.ElementSize != 1)
    OS << " element=" << O.ElementSize;
  if (O.Length) {
    OS << " length=";
    print(*O.Length);
  }
  if (O.Reserved) {
    OS << " reserved=";
    print(*O.Reserved);
  }
  if (O.Text != StringRef(&ir::Hole, 1))
    printText(OS << " text=", O.Text);
  if (O.Holds)
    print(*O.Holds);
  printSymbol("epoch", O.Epoch);
  printSymbol("same-as", O.SameAs);
  printSymbol("lender", O.Lender);
  for (const Symbol Source : O.Sources)
    printSymbol("from", Source);
  flag(O.Shares == Sharing::IfOneByte, "shared-if-one-byte");
  flag(O.Shares == Sharing::Constant, "constant");
  flag(O.Shares == Sharing::CopyOnWrite, "copy-on-write");
  flag(O.External, "external");
  flag(O.Moved, "moved");
  flag(O.HasLentPointer, "lent");
  flag(O.Static, "static");
  flag(O.PerThread, "per-thread");
  flag(O.ReadOnly, "read-only");
  flag(O.Zeroed, "zeroed");
  flag(O.HasUnlistedItems, "unlisted-items");
  flag(O.HasOptionalItems, "optional-items");
  flag(O.Temporary, "temporary");
  flag(O.Unterminated, "unterminated");
  flag(O.HasUnsetByte, "unset-byte");
  flag(O.IsPtxFile, "ptx-file");
  flag(O.Callable, "callable");
  flag(O.DiedAt, "dead");
  llvm::ListSeparator Comma;
  flag(!O.Items.empty(), "= ");
  for (const Item &Element : O.Items) {
    OS << Comma;
    print(Element.Held);
  }
  OS << '\n';
}

void Printer::print(const Handle &H) {
  OS << "  handle ";
  print(Term::of(H.Id));
  OS << ' ' << api::info(H.Lib).Name;
  printSymbol("created", H.CreateStatus);
  printSymbol("compiled", H.CompileStatus);
  printSymbol("grown", H.GrownBy);
  for (const Symbol Status : H.InputStatuses)
    printSymbol("input", Status);
  if (H.Options) {
    for (const Option &Each : H.Options->Known)
      printText(OS << " option=", Each.Text);
    flag(!H.Options->Complete, "more-options");
  }
  for (const auto &Query : H.Queries)
    OS << " queried=" << Query.first->Query;
  if (H.Name.Is != Value::Unset) {
    OS << " name=";
    print(H.Name);
  }
  for (const Value &Kept : H.Retained) {
    OS << " retains=";
    print(Kept);
  }
  flag(H.MayInclude, "may-include");
  flag(H.Escaped, "escaped");
  flag(H.Owned, "owned");
  flag(static_cast<bool>(H.DestroyedAt), "destroyed");
  OS << '\n';
}

void Printer::print(const Alternative &Way) {
  llvm::ListSeparator Comma;
  OS << " {";
  for (const Fact &F : Way.Held) {
    OS << Comma;
    print(F);
  }
  for (const auto &[Merged, Meaning] : Way.Bindings) {
    OS << Comma;
    print(Term::of(Merged));
    OS << " := ";
    print(Meaning);
  }
  OS << '}';
}

void Printer::describe(Symbol Which) {
  const SymbolInfo &Info = S.info(Which);
  OS << "  symbol s" << Which << ' ' << nameOf(Info.From) << ' ' << Info.Bounds;
  if (Info.Api)
    OS << ' ' << Info.Api->Name;
  if (Info.Test)
    OS << " (" << *Info.Test << ')';
  printSymbol("handle", Info.Handle);
  printSymbol("generation", Info.Generation);
  for (const Symbol Source : Info.Sources)
    printSymbol("from", Source);
  flag(Info.IsOtherStatus, "other-status");
  flag(S.isObscured(Which), "obscured");
  OS << '\n';
}

void Printer::run() {
  OS << "  path";
  flag(S.Unsure, "unsure");
  flag(S.OtherFailure, "other-failure");
  flag(S.FailureSinceFetch, "failure-since-fetch");
  flag(S.HoldsLock, "holds-lock");
  if (!S.Exception.empty())
    OS << " exception=" << S.Exception;
  for (const auto &[Set, Member] : S.Marks)
    printSymbol(Set, Member);
  OS << '\n';
  for (const State::Register &R : S.Registers) {
    OS << "  register %" << R.Number << " depth=" << R.Depth << " = ";
    print(R.Held);
    OS << '\n';
  }
  S.Objects.forEachDifference(ObjectTable(), [&](ObjectId Id) {
    if (const Object *O = S.Objects.find(Id))
      print(Id, *O);
    return true;
  });
  for (const Handle &H : S.Handles)
    print(H);
  for (const Fact &F : S.Known.recorded()) {
    OS << "  fact ";
    print(F);
    OS << '\n';
  }
  for (size_t I = 0; I < S.Known.choiceCount(); ++I) {
    OS << "  one of";
    for (const Alternative &Way : S.Known.choice(I))
      print(Way);
    OS << '\n';
  }
  for (const Symbol Which : std::exchange(Named, {}))
    describe(Which);
}

void print(raw_ostream &OS, const State &S) { Printer(OS, S).run(); }

} // namespace cujit::analysis
