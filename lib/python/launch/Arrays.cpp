#include "lib/python/launch/Arrays.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace cujit::python::launch {
namespace {

/// The type of an array for which no `dtype` is given.
enum class Default : uint8_t {
  Float64,
  Int64,
  Float64OfShape, ///< And the first argument is the shape.
  Data,           ///< That of the first argument, which may be a list.
  Like,           ///< The first argument's, and for NumPy its library too.
  Floating,       ///< The same, if that is floating.
  Fill,           ///< That of the second argument.
  Bounds,
  None,
};

struct Maker {
  /// Set off by spaces, and without the library's name.
  StringRef Names;
  size_t DtypeAt;
  Default Otherwise;
};

} // namespace

static constexpr Maker Makers[] = {
    {" zeros ones empty ndarray GPUArray pagelocked_empty pagelocked_zeros ", 1,
     Default::Float64OfShape},
    {" array asarray asanyarray ascontiguousarray asfortranarray require ", 1,
     Default::Data},
    {" to_gpu to_gpu_async asnumpy from_numpy In Out InOut ", ByKeyword,
     Default::Data},
    {" zeros_like ones_like empty_like ", 1, Default::Like},
    {" full_like ", 2, Default::Like},
    {" copy ravel reshape transpose tile repeat pad roll flip sort squeeze "
     "expand_dims fft.fftshift fft.ifftshift ",
     ByKeyword, Default::Like},
    {" sqrt exp log sin cos tanh floor ceil ", ByKeyword, Default::Floating},
    {" full ", 2, Default::Fill},
    {" arange ", 3, Default::Bounds},
    {" identity frombuffer fromfile ", 1, Default::Float64},
    {" eye ", 3, Default::Float64},
    {" random.rand random.randn ", ByKeyword, Default::Float64},
    {" random.random random.random_sample random.standard_normal ", 1,
     Default::Float64},
    {" random.uniform random.normal ", 3, Default::Float64},
    {" linspace ", 5, Default::Bounds},
    {" random.randint ", 3, Default::Int64},
    {" tensor as_tensor rand randn randint ", ByKeyword, Default::None}};

static constexpr std::pair<StringRef, Library> Owners[] = {
    {"numpy.", Library::NumPy},
    {"cupy.", Library::CuPy},
    {"pycuda.gpuarray.", Library::PyCuda},
    {"pycuda.driver.", Library::PyCuda},
    {"torch.", Library::Torch}};

static constexpr StringRef Allocators[] = {
    "pycuda.driver.mem_alloc", "pycuda.driver.mem_alloc_like",
    "pycuda.driver.to_device", "cupy.cuda.alloc", "cupy.cuda.memory.alloc"};

static std::optional<int64_t> countOf(const Value &Shape) {
  if (!Shape.items())
    return Shape.constant();
  std::optional<int64_t> Count = 1;
  for (const Value &Each : *Shape.items())
    Count = Count && Each.constant()
                ? llvm::checkedMul(*Count, *Each.constant())
                : std::nullopt;
  return Count;
}

static std::optional<int64_t> elementsOf(const Value &Data) {
  if (Data.Is == Value::Array)
    return Data.Integer;
  auto IsNumber = [](const Value &Each) {
    return Each.isPythonNumber() || Each.Is == Value::Scalar;
  };
  if (Data.items() && llvm::all_of(*Data.items(), IsNumber))
    return Data.items()->size();
  return Data.isPythonNumber() ? std::optional(1) : std::nullopt;
}

static Type defaultType(Default Rule, StringRef Name, const Arguments &Given) {
  const Value First = Given.get(0);
  switch (Rule) {
  case Default::Float64:
  case Default::Float64OfShape:
    return Type::floating(8);
  case Default::Int64:
    return Type::integer(8, /*IsSigned=*/true);
  case Default::Data:
  case Default::Like:
    return elementOf(First);
  case Default::Floating:
    return First.Of.Is == Type::Floating ? First.Of : Type();
  case Default::Fill:
    return elementOf(Given.get(1, "fill_value"));
  case Default::Bounds: {
    const bool IsRange = Name == "arange";
    Value Widest(IsRange ? Value::Int : Value::Float);
    for (const Value &Each :
         llvm::ArrayRef(Given.Positional).take_front(IsRange ? 3 : 2)) {
      if (!Each.isPythonNumber())
        return {};
      Widest.Is = std::max(Widest.Is, Each.Is);
    }
    return IsRange && !Given.Keywords.empty() ? Type() : elementOf(Widest);
  }
  case Default::None:
    break;
  }
  return {};
}

