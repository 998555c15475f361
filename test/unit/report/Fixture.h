// Builds reports by hand, on sources that exist only in memory.
#ifndef CUJIT_TEST_REPORT_FIXTURE_H
#define CUJIT_TEST_REPORT_FIXTURE_H

#include "lib/report/Output.h"
#include "llvm/Support/JSON.h"
#include "gtest/gtest.h"

namespace cujit::report {

class ReportTest : public testing::Test {
protected:
  explicit ReportTest(llvm::StringRef Folder = "/project") : Files(Folder) {}

  /// Adds a file, which at() then searches.
  void source(llvm::StringRef Name, llvm::StringRef Text) {
    Current = Name.starts_with("/")
                  ? Name.str()
                  : (Files.workingFolder() + "/" + Name).str();
    Files.add(Current, Text.str());
  }

  Location at(llvm::StringRef Needle, unsigned Skip = 0) {
    llvm::StringRef Text = Files.file(Current).text();
    size_t Begin = Text.find(Needle);
    for (; Skip; --Skip)
      Begin = Text.find(Needle, Begin + 1);
    EXPECT_NE(Begin, llvm::StringRef::npos) << Needle.str();
    return {Current, static_cast<unsigned>(Begin),
            static_cast<unsigned>(Begin + Needle.size())};
  }

  Finding &add(llvm::StringRef Check, Location Where,
               llvm::StringRef Message = "bad",
               Severity Level = Severity::Warning) {
    Result.Findings.push_back(
        {("cujit-" + Check).str(), Level, {}, std::move(Where), Message.str()});
    return Result.Findings.back();
  }

  std::string printed(Format Kind) {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    print(Kind, Result, Run, Files, OS);
    return Text;
  }

  /// JSON in one layout, so that two texts can be compared.
  static std::string canonical(llvm::StringRef Json) {
    return llvm::formatv("{0:1}", llvm::cantFail(llvm::json::parse(Json)));
  }

  Sources Files;
  Report Result;
  RunInfo Run;
  std::string Current;
};

} // namespace cujit::report

#endif
