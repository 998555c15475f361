file(GLOB rewrites CONFIGURE_DEPENDS rewrites/*.cpp)
cujit_library(cujit_fix
  SOURCES Apply.cpp Calls.cpp Editor.cpp Expressions.cpp Extents.cpp Flow.cpp
          Mender.cpp Planner.cpp Printing.cpp Sizes.cpp Skipping.cpp
          Spelling.cpp Syntax.cpp Uses.cpp Variables.cpp ${rewrites}
  DEPENDS cujit_ir cujit_models)