/// Without a size, NumPy's random functions give a number.
static bool lacksSize(StringRef Name, const Maker &Rule,
                      const Arguments &Given) {
  const size_t At = Rule.DtypeAt == ByKeyword ? 0 : Rule.DtypeAt - 1;
  return Name.starts_with("random.") && !Given.find(At, "size") &&
         (At != 0 || Given.HasAllPositional);
}

static Value makeArray(Library From, StringRef Name, const Maker &Rule,
                       const Arguments &Given) {
  const Value First = Given.get(0);
  const bool IsTorch = From == Library::Torch;
  const bool FollowsFirst =
      Rule.Otherwise == Default::Like || Rule.Otherwise == Default::Floating;
  if (lacksSize(Name, Rule, Given) || Given.find(ByKeyword, "out") ||
      (Rule.Otherwise == Default::Floating && First.Is != Value::Array))
    return {};
  const size_t At =
      IsTorch || From == Library::PyCuda ? ByKeyword : Rule.DtypeAt;
  Value Made = Value::array(From, dtypeOf(Given.get(At, "dtype")));
  if (From == Library::PyCuda && Rule.Otherwise == Default::Float64OfShape)
    Made.Of = dtypeOf(Given.get(1, "dtype"));
  else if (Given.lacks(At, "dtype") &&
           (From < Library::PyCuda ||
            (First.Is == Value::Array && Given.Positional.size() == 1) ||
            First.Is == Value::Scalar))
    Made.Of = defaultType(Rule.Otherwise, Name, Given);
  if (Name == "asnumpy" || Name.starts_with("pagelocked"))
    Made.From = Name == "asnumpy" ? Library::NumPy : Library::Any;
  if (From == Library::NumPy && FollowsFirst)
    Made.From = First.Is == Value::Array ? First.From : Library::Any;
  if (Rule.Otherwise == Default::Float64OfShape && !IsTorch)
    Made.Integer = countOf(Given.get(0, "shape"));
  if (Rule.Otherwise == Default::Data)
    Made.Integer = elementsOf(First);
  if (From != Library::NumPy)
    return Made;
  if (Name == "array" || Rule.Otherwise == Default::Float64OfShape)
    Made.Life = std::make_shared<Lifetime>();
  if (Rule.Otherwise == Default::Data && First.isSequence() &&
      Made.Of.Size == 8 && Made.Of.Is == Type::Integer)
    Made.Ref = First.Ref;
  return Made;
}

static Value addressOf(const Value &Pointee) {
  Value Made = Value::size();
  Made.IsAddress = true;
  Made.Target = std::make_shared<Value>(Pointee);
  return Made;
}

static std::optional<Value> callCtypes(StringRef Name, const Arguments &Given) {
  Value First = Given.get(0);
  if (ctypeOf(Name).isKnown())
    return convert(ctypeOf(Name), Value::Ctypes, First);
  if (Name == "ctypes.addressof")
    return addressOf(First);
  if (Name == "ctypes.byref" || Name == "ctypes.pointer") {
    Value Made(Value::Interior);
    Made.Target = std::make_shared<Value>(First);
    return Made;
  }
  if (Name != "ctypes.cast")
    return std::nullopt;
  if (First.Is == Value::Array)
    return First;
  return First.Is == Value::Interior ? First : Value();
}

