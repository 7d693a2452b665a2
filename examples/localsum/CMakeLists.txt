foreach(backend IN LISTS WARPWRIGHT_BACKENDS)
  warpwright_add_kernels(localsum-kernels-${backend} SPECS "${WARPWRIGHT_SPECS}/localsum.lua" BACKEND ${backend}
                         PREGENERATED "${WARPWRIGHT_PREGENERATED}")
  add_executable(localsum-${backend} main.c)
  target_link_libraries(localsum-${backend} PRIVATE localsum-kernels-${backend} m)
endforeach()
add_test(NAME examples.localsum.cpu COMMAND localsum-cpu)
