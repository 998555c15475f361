// Lists every retrieval in a module's text, so that none goes unmentioned
// because the analysis did not follow it.
#include "lib/api/NameParts.h"
#include "lib/python/Module.h"

using llvm::StringRef;

namespace cujit::python {

/// A name holds no `%s` or `{}`, so these are fields wherever they stand.
static std::string withHoles(StringRef Format) {
  std::string Pattern;
  while (!Format.empty()) {
    const char First = Format.front();
    const bool IsField = First == '%' || First == '{';
    Pattern += IsField ? '*' : First;
    if (First == '%')
      Format = Format.substr(Format.starts_with("%(") ? Format.find(')') : 0)
                   .substr(2);
    else
      Format = IsField ? Format.split('}').second : Format.drop_front();
  }
  return Pattern;
}

/// The text that \p Built gives, with `*` for each part that is not written.
static std::string patternOf(Ast Built, unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  Built = Built.withoutParentheses();
  const StringRef Operator = Built.field("operator").text();
  const Ast Callee = Built.field("function");
  if (Depth == Deepest)
    return "*";
  if (Operator == "+")
    return patternOf(Built.field("left"), Depth + 1) +
           patternOf(Built.field("right"), Depth + 1);
  if (Operator == "%")
    return patternOf(Built.field("left"), Depth + 1);
  if (Callee.is("attribute") && Callee.lastName() == "format")
    return patternOf(Callee.field("object"), Depth + 1);
  if (!Built.is("string"))
    return "*";
  std::string Pattern;
  for (const Ast Part : Built.children())
    if (Part.is("string_content"))
      Pattern += withHoles(Part.text());
    else if (Part.is("interpolation"))
      Pattern += '*';
  return Pattern;
}

void Module::listBuiltNames() {
  if (!Source.code().contains("getattr"))
    return;
  auto Add = [&](const std::string &Pattern, Ast Where) {
    if (api::retrievalFitting(Pattern))
      Result.BuiltNames.push_back({Pattern, span(Where)});
  };
  // The variables that give getattr a name, or a part of one.
  llvm::StringSet<> Holders;
  Source.root().walk([&](Ast Node) {
    if (!Node.is("call") || Node.field("function").text() != "getattr")
      return true;
    const Ast Name = Node.field("arguments").child(1);
    Name.walk([&](Ast Part) {
      if (Part.is("identifier"))
        Holders.insert(Part.text());
      return true;
    });
    Add(patternOf(Name), Name);
    return true;
  });
  if (Holders.empty())
    return;
  Source.root().walk([&](Ast Node) {
    if (Node.is("assignment") && Holders.contains(Node.field("left").text()))
      Add(patternOf(Node.field("right")), Node.field("right"));
    // As in `call("GetPTX", program, buffer)`.
    const auto Name = Node.is("argument_list") && Node.children().size() == 3
                          ? stringValue(Node.child(0))
                          : std::nullopt;
    const api::Function *Api = Name ? api::findFunction(*Name) : nullptr;
    if (Api && Api->Does == api::Action::Retrieve)
      Result.BuiltNames.push_back({*Name, span(Node.child(0))});
    else if (Name && StringRef(*Name).starts_with("Get"))
      Add("*" + *Name, Node.child(0));
    return true;
  });
}

/// The parts of \p Node that it hands on, rather than calls, sets or looks
/// into.
static llvm::SmallVector<Ast, 4> valuesIn(Ast Node) {
  if (Node.is("call"))
    return Node.field("function").text() == "hasattr"
               ? llvm::SmallVector<Ast, 4>()
               : argumentsOf(Node);
  if (Node.is("attribute") || Node.is("argument_list") ||
      Node.is("dotted_name") || Node.is("aliased_import"))
    return {};
  if (Node.is("assignment"))
    return {Node.field("right")};
  if (Node.is("pair"))
    return {Node.field("value")};
  return Node.children();
}

/// What is bound or exported under its own name is found where it is called.
static bool keepsName(Ast Target) {
  const std::string Name =
      stringValue(Target.field("subscript")).value_or(Target.lastName().str());
  return Name == "__all__" || api::findFunction(StringRef(Name).ltrim('_'));
}

void Module::listBareNames() {
  // Elsewhere, a table of such strings is data, as in a porting tool.
  const bool LooksUp = UsesCtypes || !PlainLibraries.empty() ||
                       Source.code().contains("getattr");
  Source.root().walk([&](Ast Node) {
    if (Node.is("assignment") && keepsName(Node.field("left")))
      return false;
    const bool TakesName = LooksUp || Node.is("call") || Node.is("subscript");
    for (const Ast Part : valuesIn(Node)) {
      const api::Function *Api = nullptr;
      if (Part.is("string") && TakesName)
        Api = api::findFunction(stringValue(Part).value_or(""));
      else if (Part.is("attribute") ||
               (Part.is("identifier") && isImported(Part.text())))
        Api = apiNamedBy(Part, std::nullopt).Api;
      if (Api && Api->Does == api::Action::Retrieve &&
          llvm::none_of(Result.Mentions, [&](const ir::Mention &Listed) {
            return Listed.Api == Api;
          }))
        Result.Mentions.push_back({Api, span(Part), {}, /*IsNameOnly=*/true});
    }
    return true;
  });
}

void Module::listRetrievals() {
  auto Add = [&](const api::Function *Api, Ast Name, ir::Span PassedIn = {}) {
    if (Api && Api->Does == api::Action::Retrieve)
      Result.Mentions.push_back(
          {Api, span(Name.is("attribute") ? Name.field("attribute") : Name),
           PassedIn});
  };
  auto AddValues = [&](Ast List, ir::Span PassedIn) {
    for (const Ast Part : List.children())
      if (Part.is("attribute"))
        Add(apiNamedBy(Part, std::nullopt).Api, Part, PassedIn);
  };
  Source.root().walk([&](Ast Node) {
    if (Node.is("call"))
      Add(apiNamedBy(Node.field("function"), argumentsOf(Node).size()).Api,
          Node.field("function"));
    if (Node.is("ERROR"))
      for (const Ast Part : Node.children())
        if (Source.code().substr(Part.end()).starts_with("("))
          Add(api::findFunction(Part.lastName()), Part);
    // From a table or a wrapper, it is called where no name shows it.
    if (Node.is("tuple") || Node.is("list") || Node.is("pair"))
      AddValues(Node, {});
    if (Node.is("call"))
      AddValues(Node.field("arguments"), span(Node));
    return true;
  });
}

} // namespace cujit::python
