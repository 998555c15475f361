// What the search for launches knows of a Python value.
#ifndef CUJIT_PYTHON_LAUNCH_VALUE_H
#define CUJIT_PYTHON_LAUNCH_VALUE_H

#include "lib/kernel/Launch.h"
#include "lib/python/Tree.h"

namespace cujit::python::launch {

using kernel::Type;
using llvm::StringRef;

struct File;
struct Frame;
struct Object;

/// Whose array it is. A function of NumPy's may give any library's.
enum class Library : uint8_t { Any, NumPy, CuPy, PyCuda, Torch };

/// Of a new host array, which lives while something refers to it.
struct Lifetime {
  bool MayBeHeld = false;
  ir::Span DroppedAt;
};

struct Value {
  enum Kind : uint8_t {
    Unknown,
    None,
    Bool,
    Int,
    Float,
    Complex,
    Text,
    Template, ///< string.Template
    OpenFile,
    External, ///< What is imported under Name, or a builtin.
    Dtype,
    Scalar, ///< NumPy's
    Ctypes,
    CtypesArrayType,
    Array,
    Interior, ///< An array's `ctypes`, or the like of a number of ctypes.
    Shape,
    DeviceMemory,
    // These have an object.
    Tuple,
    List,
    Dict,
    Function,
    Class,
    Instance,
    Settings, ///< ProgramOptions or LaunchConfig, with its keywords.
    Program,
    Image, ///< Compiled code, loaded or not.
    Kernel,
  };
  Kind Is = Unknown;
  Library From = Library::Any;
  bool MayBeNone = false;
  bool IsNotNegative = false;
  bool IsAddress = false;
  bool IsOnDevice = false; ///< Of an address.
  bool IsPath = false;
  /// An unknown that a cache gave, and so is what is put there on a miss.
  bool IsCached = false;
  /// A binding's tuple of a status and results.
  bool IsResult = false;
  Type Of;
  /// For an array, the number of its elements.
  std::optional<int64_t> Integer;
  std::optional<double> Real;
  std::shared_ptr<const kernel::Text> String;
  StringRef Name;
  File *Home = nullptr; ///< That imports an External.
  /// Also the elements of an array of addresses.
  Object *Ref = nullptr;
  /// What an address points to, or a method is bound to.
  std::shared_ptr<const Value> Target;
  std::shared_ptr<Lifetime> Life;
  /// Of device memory, the elements that were last copied into it.
  std::shared_ptr<Type> Copied;
  ir::Span Where; ///< Where it is listed.

  Value() = default;
  Value(Kind Is, Type Of = {}) : Is(Is), Of(Of) {}
  Value(Kind Is, Object *Ref) : Is(Is), Ref(Ref) {}
  static Value integer(std::optional<int64_t> Number);
  static Value size();
  static Value boolean(std::optional<bool> Truth);
  static Value array(Library From, Type Of);
  static Value text(kernel::Text Characters);
  static Value text(StringRef Characters);
  static Value external(StringRef Name, File *Home = nullptr);
  static Value cached();

  bool isKnown() const { return Is != Unknown; }
  bool isSequence() const { return Is == Tuple || Is == List; }
  bool isPythonNumber() const { return Is >= Bool && Is <= Complex; }
  bool isCode() const { return Is >= Program; }
  bool names(StringRef Dotted) const {
    return Is == External && Name == Dotted;
  }
  /// The characters of a text without holes.
  std::optional<StringRef> exactText() const;
  /// The constant of an integer of any library.
  std::optional<int64_t> constant() const;
  /// The items of a sequence, if all are known.
  const std::vector<Value> *items() const;
  std::optional<bool> truth() const;
};

using Names = std::map<StringRef, Value>;

/// Branches share objects, so one that is older than the branch that changes it
/// keeps only what holds either way.
struct Object {
  unsigned MadeAt = 0;

  /// Those that are sure to come first.
  std::vector<Value> Items;
  /// It has no other items or entries, and nothing unseen has changed it.
  bool IsComplete = true;
  /// A dict's, by keyOf; or attributes.
  std::map<std::string, Value, std::less<>> Entries;
  /// When each attribute was set, and when unseen code last had the instance.
  std::map<std::string, unsigned, std::less<>> SetAt;
  unsigned EscapedAt = 0;

  Ast Definition;
  Frame *Outer = nullptr;
  Names Defaults;
  enum : uint8_t { Plain, Static, OfClass, Property } Binds = Plain;
  bool IsWrapped = false;  ///< By a decorator that may do anything.
  Object *Owner = nullptr; ///< The class of an instance or a method.
  std::vector<Object *> Bases;
  /// The `self` of a method whose caller is not in view.
  bool IsAnyInstance = false;

  /// Of a program, an image or a kernel.
  kernel::Lookup Code;
  kernel::Interface Through = kernel::Interface::Addresses;
  StringRef Api;
  std::optional<std::vector<Type>> Prepared;
  unsigned Preparations = 0;
};

struct Arguments {
  std::vector<Value> Positional;
  bool HasAllPositional = true;
  Names Keywords;
  bool HasAllKeywords = true;

  /// Null if it is not given or not known to be.
  const Value *find(size_t Index, StringRef Keyword = "") const;
  Value get(size_t Index, StringRef Keyword = "") const;
  bool lacks(size_t Index, StringRef Keyword) const;
};
constexpr size_t ByKeyword = ~size_t(0);

/// The key of a dict that a constant is. That of a text is a quote and itself.
std::optional<std::string> keyOf(const Value &Key);
/// Notes that code out of view may keep or change \p Given from \p Now on.
void escape(const Value &Given, unsigned Now);
/// Notes that the arrays in \p Kept may be referred to from anywhere.
void hold(const Value &Kept);

} // namespace cujit::python::launch

#endif
