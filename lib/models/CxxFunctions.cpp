// The functions and methods of C and C++ libraries. Cython's share a row with
// C's, under "libc.".
#include "lib/models/Rows.h"

namespace cujit::models {

using B = ir::Builtin;
using E = Effect;
using S = ir::Storage;
using Y = Yield;

/// Allocates through the first argument, and gives a status.
static Recipe heapAtFirst(const Recipe &Size) {
  return steps({Recipe(Recipe::Store, {A0, heap(Size)}), op(B::Inspect)});
}

static Recipe formatted(Operand Pattern) {
  return op(B::Format, {Pattern}, S::Heap);
}

static Recipe formatIntoFirst(Operand Pattern) {
  return steps({op(B::CopyBytes, {A0, formatted(Pattern)}), op(B::Inspect)});
}

static Recipe bytes(Operand Start, const Recipe &Count) {
  return inPlace(op(B::Convert, {Start, Count}, S::Vector));
}

// clang-format off
llvm::ArrayRef<Row> cxxRows() {
  static const Row Rows[] = {
    // Memory
    {"malloc", {E::Allocates, "n"}, 1, heap(A0, ir::Garbage)},
    {"alloca", {E::Allocates, "n"}, 1, heap(A0)},
    {"_alloca g_malloc mi_malloc PyMem_Malloc PyMem_RawMalloc PyObject_Malloc", {}, 1, heap(A0)},
    {"calloc libc.calloc", {E::Allocates, "nu"}, 2, heap(times(A0, A1), ir::Zeroed)},
    {"mi_calloc PyMem_Calloc PyMem_RawCalloc", {}, 2, heap(times(A0, A1), ir::Zeroed)},
    {"realloc", {}, 2, op(B::Reallocate, {A0, A1}, S::Heap)},
    {"aligned_alloc", {}, 2, heap(A1)},
    {"posix_memalign", {}, atLeast(3), heapAtFirst(A2)},
    {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemAllocHost_v2 cuMemHostAlloc", {}, atLeast(2), heapAtFirst(A1)},
    {"make_unique make_unique_for_overwrite", {E::Allocates, "n"}},
    // It owns a terminator beyond its size.
    {"llvm::WritableMemoryBuffer::getNewUninitMemBuffer", {}, atLeast(1), heap(plus(A0, integer(1)))},
    {"llvm::WritableMemoryBuffer::getNewMemBuffer", {}, atLeast(1), heap(plus(A0, integer(1)), ir::Zeroed)},
    {"free", {E::Releases, "x"}, 1, op(B::Destroy, {A0})},
    {"memcmp", {E::None, "bbn"}},
    {"memcpy memmove", {E::ChangesFirst, "wbn", Y::Inner}, 3, op(B::CopyBytes, {A0, A1, A2})},
    {"memset", {E::ChangesFirst, "w.n", Y::Inner}, 3, op(B::FillBytes, {A0, A1, A2})},

    // C strings
    {"strdup", {E::Allocates, "s"}, 1, op(B::CString, {A0}, S::Heap)},
    {"strlen", {E::None, "s"}, 1, op(B::Size, {op(B::CString, {A0}, S::String)}, S::String)},
    {"strcmp", {E::None, "s"}, 2, op(B::CompareText, {A0, A1})},
    {"atoi", {E::None, "s"}},
    {"strnlen", {E::None, "s."}},
    {"strncmp", {E::None, "ss."}},
    {"strstr strchr strrchr", {E::None, "s", Y::Inner}},
    {"strcpy", {E::ChangesFirst, "ws", Y::Inner}, atLeast(2), op(B::CopyBytes, {A0, A1})},
    {"strncpy", {E::ChangesFirst, "ws.", Y::Inner}, atLeast(2), op(B::CopyBytes, {A0, A1})},
    {"strlcpy", {}, atLeast(2), op(B::CopyBytes, {A0, A1})},
    {"strcat", {E::ChangesFirst, "ws", Y::Inner}},
    {"strncat", {E::ChangesFirst, "ws.", Y::Inner}},
    {"sprintf", {E::ChangesFirst, "wf"}, atLeast(2), formatIntoFirst(From1)},
    {"snprintf", {E::ChangesFirst, "w.f"}, atLeast(3), formatIntoFirst(From2)},
    {"to_string", {E::None, "."}, 1, op(B::Concatenate, {A0}, S::String), When::ScalarFirst},

    // Input and output
    {"printf", {E::Prints, "f"}, atLeast(1), op(B::Write, {Recipe::None, formatted(From0)})},
    {"fprintf", {E::Prints, "of"}, atLeast(2), op(B::Write, {A0, formatted(From1)})},
    {"puts", {E::PrintsLine, "s"}, 1, op(B::Write, {Recipe::None, A0})},
    {"perror", {}, 1, op(B::Write, {Recipe::None, A0})},
    {"fputs", {E::Prints, "so"}, 2, op(B::Write, {A1, A0})},
    // An undeclared stream may have been dropped from the call.
    {"fputs", {}, 1, op(B::Write, {Recipe::None, A0})},
    {"fflush", {E::Prints, "o"}},
    {"fwrite", {E::Prints, "buno"}, 4, op(B::Write, {A3, bytes(A0, times(A1, A2))})},
    {"fread libc.fread", {E::Other, "wuno"}, 4, op(B::ReadFile, {A3, A0, times(A1, A2)})},
    {"write", {E::Other, "obn"}, 3, op(B::Write, {A0, bytes(A1, A2)}), When::IntegerFirst},
    {"read", {E::Other, "own"}, 3, op(B::ReadFile, {A0, A1, A2}), When::IntegerFirst},
    {"fopen", {E::Other, "s"}, 2, op(B::Gather, {A0, A1}, S::File)},
    {"fclose ferror", {E::Other, "o"}},
    {"ostream::write", {E::Prints, "obn"}, 3, own(B::Write, {A0, bytes(A1, A2)}, ir::Shared)},
    {"ostream::flush", {E::Prints, "o"}},
    {"ostream::close is_open good fail", {E::Other, "o"}},
    {"istream::read", {E::Other, "own"}, 3, op(B::ReadFile, {A0, A1, A2}, S::Unknown, ir::Shared)},

    // Paths
    {"mkstemp mkstemps mkostemp mkostemps _mktemp_s", {}, atLeast(1), op(B::TempPath, {A0})},
    {"mkdtemp mktemp tmpnam _mktemp", {}, 1, op(B::TempPath, {A0}, S::Heap, ir::Shared)},
    {"tempnam", {}, atLeast(0), op(B::TempPath, {}, S::Heap)},
    {"temp_directory_path", {}, atLeast(0), op(B::TempPath, {}, S::String)},
    {"unlink remove", {E::Other, "s"}, {1, 2}, op(B::Delete, {A0})},
    {"_unlink remove_all DeleteFileA", {}, {1, 2}, op(B::Delete, {A0})},
    {"access exists is_regular_file", {}, atLeast(1), op(B::Inspect, {A0})},

    // The process
    {"exit _exit _Exit quick_exit abort terminate trap err errx", {}, atLeast(0), halt(), When::NoReturn},
    {"__assert_fail __assert_rtn _wassert", {}, atLeast(0), halt(), When::NoReturn},
    {"unreachable", {}, atLeast(0), Recipe::Stop},
    {"system", {E::Other, "s"}},
    {"pthread_mutex_lock EnterCriticalSection", {}, atLeast(0), op(B::Lock)},
    {"pthread_mutex_unlock LeaveCriticalSection", {}, atLeast(0), named(B::Lock, "release")},

    // Utilities
    {"min", {E::None, "."}, 2, op(B::Minimum, {A0, A1})},
    {"max", {E::None, "."}, 2, op(B::Maximum, {A0, A1})},
    {"clamp", {}, 3, op(B::Minimum, {op(B::Maximum, {A0, A1}), A2})},
    {"to_address", {}, atLeast(1), A0},
    {"exception::exception", {E::None, "s"}},
    {"owner::get", {E::None, "p", Y::Inner}},

    // Sequences. Lowering takes a vector's rows for any that has none of its own.
    {"string::c_str", {E::None, "p", Y::Inner}, 1, own(B::Data, {A0}, ir::ReadOnly)},
    {"string::data begin cbegin vector::data begin cbegin", {E::None, "p", Y::Inner}, 1, own(B::Data, {A0})},
    {"vector::c_str", {}, 1, own(B::Data, {A0})},
    {"string::end cend vector::end cend", {E::None, "a"}, 1, own(B::End, {A0}, ir::Shared)},
    {"string::size length vector::size", {E::None, "a"}, 1, own(B::Size, {A0})},
    {"vector::ssize length", {}, 1, own(B::Size, {A0})},
    {"string::empty vector::empty", {E::None, "a"}, 1, binary(own(B::Size, {A0}), ir::Operator::Equal, integer(0))},
    {"vector::capacity", {}, 1, own(B::Capacity, {A0})},
    {"string::back vector::back", {E::None, "a"}},
    {"string::find rfind substr", {E::None, "as"}},
    {"string::compare", {E::None, "as"}, 2, op(B::CompareText, {A0, A1})},
    {"vector::substr", {}, 1, op(B::Slice, {A0, integer(0), Recipe::None})},
    {"vector::substr", {}, 2, op(B::Slice, {A0, A1, Recipe::None})},
    {"vector::substr", {}, 3, op(B::Slice, {A0, A1, plus(A1, A2)})},
    {"string::string native generic_string", {}, atLeast(1), own(B::Convert, {A0})},
    {"string::resize vector::resize", {E::ChangesFirst, "zn."}, atLeast(2), own(B::Resize, {From0})},
    {"vector::resize_for_overwrite", {}, atLeast(2), own(B::Resize, {From0})},
    {"string::clear vector::clear", {E::ChangesFirst, "zn."}, atLeast(1), own(B::Resize, {From0})},
    {"string::reserve vector::reserve", {E::ChangesFirst, "zn."}, atLeast(2), own(B::Reserve, {From0})},
    {"string::pop_back vector::pop_back", {E::ChangesFirst, "a"}, 1, own(B::Shrink, {A0})},
    {"vector::shrink_to_fit", {}, 1, Recipe::None},
    {"string::push_back", {E::ChangesFirst, "a."}},
    {"string::append", {E::ChangesFirst, "abn"}},
    {"string::assign", {E::ChangesFirst, "zbn"}},
    {"vector::assign", {E::ChangesFirst, "zn."}},
  };
  return Rows;
}
// clang-format on

} // namespace cujit::models
