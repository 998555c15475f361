cujit_library(cujit_api SOURCES Catalog.cpp Constants.cpp Functions.cpp Hints.cpp
  Options.cpp Launchers.cpp Recognizer.cpp)
