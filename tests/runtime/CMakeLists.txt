# The runtime under generated kernels. launches/ runs on every back end, gpu/ needs a device, and mock/ runs the CUDA
# back end on a stand-in for CUDA. The tests beside this file need no kernels; the folder above registers them.

set(lock_specs specs/in_param.lua specs/in_device.lua specs/in_constant.lua)
foreach(backend IN LISTS WARPWRIGHT_BACKENDS)
  warpwright_add_kernels(test-runtime-kernels-${backend} SPECS specs/plain.lua ${lock_specs} BACKEND ${backend})
endforeach()

# The test runtime.<name>.<backend>, from <folder>/test_<name>.c. A name of the form <name>.<way> is another build of it.
function(add_runtime_test folder name backend)
  string(REPLACE . - target test-runtime-${name}-${backend})
  string(REGEX REPLACE "\\..*" "" stem ${name})
  string(TOUPPER ${backend} BACKEND)
  add_executable(${target} ${folder}/test_${stem}.c support.c)
  target_include_directories(${target} PRIVATE .)
  target_compile_definitions(${target} PRIVATE TEST_BACKEND_${BACKEND})
  target_compile_options(${target} PRIVATE -UNDEBUG)
  target_link_libraries(${target} PRIVATE ${ARGN} cmocka Threads::Threads m)
  warpwright_test(runtime.${name}.${backend} ${target})
endfunction()

# Static copies of the runtime, in which the linker can put mock/faults.c between it and the host's memory. Both run
# kernels that were compiled for the CPU.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")
file(GLOB common CONFIGURE_DEPENDS "${runtime}/core/*.c" "${runtime}/cpu/*.c")
list(REMOVE_ITEM common "${runtime}/cpu/backend.c")
add_library(test-runtime-common OBJECT ${common} mock/faults.c)
target_include_directories(test-runtime-common PUBLIC "${runtime}" "${runtime}/include")
add_library(test-runtime-fallible STATIC "${runtime}/cpu/backend.c")
file(GLOB cuda_backend CONFIGURE_DEPENDS "${runtime}/cuda/*.c")
add_library(test-runtime-mock STATIC ${cuda_backend} mock/cudart.c mock/driver.c)
target_include_directories(test-runtime-mock PUBLIC mock)
target_compile_options(test-runtime-mock PRIVATE -UNDEBUG)

# The modules of `target` are found through the stand-in's copy of CUDA's runtime.
function(compile_for_mock target)
  target_include_directories(${target} PRIVATE mock)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include module.h>")
endfunction()

# The target <copy>-kernels links to `copy` of the runtime, and to `kernels` without the runtime that those would bring.
function(pair_with_kernels copy kernels)
  target_link_libraries(${copy} PUBLIC test-runtime-common m)
  target_link_options(${copy} INTERFACE LINKER:--wrap=posix_memalign,--wrap=mmap,--wrap=ww_host_free)
  add_library(${copy}-kernels INTERFACE)
  add_dependencies(${copy}-kernels ${kernels})
  target_include_directories(${copy}-kernels INTERFACE "$<TARGET_PROPERTY:${kernels},INTERFACE_INCLUDE_DIRECTORIES>")
  target_link_libraries(${copy}-kernels INTERFACE "$<TARGET_FILE:${kernels}>" ${copy} stdc++)
endfunction()

warpwright_add_kernels(test-runtime-kernels-mock SPECS specs/plain.lua ${lock_specs} BACKEND cpu)
compile_for_mock(test-runtime-kernels-mock)
pair_with_kernels(test-runtime-fallible test-runtime-kernels-cpu)
pair_with_kernels(test-runtime-mock test-runtime-kernels-mock)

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
add_runtime_test(mock contexts mock test-runtime-mock-kernels)

add_runtime_test(architecture architecture cpu warpwright::cpu)
add_runtime_test(architecture architecture mock test-runtime-mock)
target_sources(test-runtime-architecture-cpu PRIVATE architecture/probe.cpp)
target_sources(test-runtime-architecture-mock PRIVATE architecture/probe.cpp)
compile_for_mock(test-runtime-architecture-mock)

warpwright_test(runtime.without_lock bash "${CMAKE_CURRENT_SOURCE_DIR}/without_lock.sh" "${TOOL}"
                "${WARPWRIGHT_SPECS}/big_atomics.lua")

if(TARGET warpwright::cuda)
  warpwright_add_kernels(test-runtime-kernels-vast SPECS specs/vast.lua)
  warpwright_add_kernels(test-runtime-kernels-checked SPECS specs/checked.lua)
  target_compile_definitions(test-runtime-kernels-checked PRIVATE WW_CHECKED)
  warpwright_add_kernels(test-runtime-kernels-old SPECS specs/in_param.lua)
  set_target_properties(test-runtime-kernels-old PROPERTIES CUDA_ARCHITECTURES 75-virtual)

  add_runtime_test(architecture architecture cuda warpwright::cuda)
  target_sources(test-runtime-architecture-cuda PRIVATE architecture/probe.cu)
  set_target_properties(test-runtime-architecture-cuda PROPERTIES CUDA_ARCHITECTURES "75-virtual;80-virtual")
  foreach(linking Static Shared)
    string(TOLOWER ${linking} way)
    add_runtime_test(gpu contexts.${way} cuda test-runtime-kernels-cuda)
    set_target_properties(test-runtime-contexts-${way}-cuda PROPERTIES CUDA_RUNTIME_LIBRARY ${linking})
    set_tests_properties(runtime.contexts.${way}.cuda PROPERTIES TIMEOUT 90)
  endforeach()
  add_runtime_test(gpu graphs cuda test-runtime-kernels-cuda)
  add_runtime_test(gpu devices cuda test-runtime-kernels-cuda)
  add_runtime_test(gpu no_device cuda test-runtime-kernels-cuda)
  add_runtime_test(gpu vast cuda test-runtime-kernels-vast)
  add_runtime_test(gpu checked cuda test-runtime-kernels-checked)
  add_runtime_test(gpu old_module cuda test-runtime-kernels-old)
endif()
