cujit_library(cujit_kernel SOURCES Fit.cpp Marshalling.cpp Signature.cpp Wording.cpp DEPENDS cujit_ir)
