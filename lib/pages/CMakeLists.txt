set(folder "${PROJECT_SOURCE_DIR}/docs/checks")
set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedPages.cmake")
file(GLOB pages CONFIGURE_DEPENDS "${folder}/*.md")
add_custom_command(OUTPUT Pages.inc DEPENDS ${pages} "${script}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" -DOUTPUT=Pages.inc -P "${script}")

cujit_library(cujit_pages SOURCES Pages.cpp Pages.inc)
target_include_directories(cujit_pages PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(cujit_pages PRIVATE CUJIT_VERSION="${PROJECT_VERSION}")
