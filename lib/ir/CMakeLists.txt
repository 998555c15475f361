cujit_library(cujit_ir
  SOURCES Builder.cpp Print.cpp Unit.cpp Verify.cpp
  DEPENDS cujit_api)
