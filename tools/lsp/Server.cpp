#include "tools/lsp/Server.h"
#include "lib/pages/Pages.h"
#include "tools/lsp/IsolatedChecker.h"
#include "tools/lsp/Review.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LSP/Transport.h"
#include <cstdio>
#include <map>
#include <poll.h>
#include <unistd.h>

using llvm::StringRef;
using llvm::lsp::Callback;
using llvm::lsp::NoParams;
using llvm::lsp::URIForFile;
namespace json = llvm::json;

namespace cujit::lsp {
namespace {

struct InitializeParams {
  bool VersionedEdits = false;
};

// NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace): found by ADL.
bool fromJSON(const json::Value &Value, InitializeParams &Params, json::Path) {
  const json::Object *Scope = Value.getAsObject();
  for (StringRef Key : {"capabilities", "workspace", "workspaceEdit"})
    Scope = Scope ? Scope->getObject(Key) : nullptr;
  Params.VersionedEdits =
      Scope && Scope->getBoolean("documentChanges").value_or(false);
  return true;
}

struct Document {
  std::string Text;
  int64_t Version = 0;
  std::optional<Review> Latest; ///< None while a check is due.
};

class Server {
public:
  Server(IsolatedChecker &Checker, llvm::lsp::MessageHandler &Messages);

  /// Checks one document that is due, the last edited first. False if none is.
  bool checkNext();
  bool wasShutDown() const { return ShutDown; }

private:
  void onInitialize(const InitializeParams &, Callback<json::Value> Reply);
  void onInitialized(const NoParams &) {}
  void onShutdown(const NoParams &, Callback<std::nullptr_t> Reply);
  void onOpen(const llvm::lsp::DidOpenTextDocumentParams &Params);
  void onChange(const llvm::lsp::DidChangeTextDocumentParams &Params);
  void onClose(const llvm::lsp::DidCloseTextDocumentParams &Params);
  void onFilesChanged(const NoParams &);
  void onCodeAction(const llvm::lsp::CodeActionParams &Params,
                    Callback<json::Value> Reply);

  void noteEdit(const URIForFile &Uri, StringRef Text);
  void makeAllDue();
  const Review &review(const URIForFile &Uri, Document &Open);
  void publish(const URIForFile &Uri, int64_t Version, json::Array Diagnostics);
  json::Value toJson(Action Offer, const URIForFile &Uri,
                     int64_t Version) const;

  IsolatedChecker &Checker;
  llvm::lsp::OutgoingNotification<json::Value> PublishDiagnostics;
  std::map<URIForFile, Document> Documents;
  URIForFile LastEdited;
  bool VersionedEdits = false;
  bool ShutDown = false;
};

/// Standard input, which lets the server work whenever no message is waiting.
/// A burst of keystrokes therefore costs one check, with no timer or thread.
class IdleInput : public llvm::lsp::JSONTransportInput {
public:
  // Unbuffered, so that poll sees every message that has not been read.
  IdleInput() : Stream(stdin) { std::setvbuf(stdin, nullptr, _IONBF, 0); }

  /// \p Step returns whether it had anything to do.
  void whenIdle(std::function<bool()> Step) { Work = std::move(Step); }

