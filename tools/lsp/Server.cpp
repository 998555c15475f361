#include "tools/lsp/Server.h"
#include "lib/pages/Pages.h"
#include "tools/audit/Files.h"
#include "tools/lsp/Connection.h"
#include "tools/lsp/Review.h"
#include "tools/lsp/Scheduler.h"
#include "llvm/ADT/STLExtras.h"
#include <unistd.h>

using llvm::StringRef;
namespace json = llvm::json;

namespace cujit::lsp {
namespace {

class Server {
public:
  Server(audit::Checker &Original, const audit::CheckerOptions &Options)
      : Checks(Original, Options,
               [this](const std::string &Path, const Report &Found,
                      bool IsWhole) { onReport(Path, Found, IsWhole); }) {}

  llvm::Expected<Ending> run();

private:
  enum class Phase : uint8_t { Starting, Serving, ShutDown };
  struct Answer {
    Review Shown;
    bool IsWhole;
  };

  void onRequest(const Message &Request);
  void onNotification(const Message &Notice);
  void initialize(const Message &Request);
  void hover(const Message &Request);
  void codeAction(const Message &Request);
  void onReport(const std::string &Path, const Report &Found, bool IsWhole);

  void openFile(const json::Object &Params);
  void changeFile(const json::Object &Params);
  void openNotebook(const json::Object &Params);
  void changeNotebook(const json::Object &Params);
  void open(Document Opened);
  void close(StringRef Uri);
  void edited(const Document &Open);

  /// The document that is, or has a cell, of that URI; or null.
  Document *find(StringRef Uri);
  void refuseWaiting(llvm::function_ref<bool(const Message &)> Test,
                     ErrorCode Code, StringRef Why);
  json::Value toJson(Action Offer, const Document &Open) const;

