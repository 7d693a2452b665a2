/* Sorts CUDA's errors by what a caller can do about them, and says so. */
#include "status.h"

#include "../core/error.h"

static ww_status status_of(cudaError_t error) {
  switch (error) {
  case cudaErrorNoDevice:
  case cudaErrorInsufficientDriver:
  case cudaErrorStubLibrary:
  case cudaErrorInitializationError:
  case cudaErrorDevicesUnavailable:
  case cudaErrorCallRequiresNewerDriver:
  case cudaErrorDeviceNotLicensed:
  case cudaErrorSystemNotReady:
  case cudaErrorSystemDriverMismatch:
  case cudaErrorCompatNotSupportedOnDevice: return WW_ERROR_NO_DEVICE;
  case cudaErrorMemoryAllocation: return WW_ERROR_MEMORY;
  case cudaErrorNoKernelImageForDevice:
  case cudaErrorInvalidDeviceFunction:
  case cudaErrorInvalidKernelImage:
  case cudaErrorInvalidPtx:
  case cudaErrorJitCompilerNotFound:
  case cudaErrorJitCompilationDisabled:
  case cudaErrorUnsupportedPtxVersion: return WW_ERROR_UNSUPPORTED;
  case cudaErrorStreamCaptureUnsupported:
  case cudaErrorStreamCaptureInvalidated:
  case cudaErrorStreamCaptureMerge:
  case cudaErrorStreamCaptureIsolation:
  case cudaErrorStreamCaptureImplicit: return WW_ERROR_CAPTURE;
  case cudaErrorAssert:
  case cudaErrorIllegalAddress:
  case cudaErrorIllegalInstruction:
  case cudaErrorMisalignedAddress:
  case cudaErrorInvalidAddressSpace:
  case cudaErrorInvalidPc:
  case cudaErrorHardwareStackError:
  case cudaErrorLaunchTimeout:
  case cudaErrorLaunchFailure: return WW_ERROR_KERNEL;
  default: return WW_ERROR_DEVICE;
  }
}

static const char *advice_for(cudaError_t error) {
  if (error == cudaErrorInvalidResourceHandle || error == cudaErrorContextIsDestroyed)
    return "; the stream must be one of the current device and context, and neither may have been destroyed";
  if (error == cudaErrorAssert)
    return "; a check in an earlier kernel has failed, as stderr says, and CUDA refuses all further work";
  switch (status_of(error)) {
  case WW_ERROR_NO_DEVICE: return "; there is no usable GPU, or no NVIDIA driver recent enough for this CUDA";
  case WW_ERROR_UNSUPPORTED: return "; compile the module for this GPU's architecture";
  case WW_ERROR_KERNEL: return "; an earlier kernel has faulted, and CUDA refuses all further work";
  default: return "";
  }
}

ww_status ww_cuda_fail(cudaError_t error, const char *action) {
  /* Left pending, it would be reported again by CUB, at the thread's next scan. */
  cudaGetLastError();
  return ww_fail(status_of(error), "cannot %s: %s (%s)%s", action, cudaGetErrorString(error), cudaGetErrorName(error),
                 advice_for(error));
}
