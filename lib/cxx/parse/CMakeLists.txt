cujit_library(cujit_declarations SOURCES Declarations.cpp DEPENDS cujit_api)

if(CUJIT_BUILD_COMMAND)
  cujit_library(cujit_cxx_parse
    SOURCES Conditions.cpp HeaderFileSystem.cpp Invocation.cpp Listeners.cpp
            Parser.cpp Prelude.cpp SlicingAction.cpp TokenScan.cpp Words.cpp
    DEPENDS cujit_cxx cujit_cxx_slice cujit_declarations)
  set_source_files_properties(Invocation.cpp PROPERTIES COMPILE_DEFINITIONS
    CUJIT_CLANG_RESOURCE_DIR="${CUJIT_CLANG_RESOURCE_DIR}")
endif()