  Scheduler Checks;
  Documents Opened;
  /// On the present text of each document, by its path.
  std::map<std::string, Answer> Answers;
  /// Requests for actions, whose fixes only a whole check gives.
  std::vector<Message> Waiting;
  Phase Now = Phase::Starting;
  std::string Folder = audit::absolutePath(".");
  bool VersionedEdits = false;
};

} // namespace

/// Of the text document or the notebook that a message is about.
static StringRef uriIn(const json::Object &Params) {
  for (const StringRef Key : {"textDocument", "notebookDocument"})
    if (const json::Object *Which = Params.getObject(Key))
      return Which->getString("uri").value_or("");
  return "";
}

template <typename T>
static std::optional<T> fieldOf(const json::Object &Params, StringRef Key) {
  T Result;
  json::Path::Root Unused;
  const json::Value *Field = Params.get(Key);
  return Field && fromJSON(*Field, Result, Unused) ? std::optional(Result)
                                                   : std::nullopt;
}

static void publish(const Buffer &Shown, json::Array Diagnostics) {
  Connection::notify("textDocument/publishDiagnostics",
                     json::Object{{"uri", Shown.Uri},
                                  {"version", Shown.Version},
                                  {"diagnostics", std::move(Diagnostics)}});
}

Document *Server::find(StringRef Uri) {
  for (Document &Open : llvm::make_second_range(Opened))
    if (Open.Uri == Uri || llvm::any_of(Open.Buffers, [&](const Buffer &Each) {
          return Each.Uri == Uri;
        }))
      return &Open;
  return nullptr;
}

void Server::refuseWaiting(llvm::function_ref<bool(const Message &)> Test,
                           ErrorCode Code, StringRef Why) {
  llvm::erase_if(Waiting, [&](const Message &Request) {
    if (!Test(Request))
      return false;
    Connection::refuse(*Request.Id, Code, Why);
    return true;
  });
}

void Server::edited(const Document &Open) {
  Answers.erase(Open.Path);
  refuseWaiting(
      [&](const Message &Request) {
        const Document *About = find(uriIn(Request.Params));
        return !About || About == &Open;
      },
      ErrorCode::ContentModified, "the document has changed");
  Checks.setText(Open.Path, Open.text());
}

void Server::open(Document New) {
  // A notebook may also be open as JSON, and a file under two spellings.
  for (auto Same = Opened.find(New.Path);
       Same != Opened.end() && Same->second.Uri != New.Uri;
       Same = Opened.find(New.Path))
    New.Path.insert(New.Path.rfind('/') + 1, "~");
  const std::string Path = New.Path;
  edited(Opened[Path] = std::move(New));
}

void Server::close(StringRef Uri) {
  const Document *Open = find(Uri);
  if (!Open || Open->Uri != Uri)
    return;
  for (const Buffer &Each : Open->Buffers)
    publish(Each, {});
  refuseWaiting(
      [&](const Message &Request) {
        return find(uriIn(Request.Params)) == Open;
      },
      ErrorCode::ContentModified, "the document was closed");
  const std::string Path = Open->Path;
  Checks.close(Path);
  Answers.erase(Path);
  Opened.erase(Path);
}

void Server::openFile(const json::Object &Params) {
  const json::Object *Item = Params.getObject("textDocument");
  if (std::optional<Buffer> Only = Buffer::of(Item)) {
    close(Only->Uri);
    open(Document::ofFile(std::move(*Only),
                          Item->getString("languageId").value_or(""), Folder));
  }
}

void Server::changeFile(const json::Object &Params) {
  Document *Open = find(uriIn(Params));
  const json::Array *Changes = Params.getArray("contentChanges");
  if (!Open || Open->HasCells || !Changes)
    return;
  Buffer &Only = Open->Buffers.front();
  Only.change(*Changes);
  Only.Version = Params.getObject("textDocument")
                     ->getInteger("version")
                     .value_or(Only.Version);
  edited(*Open);
}

void Server::openNotebook(const json::Object &Params) {
  const json::Object *Book = Params.getObject("notebookDocument");
  if (!Book || !Book->getArray("cells"))
    return;
  close(uriIn(Params));
  Document New = Document::ofNotebook(uriIn(Params), Folder);
  New.spliceCells(0, 0, *Book->getArray("cells"),
                  Params.getArray("cellTextDocuments"));
  open(std::move(New));
}

void Server::changeNotebook(const json::Object &Params) {
  Document *Open = find(uriIn(Params));
  const json::Object *Change = Params.getObject("change");
  const json::Object *Cells = Change ? Change->getObject("cells") : nullptr;
  if (!Open || !Open->HasCells || !Cells)
    return;
  const std::vector<Buffer> Before = Open->Buffers;
  Open->changeCells(*Cells);
  for (const Buffer &Cell : Before)
    if (!find(Cell.Uri))
      publish(Cell, {});
  edited(*Open);
}

void Server::onReport(const std::string &Path, const Report &Found,
                      bool IsWhole) {
  const Document &Open = Opened.at(Path);
  const Review &Shown =
      Answers
          .insert_or_assign(Path, Answer{Review(Open, Opened, Found), IsWhole})
          .first->second.Shown;
  for (const Buffer &Each : Open.Buffers)
    publish(Each, Shown.diagnostics(Each.Uri));
  for (const Message &Request : std::exchange(Waiting, {}))
    codeAction(Request);
}

json::Value Server::toJson(Action Offer, const Document &Open) const {
  json::Array Versioned;
  json::Object Plain;
  for (const Buffer &Each : Open.Buffers) {
    const auto Edits = Offer.Edits.find(Each.Uri);
    if (Edits == Offer.Edits.end())
      continue;
    Versioned.push_back(
        json::Object{{"textDocument", json::Object{{"uri", Each.Uri},
                                                   {"version", Each.Version}}},
                     {"edits", json::Array(Edits->second)}});
    Plain[Each.Uri] = std::move(Edits->second);
  }
  return json::Object{
      {"title", std::move(Offer.Title)},
      {"kind", Offer.Kind},
      {"isPreferred", Offer.IsPreferred},
      {"diagnostics", std::move(Offer.Mends)},
      {"edit", VersionedEdits
                   ? json::Object{{"documentChanges", std::move(Versioned)}}
                   : json::Object{{"changes", std::move(Plain)}}}};
}

static std::vector<Action> actionsFor(const Review &Current, StringRef Uri,
                                      const Range &Selection,
                                      llvm::ArrayRef<std::string> Only) {
  // A kind may lie below one that was asked for.
  auto IsWanted = [&](StringRef Kind) {
    return llvm::any_of(Only, [&](const std::string &Wanted) {
      return Kind == Wanted || Kind.starts_with(Wanted + ".");
    });
  };
  std::vector<Action> Actions;
  if (Only.empty() || IsWanted(QuickFixKind))
    Actions = Current.quickFixes(Uri, Selection);
  // Unasked, the fix for the whole file appears only beside a smaller one.
  if (std::optional<Action> All = Current.fixAll(Uri);
      All && (IsWanted(FixAllKind) || (Only.empty() && !Actions.empty() &&
                                       Actions.front().IsPreferred &&
                                       All->Edits != Actions.front().Edits)))
    Actions.push_back(std::move(*All));
  return Actions;
}

void Server::codeAction(const Message &Request) {
  const StringRef Uri = uriIn(Request.Params);
  const std::optional<Range> Selection =
      fieldOf<Range>(Request.Params, "range");
  if (Uri.empty() || !Selection)
    return Connection::refuse(*Request.Id, ErrorCode::InvalidParams,
                              "a textDocument and a range are needed");
  json::Array Offers;
  if (const Document *Open = find(Uri)) {
    const auto Current = Answers.find(Open->Path);
    if (Current == Answers.end() || !Current->second.IsWhole)
      return Waiting.push_back(Request);
    const json::Object *Context = Request.Params.getObject("context");
    const auto Only = Context
                          ? fieldOf<std::vector<std::string>>(*Context, "only")
                          : std::nullopt;
    for (Action &Offer : actionsFor(Current->second.Shown, Uri, *Selection,
                                    Only.value_or(std::vector<std::string>())))
      Offers.push_back(toJson(std::move(Offer), *Open));
  }
  Connection::reply(*Request.Id, std::move(Offers));
}

void Server::hover(const Message &Request) {
  const StringRef Uri = uriIn(Request.Params);
  const std::optional<Position> At =
      fieldOf<Position>(Request.Params, "position");
  if (Uri.empty() || !At)
    return Connection::refuse(*Request.Id, ErrorCode::InvalidParams,
                              "a textDocument and a position are needed");
  const Document *Open = find(Uri);
  const auto Current = Open ? Answers.find(Open->Path) : Answers.end();
  Connection::reply(*Request.Id, Current == Answers.end()
                                     ? nullptr
                                     : Current->second.Shown.hover(Uri, *At));
}

void Server::initialize(const Message &Request) {
  Now = Phase::Serving;
  const json::Object *Scope = &Request.Params;
  for (const StringRef Key : {"capabilities", "workspace", "workspaceEdit"})
    Scope = Scope ? Scope->getObject(Key) : nullptr;
  VersionedEdits =
      Scope && Scope->getBoolean("documentChanges").value_or(false);
  if (std::string Root =
          pathOf(Request.Params.getString("rootUri").value_or(""));
      !Root.empty())
    Folder = std::move(Root);

  static constexpr int WholeText = 1;
  json::Array Languages{json::Object{{"language", "python"}},
                        json::Object{{"language", "cython"}}};
  json::Object Notebooks{
      {"notebookSelector",
       json::Array{json::Object{{"cells", std::move(Languages)}}}},
      {"save", true}};
  json::Object Capabilities{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", json::Object{{"openClose", true},
                                        {"change", WholeText},
                                        {"save", true}}},
      {"notebookDocumentSync", std::move(Notebooks)},
      {"hoverProvider", true},
      {"codeActionProvider",
       json::Object{
           {"codeActionKinds", json::Array{QuickFixKind, FixAllKind}}}}};
  Connection::reply(
      *Request.Id,
      json::Object{{"serverInfo", json::Object{{"name", "cujit-tidy"},
                                               {"version", version()}}},
                   {"capabilities", std::move(Capabilities)}});
}

