# The explain page's files become C arrays, so that the program needs nothing beside it.
set(arrays "")
foreach(kind html css js)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/explain/page.${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${digits})
  string(APPEND arrays "const char explain_page_${kind}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/page.c.new "${arrays}")
configure_file(${CMAKE_CURRENT_BINARY_DIR}/page.c.new page.c COPYONLY) # only if it differs
target_sources(minigcn_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.c)
