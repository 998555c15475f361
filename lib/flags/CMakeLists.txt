cujit_library(cujit_flags SOURCES Database.cpp Flags.cpp Nvcc.cpp)
