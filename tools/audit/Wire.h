// A report as bytes, for another process of the same program.
#ifndef CUJIT_AUDIT_WIRE_H
#define CUJIT_AUDIT_WIRE_H

#include "tools/audit/Checker.h"
#include "llvm/ADT/StringRef.h"

namespace cujit::audit {

std::string encode(Report Value);
Report decode(llvm::StringRef Bytes);
std::string encodeBuffer(BufferReport Value);
BufferReport decodeBuffer(llvm::StringRef Bytes);

} // namespace cujit::audit

#endif