void Server::onRequest(const Message &Request) {
  const StringRef Method = Request.Method;
  const json::Value &Id = *Request.Id;
  if (Now == Phase::ShutDown)
    return Connection::refuse(Id, ErrorCode::InvalidRequest,
                              "the server was shut down");
  if (Method == "initialize" && Now == Phase::Serving)
    return Connection::refuse(Id, ErrorCode::InvalidRequest,
                              "the server is initialized already");
  if (Method == "initialize")
    return initialize(Request);
  if (Now == Phase::Starting)
    return Connection::refuse(Id, ErrorCode::ServerNotInitialized,
                              "initialize must come first");
  if (Method == "textDocument/codeAction")
    return codeAction(Request);
  if (Method == "textDocument/hover")
    return hover(Request);
  if (Method != "shutdown")
    return Connection::refuse(Id, ErrorCode::MethodNotFound,
                              "there is no method '" + Method + "'");
  Now = Phase::ShutDown;
  refuseWaiting([](const Message &) { return true; },
                ErrorCode::RequestCancelled, "the server was shut down");
  for (const std::string &Path : llvm::make_first_range(Opened))
    Checks.close(Path);
  Connection::reply(Id, nullptr);
}

void Server::onNotification(const Message &Notice) {
  const StringRef Method = Notice.Method;
  const json::Object &Params = Notice.Params;
  if (Method == "textDocument/didOpen")
    openFile(Params);
  else if (Method == "textDocument/didChange")
    changeFile(Params);
  else if (Method == "notebookDocument/didOpen")
    openNotebook(Params);
  else if (Method == "notebookDocument/didChange")
    changeNotebook(Params);
  else if (Method.ends_with("Document/didClose"))
    close(uriIn(Params));
  else if (Method.ends_with("Document/didSave") ||
           Method == "workspace/didChangeWatchedFiles")
    Checks.refresh();
  else if (const json::Value *Id = Params.get("id");
           Id && Method == "$/cancelRequest")
    refuseWaiting([&](const Message &Request) { return Request.Id == *Id; },
                  ErrorCode::RequestCancelled, "the request was cancelled");
}

llvm::Expected<Ending> Server::run() {
  Connection Editor;
  do {
    while (const std::optional<Message> Next = Editor.next()) {
      if (Next->Method == "exit")
        return Now == Phase::ShutDown ? Ending::Orderly
                                      : Ending::WithoutShutdown;
      if (Next->Id)
        onRequest(*Next);
      else if (Now == Phase::Serving)
        onNotification(*Next);
    }
    Checks.workUntilReadable(STDIN_FILENO);
  } while (Editor.fill());
  if (Now != Phase::ShutDown)
    return llvm::createStringError("the editor left without a shutdown");
  return Ending::Orderly;
}

llvm::Expected<Ending> serve(audit::CheckerOptions &&Options) {
  Options.FindDatabase = true;
  auto Original = audit::Checker::create(Options);
  if (!Original)
    return Original.takeError();
  return Server(**Original, Options).run();
}

} // namespace cujit::lsp
