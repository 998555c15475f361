cujit_library(cujit_pytext
  SOURCES Cython.cpp Declarator.cpp Notebook.cpp NotebookJson.cpp Tempita.cpp
          Tokens.cpp)

cujit_library(cujit_python
  SOURCES Adapters.cpp Calls.cpp Expressions.cpp Frontend.cpp Functions.cpp
          Library.cpp Module.cpp Outline.cpp Scopes.cpp Statements.cpp
          SyntaxErrors.cpp Tree.cpp
  DEPENDS cujit_fix cujit_pytext tree_sitter)
