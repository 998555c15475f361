cujit_library(cujit_kernel SOURCES Signature.cpp DEPENDS cujit_ir)
