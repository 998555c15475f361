#include "lib/kernel/Lookup.h"
#include "llvm/Demangle/Demangle.h"

using llvm::StringRef;

namespace cujit::kernel {

using Kernels = std::vector<const Kernel *>;

/// Whether holes can be filled to make them equal, judging by their ends.
static bool mayBeEqual(StringRef A, StringRef B) {
  if (!hasHole(A) && !hasHole(B))
    return A == B;
  const auto Fits = [](StringRef Holed, StringRef Other) {
    const StringRef Start = Holed.split('$').first;
    const StringRef End = Holed.rsplit('$').second;
    return (Other.starts_with(Start) ||
            (hasHole(Other) && Start.starts_with(Other.split('$').first))) &&
           (Other.ends_with(End) ||
            (hasHole(Other) && End.ends_with(Other.rsplit('$').second)));
  };
  return hasHole(A) ? Fits(A, B) : Fits(B, A);
}

static std::string withoutSpaces(StringRef Text) {
  std::string Result = Text.str();
  llvm::erase_if(Result, llvm::isSpace);
  return Result;
}

static std::string qualifiedName(const Kernel &Of) {
  std::string Result;
  for (const std::string &Name : Of.Scope)
    if (!Name.empty())
      Result += Name + "::";
  return Result + Of.Name->Spelling;
}

/// Empty if none is within \p Most edits.
static std::string nearest(StringRef Name, llvm::ArrayRef<std::string> Among,
                           size_t Most) {
  std::string Result;
  for (const std::string &Each : Among)
    if (const unsigned Distance =
            StringRef(withoutSpaces(Name))
                .edit_distance_insensitive(withoutSpaces(Each));
        Distance <= Most && !hasHole(Each) &&
        (Result.empty() || Distance < Most)) {
      Most = Distance;
      Result = Each;
    }
  return Result;
}

namespace {

/// `&ns::k<float>`, taken apart.
struct Expression {
  explicit Expression(StringRef Text) {
    Text = Text.trim();
    Text.consume_front("&");
    const size_t Open = std::min(Text.find('<'), Text.size());
    Qualified = withoutSpaces(Text.take_front(Open));
    if (StringRef(Qualified).starts_with("::"))
      Qualified.erase(0, 2);
    HasArguments = Open < Text.size();
    const auto IsPlain = [](char C) {
      return isWordCharacter(C) || StringRef("<>(),:*&+-/. ").contains(C);
    };
    if (Text.size() < 1000 && llvm::all_of(Text, IsPlain) &&
        !Text.contains("/*") && !Text.contains("//"))
      Arguments = HasArguments ? Text.drop_front(Open) : "<>";
  }
  StringRef name() const {
    return StringRef(Qualified).substr(Qualified.rfind(':') + 1);
  }

  std::string Qualified;
  std::string Arguments;
  bool HasArguments = false;
};

class Finder {
public:
  Finder(const Source &From, const Variant &In, Prober &Types)
      : From(From), In(In), Types(Types) {}

  Resolution byName(StringRef Name, NamedBy How);

private:
  template <typename Predicate> Kernels kernelsThat(Predicate Holds) const {
    Kernels Result;
    for (const Kernel &Each : In.Declared.Kernels)
      if (Each.IsDefined && Holds(Each))
        Result.push_back(&Each);
    return Result;
  }
  Resolution::Kind linkageOf(const Kernel &Of) const;
  std::string otherOrigin() const;
  Resolution describe(Resolution::Kind Is, const Kernels &Meant,
                      StringRef Arguments = "");
  Resolution unlessSupplied(Resolution Failure, StringRef Name) const;
  Resolution missing(StringRef Name) const;
  Resolution byPattern(StringRef Name, StringRef Arguments);
  Resolution bySymbol(StringRef Name);
  Resolution byMangledName(StringRef Name);
  Resolution byExpression(StringRef Text);
  Resolution notAdded(StringRef Name, llvm::ArrayRef<std::string> Added);

