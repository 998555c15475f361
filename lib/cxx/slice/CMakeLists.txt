if(CUJIT_BUILD_COMMAND)
  cujit_library(cujit_cxx_slice
    SOURCES Braces.cpp Layout.cpp Pieces.cpp Seeds.cpp Slice.cpp Uses.cpp
    DEPENDS cujit_cxx)
endif()
