configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
# Keeps the project's own settings away from the files that tests make.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/.clang-tidy" "Checks: '-*'\n")

find_package(GTest CONFIG QUIET)
if(CUJIT_BUILD_COMMAND AND TARGET GTest::gmock)
  file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*Test.cpp)
  cujit_executable(cujit-unit-tests SOURCES ${unit_tests}
    DEPENDS cujit_audit cujit_report tree_sitter GTest::gmock GTest::gtest_main)
  target_compile_options(cujit-unit-tests PRIVATE -O0)
  set_target_properties(cujit-unit-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/unit")
  configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)
endif()

add_subdirectory(fuzz)
