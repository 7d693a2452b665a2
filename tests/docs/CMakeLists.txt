# The examples of the README, the changelog and the manual.

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/*.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages)
  get_filename_component(name "${page}" NAME_WE)
  warpwright_test(docs.${name} bash "${CMAKE_CURRENT_SOURCE_DIR}/page.sh" "${TOOL}" "${page}")
endforeach()

warpwright_test(docs.tutorial_steps bash "${CMAKE_CURRENT_SOURCE_DIR}/tutorial.sh" "${TOOL}" "${PROJECT_BINARY_DIR}")
warpwright_test(docs.chart bash -c "jq -r -f tests/bench/chart.jq docs/performance.json | cmp - docs/performance.svg")
set_tests_properties(docs.chart PROPERTIES WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
