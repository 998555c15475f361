#include "lib/models/Types.h"
#include "lib/models/Rows.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/Twine.h"

using llvm::StringRef;

namespace cujit::models {

/// A String owns a terminator beyond its size. A String or Vector is made from
/// (count), (count, element), a range or a copy, and its elements are adjacent.
/// A copy has storage of its own, which rules out Qt's classes.
static const std::pair<StringRef, Class> Classes[] = {
    {"std::unique_ptr shared_ptr __shared_ptr __shared_ptr_access",
     {Shape::Owner}},
    {"std::optional", {Shape::Optional}},
    {"std::span", {Shape::Span}},
    {"std::__wrap_iter __gnu_cxx::__normal_iterator", {Shape::Iterator}},
    {"std::function", {Shape::Callable}},
    {"std::basic_string path", {Shape::String}},
    {"std::basic_string_view llvm::StringRef", {Shape::View}},
    {"std::vector initializer_list", {Shape::Vector}},
    {"llvm::SmallVector SmallVectorImpl SmallString", {Shape::Vector}},
    {"c10::SmallVector SmallVectorImpl", {Shape::Vector}},
    {"absl::InlinedVector thrust::host_vector", {Shape::Vector}},
    {"absl::FixedArray", {Shape::Vector, /*IsEditable=*/false}},
    {"std::array", {Shape::StdArray}},
    {"std::pair tuple", {Shape::Tuple}},
    {"std::basic_ofstream basic_ifstream basic_fstream", {Shape::FileStream}},
    {"std::basic_ostringstream basic_stringstream", {Shape::StringStream}},
    {"std::lock_guard unique_lock scoped_lock", {Shape::Lock}},
};

static const std::pair<StringRef, int64_t> CtypesSizes[] = {
    {"c_char c_byte c_ubyte c_int8 c_uint8", 1},
    {"c_int c_uint c_int32 c_uint32", 4},
    {"c_long c_ulong c_longlong c_ulonglong c_int64 c_uint64", 8},
    {"c_char_p c_void_p c_size_t c_ssize_t POINTER", 8},
};

std::optional<Class> findClass(StringRef Space, StringRef Name) {
  static const llvm::StringMap<Class> ByName = indexByName(Classes);
  llvm::SmallString<64> Key;
  const auto Found = ByName.find((Space + "::" + Name).toStringRef(Key));
  if (Found == ByName.end())
    return std::nullopt;
  return Found->second;
}

int64_t ctypesSize(StringRef Name) {
  static const llvm::StringMap<int64_t> ByName = indexByName(CtypesSizes);
  return ByName.lookup(Name);
}

} // namespace cujit::models
