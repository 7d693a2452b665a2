# The md example on each back end: test_*.c call its parts, and test_*.sh run the program.

foreach(backend IN LISTS WARPWRIGHT_BACKENDS)
  if(NOT TARGET md-${backend})
    continue()
  endif()

  find_tests("${CMAKE_CURRENT_SOURCE_DIR}" test_ .c)
  foreach(name IN LISTS names)
    add_test_program(md.${name}.${backend} "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.c" md-parts-${backend})
  endforeach()

  set(runner "")
  if(backend STREQUAL "cuda")
    set(runner ${ON_GPU})
  endif()
  find_tests("${CMAKE_CURRENT_SOURCE_DIR}" test_ .sh)
  foreach(name IN LISTS names)
    warpwright_test(md.${name}.${backend} ${runner} bash "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.sh"
                    "$<TARGET_FILE:md-${backend}>")
  endforeach()
endforeach()
