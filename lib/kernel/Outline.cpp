#include "lib/kernel/Outline.h"

namespace cujit::kernel {

static bool opens(const Token &Each) { return Each.isAny({"(", "[", "{"}); }
static bool closes(const Token &Each) { return Each.isAny({")", "]", "}"}); }

size_t closerOf(Tokens All, size_t Open) {
  const bool IsAngle = All[Open].is("<");
  // A body may hold anything, so only its braces count.
  const bool IsBrace = All[Open].is("{");
  int Depth = 0;
  int Angles = 0;
  for (size_t I = Open; I < All.size(); ++I) {
    const Token &Each = All[I];
    if (Each.Is != Token::Other)
      continue;
    Depth += IsBrace ? Each.is("{") - Each.is("}") : opens(Each) - closes(Each);
    if (Depth < 0 || (!IsBrace && Each.is(";")))
      break;
    if (IsAngle && Depth == 0)
      Angles +=
          Each.is("<") - Each.is(">") - 2 * Each.is(">>") - 3 * Each.is(">>>");
    if (Depth == 0 && Angles <= 0)
      return I;
  }
  return All.size();
}

std::vector<Tokens> splitAtCommas(Tokens List) {
  std::vector<Tokens> Result;
  size_t Begin = 0;
  for (size_t I = 0; I < List.size(); ++I) {
    if (List[I].is(",")) {
      Result.push_back(List.slice(Begin, I - Begin));
      Begin = I + 1;
    } else if (opens(List[I]) ||
               (List[I].is("<") && I > 0 && List[I - 1].Is != Token::Other)) {
      if (const size_t End = closerOf(List, I); End < List.size())
        I = End;
    }
  }
  if (!List.empty())
    Result.push_back(List.drop_front(Begin));
  return Result;
}

/// The parentheses after it hold no parameters.
static bool takesOperand(const Token &Each) {
  return Each.isAny({"__attribute__", "__launch_bounds__", "__declspec",
                     "alignas", "decltype", "noexcept", "throw", "requires"});
}

static bool isSpecifier(const Token &Each) {
  return takesOperand(Each) || Each.isAny({"__global__", "void", "inline",
                                           "extern", "auto", "->", "::"});
}

namespace {

class Outliner {
public:
  Outliner(const Preprocessed &Code, bool HasCLinkage)
      : All(Code.All), Open{{{}, HasCLinkage}} {
    Result.Gaps = Code.Gaps;
  }

  Outline run();

private:
  struct Block {
    Namespaces Scope;
    bool HasCLinkage = false;
  };

  const Token &peek(size_t Ahead = 0) const {
    static const Token End{";"};
    return Next + Ahead < All.size() ? All[Next + Ahead] : End;
  }
  void addGap(std::string What) {
    Result.Gaps.push_back({Next, std::move(What)});
  }
  void addUnread() { addGap("text that could not be parsed"); }
  void addUnknown(const Token &Word) {
    addGap(Word.isHole() ? "a part of the source that is not known"
                         : "'" + Word.Spelling + "', which is not defined");
  }
  bool enterBlock();
  bool skipUnknown();
  void readDeclaration();
  void readKernel(Tokens Head, bool IsDefined);

