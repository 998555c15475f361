cujit_library(cujit_checks
  SOURCES AliasedBuffer.cpp BadOption.cpp Check.cpp Checks.cpp Collector.cpp
          CompileOrder.cpp ConstBuffer.cpp DanglingPointer.cpp Draft.cpp
          HandleLeak.cpp
          InvalidHandle.cpp KernelName.cpp Kernels.cpp LaunchArguments.cpp
          LaunchShape.cpp LostLog.cpp MissingLogGuard.cpp MissingOutput.cpp
          TempNameCleanup.cpp TempNameIncludes.cpp TrailingNul.cpp
          TruncatedBinary.cpp UndersizedBuffer.cpp UnterminatedText.cpp
          Verdicts.cpp
  DEPENDS cujit_analysis cujit_fix)
