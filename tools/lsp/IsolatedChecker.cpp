#include "tools/lsp/IsolatedChecker.h"
#include "tools/audit/Wire.h"
#include "llvm/ADT/StringExtras.h"
#include <utility>

using llvm::StringRef;

namespace cujit::lsp {

std::string IsolatedChecker::answer(StringRef Request) {
  auto [Path, Text] = Request.drop_front().split('\0');
  switch (static_cast<Verb>(Request.front())) {
  case Verb::Set:
    Original.setBuffer(Path, Text);
    break;
  case Verb::Check:
    return audit::encode(Original.checkBuffer(Path));
  case Verb::Close:
    Original.closeBuffer(Path);
    break;
  case Verb::Refresh:
    Original.refresh();
    break;
  }
  return "";
}

llvm::Expected<std::string> IsolatedChecker::ask(Verb What, StringRef Path,
                                                 StringRef Text) {
  if (!Child) {
    auto Answer = [this](StringRef Request) { return answer(Request); };
    if (llvm::Error Failure = audit::Worker::start(Answer).moveInto(Child))
      return Failure;
  }
  Child->send(static_cast<char>(What) + llvm::join_items('\0', Path, Text),
              Limit);
  llvm::Expected<std::string> Reply = Child->receive();
  if (!Reply) {
    Child.reset();
    Unsent.clear();
  }
  return Reply;
}

void IsolatedChecker::setBuffer(StringRef Path, StringRef Text) {
  Original.setBuffer(Path, Text);
  if (Child)
    Unsent[Path] = Text.str();
}

llvm::Error IsolatedChecker::sendEdits() {
  for (const auto &[Path, Text] : std::exchange(Unsent, {}))
    if (llvm::Error Failure = ask(Verb::Set, Path, Text).takeError())
      return Failure;
  return llvm::Error::success();
}

Report IsolatedChecker::checkBuffer(StringRef Path) {
  llvm::Error Failure = sendEdits();
  llvm::Expected<std::string> Reply =
      Failure ? std::move(Failure) : ask(Verb::Check, Path);
  if (Reply)
    return audit::decode(*Reply);
  Report Failed;
  Failed.Errors.push_back(
      {Path.str(), "not checked: " + llvm::toString(Reply.takeError())});
  return Failed;
}

// These two only drop state, and a child that fails takes its state with it.

void IsolatedChecker::closeBuffer(StringRef Path) {
  Original.closeBuffer(Path);
  Unsent.erase(Path);
  if (Child)
    llvm::consumeError(ask(Verb::Close, Path).takeError());
}

void IsolatedChecker::refresh() {
  Original.refresh();
  if (Child)
    llvm::consumeError(ask(Verb::Refresh).takeError());
}

} // namespace cujit::lsp
