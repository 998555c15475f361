cujit_library(cujit_cxx
  SOURCES Assertions.cpp Callees.cpp Calls.cpp Containers.cpp Expressions.cpp
          Frontend.cpp HiddenUses.cpp Library.cpp Objects.cpp Outline.cpp
          Places.cpp Rewrites.cpp Statements.cpp Types.cpp
  DEPENDS cujit_fix)
