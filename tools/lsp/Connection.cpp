#include "tools/lsp/Connection.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <array>
#include <unistd.h>

using llvm::StringRef;
namespace json = llvm::json;

namespace cujit::lsp {

static void send(json::Object Fields) {
  Fields["jsonrpc"] = "2.0";
  const std::string Body = llvm::formatv("{0}", json::Value(std::move(Fields)));
  (llvm::outs() << "Content-Length: " << Body.size() << "\r\n\r\n"
                << Body)
      .flush();
}

void Connection::notify(StringRef Method, json::Value Params) {
  send(json::Object{{"method", Method}, {"params", std::move(Params)}});
}

void Connection::reply(const json::Value &Id, json::Value Result) {
  send(json::Object{{"id", Id}, {"result", std::move(Result)}});
}

void Connection::refuse(const json::Value &Id, ErrorCode Code,
                        const llvm::Twine &Why) {
  send(json::Object{{"id", Id},
                    {"error", json::Object{{"code", static_cast<int>(Code)},
                                           {"message", Why.str()}}}});
}

bool Connection::fill() {
  std::array<char, 1 << 16> Block;
  const ssize_t Count = llvm::sys::RetryAfterSignal(-1, ::read, STDIN_FILENO,
                                                    Block.data(), Block.size());
  Unread.append(Block.data(), std::max<ssize_t>(Count, 0));
  return Count > 0;
}

std::optional<std::string> Connection::nextBody() {
  std::optional<size_t> Length;
  bool HasFields = false;
  for (StringRef Rest = Unread; Rest.contains('\n');) {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    // A message whose length was given too short leaves its end on this line.
    static constexpr StringRef Field = "content-length:";
    if (const size_t At = Line.rfind_insensitive(Field);
        At != StringRef::npos) {
      Length.emplace();
      if (Line.substr(At + Field.size()).trim().getAsInteger(10, *Length))
        Length.reset();
    }
    if (!Line.trim().empty() || !HasFields) {
      HasFields |= !Line.trim().empty();
      continue;
    }
    if (Length && Rest.size() < *Length)
      break;
    std::string Body = Rest.take_front(Length.value_or(0)).str();
    Unread.erase(0, Unread.size() - Rest.size() + Body.size());
    return Body;
  }
  return std::nullopt;
}

/// LLVM's parser calls itself for each level.
static bool nestsTooDeeply(StringRef Json) {
  static constexpr int MostLevels = 256;
  int Levels = 0;
  bool InString = false;
  for (size_t At = 0; At < Json.size() && Levels <= MostLevels; ++At) {
    const char C = Json[At];
    InString ^= C == '"';
    if (InString)
      At += C == '\\';
    else
      Levels += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Levels > MostLevels;
}

static std::optional<Message> parse(StringRef Body) {
  auto Refuse = [](const json::Value &Id, ErrorCode Code,
                   const llvm::Twine &Why) {
    Connection::refuse(Id, Code, Why);
    return std::nullopt;
  };
  if (nestsTooDeeply(Body))
    return Refuse(nullptr, ErrorCode::ParseError,
                  "the message nests too deeply");
  llvm::Expected<json::Value> Parsed = json::parse(Body);
  if (!Parsed)
    return Refuse(nullptr, ErrorCode::ParseError,
                  "the message is not JSON: " +
                      llvm::toString(Parsed.takeError()));
  json::Object *Fields = Parsed->getAsObject();
  if (!Fields)
    return Refuse(nullptr, ErrorCode::InvalidRequest,
                  "the message is not an object");
  Message Result;
  if (const json::Value *Id = Fields->get("id"))
    Result.Id = *Id;
  const std::optional<StringRef> Method = Fields->getString("method");
  // The server asks nothing, so a response is of no use to it.
  if (!Method && (Fields->get("result") || Fields->get("error")))
    return std::nullopt;
  if (!Method)
    return Refuse(Result.Id.value_or(nullptr), ErrorCode::InvalidRequest,
                  "the message has no method");
  Result.Method = *Method;
  if (json::Object *Params = Fields->getObject("params"))
    Result.Params = std::move(*Params);
  return Result;
}

std::optional<Message> Connection::next() {
  while (const std::optional<std::string> Body = nextBody())
    if (std::optional<Message> Parsed = parse(*Body))
      return Parsed;
  return std::nullopt;
}

} // namespace cujit::lsp
