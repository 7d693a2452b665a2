// A source file has one language in a folder, so the C++ compiler gets the kernel through this.
#include "probe.cu"
