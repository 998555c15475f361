cujit_library(cujit_models SOURCES Functions.cpp)
