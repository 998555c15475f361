cujit_library(cujit_ir
  SOURCES Builder.cpp Unit.cpp
  DEPENDS cujit_api)