std::optional<Value> callArrayFunction(StringRef Name, const Arguments &Given) {
  Value First = Given.get(0);
  if (Name.starts_with("ctypes."))
    return callCtypes(Name, Given);
  if (llvm::is_contained(Allocators, Name)) {
    Value Made(Value::DeviceMemory);
    Made.Copied = std::make_shared<Type>(
        Name.ends_with("to_device") && First.Is == Value::Array ? First.Of
                                                                : Type());
    return Made;
  }
  if (Name.starts_with("pycuda.driver.memcpy_htod") && First.Copied)
    *First.Copied = Given.get(1).Is == Value::Array ? Given.get(1).Of : Type();
  const Type Named = dtypeOf(Value::external(Name));
  const auto *Owner = llvm::find_if(
      Owners, [&](const auto &Each) { return Name.consume_front(Each.first); });
  if (Owner == std::end(Owners))
    return std::nullopt;
  // Compiled code is put in an array for its address.
  if (First.isCode())
    return First;
  // These were Python's own types.
  if (Name == "int" || Name == "float")
    return Name == "int" ? Value::Int : Value::Float;
  if (Named.isKnown())
    return convert(Named, Value::Scalar, First);
  if (Name == "dtype")
    return Value(Value::Dtype, dtypeOf(First));
  if (Name == "random.default_rng" || Name == "random.RandomState")
    return Value::external(Owner->second == Library::NumPy ? "numpy.random"
                                                           : "cupy.random");
  const std::string Word = (" " + Name + " ").str();
  for (const Maker &Each : Makers)
    if (Each.Names.contains(Word))
      return makeArray(Owner->second, Name, Each, Given);
  for (const Value &Each : Given.Positional)
    hold(Each);
  return Value();
}

std::optional<Value> callArrayMethod(const Value &Self, StringRef Name,
                                     const Arguments &Given) {
  static constexpr StringRef KeepType[] = {
      "reshape", "ravel",   "flatten",    "copy",     "transpose", "squeeze",
      "cuda",    "permute", "contiguous", "swapaxes", "clone",     "detach"};
  if (Name == "data_ptr") {
    Value Made = Value::size();
    Made.IsAddress = true;
    return Made;
  }
  if (Name == "numel" || Name == "nelement")
    return Value::size();
  if (Name == "size")
    return Given.find(0) ? Value::size() : Value::Shape;
  if (Name == "data_as" && Self.Is == Value::Interior)
    return Self;
  if (Name == "astype") {
    const Type To = dtypeOf(Given.get(0, "dtype"));
    if (Self.Is == Value::Scalar)
      return Value(Value::Scalar, To);
    Value Made = Value::array(Self.From, To);
    Made.Integer = Self.Is == Value::Array ? Self.Integer : std::nullopt;
    return Made;
  }
  if (Self.Is != Value::Array)
    return std::nullopt;
  hold(Self);
  if (llvm::is_contained(KeepType, Name))
    return Value::array(Self.From, Self.Of);
  if (Name == "get")
    return Value::array(Library::NumPy, Self.Of);
  if (Name == "view" && Self.From != Library::Torch)
    return Value::array(Self.From, dtypeOf(Given.get(0, "dtype")));
  return Value();
}

Value arrayAttribute(const Value &Self, StringRef Name) {
  if (Self.Is == Value::Dtype && Name == "name")
    return dtypeName(Self.Of);
  if (Self.Is == Value::Dtype)
    return Name == "type" ? Self : Name == "itemsize" ? Value::size() : Value();
  if (Name == "shape")
    return Value::Shape;
  if (Name == "ptr" &&
      (Self.Is == Value::DeviceMemory || Self.From == Library::PyCuda)) {
    Value Made = Value::size();
    Made.IsAddress = Made.IsOnDevice = true;
    return Made;
  }
  if (Self.Is == Value::Interior)
    return Name == "data" ? addressOf(*Self.Target) : Value();
  if (Name == "ctypes") {
    Value Made(Value::Interior);
    Made.Target = std::make_shared<Value>(Self);
    return Made;
  }
  if (Self.Is != Value::Array && Self.Is != Value::Scalar)
    return {};
  if (Name == "dtype") {
    Value Made(Value::Dtype, Self.Of);
    Made.From = Self.From;
    return Made;
  }
  if (Name == "size" || Name == "nbytes" || Name == "ndim" ||
      Name == "itemsize")
    return Self.From == Library::PyCuda || Self.From == Library::Any
               ? Value()
               : Value::size();
  if (Self.Is == Value::Scalar)
    return {};
  hold(Self);
  if (Name == "T")
    return Value::array(Self.From, Self.Of);
  if ((Name == "data" && Self.From == Library::CuPy) ||
      (Name == "gpudata" && Self.From == Library::PyCuda))
    return Value::DeviceMemory;
  return {};
}

} // namespace cujit::python::launch
