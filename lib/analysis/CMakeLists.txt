cujit_library(cujit_analysis
  SOURCES ApiCalls.cpp ApiLists.cpp Arithmetic.cpp Builtins.cpp Calls.cpp
          Classes.cpp CompileOptions.cpp Dependence.cpp Executor.cpp Facts.cpp
          Launches.cpp Merge.cpp Modules.cpp ObjectTable.cpp Operation.cpp
          Ownership.cpp Print.cpp Program.cpp Provenance.cpp ResultTuples.cpp
          Sequences.cpp State.cpp Term.cpp Texts.cpp Trace.cpp Versions.cpp
          World.cpp
          caches/Caches.cpp caches/Flow.cpp caches/FlowCalls.cpp
          queries/Bindings.cpp queries/Decisions.cpp queries/Destinations.cpp
          queries/Handles.cpp queries/Images.cpp queries/Lifetimes.cpp
          queries/Lists.cpp queries/Modules.cpp queries/Outputs.cpp
          queries/PathView.cpp queries/ProgramNames.cpp queries/Statuses.cpp
          queries/Uses.cpp queries/VersionTests.cpp
  DEPENDS cujit_ir cujit_kernel)
