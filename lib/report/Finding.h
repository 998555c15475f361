// What the analysis hands to its hosts. Places are paths and byte offsets.
#ifndef CUJIT_REPORT_FINDING_H
#define CUJIT_REPORT_FINDING_H

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace cujit {

/// Bytes [Begin, End) of a file as it is stored; in a notebook, of its JSON.
struct Location {
  std::string Path; ///< Absolute, without dots.
  unsigned Begin = 0;
  unsigned End = 0;

  auto key() const { return std::tie(Path, Begin, End); }
  bool operator==(const Location &Other) const { return key() == Other.key(); }
  bool operator<(const Location &Other) const { return key() < Other.key(); }
};

struct Note {
  Location Where;
  std::string Message;
};

struct Edit {
  Location Where;
  std::string Text;

  bool operator==(const Edit &Other) const {
    return Where == Other.Where && Text == Other.Text;
  }
};

/// Edits that are applied together or not at all. Findings that one rewrite
/// mends carry equal fixes. Within a report, two edits are equal or disjoint,
/// and an edit that occurs twice is applied once.
struct Fix {
  std::string Title;
  std::vector<std::string> Kinds; ///< Names from fix::kinds().
  std::vector<Edit> Edits;
};

enum class Severity : uint8_t { Warning, Error };

/// What is at stake, from the least to the worst.
enum class Impact : uint8_t {
  Cosmetic,
  Fragile,
  Hides,
  Leaks,
  Breaks,
  Corrupts
};

struct Finding {
  std::string Check; ///< With its "cujit-" prefix.
  Severity Level = Severity::Warning;
  Impact Stake = Impact::Cosmetic;
  Location Where;
  std::string Message;
  std::vector<Note> Notes;
  std::string Function; ///< The function around it; empty at module level.
  std::optional<Fix> Repair;
  std::string WhyNoFix;
  bool Suppressed = false; ///< By a NOLINT comment.
};

enum class Verdict : uint8_t { Safe, Unknown, Faulty };

/// A retrieval call and the verdict on its destination.
struct Site {
  std::string Api;
  Location Where; ///< Of the function's name, in a macro's body if it is there.
  Verdict Result = Verdict::Unknown;
  std::string Reason;
  /// Unknown only for want of a view of the call or its callers; the verdict
  /// of another parse or file replaces it.
  bool Provisional = false;
};

/// A launch, and the verdict on its arguments.
struct LaunchSite {
  std::string Api;
  Location Where;
  std::string Kernel; ///< Empty if its name is not known.
  Verdict Result = Verdict::Unknown;
  std::string Reason;
};

struct FileError {
  std::string Path;
  std::string Message;
};

struct Report {
  std::vector<Finding> Findings;
  std::vector<Site> Sites;
  std::vector<FileError> Errors;
  /// Files that were read only in part, and what was left out.
  std::vector<FileError> Skipped = {};
  std::vector<LaunchSite> Launches = {};
};

} // namespace cujit

#endif
