cujit_library(cujit_ir
  SOURCES Builder.cpp Print.cpp Reach.cpp Results.cpp Unit.cpp Verify.cpp
  DEPENDS cujit_api)
