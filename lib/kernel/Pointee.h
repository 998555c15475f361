// What a `void *` of C or C++ points to, as the name of a Typed operation.
#ifndef CUJIT_KERNEL_POINTEE_H
#define CUJIT_KERNEL_POINTEE_H

#include "lib/kernel/Type.h"
#include "llvm/ADT/StringExtras.h"
#include <vector>

namespace cujit::kernel {

struct Pointee {
  enum Kind : uint8_t {
    /// Any pointer, which may be to raw storage that holds another type.
    Pointer,
    Address, ///< Of a variable or a field.
    Number,  ///< A device pointer or an integer, cast to a pointer.
  };
  struct Field {
    unsigned Offset = 0;
    Type Own;
    Type Target; ///< For a pointer.
  };

  Kind Is = Pointer;
  Field Whole;
  /// A structure's scalars in order, as far as they are known.
  std::vector<Field> Fields;

  std::string encode() const {
    std::string Text = std::to_string(Is);
    auto Add = [&](const Field &Each) {
      Text += " " + std::to_string(Each.Offset);
      for (const Type &T : {Each.Own, Each.Target})
        for (const unsigned Part : {unsigned{T.Is}, T.Size, T.Alignment,
                                    T.Lanes, unsigned{T.IsSigned}})
          Text += "," + std::to_string(Part);
    };
    Add(Whole);
    llvm::for_each(Fields, Add);
    return Text;
  }

  static Pointee decode(llvm::StringRef Text) {
    auto Next = [&] {
      unsigned Part = 0;
      Text.consumeInteger(10, Part);
      Text = Text.substr(1);
      return Part;
    };
    auto NextType = [&] {
      return Type{static_cast<Type::Kind>(Next()), Next(), Next(), Next(),
                  Next() != 0};
    };
    Pointee Result;
    Result.Is = static_cast<Kind>(Next());
    Result.Whole = {Next(), NextType(), NextType()};
    while (!Text.empty())
      Result.Fields.push_back({Next(), NextType(), NextType()});
    return Result;
  }
};

} // namespace cujit::kernel

#endif
