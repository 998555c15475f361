// Fetches into a writable buffer, which becomes bytes where the type may
// matter.
#include "lib/fix/Sizes.h"
#include "lib/fix/Skipping.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

using models::Role;

/// Whether what is done with \p Value is the same for a bytearray as for bytes.
static bool treatsBothAlike(const Node &Value) {
  const Node &Outer = *Value.Parent;
  if (isTested(Value) || (Outer.Is == Node::Binary &&
                          isOneOf(Outer.Name, {"==", "!=", "in", "not in"}) &&
                          llvm::any_of(Outer.Children, [](const Node *Side) {
                            return literalText(Side).has_value();
                          })))
    return true;
  if (Outer.Is == Node::Index && Outer.child(0) == &Value)
    return !(Outer.Parent->Is == Node::Assign &&
             Outer.Parent->child(0) == &Outer) &&
           (Value.Is == Node::Identifier && Outer.child(1)->Is != Node::Slice
                ? true
                : treatsBothAlike(Outer));
  const Node *Call =
      methodCallOn(Value) ? methodCallOn(Value) : callTaking(Value);
  if (Call && Call->Api)
    return roleOf(Value) == api::Role::Destination ||
           (roleOf(Value) == api::Role::Image &&
            Call->Binding == ir::Convention::Tuple);
  const models::Function *Model = !Call ? nullptr
                                  : Call == methodCallOn(Value)
                                      ? modelOnBytes(*Call)
                                      : modelOf(*Call);
  if (Call && Call->Library == "builtins.str")
    return argumentsOf(*Call).size() > 1;
  if (!Model ||
      (Model->role(0) != Role::Alike && Model->role(0) != Role::Trimmed))
    return false;
  return Model->Gives != models::Yield::SameType || treatsBothAlike(*Call);
}

/// Whether a new bytes object serves this use as well as a lasting one.
static bool takesCopy(const Node &Mention) {
  const Node *At = &Mention;
  while (At->Parent->Is == Node::List)
    At = At->Parent;
  const Node *Call = callTaking(Mention);
  const Node *Target = targetOf(Mention);
  return At->Parent->Is == Node::Return || At->Parent->Is == Node::Text ||
         (Target && Target->Is == Node::Member) ||
         (Call && modelOf(*Call) && modelOf(*Call)->role(0) == Role::Whole);
}

namespace {
class BytesRewrite {
public:
  BytesRewrite(Editor &E, const WritableBytes &R, const Node &Call,
               const Node &Made, const Node &Buffer);
  bool run();

private:
  bool isFill(const Node &Mention) const;
  bool isPointerForFill(const Node &Mention) const;
  bool makeWritable();
  bool widenDeclaration();
  bool convertBack(Nodes Sensitive);
  bool fillLocal();
  bool rebindAfter(const Node &Statement, Nodes Sensitive);

  Editor &E;
  const WritableBytes &R;
  const Node &Call;
  const Node &Made;
  const Node &Buffer;
  const Flow &Paths;
  const bool ThroughCtypes;
  /// The mentions that may see this object, and the fetches among them.
  std::vector<const Node *> Reached;
  std::vector<const Node *> Fills;
};
} // namespace

BytesRewrite::BytesRewrite(Editor &E, const WritableBytes &R, const Node &Call,
                           const Node &Made, const Node &Buffer)
    : E(E), R(R), Call(Call), Made(Made), Buffer(Buffer), Paths(E.flow(Call)),
      ThroughCtypes(R.Fetch.Binding == ir::Convention::Foreign ||
                    R.Fetch.Binding == ir::Convention::MaybeChecked) {
  const std::vector<const Node *> Definitions = definitionsOf(Buffer);
  for (const Node *Each : mentionsOf(Buffer))
    if (Call.function()->contains(*Each) && !isDefinition(*Each) &&
        Paths.reaches(Buffer, *Each, Definitions))
      (isFill(*Each) ? Fills : Reached).push_back(Each);
}

bool BytesRewrite::isFill(const Node &Mention) const {
  if (Mention.function() != Call.function())
    return false;
  // The driver gets a log's buffer in a list of options.
  if (!R.Fetch.Api->Fetches)
    return Mention.Parent->Is == Node::List && !ThroughCtypes;
  return roleOf(Mention) == api::Role::Destination ||
         (!Call.Api && callTaking(Mention) == &Call) ||
         isPointerForFill(Mention);
}

/// Cython takes a `char *` to either type, which here only the fetch uses.
bool BytesRewrite::isPointerForFill(const Node &Mention) const {
  const Node *Pointer = targetOf(Mention);
  const Node *With = Mention.enclosing(Node::With);
  return Pointer && Pointer->Holds == Type::Pointer &&
         !(With && With->Name == "nogil") &&
         llvm::all_of(usesOf(E.Code, *Pointer), [](const Use &U) {
           return U.How == Use::Sizing || U.How == Use::Fill;
         });
}

