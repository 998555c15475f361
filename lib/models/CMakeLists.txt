cujit_library(cujit_models
  SOURCES CxxFunctions.cpp Groups.cpp PythonFunctions.cpp Recipe.cpp Rows.cpp
          Types.cpp
  DEPENDS cujit_ir)
