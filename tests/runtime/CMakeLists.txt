# The runtime under generated kernels. launches/ runs on every back end, gpu/ needs a device, and mock/ runs the CUDA
# back end on a stand-in for CUDA. The tests beside this file need no kernels; the folder above registers them.

set(lock_specs specs/in_param.lua specs/in_device.lua specs/in_constant.lua)
foreach(backend IN LISTS WARPWRIGHT_BACKENDS)
  warpwright_add_kernels(test-runtime-kernels-${backend} SPECS specs/plain.lua ${lock_specs} BACKEND ${backend})
endforeach()

# The test runtime.<name>.<backend>, from <folder>/test_<name>.c.
function(add_runtime_test folder name backend)
  set(target test-runtime-${name}-${backend})
  string(TOUPPER ${backend} BACKEND)
  add_executable(${target} ${folder}/test_${name}.c support.c)
  target_include_directories(${target} PRIVATE .)
  target_compile_definitions(${target} PRIVATE TEST_BACKEND_${BACKEND})
  target_compile_options(${target} PRIVATE -UNDEBUG)
  target_link_libraries(${target} PRIVATE ${ARGN} cmocka Threads::Threads m)
  warpwright_test(runtime.${name}.${backend} ${target})
endfunction()

# Static copies of the runtime, in which the linker can put mock/faults.c between it and the host's memory. Both run
# the kernels that were compiled for the CPU back end.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")
file(GLOB common CONFIGURE_DEPENDS "${runtime}/core/*.c" "${runtime}/cpu/*.c")
list(REMOVE_ITEM common "${runtime}/cpu/backend.c")
add_library(test-runtime-common OBJECT ${common} mock/faults.c)
target_include_directories(test-runtime-common PUBLIC "${runtime}" "${runtime}/include")
add_library(test-runtime-fallible STATIC "${runtime}/cpu/backend.c")
add_library(test-runtime-mock STATIC "${runtime}/cuda/backend.c" "${runtime}/cuda/status.c" mock/cudart.c)
target_include_directories(test-runtime-mock PUBLIC mock)
target_compile_options(test-runtime-mock PRIVATE -UNDEBUG)
foreach(copy test-runtime-fallible test-runtime-mock)
  target_link_libraries(${copy} PUBLIC test-runtime-common m)
  target_link_options(${copy} INTERFACE LINKER:--wrap=posix_memalign,--wrap=mmap,--wrap=ww_host_free)
  add_library(${copy}-kernels INTERFACE)
  add_dependencies(${copy}-kernels test-runtime-kernels-cpu)
  target_include_directories(${copy}-kernels INTERFACE
                             "$<TARGET_PROPERTY:test-runtime-kernels-cpu,INTERFACE_INCLUDE_DIRECTORIES>")
  target_link_libraries(${copy}-kernels INTERFACE "$<TARGET_FILE:test-runtime-kernels-cpu>" ${copy} stdc++)
endforeach()

find_tests("${CMAKE_CURRENT_SOURCE_DIR}/launches" test_ .c)
foreach(name IN LISTS names)
  add_runtime_test(launches ${name} mock test-runtime-mock-kernels)
  foreach(backend IN LISTS WARPWRIGHT_BACKENDS)
    add_runtime_test(launches ${name} ${backend} test-runtime-kernels-${backend})
  endforeach()
endforeach()
add_runtime_test(mock faults cpu test-runtime-fallible-kernels)
add_runtime_test(mock faults mock test-runtime-mock-kernels)
add_runtime_test(mock cuda_rules mock test-runtime-mock-kernels)
warpwright_test(runtime.without_lock bash "${CMAKE_CURRENT_SOURCE_DIR}/without_lock.sh" "${TOOL}"
                "${WARPWRIGHT_SPECS}/big_atomics.lua")

if(TARGET warpwright::cuda)
  warpwright_add_kernels(test-runtime-kernels-vast SPECS specs/vast.lua)
  warpwright_add_kernels(test-runtime-kernels-checked SPECS specs/checked.lua)
  target_compile_definitions(test-runtime-kernels-checked PRIVATE WW_CHECKED)
  warpwright_add_kernels(test-runtime-kernels-old SPECS specs/in_param.lua)
  set_target_properties(test-runtime-kernels-old PROPERTIES CUDA_ARCHITECTURES 75-virtual)

  add_runtime_test(gpu graphs cuda test-runtime-kernels-cuda)
  add_runtime_test(gpu devices cuda test-runtime-kernels-cuda)
  add_runtime_test(gpu no_device cuda test-runtime-kernels-cuda)
  add_runtime_test(gpu vast cuda test-runtime-kernels-vast)
  add_runtime_test(gpu checked cuda test-runtime-kernels-checked)
  add_runtime_test(gpu old_module cuda test-runtime-kernels-old)
endif()
