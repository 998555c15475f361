cujit_library(cujit_nolint SOURCES NoLint.cpp)

if(CUJIT_BUILD_COMMAND)
  cujit_library(cujit_tidy SOURCES Settings.cpp DEPENDS cujit_api cujit_nolint)
  # GNU ld would pass over it in an archive, since only later ones refer to it.
  add_library(cujit_registry OBJECT Registry.cpp)
  target_link_libraries(cujit_registry PRIVATE cujit_options)
  target_link_libraries(cujit_tidy INTERFACE cujit_registry
                        $<TARGET_OBJECTS:cujit_registry>)
endif()
