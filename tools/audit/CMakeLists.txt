cujit_library(cujit_audit
  SOURCES Archive.cpp Audit.cpp CheckFile.cpp Checker.cpp CxxFile.cpp
          CxxInput.cpp Files.cpp Git.cpp Helpers.cpp Ignore.cpp MagicCells.cpp
          Merge.cpp Packages.cpp Project.cpp Rereading.cpp ResultCache.cpp
          Selection.cpp SharedInputs.cpp Suppressions.cpp Walk.cpp Wire.cpp
          WordSearch.cpp Worker.cpp
  DEPENDS cujit_checks cujit_cxx_parse cujit_flags cujit_python cujit_pytext
          cujit_tidy libarchive)
