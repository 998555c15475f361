#include "lib/python/launch/Texts.h"
#include "llvm/ADT/StringExtras.h"

using cujit::kernel::Text;

namespace cujit::python::launch {

static constexpr size_t Nowhere = StringRef::npos;
/// Past this, what is added no longer matters: Value::text drops it all.
static constexpr size_t TooLong = 8 << 20;

void append(Text &To, const Text &From, size_t Begin, size_t End) {
  End = std::min(End, From.Characters.size());
  if (Begin >= End || To.Characters.size() > TooLong)
    return;
  auto EndOf = [](const Text::Run &Each) -> size_t {
    return Each.Offset + Each.Where.End - Each.Where.Begin;
  };
  for (auto Each = llvm::partition_point(
           From.Runs, [&](const Text::Run &R) { return EndOf(R) <= Begin; });
       Each != From.Runs.end() && Each->Offset < End; ++Each) {
    const unsigned First = std::max<size_t>(Begin, Each->Offset);
    const unsigned Last = std::min(End, EndOf(*Each));
    const unsigned Origin = Each->Where.Begin + First - Each->Offset;
    To.Runs.push_back({unsigned(To.Characters.size() + First - Begin),
                       {Each->Where.Path, Origin, Origin + Last - First}});
  }
  To.Characters.append(From.Characters, Begin, End - Begin);
}

void appendShown(Text &To, const Value &Shown) {
  if (Shown.Is == Value::Text)
    append(To, *Shown.String);
  else if (Shown.Is != Value::Ctypes && Shown.constant() && !Shown.MayBeNone)
    To.Characters += std::to_string(*Shown.constant());
  else
    To.Characters += ir::Hole;
}

Value shown(const Value &Shown) {
  Text Made;
  appendShown(Made, Shown);
  return Value::text(std::move(Made));
}

/// Takes the escape after a backslash from \p Rest.
static void appendEscape(StringRef &Rest, std::string &To) {
  const size_t Simple = StringRef("abfnrtv\\'\"").find(Rest.front());
  const size_t Hex = Rest.front() == 'x' ? 2 : Rest.front() == 'u' ? 4 : 0;
  const StringRef Digits =
      Hex ? Rest.substr(1, Hex) : Rest.take_front(3).take_while(llvm::isDigit);
  unsigned Code = 0;
  if (!Digits.getAsInteger(Hex ? 16 : 8, Code)) {
    To += Code < 128 ? static_cast<char>(Code) : '?';
    Rest = Rest.drop_front(Digits.size() + (Hex ? 1 : 0));
  } else if (Simple != Nowhere) {
    To += "\a\b\f\n\r\t\v\\'\""[Simple];
    Rest = Rest.drop_front();
  } else if (!Rest.consume_front("\n") && !Rest.consume_front("\r\n")) {
    To += '\\';
  }
}

void appendContent(Text &To, Ast Literal, Ast Content, StringRef Path) {
  const StringRef Prefix = Literal.text().take_while(llvm::isAlpha);
  std::string Special = Prefix.contains_insensitive('r') ? "" : "\\";
  if (Prefix.contains_insensitive('f'))
    Special += "{}";
  for (StringRef Rest = Content.text(); !Rest.empty();) {
    const StringRef Plain = Rest.substr(0, Rest.find_first_of(Special));
    const unsigned Begin = Content.end() - Rest.size();
    if (!Plain.empty())
      To.Runs.push_back({unsigned(To.Characters.size()),
                         {Path.str(), Begin, unsigned(Begin + Plain.size())}});
    To.Characters += Plain;
    Rest = Rest.drop_front(Plain.size());
    if (Rest.size() > 1 && Rest.consume_front("\\")) {
      appendEscape(Rest, To.Characters);
    } else if (!Rest.empty()) {
      To.Characters += Rest.front();
      Rest = Rest.substr(2);
    }
  }
}

Value eitherText(const Value &Left, const Value &Right) {
  const bool IsLeftShort =
      Left.String->Characters.size() < Right.String->Characters.size();
  const Text &Short = *(IsLeftShort ? Left : Right).String;
  const StringRef Long = (IsLeftShort ? Right : Left).String->Characters;
  if (Long == Short.Characters)
    return Left;
  if (Left.IsPath || Right.IsPath)
    return {};
  Text Made;
  const bool IsPrefix = Long.starts_with(Short.Characters);
  if (IsPrefix)
    append(Made, Short);
  if (!StringRef(Made.Characters).ends_with(StringRef(&ir::Hole, 1)))
    Made.Characters += ir::Hole;
  if (!IsPrefix && Long.ends_with(Short.Characters))
    append(Made, Short, Short.Characters.front() == ir::Hole ? 1 : 0);
  return Value::text(std::move(Made));
}

/// Copies \p Format, and lets \p Field take each part that starts with one of
/// \p Marks. That returns its length, or 0 if the format is not valid.
static Value expand(const Text &Format, StringRef Marks,
                    llvm::function_ref<size_t(StringRef, Text &)> Field) {
  const StringRef All = Format.Characters;
  Text Made;
  for (size_t At = 0; At < All.size();) {
    const size_t Next = All.find_first_of(Marks, At);
    append(Made, Format, At, Next);
    if (Next == Nowhere)
      break;
    const bool IsDoubled = Next + 1 < All.size() && All[Next + 1] == All[Next];
    if (IsDoubled)
      append(Made, Format, Next, Next + 1);
    const size_t Length = IsDoubled ? 2 : Field(All.substr(Next), Made);
    if (Length == 0)
      return {};
    At = Next + Length;
  }
  return Value::text(std::move(Made));
}

static Value entryOf(const Value &Table, StringRef Key) {
  if (Table.Is != Value::Dict || !Table.Ref->IsComplete)
    return {};
  const auto Found = Table.Ref->Entries.find("'" + Key.str());
  return Found == Table.Ref->Entries.end() ? Value() : Found->second;
}

Value percentFormat(const Text &Format, const Value &Given) {
  size_t Index = 0;
  return expand(Format, "%", [&](StringRef Field, Text &Made) -> size_t {
    StringRef Rest = Field.drop_front();
    Value Item = Given;
    if (Rest.consume_front("(")) {
      Item = entryOf(Given, Rest.split(')').first);
      Rest = Rest.split(')').second;
    } else if (Given.Is == Value::Tuple) {
      Item =
          Index < Given.Ref->Items.size() ? Given.Ref->Items[Index] : Value();
      ++Index;
    }
    const StringRef Conversion = Rest.ltrim("0123456789.+-# lh");
    if (Conversion.empty() || !llvm::isAlpha(Conversion.front()))
      return 0;
    appendShown(Made,
                StringRef("sdiu").contains(Rest.front()) ? Item : Value());
    return Field.size() - Conversion.size() + 1;
  });
}

static Value braceFormat(const Text &Format, const Arguments &Given) {
  size_t Next = 0;
  return expand(Format, "{}", [&](StringRef Field, Text &Made) -> size_t {
    const size_t End = Field.find('}');
    const StringRef Inside = Field.slice(1, End);
    if (End == 0 || End == Nowhere || Inside.contains('{'))
      return 0;
    const StringRef Name = Inside.substr(0, Inside.find_first_of(":!.["));
    size_t Index = ByKeyword;
    if (Name.empty())
      Index = Next++;
    else if (Name.getAsInteger(10, Index))
      Index = ByKeyword;
    const bool IsPlain =
        llvm::is_contained({"", ":d", ":s", "!s"}, Inside.substr(Name.size()));
    appendShown(Made, IsPlain ? Given.get(Index, Name) : Value());
    return End + 1;
  });
}

static Value substitute(const Text &Format, const Arguments &Given) {
  return expand(Format, "$", [&](StringRef Field, Text &Made) -> size_t {
    const bool HasBraces = Field.starts_with("${");
    const StringRef Name =
        Field.drop_front(HasBraces ? 2 : 1).take_while([](char C) {
          return llvm::isAlnum(C) || C == '_';
        });
    const Value *Item = Given.find(ByKeyword, Name);
    appendShown(Made, Item                   ? *Item
                      : Given.HasAllKeywords ? entryOf(Given.get(0), Name)
                                             : Value());
    return Name.size() + (HasBraces ? 3 : 1);
  });
}

static Value replace(const Text &Within, const Arguments &Given) {
  const Value Old = Given.get(0);
  const StringRef Sought = Old.exactText().value_or("");
  std::optional<int64_t> Left =
      Given.lacks(2, "count") ? -1 : Given.get(2, "count").constant();
  if (Sought.empty() || !Left)
    return {};
  Text Made;
  size_t At = 0;
  for (size_t Next = 0;
       *Left != 0 && (Next = Within.Characters.find(Sought, At)) != Nowhere;
       At = Next + Sought.size(), --*Left) {
    append(Made, Within, At, Next);
    appendShown(Made, Given.get(1));
  }
  append(Made, Within, At);
  return Value::text(std::move(Made));
}

Value dedent(const Text &Lines) {
  // Only a text of one line, such as a name, changes its meaning.
  const StringRef All = Lines.Characters;
  Text Made;
  append(Made, Lines, All.size() - All.ltrim(" \t").size());
  return Value::text(std::move(Made));
}

Value callTextMethod(const Value &Self, StringRef Name,
                     const Arguments &Given) {
  const Text &Own = *Self.String;
  const StringRef All = Own.Characters;
  if (Self.Is == Value::Template)
    return Name.ends_with("substitute") ? substitute(Own, Given) : Value();
  if (Name == "encode" || Name == "decode")
    return Self;
  if (Name == "format")
    return braceFormat(Own, Given);
  if (Name == "format_map")
    return braceFormat(Own, {});
  if (Name == "replace")
    return replace(Own, Given);
  Text Made;
  if (Name.ends_with("strip") && Given.Positional.empty()) {
    append(Made, Own, Name == "rstrip" ? 0 : All.size() - All.ltrim().size(),
           Name == "lstrip" ? Nowhere : All.rtrim().size());
    return Value::text(std::move(Made));
  }
  if (Name != "join")
    return {};
  const Value Parts = Given.get(0);
  // The lines of a file stand for its text.
  if (Parts.Is == Value::OpenFile && All.empty())
    return Value::text(*Parts.String);
  if (!Parts.items())
    return shown({});
  for (const Value &Part : *Parts.items()) {
    if (&Part != &Parts.items()->front())
      append(Made, Own);
    appendShown(Made, Part);
  }
  return Value::text(std::move(Made));
}

} // namespace cujit::python::launch
