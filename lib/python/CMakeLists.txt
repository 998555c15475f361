cujit_library(cujit_pytext
  SOURCES Cython.cpp Declarator.cpp Notebook.cpp NotebookJson.cpp Tempita.cpp
          Tokens.cpp)
