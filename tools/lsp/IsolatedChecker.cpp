#include "tools/lsp/IsolatedChecker.h"
#include "tools/audit/Wire.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::lsp {

std::string IsolatedChecker::answer(StringRef Request) {
  auto [Path, Text] = Request.drop_front().split('\0');
  switch (static_cast<Verb>(Request.front())) {
  case Verb::Check:
    return audit::encode(Original.checkBuffer(Path, Text));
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
  if (!Reply)
    Child.reset();
  return Reply;
}

Report IsolatedChecker::checkBuffer(StringRef Path, StringRef Text) {
  llvm::Expected<std::string> Reply = ask(Verb::Check, Path, Text);
  if (Reply)
    return audit::decode(*Reply);
  Report Failed;
  Failed.Errors.push_back(
      {Path.str(), "not checked: " + llvm::toString(Reply.takeError())});
  return Failed;
}

// These two only drop state, and a child that fails takes its state with it.

void IsolatedChecker::closeBuffer(StringRef Path) {
  if (Child)
    llvm::consumeError(ask(Verb::Close, Path).takeError());
}

void IsolatedChecker::refresh() {
  Original.refresh();
  if (Child)
    llvm::consumeError(ask(Verb::Refresh).takeError());
}

} // namespace cujit::lsp