bool BytesRewrite::makeWritable() {
  const auto Maker = ThroughCtypes
                         ? imported(E, "ctypes", "create_string_buffer", Made)
                         : std::optional<std::string>("bytearray");
  if (!Maker || (!ThroughCtypes && !meansBuiltin(E, "bytearray", Made)))
    return false;
  // The filler does not matter if it is overwritten before anything reads it.
  const bool IsOverwritten =
      R.FilledWhole &&
      (Call.contains(Made) || llvm::none_of(Reached, [&](const Node *Each) {
         const Node *Taker = callTaking(*Each);
         return !(Taker && Taker->Library == "builtins.len") &&
                Paths.reaches(Buffer, *Each, Fills);
       }));
  auto OfLength = [&] {
    const Node *Length = lengthOperand(Made);
    // What stands between the filler and the sign may be a comment.
    if (Length && Made.Is == Node::Binary && Length == Made.child(1) &&
        Made.text().contains('\n') && E.lineBefore(Length->Begin).trim() == "*")
      return E.replace(*Made.child(0), *Maker + "(") &&
             E.replace(Range{static_cast<unsigned>(
                                 Length->Begin -
                                 E.lineBefore(Length->Begin).ltrim().size()),
                             Length->Begin},
                       "") &&
             E.surround(Made, "", ")");
    if (Length)
      return E.replace(Range{Made.Begin, Length->Begin}, *Maker + "(") &&
             E.replace(Range{Length->End, Made.End}, ")");
    const auto Size = QueriedSize(E, R.Fetch.Query).at(Made);
    return R.FilledWhole && Size && !Made.find([](const Node &N) {
      return N.Is == Node::Assign || N.Api;
    }) && E.replace(Made, *Maker + "(" + *Size + ")");
  };
  if ((R.Zeroed || IsOverwritten) && E.attempt(OfLength))
    return true;
  if (!ThroughCtypes && Made.Library == "builtins.bytes" &&
      argumentsOf(Made).size() == 1)
    return argumentsOf(Made)[0]->Library == "builtins.bytearray" &&
                   argumentsOf(Made)[0]->Is == Node::Call
               ? E.replace(Made, argumentsOf(Made)[0]->text())
               : E.replace(*Made.child(0), *Maker);
  if (!ThroughCtypes)
    return E.surround(Made, *Maker + "(", ")");
  if (!isPure(Made) || Made.text().contains('\n'))
    return E.refuse(quoted(Made) + " cannot be computed twice");
  return E.surround(Made, *Maker + "(", ", len(" + Made.text() + "))");
}

/// Cython enforces a declared type, and a type checker an annotation.
bool BytesRewrite::widenDeclaration() {
  const llvm::StringRef Between = E.file().Text.slice(Buffer.End, Made.Begin);
  if (Between.trim(" :=") == "bytes")
    return E.replace(Range{Buffer.End, Made.Begin}, " = ");
  if (Buffer.TypeName != "bytes")
    return true;
  for (const Node *Each : E.file().occurrences(Buffer.Identity)) {
    const llvm::StringRef Before = E.lineBefore(Each->Begin).rtrim();
    if (!isOneOf(Before.ltrim(), {"cdef bytes", "bytes"}) ||
        E.file().Text.substr(Each->End).ltrim(' ').starts_with(","))
      continue;
    const unsigned End = Before.end() - E.file().Text.begin();
    return E.replace(
        Range{static_cast<unsigned>(End - Buffer.TypeName.size()), End},
        "object");
  }
  return E.refuse(quoted(Buffer) + " is declared as bytes along with others");
}

bool BytesRewrite::rebindAfter(const Node &Statement, Nodes Sensitive) {
  if (!Paths.completes(Statement) ||
      (Paths.reaches(Statement, {&Buffer}) && !Statement.contains(Buffer)))
    return false;
  // A later fetch would get bytes again, and a later rebinding another type.
  std::vector<const Node *> Stops = definitionsOf(Buffer);
  if (llvm::any_of(Fills,
                   [&](const Node *Each) {
                     return Paths.reaches(Statement, *Each, Stops);
                   }) ||
      Statement.find([&](const Node &N) {
        return &N != &Buffer && llvm::is_contained(Stops, &N);
      }))
    return false;
  Stops.push_back(&Statement);
  if (llvm::any_of(Sensitive, [&](const Node *Each) {
        return Statement.contains(*Each) || Paths.reaches(Buffer, *Each, Stops);
      }))
    return false;
  const std::string Name = Buffer.text().str();
  return E.insertAfter(
      Statement,
      {Name + " = " + (ThroughCtypes ? Name + ".raw" : "bytes(" + Name + ")")});
}

