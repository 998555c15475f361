cujit_library(cujit_api SOURCES Catalog.cpp Constants.cpp Functions.cpp Hints.cpp
  Launchers.cpp NameParts.cpp Options.cpp Recognizer.cpp)
