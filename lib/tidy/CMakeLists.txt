cujit_library(cujit_nolint SOURCES NoLint.cpp)

if(CUJIT_BUILD_COMMAND)
  cujit_library(cujit_tidy SOURCES Registry.cpp Settings.cpp
                DEPENDS cujit_api cujit_nolint)
endif()
