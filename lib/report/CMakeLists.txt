# The plugin prints through clang-tidy, and needs only Finding.h.
if(NOT CUJIT_BUILD_COMMAND)
  return()
endif()

cujit_library(cujit_report
  SOURCES Areas.cpp Baseline.cpp Diff.cpp Escape.cpp GitHub.cpp GitLab.cpp Identity.cpp
          Json.cpp Markdown.cpp Output.cpp Patches.cpp Sarif.cpp Sources.cpp Text.cpp
          View.cpp
  DEPENDS cujit_pytext)
