# What `cmake --install` and CPack deliver. No file in it holds the prefix, so an installed copy can be moved. The
# folders bin/, lib/ and include/ have fixed names, since the tool finds the runtime by them.

set(package lib/cmake/warpwright)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(warpwrightConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/warpwrightConfig.cmake cmake/WarpwrightAddKernels.cmake cmake/WarpwrightCheckNames.cmake
              "${PROJECT_BINARY_DIR}/warpwrightConfigVersion.cmake" DESTINATION ${package})
install(DIRECTORY runtime/include/ DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/warpwright)

# Each has an export of its own, so that a machine without CUDA can use a copy that has the cuda back end.
foreach(backend IN LISTS WARPWRIGHT_BACKENDS)
  set_target_properties(warpwright-${backend} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS warpwright-${backend} EXPORT warpwright-${backend} LIBRARY DESTINATION lib INCLUDES DESTINATION include)
  install(EXPORT warpwright-${backend} NAMESPACE warpwright:: DESTINATION ${package})
  configure_file(cmake/warpwright.pc.in warpwright-${backend}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/warpwright-${backend}.pc" DESTINATION lib/pkgconfig)
endforeach()

if(TARGET warpwright)
  install(TARGETS warpwright EXPORT warpwright-tool RUNTIME DESTINATION bin)
  install(EXPORT warpwright-tool NAMESPACE warpwright:: DESTINATION ${package})
  install(DIRECTORY editor DESTINATION share/warpwright)
  install(FILES docs/warpwright.1 DESTINATION share/man/man1)
  install(DIRECTORY docs/ DESTINATION share/doc/warpwright PATTERN *.1 EXCLUDE)

  # Lua is linked into the tool, so the notices in its headers go along.
  set(notices "The tool contains Lua, under these terms.\n")
  file(GLOB headers "${WARPWRIGHT_LUA_INCLUDE_DIR}/lua.h" "${WARPWRIGHT_LUA_INCLUDE_DIR}/luajit.h")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCH "\\*+ Copyright [^\n]*\n\\*+\n\\*+ Permission is hereby.*IN THE SOFTWARE\\." notice "${text}")
    string(APPEND notices "\n${notice}\n")
  endforeach()
  file(CONFIGURE OUTPUT LICENSE-Lua CONTENT "@notices@" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/LICENSE-Lua" DESTINATION share/doc/warpwright)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The warpwright authors")
  set(CPACK_PACKAGE_DESCRIPTION "A tool that reads kernel specs and writes plain CUDA C, and the runtime for that code.")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | c++-compiler")
  include(CPack)
endif()
