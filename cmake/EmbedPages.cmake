# Run with -P. Writes the pages in FOLDER to OUTPUT as StringSwitch cases.
file(GLOB pages "${FOLDER}/*.md")
set(rows "")
foreach(page IN LISTS pages)
  get_filename_component(name "${page}" NAME_WE)
  file(READ "${page}" text)
  string(APPEND rows ".Case(\"${name}\", R\"cujit_page(${text})cujit_page\")\n")
endforeach()
file(WRITE "${OUTPUT}" "${rows}")