  const Source &From;
  const Variant &In;
  Prober &Types;
};

} // namespace

/// What a lookup by its plain name comes to.
Resolution::Kind Finder::linkageOf(const Kernel &Of) const {
  if (Of.isTemplate())
    return Resolution::Template;
  const bool IsAnonymous = llvm::is_contained(Of.Scope, "");
  // HIP's rules for these are not known.
  if (From.ReadBy == Compiler::Hiprtc && (Of.IsStatic || IsAnonymous))
    return Resolution::Unknown;
  if (Of.IsStatic || (IsAnonymous && From.ReadBy == Compiler::Nvrtc))
    return Resolution::Static;
  return Of.HasCLinkage ? Resolution::Found : Resolution::Mangled;
}

/// Where else a kernel may come from; empty if from nowhere.
std::string Finder::otherOrigin() const {
  if (!In.Declared.Gaps.empty())
    return In.Declared.Gaps.front().What;
  return From.HasOtherInputs ? "other code that the source is linked with" : "";
}

Resolution Finder::describe(Resolution::Kind Is, const Kernels &Meant,
                            StringRef Arguments) {
  constexpr size_t MostOverloads = 32;
  if (Meant.size() > MostOverloads)
    return unknownBecause("too many kernels have this name");
  Resolution Result{Is};
  for (const Kernel *Each : Meant) {
    Signature Read = signatureOf(From, In, *Each, Arguments, Types);
    if (Result.Kernel)
      keepCommon(*Result.Kernel, Read, "it has overloads");
    else
      Result.Kernel = std::move(Read);
  }
  return Result;
}

Resolution Finder::unlessSupplied(Resolution Failure, StringRef Name) const {
  std::string Origin = otherOrigin();
  const bool HasAllOptions = predefinedFor(From).IsComplete;
  for (const Kernel &Each : In.Declared.Kernels) {
    const StringRef Own = Each.Name->Spelling;
    if (!Origin.empty())
      break;
    if (hasHole(Own) && mayBeEqual(Own, Name))
      Origin = "a kernel whose name is not known";
    else if (!Each.IsDefined && Own == Name && Each.HasCLinkage)
      Origin = "a definition that is out of view";
    // An option can rename a kernel, but is unlikely to behind a near miss.
    else if (!HasAllOptions && Failure.Is == Resolution::NoSuchKernel &&
             (Failure.Nearest.empty() || Own.upper() == Own))
      Origin = "a macro in options that are not known";
  }
  if (!Origin.empty()) {
    Failure.Is = Resolution::Unknown;
    Failure.Nearest.clear();
    Failure.WhyUnknown = "the name may come from " + Origin;
  }
  return Failure;
}

Resolution Finder::missing(StringRef Name) const {
  const Expression Parts(Name);
  std::vector<std::string> Names;
  for (const Kernel &Each : In.Declared.Kernels)
    if (Each.IsDefined)
      Names.push_back(Each.Name->Spelling);
  Resolution Result{Resolution::NoSuchKernel};
  Result.Nearest = nearest(Parts.name(), Names,
                           std::max<size_t>(2, Parts.name().size() / 2));
  // A prefix or a suffix may have been added or forgotten.
  for (const StringRef Each : Names)
    if (Result.Nearest.empty() && !hasHole(Each) &&
        std::min(Each.size(), Name.size()) > 2 &&
        (Each.contains_insensitive(Name) || Name.contains_insensitive(Each)))
      Result.Nearest = Each;
  return unlessSupplied(std::move(Result), Name);
}

/// With a hole in either name, a lookup that works finds the one that fits.
Resolution Finder::byPattern(StringRef Name, StringRef Arguments) {
  Kernels Meant = kernelsThat([&](const Kernel &Each) {
    return Each.Name->is(Name) && !Name.trim('$').empty();
  });
  if (Meant.empty() && otherOrigin().empty())
    Meant = kernelsThat([&](const Kernel &Each) {
      return mayBeEqual(Each.Name->Spelling, Name);
    });
  if (!Meant.empty() && llvm::all_of(Meant, [&](const Kernel *Each) {
        return Each->Name->is(Meant[0]->Name->Spelling);
      }))
    return describe(Resolution::Found, Meant, Arguments);
  return unknownBecause("the kernel's name is not known");
}

Resolution Finder::bySymbol(StringRef Name) {
  const Expression Parts(Name);
  if (hasHole(Name))
    return byPattern(Parts.name(), Parts.HasArguments ? Parts.Arguments : "");
  const Kernels Named =
      kernelsThat([&](const Kernel &Each) { return Each.Name->is(Name); });
  Kernels Visible = Named;
  llvm::erase_if(Visible, [&](const Kernel *Each) {
    return linkageOf(*Each) != Resolution::Found;
  });
  if (!Visible.empty())
    return describe(Resolution::Found, Visible);
  if (Name.starts_with("_Z"))
    return byMangledName(Name);

  const Kernels Meant = kernelsThat([&](const Kernel &Each) {
    return Each.Name->is(Parts.name()) &&
           (Each.Name->is(Name) || linkageOf(Each) != Resolution::Found);
  });
  if (Meant.empty()) {
    Resolution Guess = byPattern(Name, "");
    return Guess.Is == Resolution::Found ? Guess : missing(Name);
  }
  Resolution Result = describe(linkageOf(*Meant[0]), {Meant[0]});
  if (Result.Is == Resolution::Unknown) {
    Result.WhyUnknown = "HIP may hide a kernel with internal linkage";
    return Result;
  }
  return unlessSupplied(std::move(Result), Name);
}

static std::string take(char *Demangled) {
  std::string Result = Demangled ? Demangled : "";
  std::free(Demangled);
  return Result;
}

Resolution Finder::byMangledName(StringRef Name) {
  constexpr size_t MostCharacters = 300;
  const std::string Terminated = Name.str();
  llvm::ItaniumPartialDemangler Demangler;
  if (Name.size() > MostCharacters ||
      Demangler.partialDemangle(Terminated.c_str()) || !Demangler.isFunction())
    return unknownBecause("the mangled name could not be read");
  const Expression Parts(take(Demangler.getFunctionName(nullptr, nullptr)));
  const std::string List =
      take(Demangler.getFunctionParameters(nullptr, nullptr));
  size_t Count = List != "()";
  int Depth = 0;
  for (const char C : List) {
    Depth += (C == '(' || C == '<') - (C == ')' || C == '>');
    Count += C == ',' && Depth == 1;
  }

  const Kernels Meant = kernelsThat([&](const Kernel &Each) {
    const Tokens Own = Each.Parameters.drop_front().drop_back();
    const bool IsVoid = Own.size() == 1 && Own[0].is("void");
    return qualifiedName(Each) == Parts.Qualified && !Each.HasCLinkage &&
           Each.isTemplate() == Parts.HasArguments &&
           (IsVoid ? 0 : splitAtCommas(Own).size()) == Count;
  });
  if (Meant.empty())
    return unknownBecause(
        "no kernel in view is sure to have this mangled name");
  return describe(Resolution::Found, Meant, Parts.Arguments);
}

Resolution Finder::byExpression(StringRef Text) {
  const Expression Parts(Text);
  if (hasHole(Parts.Qualified))
    return byPattern(Parts.name(), Parts.HasArguments ? Parts.Arguments : "");
  Kernels Meant;
  // A using-directive or an inline namespace lets a qualifier be left out.
  for (const bool IsExact : {true, false})
    if (Meant.empty() && (IsExact || otherOrigin().empty()))
      Meant = kernelsThat([&](const Kernel &Each) {
        return (IsExact ? qualifiedName(Each) == Parts.Qualified
                        : Each.Name->is(Parts.name())) &&
               (Each.isTemplate() || !Parts.HasArguments);
      });
  if (!Meant.empty())
    return describe(Resolution::Found, Meant, Parts.Arguments);
  const std::string Origin = otherOrigin();
  return unknownBecause(Origin.empty()
                            ? "the name expression is that of no kernel in view"
                            : "the name may come from " + Origin);
}

Resolution Finder::notAdded(StringRef Name, llvm::ArrayRef<std::string> Added) {
  Resolution Result{Resolution::ExpressionNotAdded, byExpression(Name).Kernel};
  Result.Nearest = nearest(Name, Added, Name.size());
  return Result;
}

Resolution Finder::byName(StringRef Name, NamedBy How) {
  if (In.Declared.Kernels.empty())
    return unknownBecause(otherOrigin().empty()
                              ? "the source has no kernel in CUDA C++"
                              : "the name may come from " + otherOrigin());
  if (How == NamedBy::Symbol)
    return bySymbol(Name);

  std::vector<std::string> Added;
  Added.reserve(From.NameExpressions.Known.size());
  for (const std::string &Each : From.NameExpressions.Known)
    Added.push_back(markHoles(Each));
  const bool MayBeAdded = !From.NameExpressions.Complete ||
                          llvm::any_of(Added, [&](StringRef Each) {
                            return mayBeEqual(Each, Name);
                          });
  if (llvm::is_contained(Added, Name))
    return byExpression(Name);
  if (How == NamedBy::Expression || !llvm::all_of(Name, isWordCharacter))
    return MayBeAdded || hasHole(Name) ? byExpression(Name)
                                       : notAdded(Name, Added);
  Resolution Result = bySymbol(Name);
  if (Result.Is == Resolution::Found || !MayBeAdded)
    return Result;
  return byExpression(Name);
}

Resolution lookUp(const Source &From, const Variant &In, StringRef Name,
                  NamedBy How, Prober &Types) {
  return Finder(From, In, Types).byName(markHoles(Name.str()), How);
}

} // namespace cujit::kernel
