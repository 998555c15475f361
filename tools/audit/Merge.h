// Joins the reports of several parses and files.
#ifndef CUJIT_AUDIT_MERGE_H
#define CUJIT_AUDIT_MERGE_H

#include "lib/report/Finding.h"
#include <map>
#include <set>

namespace cujit::audit {

/// Of equal findings the first is kept, and is suppressed only if all are. A
/// site keeps its worst verdict, but a provisional one yields to any other. A
/// fix that overlaps one from an earlier report is dropped.
class Merger {
public:
  void add(Report Next);
  Report take() { return std::move(Result); }

private:
  bool overlapsEarlier(const Edit &Change) const;

  Report Result;
  std::map<std::pair<Location, std::string>, size_t> Findings;
  std::map<std::pair<std::string, unsigned>, size_t> Sites;
  std::map<Location, size_t> Launches;
  std::set<std::pair<std::string, std::string>> Errors;
  std::set<std::pair<std::string, std::string>> Skipped;
  std::multimap<Location, std::string> Edits;
};

} // namespace cujit::audit

#endif
