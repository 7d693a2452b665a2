# The checker's benchmark, and the tests of the checker that are not cases.

warpwright_add_kernels(checker-workloads SPECS workloads.lua BACKEND cpu)
add_executable(checker-speed measure.c)
target_link_libraries(checker-speed PRIVATE checker-workloads)

warpwright_add_kernels(checker-workloads-unchecked SPECS workloads.lua BACKEND cpu UNCHECKED)
add_executable(checker-speed-unchecked measure.c)
target_link_libraries(checker-speed-unchecked PRIVATE checker-workloads-unchecked)
target_compile_definitions(checker-speed-unchecked PRIVATE UNCHECKED)

# A sanitizer's own shadow would be counted too.
if(NOT WARPWRIGHT_SANITIZE)
  warpwright_test(checker.shadow checker-speed --shadow)
endif()
