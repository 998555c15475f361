cujit_library(cujit_kernel SOURCES Fit.cpp Marshalling.cpp Instance.cpp Lookup.cpp Options.cpp Outline.cpp Parameters.cpp
          Prelude.cpp Probe.cpp Signature.cpp Tokens.cpp Wording.cpp DEPENDS cujit_ir)
