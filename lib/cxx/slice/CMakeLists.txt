if(CUJIT_BUILD_COMMAND)
  cujit_library(cujit_cxx_slice
    SOURCES Layout.cpp Pieces.cpp Seeds.cpp Slice.cpp Uses.cpp
    DEPENDS cujit_cxx)
endif()
