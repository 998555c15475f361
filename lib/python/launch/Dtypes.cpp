// The types of NumPy and ctypes, as on 64-bit Linux.
#include "lib/python/launch/Arrays.h"

namespace cujit::python::launch {
namespace {

struct Spelling {
  /// NumPy's kind and size, as in `<f4`.
  StringRef Code;
  StringRef Characters;
  /// These are set off by spaces.
  StringRef Names;
  StringRef CtypesNames;
};

} // namespace

static constexpr Spelling Spellings[] = {
    {"b1", "?", " bool bool_ bool8 ", " bool "},
    {"i1", "b", " int8 byte ", " byte int8 char "},
    {"u1", "B", " uint8 ubyte ", " ubyte uint8 "},
    {"i2", "h", " int16 short ", " short int16 "},
    {"u2", "H", " uint16 ushort ", " ushort uint16 "},
    {"i4", "i", " int32 intc ", " int int32 "},
    {"u4", "I", " uint32 uintc ", " uint uint32 "},
    {"i8", "lqpn", " int64 int int_ intp long longlong ",
     " long longlong int64 ssize_t "},
    {"u8", "LQPN", " uint64 uint uintp ulong ulonglong ",
     " ulong ulonglong uint64 size_t "},
    {"f2", "e", " float16 half ", ""},
    {"f4", "f", " float32 single ", " float "},
    {"f8", "d", " float64 float float_ double ", " double "},
    {"c8", "F", " complex64 csingle ", ""},
    {"c16", "D", " complex128 complex complex_ cdouble ", ""}};

static Type findType(llvm::function_ref<bool(const Spelling &)> Matches) {
  const Spelling *Found = llvm::find_if(Spellings, Matches);
  unsigned Size = 0;
  if (Found == std::end(Spellings) ||
      Found->Code.substr(1).getAsInteger(10, Size))
    return {};
  switch (Found->Code.front()) {
  case 'b':
    return Type::boolean();
  case 'f':
    return Type::floating(Size);
  case 'c':
    return Type::complex(Size);
  default:
    return Type::integer(Size, Found->Code.front() == 'i');
  }
}

static Type named(StringRef Name) {
  const std::string Word = (" " + Name + " ").str();
  return findType(
      [&](const Spelling &Each) { return Each.Names.contains(Word); });
}

Value dtypeName(Type Of) {
  for (const Spelling &Each : Spellings)
    if (const StringRef Name = Each.Names.ltrim().split(' ').first;
        named(Name) == Of)
      return Value::text(Name);
  return Value::text(StringRef(&ir::Hole, 1));
}

Type structType(char Code) {
  return Code == 'P' ? Type::pointer() : findType([&](const Spelling &Each) {
    return Each.Characters.contains(Code);
  });
}

Type ctypeOf(StringRef Name) {
  if (!Name.consume_front("ctypes.c_"))
    return {};
  const std::string Word = (" " + Name + " ").str();
  return Name == "void_p" ? Type::pointer()
                          : findType([&](const Spelling &Each) {
                              return Each.CtypesNames.contains(Word);
                            });
}

Type dtypeOf(const Value &Given) {
  if (Given.MayBeNone)
    return {};
  if (Given.Is == Value::Dtype)
    return Given.Of;
  if (const std::optional<StringRef> Text = Given.exactText()) {
    const StringRef Code = Text->ltrim("<=|");
    const Type Short = findType([&](const Spelling &Each) {
      return Each.Code == Code ||
             (Code.size() == 1 && Each.Characters.contains(Code));
    });
    return Short.isKnown() ? Short : named(Code);
  }
  StringRef Name = Given.Is == Value::External ? Given.Name : "";
  if (Name.consume_front("torch."))
    return named(Name == "float" ? "float32" : Name == "int" ? "int32" : Name);
  if (Name.consume_front("numpy.") || Name.consume_front("cupy.") ||
      llvm::is_contained({"int", "float", "complex", "bool"}, Name))
    return named(Name);
  return ctypeOf(Name).isNumber() ? ctypeOf(Name) : Type();
}

Type elementOf(const Value &Data) {
  switch (Data.Is) {
  case Value::Bool:
    return Type::boolean();
  case Value::Int:
    return named("int");
  case Value::Float:
    return named("float");
  case Value::Complex:
    return named("complex");
  case Value::Scalar:
  case Value::Array:
    return Data.Of;
  default:
    break;
  }
  if (!Data.items() || Data.items()->empty())
    return {};
  // A list of lists is told by its numbers, and a deeper one not at all.
  std::vector<const Value *> Leaves;
  for (const Value &Row : *Data.items())
    for (const Value &Each : Row.items() ? llvm::ArrayRef(*Row.items()) : Row)
      Leaves.push_back(&Each);
  if (Leaves.empty() || llvm::any_of(Leaves, [](const Value *Each) {
        return Each->isSequence();
      }))
    return {};
  const Value *Widest = Leaves.front();
  for (const Value *Each : Leaves) {
    if (Each->isPythonNumber() && Widest->isPythonNumber())
      Widest = Each->Is > Widest->Is ? Each : Widest;
    else if (!(elementOf(*Each) == elementOf(*Widest)))
      return {};
  }
  return elementOf(*Widest);
}

Value convert(Type To, Value::Kind Is, const Value &Given) {
  if (Is == Value::Scalar && (Given.Is == Value::Array || Given.isSequence()))
    return Value::array(Library::NumPy, To);
  if (To.Is == Type::Pointer && Given.Target && Given.Is == Value::Int)
    return Given;
  Value Made(Is, To);
  Made.From = Library::NumPy;
  Made.IsNotNegative = Given.IsNotNegative;
  if (To.Is == Type::Floating) {
    Made.Real = Given.Real;
    if (Given.constant())
      Made.Real = *Given.constant();
    return Made;
  }
  Made.IsAddress =
      To.Size == 8 && (Given.IsAddress || Given.Is == Value::DeviceMemory);
  const std::optional<int64_t> Number = Given.constant();
  if (Number && (To.IsSigned ? llvm::isIntN(8 * To.Size, *Number)
                             : *Number >= 0 && To.Size != 0 &&
                                   llvm::isUIntN(8 * To.Size, *Number)))
    Made.Integer = Number;
  return Made;
}

static Type promoted(const Value &Main, const Value &Other) {
  const Type Own = Main.Of;
  const bool IsFloating = Own.Is == Type::Floating;
  if (!Other.isPythonNumber()) {
    const bool IsAlike = Main.Is == Other.Is && Main.Integer != 1 &&
                         Other.Integer != 1 && IsFloating &&
                         Other.Of.Is == Type::Floating && Own.Lanes == 1 &&
                         Other.Of.Lanes == 1;
    if (Own == Other.Of)
      return Own.Is == Type::Bool ? Type() : Own;
    return IsAlike ? Type::floating(std::max(Own.Size, Other.Of.Size)) : Type();
  }
  if (Other.Is == Value::Complex)
    return {};
  // NumPy 1 widens a scalar, and an integer that a value does not fit.
  if (Main.Is == Value::Scalar || Main.Integer == 1)
    return Own == Type::floating(8) ? Own : Type();
  if (IsFloating)
    return Own;
  if (Own.Is != Type::Integer || Own.Size < 4 || Main.From == Library::Torch)
    return {};
  return Other.Is == Value::Float ? Type::floating(8)
         : Own.IsSigned           ? Own
                                  : Type();
}

Value promote(StringRef Operator, const Value &Left, const Value &Right,
              bool IsPython2) {
  const bool IsLeftMain =
      Left.Is == Value::Array ||
      (Left.Is == Value::Scalar && Right.Is != Value::Array);
  const Value &Main = IsLeftMain ? Left : Right;
  const Value &Other = IsLeftMain ? Right : Left;
  if (Main.Is != Value::Array && Main.Is != Value::Scalar)
    return {};
  Type Of = Main.From == Library::PyCuda && Main.Of.Is != Type::Floating
                ? Type()
                : promoted(Main, Other);
  if (Operator == "/" && Of.Is == Type::Integer)
    Of = Of.Size < 4 || IsPython2 || Main.From != Library::NumPy
             ? Type()
             : Type::floating(8);
  if (Main.Is == Value::Scalar)
    return Of.isKnown() ? Value(Value::Scalar, Of) : Value();
  if (Operator == "@")
    return {};
  // With an array of another library, the result is that library's.
  const bool StaysHome = Main.From != Library::NumPy ||
                         Other.isPythonNumber() || Other.From == Library::NumPy;
  Value Made = Value::array(StaysHome ? Main.From : Library::Any, Of);
  if (Main.Integer == 1 && (Other.Is != Value::Array || Other.Integer == 1) &&
      Other.isKnown())
    Made.Integer = 1;
  if (Main.From == Library::NumPy)
    Made.Life = std::make_shared<Lifetime>();
  return Made;
}

} // namespace cujit::python::launch
