if(CUJIT_BUILD_COMMAND AND TARGET cujit_checks AND TARGET cujit_python)
  cujit_executable(cujit-tidy SOURCES cujit-tidy/Main.cpp
                   DEPENDS cujit_audit cujit_lsp cujit_pages cujit_report)
  # Relocating Clang's tables would take longer than most runs.
  target_link_options(cujit-tidy PRIVATE -no-pie)
endif()
