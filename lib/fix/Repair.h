// What a check asks to have changed, with what the analysis knows of it. Each
// repair is spelled by the file of its name in rewrites/.
#ifndef CUJIT_FIX_REPAIR_H
#define CUJIT_FIX_REPAIR_H

#include "lib/ir/IR.h"
#include <variant>

namespace cujit::fix {

enum class Kind : uint8_t {
#define CUJIT_FIX(Enumerator, Name, Languages, Title, ByHand) Enumerator,
#include "lib/fix/Kinds.def"
};

/// A call that has the library write into a buffer.
struct Retrieval {
  const api::Function *Api = nullptr;
  ir::Convention Binding = ir::Convention::C;
  ir::Span Call;
  ir::Span Destination;
  /// The latest query of that output's size, if there is one.
  ir::Span Query;

  auto key() const { return std::tie(Api, Call, Destination, Query); }
};

struct ResizeBuffer {
  static constexpr Kind Does = Kind::SizeFromQuery;
  Retrieval Fetch;
  ir::Span Allocation;
  bool Zeroed = false;
  /// The query of another output that gave the buffer its size, if any.
  ir::Span WrongQuery;
  /// That other output is a log or is empty, so its size never served.
  bool NeverFitted = false;

  auto key() const {
    return std::tie(Fetch, Allocation, Zeroed, WrongQuery, NeverFitted);
  }
};

struct ReserveToResize {
  static constexpr Kind Does = Kind::ReserveToResize;
  Retrieval Fetch;
  ir::Span Reserve;

  auto key() const { return std::tie(Fetch, Reserve); }
};

struct RoomForTerminator {
  static constexpr Kind Does = Kind::RoomForTerminator;
  Retrieval Fetch;
  ir::Span Allocation;

  auto key() const { return std::tie(Fetch, Allocation); }
};

struct ClampLogSize {
  static constexpr Kind Does = Kind::ClampLogSize;
  ir::Span Call;
  ir::Span Size;
  int64_t Room = 0;

  auto key() const { return std::tie(Call, Size, Room); }
};

struct WritableString {
  static constexpr Kind Does = Kind::WritableString;
  ir::Span View; ///< The call that gives the read-only pointer.

  auto key() const { return std::tie(View); }
};

struct WritableBytes {
  static constexpr Kind Does = Kind::WritableBytes;
  Retrieval Fetch;
  ir::Span Made;
  bool Zeroed = false;
  bool FilledWhole = false; ///< The output is as long as the buffer.

  auto key() const { return std::tie(Fetch, Made, Zeroed, FilledWhole); }
};

struct GuardLog {
  static constexpr Kind Does = Kind::AddGuard;
  Retrieval Fetch;
  /// The buffer starts with a zero, as the empty log does.
  bool Zeroed = false;
  bool FilledWhole = false;

  auto key() const { return std::tie(Fetch, Zeroed, FilledWhole); }
};

struct SeparateTempPath {
  static constexpr Kind Does = Kind::SeparateTempPath;
  ir::Span Delete;
  ir::Span Redirect; ///< Where the name becomes the temporary path.

  auto key() const { return std::tie(Delete, Redirect); }
};

struct DestroyHandle {
  static constexpr Kind Does = Kind::AddDestroy;
  ir::Span Create;
  /// The ways out that leave the handle behind.
  std::vector<ir::Span> Leaks;
  /// The ways out that are taken when the creation fails.
  std::vector<ir::Span> Failures;
  /// Some path takes one of the Leaks with nothing to destroy.
  bool SharesExit = false;

  auto key() const { return std::tie(Create, Leaks, Failures, SharesExit); }
};

struct CopyName {
  static constexpr Kind Does = Kind::CopyName;
  ir::Span Call;

  auto key() const { return std::tie(Call); }
};

struct OptionCount {
  static constexpr Kind Does = Kind::OptionCount;
  ir::Span Count;
  /// Every list that the count applies to.
  std::vector<ir::Span> Lists;
  std::optional<int64_t> Length;

  auto key() const { return std::tie(Count, Lists, Length); }
};

struct OptionValue {
  static constexpr Kind Does = Kind::OptionValue;
  ir::Span Call;
  ir::Span Address;

  auto key() const { return std::tie(Call, Address); }
};

struct OptionSpelling {
  static constexpr Kind Does = Kind::OptionSpelling;
  ir::Span Call;
  ir::Span Option;

  auto key() const { return std::tie(Call, Option); }
};

struct DropTerminator {
  static constexpr Kind Does = Kind::DropTerminator;
  Retrieval Fetch;
  ir::Span Use;   ///< What writes the text out, or appends to it.
  ir::Span Text;  ///< The expression that gives it the text.
  ir::Span Sized; ///< What gave that text its length.
  bool Appends = false;

  auto key() const { return std::tie(Fetch, Use, Text, Sized, Appends); }
};

/// Binary output is read as a C string.
struct PassSize {
  static constexpr Kind Does = Kind::FullSize;
  Retrieval Fetch;
  ir::Span Use;
  ir::Span Pointer;
  bool FilledWhole = false;

  auto key() const { return std::tie(Fetch, Use, Pointer, FilledWhole); }
};

struct KeepLastByte {
  static constexpr Kind Does = Kind::FullSize;
  Retrieval Fetch;
  ir::Span Use;

  auto key() const { return std::tie(Fetch, Use); }
};

struct AddTerminator {
  static constexpr Kind Does = Kind::AddTerminator;
  ir::Span Call;
  ir::Span Text;
  ir::Span Allocation;

  auto key() const { return std::tie(Call, Text, Allocation); }
};

/// A Python number is a kernel's argument.
struct WrapNumber {
  static constexpr Kind Does = Kind::WrapNumber;
  ir::Span Launch;
  ir::Span Number;
  std::string Type; ///< As in `np.float32`.

  auto key() const { return std::tie(Launch, Number, Type); }
};

/// A binding that wants bytes gets a literal str.
struct BytesLiteral {
  static constexpr Kind Does = Kind::BytesLiteral;
  ir::Span Call;
  ir::Span Literal;

  auto key() const { return std::tie(Call, Literal); }
};

/// A loader gets a container's address, or np.char.array gets a bytearray.
struct PassImage {
  static constexpr Kind Does = Kind::PassImage;
  ir::Span Call;
  ir::Span Container;

  auto key() const { return std::tie(Call, Container); }
};

/// The tests of a major and a minor number are joined by one operator.
struct ComparePair {
  static constexpr Kind Does = Kind::ComparePair;
  ir::Span MajorTest;
  ir::Span MinorTest;

  auto key() const { return std::tie(MajorTest, MinorTest); }
};

template <typename T>
auto operator==(const T &A, const T &B) -> decltype(A.key(), true) {
  return A.key() == B.key();
}

using Repair =
    std::variant<ResizeBuffer, ReserveToResize, RoomForTerminator, ClampLogSize,
                 WritableString, WritableBytes, GuardLog, SeparateTempPath,
                 DestroyHandle, CopyName, OptionCount, OptionValue,
                 OptionSpelling, DropTerminator, PassSize, KeepLastByte,
                 AddTerminator, WrapNumber, BytesLiteral, PassImage,
                 ComparePair>;

} // namespace cujit::fix

#endif
