if(CUJIT_BUILD_COMMAND)
  cujit_executable(cujit-tidy SOURCES cujit-tidy/Main.cpp
                   DEPENDS cujit_audit cujit_lsp cujit_pages cujit_report)
  # Relocating Clang's tables would take longer than most runs.
  target_link_options(cujit-tidy PRIVATE -no-pie)
endif()

if(CUJIT_BUILD_PLUGIN)
  # LLVM and Clang come from the clang-tidy that loads it.
  add_library(cujit-plugin MODULE plugin/HostOnly.cpp plugin/Module.cpp
                                  plugin/Reparse.cpp plugin/UnitAnalysis.cpp)
  target_link_libraries(cujit-plugin PRIVATE cujit_checks cujit_cxx cujit_nolint)
  target_link_options(cujit-plugin PRIVATE LINKER:--exclude-libs=ALL)
  set_target_properties(cujit-plugin PROPERTIES PREFIX "" SUFFIX ".so"
                        OUTPUT_NAME cujit-tidy-${LLVM_VERSION_MAJOR})

  cujit_executable(cujit-clang-tidy
    SOURCES launcher/CommandLine.cpp launcher/CudaCommands.cpp launcher/Main.cpp
    DEPENDS cujit_declarations cujit_flags)
  add_dependencies(cujit-clang-tidy cujit-plugin)
endif()
