cujit_library(cujit_pytext
  SOURCES Cython.cpp Declarator.cpp Notebook.cpp NotebookJson.cpp Tempita.cpp
          Tokens.cpp)

cujit_library(cujit_python
  SOURCES Adapters.cpp Calls.cpp Expressions.cpp Frontend.cpp Functions.cpp
          Library.cpp Mistakes.cpp Module.cpp Outline.cpp Retrievals.cpp
          Scopes.cpp Statements.cpp Tree.cpp
          launch/Arrays.cpp launch/Builtins.cpp launch/Calls.cpp
          launch/Classes.cpp launch/Containers.cpp launch/Dtypes.cpp
          launch/Expressions.cpp launch/Imports.cpp launch/Interpreter.cpp
          launch/Joins.cpp launch/Launches.cpp launch/Operators.cpp
          launch/Programs.cpp launch/Project.cpp launch/Statements.cpp
          launch/Texts.cpp launch/Value.cpp
  DEPENDS cujit_fix cujit_pytext tree_sitter)
