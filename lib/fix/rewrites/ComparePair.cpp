// Makes `major >= a && minor >= b`, or its negation, one test of the pair.
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Whether it compares a variable or a member with a constant.
static bool isPlainTest(const Node &Test) {
  return Test.Is == Node::Binary && !Test.FromMacro &&
         Test.Children.size() == 2 && Test.child(1)->Is == Node::Number &&
         !Test.child(0)->find([](const Node &Part) {
           return Part.Is != Node::Identifier && Part.Is != Node::Member;
         });
}

static bool isParenthesised(const Node &Test) {
  const llvm::StringRef Text = Test.In->Text;
  return Text.take_front(Test.Begin).rtrim().ends_with("(") &&
         Text.drop_front(Test.End).ltrim().starts_with(")");
}

bool spell(Editor &E, const ComparePair &R) {
  const Node *Major = E.at(R.MajorTest, Node::Binary);
  const Node *Minor = E.at(R.MinorTest, Node::Binary);
  if (!Major || !Minor || !isPlainTest(*Major) || !isPlainTest(*Minor))
    return E.refuse("the two tests are not plain comparisons with a number");
  const Node &Both = *Minor->Parent;
  const bool IsAtLeast = isOneOf(Both.Name, {"&&", "and"}) &&
                         Major->Name == ">=" &&
                         isOneOf(Minor->Name, {">=", ">"});
  const bool IsBelow = isOneOf(Both.Name, {"||", "or"}) && Major->Name == "<" &&
                       isOneOf(Minor->Name, {"<", "<="});
  if (Major->Parent != &Both || Both.FromMacro || !(IsAtLeast || IsBelow))
    return E.refuse(
        "the two tests are not joined as a test of the pair would be");
  const std::string Name = Major->child(0)->text().str();
  const std::string Number = Major->child(1)->text().str();
  if (E.isPython())
    return E.replace(Both, "(" + Name + ", " + Minor->child(0)->text() + ") " +
                               Minor->Name + " (" + Number + ", " +
                               Minor->child(1)->text() + ")");
  const std::string Pair = Name + (IsAtLeast ? " > " : " < ") + Number +
                           " || (" + Name + " == " + Number + " && " +
                           Minor->text().str() + ")";
  const bool NeedsParentheses =
      Both.Parent->Is == Node::Binary && !isParenthesised(Both);
  return E.replace(Both, NeedsParentheses ? "(" + Pair + ")" : Pair);
}

} // namespace cujit::fix