bool BytesRewrite::convertBack(Nodes Sensitive) {
  if (!ThroughCtypes && !meansBuiltin(E, "bytes", Made))
    return false;
  auto Wrap = [&] {
    return isPrivate(Buffer) && definitionsOf(Buffer).size() == 1 &&
           llvm::all_of(Sensitive, [&](const Node *Each) {
             if (Each->enclosing(Node::Hidden))
               return false;
             if (ThroughCtypes)
               return (treatsBothAlike(*Each) || takesCopy(*Each)) &&
                      E.surround(*Each, "", ".raw");
             return takesCopy(*Each) && E.surround(*Each, "bytes(", ")");
           });
  };
  if (Sensitive.size() == 1 && E.attempt(Wrap))
    return true;
  // The nearest statement after which the buffer is surely full and checked.
  for (const Node *Filled = lastStatusTest(E, Call);
       Filled && Filled->function() == Call.function();
       Filled = Filled->Parent->statement()) {
    if (E.attempt([&] { return rebindAfter(*Filled, Sensitive); }))
      return true;
    if (Filled->Parent == Buffer.statement()->Parent)
      break;
  }
  return E.attempt(Wrap) ||
         E.refuse(Sensitive.empty()
                      ? "other code can see " + quoted(Buffer) +
                            " before it could become bytes again"
                      : quoted(*Sensitive[0]->Parent) +
                            " may need bytes before the buffer is full");
}

/// An attribute may be a property, or declared as bytes. It gets bytes still,
/// once a local buffer is full.
bool BytesRewrite::fillLocal() {
  const Node &Filled = *lastStatusTest(E, Call);
  if (!R.Fetch.Api->Fetches || Filled.Parent != Buffer.statement()->Parent ||
      !isPure(Buffer) ||
      !E.file().Text.slice(Buffer.End, Made.Begin).trim(" =(").empty() ||
      llvm::any_of(Reached,
                   [&](const Node *Each) {
                     return Paths.reaches(Buffer, *Each, &Filled);
                   }) ||
      llvm::any_of(Fills, [&](const Node *Each) {
        return Each->text() != Buffer.text() ||
               Paths.reaches(Filled, *Each, &Buffer);
      }))
    return E.refuse(quoted(Buffer) +
                    " is used before it could become bytes again");
  // Until then the attribute lacks its value, so no code may run that reads it.
  for (const Node *Each = Buffer.statement()->next(); Each != Call.statement();
       Each = Each->next())
    if (!Each || !Skipping(E, Call).allows(*Each))
      return E.refuse("other code may read " + quoted(Buffer) +
                      " before it is filled");
  const std::string Local = E.freshName(*Call.function(), "buffer");
  return (ThroughCtypes || meansBuiltin(E, "bytes", Made)) &&
         E.replace(Buffer, Local) && makeWritable() &&
         llvm::all_of(
             Fills,
             [&](const Node *Each) { return E.replace(*Each, Local); }) &&
         E.insertAfter(Filled, {Buffer.text().str() + " = " +
                                (ThroughCtypes ? Local + ".raw"
                                               : "bytes(" + Local + ")")});
}

bool BytesRewrite::run() {
  if (!Call.contains(Made) && Fills.empty())
    return E.refuse("the bytes object is filled under another name");
  if (Buffer.Is == Node::Member)
    return fillLocal();
  std::vector<const Node *> Sensitive;
  for (const Node *Each : Reached)
    if (ThroughCtypes || Each->function() != Call.function() ||
        !treatsBothAlike(*Each))
      Sensitive.push_back(Each);
  // What got the object before the fetch would not see the text in a copy.
  for (const Node *Each : Sensitive)
    if (!Each->enclosing(Node::Hidden) &&
        (Each->function() != Call.function() || !treatsBothAlike(*Each)) &&
        llvm::any_of(Fills, [&](const Node *Fill) {
          return Paths.reaches(*Each, *Fill, definitionsOf(Buffer));
        }))
      return E.refuse(quoted(*Each->Parent) +
                      " gets the bytes object before it is filled");
  if (!R.Fetch.Api->Fetches && (!Sensitive.empty() || !isPrivate(Buffer)))
    return E.refuse(
        "the driver writes the log later, and its readers expect bytes");
  return widenDeclaration() && makeWritable() &&
         ((Sensitive.empty() && isPrivate(Buffer)) || convertBack(Sensitive));
}

bool spell(Editor &E, const WritableBytes &R) {
  const Node *Call = E.call(R.Fetch.Call);
  if (!Call)
    return false;
  const Node *Made = E.at(R.Made);
  if (!Made || Made->function() != Call->function())
    return E.refuse(
        "the bytes object is not made in the function that fills it");
  const Node *Buffer = targetOf(*Made);
  const Node *Outer = Buffer ? Buffer->Parent->Parent : nullptr;
  if (!Buffer || !Buffer->Identity ||
      (Outer->Is != Node::Statement && Outer != Call))
    return E.refuse(quoted(*Made) + " has more than one name or purpose");
  const Node *With = Call->enclosing(Node::With);
  if (With && With->Name == "nogil" && Call->mentions(*Buffer))
    return E.refuse("only bytes give a pointer without the GIL");
  return BytesRewrite(E, R, *Call, *Made, *Buffer).run();
}

} // namespace cujit::fix
