// CUDA source as the host code gives it to a compiler, as far as that is known.
#ifndef CUJIT_KERNEL_SOURCE_H
#define CUJIT_KERNEL_SOURCE_H

#include "lib/report/Finding.h"
#include <map>

namespace cujit::kernel {

/// Text with ir::Hole for each unknown part, and where it was written.
struct Text {
  /// The characters from Offset on are those at Where, one for one. As in an
  /// ir::Span, a notebook's offsets are those of its script.
  struct Run {
    unsigned Offset = 0;
    Location Where;
  };

  std::string Characters;
  /// In order. They need not cover all the characters.
  std::vector<Run> Runs;

  /// Where \p Length characters were written, or as many as one run holds.
  std::optional<Location> locate(unsigned Offset, unsigned Length) const {
    for (const Run &Each : Runs)
      if (const unsigned Begin = Each.Where.Begin + Offset - Each.Offset;
          Each.Offset <= Offset && Begin < Each.Where.End)
        return Location{Each.Where.Path, Begin,
                        std::min(Begin + Length, Each.Where.End)};
    return std::nullopt;
  }
};

/// Strings, with holes, and whether there are no others.
struct Strings {
  std::vector<std::string> Known;
  bool Complete = false;
};

enum class Compiler : uint8_t { Nvrtc, Nvcc, Hiprtc };

struct Source {
  Text Code;
  Compiler ReadBy = Compiler::Nvrtc;
  Strings Options;
  /// Those that were given before the compile.
  Strings NameExpressions;
  /// PyCUDA puts `extern "C" { }` around all of it.
  bool HasCLinkage = false;
  /// It is linked with other code, which may hold any kernel.
  bool HasOtherInputs = false;
  /// The headers that are given with it or lie in the project, by the name that
  /// an #include uses. Any other that is not the toolkit's is unseen.
  std::map<std::string, Text> Headers;
};

} // namespace cujit::kernel

#endif
