#include "lib/fix/Spelling.h"
#include "lib/fix/Editor.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace cujit::fix {

static bool wrapInCall(Editor &E, const Node &Last, const std::string &Start) {
  const size_t Open = Start.find('(') + 1;
  const std::string Break =
      E.hasRoom(Last.Begin, Start.size() + 1)
          ? ""
          : (E.newline() + E.indentAt(Last.Begin) + "    ").str();
  return E.surround(Last, Start.substr(0, Open) + Break + Start.substr(Open),
                    ")");
}

namespace {
class CSpelling : public Spelling {
public:
  std::string statement(const Twine &Code) const override {
    return (Code + ";").str();
  }
  std::string ifHead(const Twine &Condition) const override {
    return ("if (" + Condition + ")").str();
  }
  std::string dropLast(StringRef Container) const override {
    return (Container + ".pop_back();").str();
  }
  std::string lengthOf(const Node &Container) const override {
    return Container.Holds == Type::Vector || Container.Holds == Type::String
               ? (Container.text() + ".size()").str()
               : "";
  }
  bool raiseTo(Editor &E, const Node &Length, StringRef Size) const override {
    if (!isPure(Length) || Length.text().contains('\n'))
      return E.refuse(quoted(Length) + " cannot be computed twice");
    const bool IsPlain = Length.Children.empty() || Length.FromMacro;
    const std::string Old =
        (Length.Constant ? "" : "(size_t)") +
        (IsPlain ? Length.text().str() : ("(" + Length.text() + ")").str());
    const std::string Choice =
        (Size + " > " + Old + " ? " + Size + " : " + Old).str();
    return E.replace(Length, Length.Parent->Is == Node::Binary
                                 ? "(" + Choice + ")"
                                 : Choice);
  }
};

class CxxSpelling final : public CSpelling {
public:
  bool raiseTo(Editor &E, const Node &Length, StringRef Size) const override {
    // std::max takes references, and a static member may have no definition.
    if (Length.Identity && !declarationOf(Length))
      return CSpelling::raiseTo(E, Length, Size);
    include(E, "algorithm", Length);
    return wrapInCall(E, Length, ("std::max<size_t>(" + Size + ", ").str());
  }
};

class PythonSpelling final : public Spelling {
public:
  std::string statement(const Twine &Code) const override { return Code.str(); }
  std::string ifHead(const Twine &Condition) const override {
    return ("if " + Condition).str();
  }
  std::string dropLast(StringRef Container) const override {
    return ("del " + Container + "[-1]").str();
  }
  std::string lengthOf(const Node &Container) const override {
    return Container.Holds == Type::Unknown
               ? ("len(" + Container.text() + ")").str()
               : "";
  }
  bool raiseTo(Editor &E, const Node &Length, StringRef Size) const override {
    return meansBuiltin(E, "max", Length) &&
           wrapInCall(E, Length, ("max(" + Size + ", ").str());
  }
};
} // namespace

const Spelling &spellingOf(Edition Language) {
  static const CSpelling C;
  static const CxxSpelling Cxx;
  static const PythonSpelling Python;
  if (Language >= Edition::Python)
    return Python;
  return Language == Edition::C ? static_cast<const Spelling &>(C) : Cxx;
}

void include(Editor &E, StringRef Header, const Node &User) {
  const Outline &File = E.file();
  const std::string Bracketed = ("<" + Header + ">").str();
  // It goes after the last #include that the user's #if arm sees at file scope.
  unsigned Place = File.Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  int Rank = 0;
  int OpenBraces = 0;
  for (StringRef Line : llvm::split(File.Text.take_front(User.Begin), '\n')) {
    const auto Next = static_cast<unsigned>(Line.end() - File.Text.begin() + 1);
    const Range Here{static_cast<unsigned>(Next - 1 - Line.size()), Next - 1};
    if (llvm::any_of(File.Comments,
                     [&](const Range &R) { return R.covers(Here); }))
      continue;
    Line = Line.ltrim();
    if (!Line.consume_front("#")) {
      OpenBraces += static_cast<int>(Line.count('{') - Line.count('}'));
      continue;
    }
    if (!Line.ltrim().starts_with("include") || OpenBraces > 0 ||
        !File.armOf(Here).covers(User))
      continue;
    if (Line.contains(Bracketed))
      return;
    // Beside other standard headers, and in order among them, if it can be.
    const StringRef Name = Line.split('<').second.split('>').first;
    int Own = !Name.empty() && Name.contains('.') == Header.contains('.');
    Own += Own && Name < Header;
    if (Own > Rank || (Own == Rank && Own != 1))
      Place = Own == 1 ? Here.Begin : Next;
    Rank = std::max(Rank, Own);
  }
  const Change Added{{Place, Place},
                     ("#include " + Bracketed + E.newline()).str()};
  if (!llvm::is_contained(E.Changes, Added))
    E.Changes.push_back(Added);
}

/// The places where the scopes around \p User bind \p Name.
static std::vector<const Node *> bindingsOf(StringRef Name, const Node &User) {
  return User.In->root().findAll([&](const Node &N) {
    if (N.Name != Name || N.Is == Node::Member || N.Is == Node::Text ||
        !N.Identity || !isDefinition(N))
      return false;
    return !N.IsLocal || N.Parent->function()->contains(User);
  });
}

bool meansBuiltin(Editor &E, StringRef Name, const Node &User) {
  // NumPy and its like export max, but no module exports bytes or len.
  const bool MayBeImported =
      Name == "max" && llvm::any_of(bindingsOf("*", User), [](const Node *N) {
        return N->Library != "ctypes.*";
      });
  return (bindingsOf(Name, User).empty() && !MayBeImported) ||
         E.refuse("'" + Name + "' may not be Python's own here");
}

std::optional<std::string> imported(Editor &E, StringRef Module, StringRef Name,
                                    const Node &User) {
  const std::string Dotted = (Module + "." + Name).str();
  const Node *Sibling = nullptr;
  for (const Node *Each : E.file().root().findAll([&](const Node &N) {
         return N.Is == Node::Import && N.function()->contains(User);
       })) {
    if (Each->Name != "*" && bindingsOf(Each->Name, User).size() > 1 &&
        llvm::any_of(bindingsOf(Each->Name, User),
                     [](const Node *N) { return N->Is != Node::Import; }))
      continue;
    if (Each->Library == Module)
      return Each->Name + "." + Name.str();
    if (Each->Library == Dotted)
      return Each->Name;
    if (StringRef(Each->Library).rsplit('.').first == Module)
      Sibling = Each;
  }
  if (!Sibling || !bindingsOf(Name, User).empty()) {
    E.refuse("'" + Dotted + "' is not imported here");
    return std::nullopt;
  }
  const Node &Statement = *Sibling->Parent;
  if (Sibling->Name == "*" || llvm::any_of(E.Changes, [&](const Change &Each) {
        return Each.Begin >= Statement.Begin &&
               Each.Begin <= E.endOfLine(Statement.End) &&
               StringRef(Each.Text).ends_with(Name);
      }))
    return Name.str();
  if (E.startsLine(*Sibling))
    E.insert(Sibling->End,
             "," + E.newline() + E.indentAt(Sibling->Begin) + Name);
  else if (E.hasRoom(Sibling->End, Name.size() + 2))
    E.insert(Sibling->End, ", " + Name);
  else if (!E.insertAfter(Statement,
                          {("from " + Module + " import " + Name).str()}))
    return std::nullopt;
  return Name.str();
}

} // namespace cujit::fix
