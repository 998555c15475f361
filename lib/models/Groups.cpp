#include "lib/models/Groups.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::models {

/// A name that ends in a star stands for all that start with it.
static StringRef namesIn(Group Wanted) {
  // clang-format off
  switch (Wanted) {
  case Group::GivesArgument: return "move forward as_const";
  case Group::GivesHeld: return "get release value base";
  case Group::MakesOwner: return "make_unique make_unique_for_overwrite make_shared make_shared_for_overwrite";
  case Group::MakesTuple: return "make_pair make_tuple";
  case Group::CallsMethod: return "size ssize data begin end empty";
  case Group::TestSection: return "Section Subcase";
  case Group::ByteType: return "b B i1 u1 S1 byte ubyte int8 uint8 c_byte c_ubyte c_int8 c_uint8";
  case Group::Deletes: return "os.unlink os.remove";
  case Group::Encodes: return "str.encode os.fsencode";
  case Group::Exits: return "sys.exit os._exit os.abort builtins.exit builtins.quit";
  case Group::KeepsFunction: return "cython.* typing.* typing_extensions.* atexit.* pytest.mark.* unittest.skip*";
  case Group::KeepsFunctionAlone: return "staticmethod classmethod property setter cached_property wraps";
  case Group::KeepsNoArgument: return "logging.* warnings.*";
  case Group::LoadsLibrary: return "CDLL WinDLL LoadLibrary dlopen";
  case Group::MakesBuffer: return "bytearray bytes create_string_buffer encode";
  case Group::MakesLock: return "Lock RLock";
  case Group::SwallowsException: return "suppress raises assertRaises*";
  case Group::TakesSize: return "bytes bytearray create_string_buffer int max";
  }
  // clang-format on
  llvm_unreachable("every group has names");
}

bool isIn(Group Wanted, StringRef Name) {
  for (StringRef Known : llvm::split(namesIn(Wanted), ' '))
    if (Known.consume_back("*") ? Name.starts_with(Known) : Name == Known)
      return true;
  return false;
}

} // namespace cujit::models
