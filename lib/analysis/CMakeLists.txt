cujit_library(cujit_analysis
  SOURCES ApiCalls.cpp Arithmetic.cpp Builtins.cpp Calls.cpp Classes.cpp
          CompileOptions.cpp Dependence.cpp Executor.cpp Facts.cpp Merge.cpp
          Operation.cpp Print.cpp Program.cpp Queries.cpp Sequences.cpp
          State.cpp Term.cpp Texts.cpp Trace.cpp World.cpp
  DEPENDS cujit_ir)
