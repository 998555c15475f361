// JSON-RPC over standard input and output.
//
// LLVM's transport blocks on its input, answers nothing to a body that is no
// object, and refuses the URIs of cells and of untitled buffers.
#ifndef CUJIT_LSP_CONNECTION_H
#define CUJIT_LSP_CONNECTION_H

#include "llvm/Support/JSON.h"
#include <optional>

namespace cujit::lsp {

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
};

struct Message {
  std::string Method;
  llvm::json::Object Params;
  std::optional<llvm::json::Value> Id; ///< None for a notification.
};

class Connection {
public:
  /// Reads once from the input, which may block. False at its end.
  bool fill();
  /// The next whole message that was read. Malformed ones are answered here.
  std::optional<Message> next();

  static void notify(llvm::StringRef Method, llvm::json::Value Params);
  static void reply(const llvm::json::Value &Id, llvm::json::Value Result);
  static void refuse(const llvm::json::Value &Id, ErrorCode Code,
                     const llvm::Twine &Why);

private:
  std::optional<std::string> nextBody();

  std::string Unread;
};

} // namespace cujit::lsp

#endif
