cujit_library(cujit_tidy SOURCES NoLint.cpp Registry.cpp Settings.cpp DEPENDS cujit_api)
