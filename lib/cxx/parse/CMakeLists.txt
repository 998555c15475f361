cujit_library(cujit_cxx_parse
  SOURCES Conditions.cpp Declarations.cpp HeaderFileSystem.cpp Invocation.cpp
          Listeners.cpp Outline.cpp Parser.cpp Preamble.cpp Prelude.cpp
  DEPENDS cujit_api cujit_cxx)
set_source_files_properties(Invocation.cpp PROPERTIES COMPILE_DEFINITIONS
  CUJIT_CLANG_RESOURCE_DIR="${CUJIT_CLANG_RESOURCE_DIR}")
