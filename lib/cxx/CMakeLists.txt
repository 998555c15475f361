cujit_library(cujit_cxx
  SOURCES Assertions.cpp Callees.cpp Calls.cpp Construction.cpp Containers.cpp
          CxxSource.cpp Expressions.cpp Frontend.cpp Instance.cpp Launching.cpp
          Library.cpp MacroUses.cpp Objects.cpp Outline.cpp Places.cpp
          Pointers.cpp Spans.cpp Statements.cpp Types.cpp Unparsed.cpp
  DEPENDS cujit_fix)
