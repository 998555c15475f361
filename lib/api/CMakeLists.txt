cujit_library(cujit_api SOURCES Catalog.cpp Constants.cpp Functions.cpp Options.cpp
  Recognizer.cpp)