  bool hasError() const override { return Stream.hasError(); }
  bool isEndOfInput() const override { return Stream.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &Json) override {
    return Stream.readDelimitedMessage(Json);
  }
  llvm::LogicalResult readStandardMessage(std::string &Json) override {
    pollfd Input{STDIN_FILENO, POLLIN, 0};
    while (poll(&Input, 1, /*timeout=*/0) == 0 && Work())
      ;
    return Stream.readStandardMessage(Json);
  }

private:
  llvm::lsp::JSONTransportInputOverFile Stream;
  std::function<bool()> Work;
};

} // namespace

Server::Server(IsolatedChecker &Checker, llvm::lsp::MessageHandler &Messages)
    : Checker(Checker),
      PublishDiagnostics(Messages.outgoingNotification<json::Value>(
          "textDocument/publishDiagnostics")) {
  Messages.method("initialize", this, &Server::onInitialize);
  Messages.notification("initialized", this, &Server::onInitialized);
  Messages.method("shutdown", this, &Server::onShutdown);
  Messages.notification("textDocument/didOpen", this, &Server::onOpen);
  Messages.notification("textDocument/didChange", this, &Server::onChange);
  Messages.notification("textDocument/didClose", this, &Server::onClose);
  Messages.notification("textDocument/didSave", this, &Server::onFilesChanged);
  Messages.notification("workspace/didChangeWatchedFiles", this,
                        &Server::onFilesChanged);
  Messages.method("textDocument/codeAction", this, &Server::onCodeAction);
}

void Server::onInitialize(const InitializeParams &Params,
                          Callback<json::Value> Reply) {
  VersionedEdits = Params.VersionedEdits;
  json::Object Sync{
      {"openClose", true},
      {"change", static_cast<int>(llvm::lsp::TextDocumentSyncKind::Full)},
      {"save", true}};
  json::Object Actions{
      {"codeActionKinds", json::Array{QuickFixKind, FixAllKind}}};
  Reply(
      json::Object{{"serverInfo", json::Object{{"name", "cujit-tidy"},
                                               {"version", cujit::version()}}},
                   {"capabilities",
                    json::Object{{"positionEncoding", "utf-16"},
                                 {"textDocumentSync", std::move(Sync)},
                                 {"codeActionProvider", std::move(Actions)}}}});
}

void Server::onShutdown(const NoParams &, Callback<std::nullptr_t> Reply) {
  ShutDown = true;
  Documents.clear();
  Reply(nullptr);
}

void Server::onOpen(const llvm::lsp::DidOpenTextDocumentParams &Params) {
  const llvm::lsp::TextDocumentItem &Item = Params.textDocument;
  Documents[Item.uri] = {Item.text, Item.version, std::nullopt};
  noteEdit(Item.uri, Item.text);
}

void Server::onChange(const llvm::lsp::DidChangeTextDocumentParams &Params) {
  auto Found = Documents.find(Params.textDocument.uri);
  if (Found == Documents.end())
    return;
  Document &Open = Found->second;
  Open.Version = Params.textDocument.version;
  if (!Params.contentChanges.empty())
    Open.Text = Params.contentChanges.back().text;
  noteEdit(Found->first, Open.Text);
}

void Server::onClose(const llvm::lsp::DidCloseTextDocumentParams &Params) {
  auto Found = Documents.find(Params.textDocument.uri);
  if (Found == Documents.end())
    return;
  publish(Found->first, Found->second.Version, {});
  Checker.closeBuffer(Found->first.file());
  Documents.erase(Found);
  makeAllDue();
}

void Server::onFilesChanged(const NoParams &) {
  Checker.refresh();
  makeAllDue();
}

void Server::noteEdit(const URIForFile &Uri, StringRef Text) {
  Checker.setBuffer(Uri.file(), Text);
  LastEdited = Uri;
  makeAllDue();
}

/// Any file may be a header, a helper's module or the settings of an open one.
void Server::makeAllDue() {
  for (Document &Open : llvm::make_second_range(Documents))
    Open.Latest.reset();
}

/// Whether \p Kind is, or lies below, one of the kinds that were asked for.
static bool isWanted(StringRef Kind, llvm::ArrayRef<std::string> Only) {
  return llvm::any_of(Only, [&](const std::string &Wanted) {
    return Kind == Wanted || Kind.starts_with(Wanted + ".");
  });
}

void Server::onCodeAction(const llvm::lsp::CodeActionParams &Params,
                          Callback<json::Value> Reply) {
  json::Array Offers;
  if (auto Found = Documents.find(Params.textDocument.uri);
      Found != Documents.end()) {
    auto &[Uri, Open] = *Found;
    const Review &Current = review(Uri, Open);
    const std::vector<std::string> &Only = Params.context.only;
    std::vector<Action> Actions;
    if (Only.empty() || isWanted(QuickFixKind, Only))
      Actions = Current.quickFixes(Params.range);
    // Unasked, the fix for the whole file appears only beside a smaller one.
    if (std::optional<Action> All = Current.fixAll();
        All &&
        (isWanted(FixAllKind, Only) || (Only.empty() && !Actions.empty() &&
                                        All->Edits != Actions.front().Edits)))
      Actions.push_back(std::move(*All));
    for (Action &Offer : Actions)
      Offers.push_back(toJson(std::move(Offer), Uri, Open.Version));
  }
  Reply(std::move(Offers));
}

json::Value Server::toJson(Action Offer, const URIForFile &Uri,
                           int64_t Version) const {
  json::Object Change;
  if (VersionedEdits)
    Change["documentChanges"] = json::Array{json::Object{
        {"textDocument", json::Object{{"uri", Uri}, {"version", Version}}},
        {"edits", Offer.Edits}}};
  else
    Change["changes"] = json::Object{{Uri.uri().str(), Offer.Edits}};
  return json::Object{{"title", std::move(Offer.Title)},
                      {"kind", Offer.Kind},
                      {"isPreferred", Offer.Kind == QuickFixKind},
                      {"diagnostics", std::move(Offer.Mends)},
                      {"edit", std::move(Change)}};
}

void Server::publish(const URIForFile &Uri, int64_t Version,
                     json::Array Diagnostics) {
  PublishDiagnostics(json::Object{{"uri", Uri},
                                  {"version", Version},
                                  {"diagnostics", std::move(Diagnostics)}});
}

const Review &Server::review(const URIForFile &Uri, Document &Open) {
  if (!Open.Latest) {
    Open.Latest.emplace(Uri, Open.Text, Checker.checkBuffer(Uri.file()));
    publish(Uri, Open.Version, Open.Latest->diagnostics());
  }
  return *Open.Latest;
}

bool Server::checkNext() {
  auto IsDue = [](const auto &Entry) { return !Entry.second.Latest; };
  auto Next = Documents.find(LastEdited);
  if (Next == Documents.end() || !IsDue(*Next))
    Next = llvm::find_if(Documents, IsDue);
  if (Next == Documents.end())
    return false;
  review(Next->first, Next->second);
  return true;
}

llvm::Error serve(audit::CheckerOptions &&Options, std::chrono::seconds Limit) {
  Options.FindDatabase = true;
  Options.IsEditing = true;
  auto Original = audit::Checker::create(std::move(Options));
  if (!Original)
    return Original.takeError();
  IsolatedChecker Checker(**Original, Limit);

  auto OwnedInput = std::make_unique<IdleInput>();
  IdleInput &Input = *OwnedInput;
  llvm::lsp::JSONTransport Transport(std::move(OwnedInput), llvm::outs());
  llvm::lsp::MessageHandler Messages(Transport);
  Server Session(Checker, Messages);
  Input.whenIdle([&] { return Session.checkNext(); });

  // The transport also fails when the editor just closes the pipe.
  llvm::Error Failure = Transport.run(Messages);
  if (Failure && !std::feof(stdin))
    return Failure;
  llvm::consumeError(std::move(Failure));
  if (!Session.wasShutDown())
    return llvm::createStringError("the editor left without a shutdown");
  return llvm::Error::success();
}

} // namespace cujit::lsp
