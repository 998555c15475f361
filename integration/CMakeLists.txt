cujit_executable(cujit-dump-catalog SOURCES DumpCatalog.cpp DEPENDS cujit_api)
