cujit_library(cujit_audit
  SOURCES Archive.cpp Packages.cpp Audit.cpp CheckFile.cpp Checker.cpp CxxFile.cpp
          CxxInput.cpp Files.cpp Git.cpp Ignore.cpp Merge.cpp Project.cpp Selection.cpp
          Walk.cpp Wire.cpp Worker.cpp Rereading.cpp SharedInputs.cpp
  DEPENDS cujit_checks cujit_cxx_parse cujit_flags cujit_python cujit_pytext
          cujit_tidy libarchive)
