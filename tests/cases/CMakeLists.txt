# Each Lua file in a folder below this one is a case; check.sh describes what a case may expect.

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.lua)
list(FILTER cases INCLUDE REGEX /)
list(FILTER cases EXCLUDE REGEX "\\.tuning\\.lua$")
set(check bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh")

foreach(case IN LISTS cases)
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/${case}")
  string(REGEX REPLACE "\\.lua$" "" name "cases.${case}")
  string(REPLACE / . name "${name}")
  warpwright_test(${name} ${check} "${TOOL}" "${file}")

  file(STRINGS "${file}" tests REGEX "(^|[^a-z_])test ?[\"'(]|require .twins")
  file(STRINGS "${file}" not_for_gpu REGEX "-- cpu only|expect: error")
  if(tests AND NOT not_for_gpu)
    warpwright_test(${name}.gpu ${ON_GPU} ${check} "${TOOL}" "${file}" --gpu)
  endif()
endforeach()

warpwright_test(cases.checker bash "${CMAKE_CURRENT_SOURCE_DIR}/test_check.sh" "${TOOL}")
