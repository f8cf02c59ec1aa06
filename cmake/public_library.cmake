# A shared and a static library that offer one header's functions and nothing else: minigcn::NAME and
# minigcn::NAME-static. Both hold one object, in which the PARTS are already linked and every other name is
# local, so that none can clash with a client's. NEEDS are the flags that link what it uses.
function(minigcn_public_library name header)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" "" "PARTS;NEEDS")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} declarations)
  string(REGEX MATCHALL "minigcn_[a-z_]+\\(" functions "${declarations}")
  string(REPLACE "(" "" functions "${functions}")
  list(TRANSFORM functions PREPEND -Wl,--undefined= OUTPUT_VARIABLE wanted)
  list(TRANSFORM functions PREPEND --keep-global-symbol= OUTPUT_VARIABLE kept)
  list(TRANSFORM _PARTS REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  add_custom_command(OUTPUT ${name}.o DEPENDS ${_PARTS} VERBATIM
                     COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${wanted} ${archives} -o ${name}.o
                     COMMAND ${CMAKE_OBJCOPY} ${kept} ${name}.o)
  add_custom_target(${name}-object DEPENDS ${name}.o)

  get_filename_component(header_name ${header} NAME)
  configure_file(${header} include/${header_name} COPYONLY)
  foreach(kind SHARED STATIC)
    string(TOLOWER ${name}-${kind} target)
    string(REPLACE -shared "" public_name ${target})
    add_library(${target} ${kind} ${PROJECT_BINARY_DIR}/${name}.o)
    add_library(minigcn::${public_name} ALIAS ${target})
    add_dependencies(${target} ${name}-object)
    add_dependencies(minigcn-products ${target})
    target_link_libraries(${target} PRIVATE ${_NEEDS})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${public_name} LINKER_LANGUAGE C
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  endforeach()

  if(MINIGCN_INSTALL)
    # The paths are relative to the file, so that an installation can be moved.
    set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    file(RELATIVE_PATH headers ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    list(JOIN _NEEDS " " needs)
    configure_file(cmake/library.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    install(FILES ${header} TYPE INCLUDE)
    install(TARGETS ${name}-shared ${name}-static EXPORT minigcn)
  endif()
endfunction()