  Tokens All;
  size_t Next = 0;
  std::vector<Block> Open;
  Outline Result;
};

} // namespace

bool Outliner::enterBlock() {
  constexpr size_t MostDepth = 32;
  Block Inner = Open.back();
  size_t Length = 0;
  if (peek().is("extern") && peek(2).is("{")) {
    Inner.HasCLinkage = peek(1).is("\"C\"");
    if (!Inner.HasCLinkage && !peek(1).is("\"C++\""))
      addUnread();
    Length = 2;
  } else {
    Length = peek().is("inline");
    if (!peek(Length++).is("namespace"))
      return false;
    if (peek(Length).is("{"))
      Inner.Scope.emplace_back();
    for (; peek(Length).Is == Token::Name || peek(Length).is("::"); ++Length)
      if (peek(Length).Is == Token::Name)
        Inner.Scope.push_back(peek(Length).Spelling);
  }
  if (!peek(Length).is("{") || Inner.Scope.size() > MostDepth)
    return false;
  Next += Length + 1;
  Open.push_back(std::move(Inner));
  return true;
}

/// A hole, or what can only be a macro that is not defined.
bool Outliner::skipUnknown() {
  const Token &First = peek();
  if (First.Is != Token::Name || First.is("__global__") || takesOperand(First))
    return false;
  const bool IsCall = peek(1).is("(");
  if (!IsCall && !First.isHole() && !peek(1).isHole() &&
      !peek(1).isAny({"extern", "namespace", "typedef", "template", "struct",
                      "class", "enum", "using", "void", "__global__", ";",
                      "}"}))
    return false;
  addUnknown(First);
  Next = IsCall ? closerOf(All, Next + 1) + 1 : Next + 1;
  return true;
}

void Outliner::readDeclaration() {
  const size_t Begin = Next;
  bool IsKernel = false;
  bool IsFunction = false;
  bool HasValue = false;
  bool MayNameType = false;
  bool IsConstant = false;
  bool IsArray = false;
  for (; !peek().isAny({";", "}"}); ++Next) {
    const Token &Each = peek();
    if (Each.is("{") &&
        (IsKernel || Next == Begin || (IsFunction && !HasValue)))
      break;
    IsKernel |= Each.is("__global__");
    IsFunction |= Each.is("operator") ||
                  (Each.is("(") && !HasValue &&
                   (Next == Begin || !takesOperand(All[Next - 1])));
    HasValue |= Each.is("=") && !IsFunction;
    MayNameType |= Each.isAny(
        {"typedef", "using", "struct", "class", "union", "enum", "namespace"});
    IsConstant |= Each.isAny({"const", "constexpr"});
    IsArray |= Each.is("[");
    if (Each.is("__attribute__") && peek(3).Spelling.find("global") <= 2)
      addUnread();
    // It stands where `__global__` could.
    if (Each.Is == Token::Name && !isSpecifier(Each) && Next > Begin &&
        (peek(1).is("void") || All[Next - 1].is("\"C\"") ||
         (Each.is("$") && peek(2).is("("))))
      addUnknown(Each);
    if (Each.is("__tile_global__") || Each.is("asm"))
      addUnread();
    if (opens(Each) ||
        (Each.is("<") && Next > 0 && All[Next - 1].is("template")))
      Next = closerOf(All, Next);
  }
  if (Next >= All.size() || peek().is("}")) {
    addUnread();
    return;
  }
  const Tokens Head = All.slice(Begin, Next - Begin);
  const bool HasBody = peek().is("{");
  if (IsKernel)
    readKernel(Head, HasBody);
  else if (!HasBody && (MayNameType || (IsConstant && HasValue && !IsArray)))
    Result.Declarations.push_back({Open.back().Scope, Head});
  if (HasBody) {
    const size_t End = closerOf(All, Next);
    Result.Bodies.emplace_back(Next, End);
    if (End == All.size())
      addUnread();
    Next = End;
  }
  ++Next;
}

void Outliner::readKernel(Tokens Head, bool IsDefined) {
  Kernel Read{Open.back().Scope};
  Read.HasCLinkage = Open.back().HasCLinkage;
  Read.IsDefined = IsDefined;
  std::vector<const Token *> Words;
  for (size_t I = 0; I < Head.size(); ++I) {
    const Token &Each = Head[I];
    const bool IsCalled = I + 1 < Head.size() && Head[I + 1].is("(");
    if (Each.is("template")) {
      // An instantiation or a specialization has its template's parameters.
      if (I + 2 >= Head.size() || !Head[I + 1].is("<") || Head[I + 2].is(">"))
        return;
      const size_t End = std::min(closerOf(Head, I + 1), Head.size() - 1);
      Read.TemplateHead = Head.slice(I, End + 1 - I);
      I = End;
    } else if (Each.isAny({"\"C\"", "\"C++\""})) {
      Read.HasCLinkage = Each.is("\"C\"");
    } else if (Each.is("static")) {
      Read.IsStatic = true;
    } else if (Each.is("[")) {
      I = closerOf(Head, I);
    } else if (IsCalled && Each.Is != Token::Other) {
      const size_t End = closerOf(Head, I + 1);
      if (End == Head.size())
        return addUnread();
      const Tokens Group = Head.slice(I + 1, End - I);
      if (Each.is("__launch_bounds__") && Group.size() > 2) {
        Read.MostThreads = splitAtCommas(Group.drop_front().drop_back())[0];
      } else if (!takesOperand(Each)) {
        Words.push_back(Read.Name = &Each);
        Read.Parameters = Group;
      }
      I = End;
    } else if (I + 1 < Head.size() && Head[I + 1].is("::") &&
               Each.Is == Token::Name) {
      Read.Scope.push_back(Each.Spelling);
    } else if (Each.is("=") || Each.is(",")) {
      return addUnread();
    } else if (!isSpecifier(Each)) {
      Words.push_back(&Each);
    }
  }
  if (!Read.Name || Read.Name->Is != Token::Name)
    return addUnread();
  for (const Token *Word : Words)
    if (Word != Read.Name)
      addUnknown(*Word);
  for (const Kernel &Earlier : Result.Kernels)
    if (!Earlier.IsDefined && Earlier.Name->is(Read.Name->Spelling) &&
        Earlier.Scope == Read.Scope && !Read.isTemplate()) {
      Read.HasCLinkage |= Earlier.HasCLinkage;
      Read.IsStatic |= Earlier.IsStatic;
    }
  Result.Kernels.push_back(std::move(Read));
}

Outline Outliner::run() {
  while (Next < All.size()) {
    if (peek().is(";")) {
      ++Next;
    } else if (peek().is("}")) {
      if (Open.size() > 1)
        Open.pop_back();
      else
        addUnread();
      ++Next;
    } else if (!enterBlock() && !skipUnknown()) {
      readDeclaration();
    }
  }
  if (Open.size() > 1 || Next > All.size())
    addUnread();
  return std::move(Result);
}

Outline outline(const Preprocessed &Code, bool HasCLinkage) {
  return Outliner(Code, HasCLinkage).run();
}

} // namespace cujit::kernel
