cujit_library(cujit_fix
  SOURCES Cleanup.cpp Editor.cpp Extents.cpp Guards.cpp Options.cpp Patterns.cpp
          Planner.cpp Sizes.cpp Syntax.cpp
  DEPENDS cujit_ir)
