// Sets of library names that a front end treats alike, other than in a call.
#ifndef CUJIT_MODELS_GROUPS_H
#define CUJIT_MODELS_GROUPS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace cujit::models {

enum class Group : uint8_t {
  // C++
  GivesArgument, ///< The result is the first argument itself.
  GivesHeld,     ///< A method that gives what a wrapper stands for.
  MakesOwner,
  MakesTuple,
  CallsMethod, ///< As std::size(x) calls x.size().
  TestSection, ///< The class whose value decides whether a section runs.
  // Python
  ByteType, ///< For NumPy or the array module.
  Deletes,
  Encodes,
  Exits,
  KeepsFunction,      ///< A decorator, by its full name.
  KeepsFunctionAlone, ///< A decorator, by its last name.
  KeepsNoArgument,
  LoadsLibrary,
  MakesBuffer,
  MakesLock,
  SwallowsException, ///< A context manager.
  TakesSize,
};

bool isIn(Group Wanted, llvm::StringRef Name);

} // namespace cujit::models

#endif
