// The free functions of the C and C++ libraries, as builtins.
#include "lib/api/Names.h"
#include "lib/cxx/Lowering.h"

using namespace clang;

namespace cujit::cxx {

using ir::Builtin;
using ir::Operator;
using ir::Reg;
using ir::Storage;

std::optional<Lowering::Operand>
Lowering::memoryFunction(StringRef Name, const CallSite &Call) {
  const Exprs Args = Call.Args;
  if ((isOneOf(Name, {"alloca", "_alloca"}) ||
       Name.ends_with_insensitive("malloc")) &&
      Args.size() == 1)
    return B.builtin(Builtin::Allocate, value(Args[0]), Storage::Heap,
                     Name == "malloc" ? ir::Garbage : 0);
  if (Call.Direct && Call.Direct->isReplaceableGlobalAllocationFunction() &&
      Call.Whole->getType()->isPointerType())
    return B.builtin(Builtin::Allocate, value(Args[0]), Storage::Heap);
  if (Name.ends_with_insensitive("calloc") && Args.size() == 2) {
    const auto Factors = values(Args);
    return B.builtin(Builtin::Allocate,
                     B.binary(Operator::Multiply, Factors[0], Factors[1]),
                     Storage::Heap, ir::Zeroed);
  }
  if (Name == "realloc" && Args.size() == 2)
    return B.builtin(Builtin::Reallocate, values(Args), Storage::Heap);
  if (Name == "aligned_alloc" && Args.size() == 2)
    return B.builtin(Builtin::Allocate, value(Args[1]), Storage::Heap);
  if (const size_t SizeAt = Name == "posix_memalign" ? 2 : 1;
      Args.size() > SizeAt &&
      isOneOf(Name,
              {"posix_memalign", "cudaMallocHost", "cudaHostAlloc",
               "cuMemAllocHost", "cuMemAllocHost_v2", "cuMemHostAlloc"})) {
    const Reg Cell = value(Args[0]);
    B.store(Cell,
            B.builtin(Builtin::Allocate, value(Args[SizeAt]), Storage::Heap));
    return B.builtin(Builtin::Inspect);
  }
  if (Name == "free" && Args.size() == 1)
    return B.builtin(Builtin::Destroy, value(Args[0]));
  if (isOneOf(Name, {"memcpy", "memmove"}) && Args.size() == 3)
    return B.builtin(Builtin::CopyBytes, values(Args));
  if (Name == "memset" && Args.size() == 3)
    return B.builtin(Builtin::FillBytes, values(Args));

  const QualType Result = Call.Whole->getType();
  if (isOneOf(Name,
              {"make_unique", "make_unique_for_overwrite", "make_shared"}) &&
      shapeOf(Result) == Shape::Owner) {
    const QualType Element = elementType(Result);
    const bool IsArray =
        Result.getCanonicalType().getAsString().find("[]") != std::string::npos;
    if (!isObject(Element) && Args.size() == 1 &&
        (IsArray || Element->isCharType())) {
      const Reg Given = value(Args[0]);
      return B.builtin(Builtin::Allocate, IsArray ? Given : B.integer(1),
                       Storage::Heap, 0, sizeOf(Element, Unit.Context));
    }
    if (shapeOf(Element) == Shape::String || shapeOf(Element) == Shape::Vector)
      return constructSequence(Element, Args, /*Moves=*/false);
  }
  return std::nullopt;
}

std::optional<Lowering::Operand> Lowering::textFunction(StringRef Name,
                                                        Exprs Args) {
  auto CString = [&](const Expr *Text) {
    return B.builtin(Builtin::CString, value(Text), Storage::String);
  };
  if (Name == "strlen" && Args.size() == 1)
    return B.builtin(Builtin::Size, CString(Args[0]), Storage::String);
  if (Name == "strdup" && Args.size() == 1)
    return B.builtin(Builtin::CString, value(Args[0]), Storage::Heap);
  if (Name == "strcmp" && Args.size() == 2)
    return B.builtin(Builtin::CompareText, values(Args));
  if (isOneOf(Name, {"strcpy", "strncpy", "strlcpy"}) && Args.size() >= 2)
    return B.builtin(Builtin::CopyBytes, values(Args.take_front(2)));
  if (Name == "to_string" && Args.size() == 1 && !isObject(Args[0]->getType()))
    return B.builtin(Builtin::Concatenate, value(Args[0]), Storage::String);
  if (Name == "format" && !Args.empty())
    if (const auto *Pattern =
            dyn_cast<StringLiteral>(Args[0]->IgnoreUnlessSpelledInSource())) {
      SmallVector<Reg, 4> Parts = values(Args.drop_front());
      Parts.insert(Parts.begin(), value(Pattern));
      return B.builtin(Builtin::Format, Parts, Storage::String);
    }
  const size_t PatternAt = Name == "snprintf" ? 2 : 1;
  if (isOneOf(Name, {"sprintf", "snprintf"}) && Args.size() > PatternAt) {
    const Reg Target = value(Args[0]);
    const Reg Text = B.builtin(
        Builtin::Format, values(Args.drop_front(PatternAt)), Storage::Heap);
    B.builtin(Builtin::CopyBytes, {Target, Text});
    return B.builtin(Builtin::Inspect);
  }
  return std::nullopt;
}

std::optional<Lowering::Operand> Lowering::fileFunction(StringRef Name,
                                                        Exprs Args) {
  auto Write = [&](Reg Stream, Reg Text) {
    return B.builtin(Builtin::Write, {Stream, Text});
  };
  auto Bytes = [&](const Expr *Start, Reg Count) {
    const Reg Pointer = value(Start);
    return B.spanned(
        B.builtin(Builtin::Convert, {Pointer, Count}, Storage::Vector),
        B.spanOf(Pointer));
  };
  if (isOneOf(Name, {"printf", "fprintf"}) &&
      Args.size() > (Name == "fprintf" ? 1 : 0)) {
    const Reg Stream = Name == "fprintf" ? value(Args[0]) : B.none();
    return Write(Stream,
                 B.builtin(Builtin::Format,
                           values(Args.drop_front(Name == "fprintf" ? 1 : 0)),
                           Storage::Heap));
  }
  if (isOneOf(Name, {"puts", "perror", "fputs"}) && !Args.empty())
    return Write(Args.size() == 2 ? value(Args[1]) : B.none(), value(Args[0]));
  if (isOneOf(Name, {"fwrite", "fread"}) && Args.size() == 4) {
    const auto Factors = values(Args.slice(1, 2));
    const Reg Count = B.binary(Operator::Multiply, Factors[0], Factors[1]);
    if (Name == "fwrite")
      return Write(value(Args[3]), Bytes(Args[0], Count));
    return B.builtin(Builtin::ReadFile,
                     {value(Args[3]), value(Args[0]), Count});
  }
  if (Name == "write" && Args.size() == 3 &&
      Args[0]->getType()->isIntegerType())
    return Write(value(Args[0]), Bytes(Args[1], value(Args[2])));
  if (Name == "read" && Args.size() == 3 && Args[0]->getType()->isIntegerType())
    return B.builtin(Builtin::ReadFile, values(Args));
  if (Name == "fopen" && Args.size() == 2)
    return B.builtin(Builtin::Gather, values(Args), Storage::File);
  if (isOneOf(Name,
              {"mkstemp", "mkstemps", "mkostemp", "mkostemps", "_mktemp_s"}) &&
      !Args.empty())
    return B.builtin(Builtin::TempPath, value(Args[0]));
  if (isOneOf(Name, {"mkdtemp", "mktemp", "tmpnam", "_mktemp"}) &&
      Args.size() == 1)
    return B.builtin(Builtin::TempPath, value(Args[0]), Storage::Heap,
                     ir::Shared);
  if (isOneOf(Name, {"tempnam", "temp_directory_path"}))
    return B.builtin(Builtin::TempPath, {},
                     Name == "tempnam" ? Storage::Heap : Storage::String);
  if (isOneOf(Name,
              {"unlink", "_unlink", "remove", "remove_all", "DeleteFileA"}) &&
      !Args.empty() && Args.size() <= 2)
    return B.builtin(Builtin::Delete, value(Args[0]));
  if (isOneOf(Name, {"access", "exists", "is_regular_file"}) && !Args.empty())
    return B.builtin(Builtin::Inspect, value(Args[0]));
  return std::nullopt;
}

std::optional<Lowering::Operand>
Lowering::utilityFunction(StringRef Name, const CallSite &Call) {
  const Exprs Args = Call.Args;
  if (isOneOf(Name, {"exit", "_exit", "_Exit", "quick_exit", "abort",
                     "terminate", "trap", "__assert_fail", "__assert_rtn",
                     "_wassert", "err", "errx"}) &&
      (!Call.Direct || Call.Direct->isNoReturn() ||
       Call.Direct->isImplicit())) {
    B.builtin(Builtin::Halt, values(Args));
    B.stop();
    return B.none();
  }
  if (Name == "unreachable") {
    B.stop();
    return B.none();
  }
  if (Name.ends_with("mutex_lock") || Name == "EnterCriticalSection")
    return B.builtin(Builtin::Lock);
  if (Name.ends_with("mutex_unlock") || Name == "LeaveCriticalSection")
    return B.named(Builtin::Lock, "release");
  if (Args.empty())
    return std::nullopt;
  if (Name == "expect" ||
      (isOneOf(Name, {"move", "forward", "as_const"}) && Args.size() == 1))
    return lower(Args[0]);
  if (Name == "addressof")
    return address(Args[0]);
  if (isOneOf(Name, {"min", "max"}) && Args.size() == 2)
    return B.builtin(Name == "min" ? Builtin::Minimum : Builtin::Maximum,
                     values(Args));
  if (Name == "clamp" && Args.size() == 3) {
    const auto Parts = values(Args);
    return B.builtin(
        Builtin::Minimum,
        {B.builtin(Builtin::Maximum, {Parts[0], Parts[1]}), Parts[2]});
  }
  if (Name == "to_address")
    return value(Args[0]);
  if (Name == "exchange" && Args.size() == 2 && !isObject(Args[0]->getType())) {
    const Reg Cell = address(Args[0]);
    const Reg Old = B.load(Cell);
    B.store(Cell, value(Args[1]));
    return Old;
  }
  if (isOneOf(Name, {"make_pair", "make_tuple"}))
    return construct(Call.Whole->getType(), Args, nullptr);
  if (isOneOf(Name, {"size", "ssize", "data", "begin", "end", "empty"}) &&
      Args.size() == 1) {
    CallSite Method = Call;
    Method.Callee.Object = Args[0];
    Method.Args.clear();
    return sequenceMethod(Method, Args[0]->getType());
  }
  return std::nullopt;
}

std::optional<Lowering::Operand>
Lowering::libraryFunction(const CallSite &Call) {
  StringRef Name = Call.Callee.Name;
  Name.consume_front("__builtin_");
  if (api::describesStatus(Name) && Call.Args.size() == 1)
    return B.builtin(Builtin::Inspect, values(Call.Args));
  // LLVM's WritableMemoryBuffer owns a terminator beyond its size.
  if (isOneOf(Name, {"getNewUninitMemBuffer", "getNewMemBuffer"}) &&
      !Call.Args.empty() && Call.Direct &&
      StringRef(Call.Direct->getQualifiedNameAsString())
          .starts_with("llvm::WritableMemoryBuffer::")) {
    const Reg Size = value(Call.Args[0]);
    return B.builtin(Builtin::Allocate,
                     B.binary(Operator::Add, Size, B.integer(1)), Storage::Heap,
                     Name == "getNewMemBuffer" ? ir::Zeroed : 0);
  }
  const bool IsUsers =
      Call.Direct && !Call.Direct->isImplicit() &&
      !Call.Direct->getBuiltinID() &&
      !Source.isSystem(Call.Direct->getCanonicalDecl()->getLocation());
  // The user's own allocators keep malloc's meaning along with its name.
  if (IsUsers &&
      (!Name.ends_with_insensitive("alloc") ||
       !Call.Whole->getType()->isPointerType() || Call.Direct->hasBody()))
    return std::nullopt;
  if (auto Known = memoryFunction(Name, Call))
    return Known;
  if (auto Known = textFunction(Name, Call.Args))
    return Known;
  if (auto Known = fileFunction(Name, Call.Args))
    return Known;
  return utilityFunction(Name, Call);
}

} // namespace cujit::cxx
