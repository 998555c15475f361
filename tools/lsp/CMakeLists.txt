# LLVM has had an LSP transport since version 22.
if(LLVM_VERSION_MAJOR LESS 22)
  cujit_library(cujit_lsp SOURCES NoServer.cpp)
else()
  cujit_library(cujit_lsp SOURCES IsolatedChecker.cpp Review.cpp Server.cpp
                DEPENDS cujit_audit cujit_pages cujit_report)
endif()
