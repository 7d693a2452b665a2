# The kernels that ship: their committed output is current, compiles without a warning, and passes their tests.

file(GLOB specs CONFIGURE_DEPENDS "${WARPWRIGHT_SPECS}/*.lua")
list(FILTER specs EXCLUDE REGEX "\\.tuning\\.lua$")
set(generated "${PROJECT_SOURCE_DIR}/generated")

warpwright_test(specs.current "${TOOL}" generate ${specs} -o "${generated}" --check -Werror)

foreach(spec IN LISTS specs)
  get_filename_component(module "${spec}" NAME_WE)
  warpwright_test(specs.${module}.cpu "${TOOL}" test "${spec}")
  warpwright_test(specs.${module}.gpu ${ON_GPU} "${TOOL}" test "${spec}" --gpu)
  warpwright_test(specs.${module}.nvcc bash "${CMAKE_CURRENT_SOURCE_DIR}/compile.sh" "${CMAKE_CUDA_COMPILER}"
                  "${generated}/${module}.cu" -I "${PROJECT_SOURCE_DIR}/runtime/include" -I "${WARPWRIGHT_SPECS}")
endforeach()

# A copy of an element that strays into local memory slows an update under a lock by a third.
warpwright_test(specs.big_atomics.registers bash "${CMAKE_CURRENT_SOURCE_DIR}/compile.sh" "${CMAKE_CUDA_COMPILER}"
                "${generated}/big_atomics.cu" -I "${PROJECT_SOURCE_DIR}/runtime/include"
                -Xptxas=--warn-on-local-memory-usage)
