# Each script builds the project in app/, as a user would, outside this tree.

find_tests("${CMAKE_CURRENT_SOURCE_DIR}" test_ .sh)
if(WARPWRIGHT_INSTALL AND NOT WARPWRIGHT_SANITIZE)
  foreach(name IN LISTS names)
    warpwright_test(packaging.${name} bash "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.sh" "${TOOL}")
  endforeach()
endif()
