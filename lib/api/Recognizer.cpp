#include "lib/api/Recognizer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::api {

static llvm::Expected<Wrapper> parseTarget(StringRef Entry, StringRef Text) {
  auto Fail = [&](const llvm::Twine &Why) {
    return llvm::createStringError("wrapper '" + Entry + "': " + Why);
  };
  auto [Name, Positions] = Text.split('(');
  Wrapper Result{findFunction(Name.trim()), {}};
  if (!Result.Target)
    return Fail("'" + Name.trim() + "' is not a known API function");
  if (!Text.contains('('))
    return Result;
  if (!Positions.consume_back(")"))
    return Fail("missing ')'");
  for (const StringRef Item : llvm::split(Positions, ',')) {
    unsigned Position = 0;
    if (Item.trim().getAsInteger(10, Position) || Position == 0)
      return Fail("'" + Item.trim() + "' is not a position counted from 1");
    Result.Positions.push_back(Position - 1);
  }
  if (Result.Positions.size() != Result.Target->Parameters.size())
    return Fail(Result.Target->Name + " takes " +
                llvm::Twine(Result.Target->Parameters.size()) + " arguments");
  return Result;
}

llvm::Expected<Recognizer> Recognizer::withWrappers(StringRef Option) {
  Recognizer Result;
  for (StringRef Entry : llvm::split(Option, ';')) {
    Entry = Entry.trim();
    if (Entry.empty())
      continue;
    auto [Name, Target] = Entry.split('=');
    if (Name.trim().empty() || Target.trim().empty())
      return llvm::createStringError("wrapper '" + Entry +
                                     "': expected name=apiFunction");
    llvm::Expected<Wrapper> Parsed = parseTarget(Entry, Target.trim());
    if (!Parsed)
      return Parsed.takeError();
    Result.Wrappers[Name.trim().ltrim(':').str()] = std::move(*Parsed);
  }
  return Result;
}

const Wrapper *Recognizer::findWrapper(StringRef QualifiedName) const {
  while (!Wrappers.empty() && !QualifiedName.empty()) {
    if (auto Found = Wrappers.find(QualifiedName); Found != Wrappers.end())
      return &Found->second;
    QualifiedName = QualifiedName.substr(QualifiedName.find_first_of(":."))
                        .ltrim(":.");
  }
  return nullptr;
}

bool Recognizer::isMentionedIn(StringRef Text) const {
  for (const Function &Entry : functions())
    if (Entry.Does != Action::Inspect && Text.contains(Entry.Name))
      return true;
  for (const LibraryInfo &Lib : libraries())
    if (!Lib.SnakeModule.empty() && Text.contains(Lib.SnakeModule) &&
        Text.contains("bindings"))
      return true;
  return llvm::any_of(Wrappers, [&](const auto &Entry) {
    const StringRef Name = Entry.first;
    return Text.contains(Name.substr(Name.find_last_of(":.") + 1));
  });
}

} // namespace cujit::api
