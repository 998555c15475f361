cujit_library(cujit_lsp
  SOURCES Carry.cpp Connection.cpp Document.cpp PageFiles.cpp Review.cpp
          Scheduler.cpp Server.cpp Suppress.cpp
  DEPENDS cujit_audit cujit_pages cujit_report)
