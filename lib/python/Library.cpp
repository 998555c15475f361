// Python's built-in functions, ctypes, cffi and the standard library: the rows
// of lib/models, and the few that need code.
#include "lib/api/Names.h"
#include "lib/models/Groups.h"
#include "lib/models/Recipe.h"
#include "lib/models/Types.h"
#include "lib/python/Lowering.h"

using cujit::ir::Builtin;
using cujit::ir::Reg;
using cujit::ir::Storage;
using cujit::models::Group;
using cujit::models::When;
using llvm::StringRef;

namespace cujit::python {

Reg Lowering::isInstance(Ast Subject, Ast Classes) {
  std::string Listed;
  Classes.walk([&](Ast Part) {
    const bool IsName = !Part.lastName().empty();
    // A variable may hold any class.
    if (IsName)
      Listed += (isLocal(Part) || (Part.is("identifier") &&
                                   Names.Globals.contains(Part.text()))
                     ? "?"
                     : Part.lastName().str()) +
                " ";
    return !IsName;
  });
  return B.named(Builtin::IsInstance, Listed, value(Subject));
}

Reg Lowering::print(Asts Args) {
  llvm::SmallVector<Reg> Parts{B.none()};
  for (const Ast Arg : Args) {
    if (!Arg.is("keyword_argument"))
      Parts.push_back(value(Arg));
    else if (Arg.field("name").text() == "file")
      Parts[0] = value(Arg);
  }
  return B.builtin(Builtin::Write, Parts);
}

static Ast withoutKeyword(Ast Arg) {
  return Arg.is("keyword_argument") ? Arg.field("value") : Arg;
}

static bool isByteType(Ast Given) {
  Ast Type = withoutKeyword(Given);
  if (Type.is("call") && Type.field("function").lastName() == "dtype" &&
      argumentsOf(Type).size() == 1)
    Type = argumentsOf(Type)[0];
  // A name of one or two letters is a variable's, and no type code.
  const std::optional<std::string> Code = stringValue(Type);
  return Code ? models::isIn(Group::ByteType, *Code)
              : Type.lastName().size() > 2 &&
                    models::isIn(Group::ByteType, Type.lastName());
}

static bool satisfies(const Module &Names, llvm::ArrayRef<Ast> Args,
                      When Condition) {
  switch (Condition) {
  case When::Cython:
    return Names.Source.IsCython;
  case When::Positional:
    return !Args.back().is("keyword_argument");
  case When::NullFirst:
    return Args[0].text() == "NULL";
  case When::EncoderFirst:
    return models::isIn(Group::Encodes, Args[0].text());
  case When::ByteTypeFirst:
    return isByteType(Args[0]);
  case When::ByteShape: {
    const Ast Shape = withoutKeyword(Args[0]);
    return (!Shape.is("tuple") || Shape.children().size() == 1) &&
           isByteType(Args[1]);
  }
  case When::CtypesSecond:
    return Names.UsesCtypes &&
           models::ctypesSize(
               (Args[1].is("call") ? Args[1].field("function") : Args[1])
                   .lastName());
  default:
    return false;
  }
}

std::optional<Reg> Lowering::modelledCall(StringRef Name, Asts Args) {
  llvm::SmallVector<Ast, 4> Given(Args);
  auto Satisfies = [&](When Condition) {
    if (!satisfies(Names, Args, Condition))
      return false;
    if (Condition == When::ByteShape && withoutKeyword(Args[0]).is("tuple"))
      Given[0] = withoutKeyword(Args[0]).child(0);
    return true;
  };
  auto Evaluate = [&](size_t Position) { return value(Given[Position]); };
  return models::lowerCall({Name, Args.size(), Evaluate, Satisfies}, B);
}

std::optional<Reg> Lowering::builtinCall(StringRef Name, Asts Args) {
  if (Name == "print")
    return print(Args);
  if (Name == "isinstance" && Args.size() == 2)
    return isInstance(Args[0], Args[1]);
  if (Name == "getattr" && Args.size() >= 2)
    if (const auto Member = stringValue(Args[1])) {
      const ApiName Named = Names.apiCalled(*Member, Args[0]);
      return Named.Api ? apiValue(Named, Args[1])
                       : B.load(B.field(value(Args[0]), *Member));
    }
  return modelledCall(("builtins." + Name).str(), Args);
}

/// ctypes, and the C functions that Cython code imports, by their last names.
std::optional<Reg> Lowering::foreignCall(StringRef Name, Asts Args) {
  if (models::ctypesSize(Name) && Name != "POINTER")
    return B.builtin(Builtin::Gather,
                     Args.empty() ? B.integer(0) : value(Args[0]),
                     Storage::Box);
  for (const StringRef Home : {"ctypes.", "libc.", "cpython."})
    if (const auto Known = modelledCall((Home + Name).str(), Args))
      return Known;
  if (Args.size() != 1)
    return std::nullopt;
  if (Name == "sizeof") {
    if (Args[0].text() == "char")
      return B.integer(1);
    return isLocal(Args[0]) ? B.builtin(Builtin::Size, value(Args[0]),
                                        Storage::Array, ir::InBytes)
                            : B.builtin(Builtin::Inspect);
  }
  if (!Names.Source.IsCython)
    return std::nullopt;
  return models::guessAllocation(
      {Name, 1, [&](size_t Position) { return value(Args[Position]); }}, B);
}

std::optional<Reg> Lowering::cffiNew(Asts Args) {
  const auto Type = Args.empty() ? std::nullopt : stringValue(Args[0]);
  if (!Type)
    return std::nullopt;
  const auto [Element, Bounds] = StringRef(*Type).split('[');
  if (Bounds.empty())
    return B.builtin(Builtin::Gather,
                     Args.size() > 1 ? value(Args[1]) : B.integer(0),
                     Storage::Box);
  if (!Element.rtrim().ends_with("char"))
    return Args.size() > 1 && Element.contains('*')
               ? std::optional(B.unknown(value(Args[1])))
               : std::nullopt;
  if (int64_t Length = 0; !Bounds.rtrim(']').getAsInteger(10, Length))
    return B.builtin(Builtin::Allocate, B.integer(Length), Storage::CBuffer,
                     ir::Zeroed);
  return Args.size() > 1
             ? std::optional(B.builtin(Builtin::Convert, value(Args[1]),
                                       Storage::CBuffer, ir::Zeroed))
             : std::nullopt;
}

std::optional<Reg> Lowering::libraryCall(StringRef Dotted, Asts Args) {
  const size_t Dot = Dotted.rfind('.');
  const StringRef Name = Dotted.substr(Dot + 1);
  if (api::describesStatus(Name))
    return B.builtin(Builtin::Inspect, values(Args));
  if (llvm::any_of(Args, [](Ast Arg) { return Arg.type().ends_with("splat"); }))
    return std::nullopt;
  if (Dotted.take_front(Dot).ends_with("ffi"))
    return Name == "new" ? cffiNew(Args)
                         : modelledCall(("ffi." + Name).str(), Args);
  if (auto Known = builtinCall(Dotted, Args))
    return Known;
  // The bare names in the tables are C's.
  if (Dot != StringRef::npos)
    if (auto Known = modelledCall(Dotted, Args))
      return Known;
  const bool MayBeForeign =
      Dot == StringRef::npos ||
      isOneOf(Dotted.split('.').first, {"ctypes", "libc", "cpython"});
  return MayBeForeign ? foreignCall(Name, Args) : std::nullopt;
}

} // namespace cujit::python
