cujit_library(cujit_checks
  SOURCES AliasedBuffer.cpp BadOption.cpp BindingMisuse.cpp Check.cpp Checks.cpp
          Collector.cpp CompileOrder.cpp ConstBuffer.cpp DanglingPointer.cpp
          Draft.cpp HandleLeak.cpp IgnoredStatus.cpp InvalidHandle.cpp
          KernelName.cpp Kernels.cpp LaunchArguments.cpp LaunchShape.cpp
          LostLog.cpp MissingLogGuard.cpp MissingOutput.cpp Runner.cpp
          StaleKernel.cpp TempNameCleanup.cpp TempNameIncludes.cpp
          TrailingNul.cpp TruncatedBinary.cpp UndersizedBuffer.cpp
          UnterminatedText.cpp Verdicts.cpp VersionTest.cpp WrongImage.cpp
  DEPENDS cujit_analysis cujit_fix)
