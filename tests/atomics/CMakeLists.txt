# Runs crossings.lua for each protocol. Its kernels take microseconds, so a short limit tells a deadlock.

set(crossings "${TOOL}" test "${CMAKE_CURRENT_SOURCE_DIR}/crossings.lua"
              -I "${PROJECT_SOURCE_DIR}/tests/cases" --timeout 5)
foreach(protocol native cas cas128 lock fields)
  warpwright_test(atomics.${protocol} ${crossings} -D PROTOCOL=${protocol})
  warpwright_test(atomics.${protocol}.gpu ${ON_GPU} ${crossings} -D PROTOCOL=${protocol} --gpu)
endforeach()

set(locking_16_bytes env WW_ATOMIC16=lock ${crossings} -D PROTOCOL=cas128)
warpwright_test(atomics.cas128_by_lock ${locking_16_bytes})
warpwright_test(atomics.cas128_by_lock.gpu ${ON_GPU} ${locking_16_bytes} --gpu)
