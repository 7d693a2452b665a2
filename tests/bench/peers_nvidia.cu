// CUB and cuSPARSE on the benchmark's workloads.
#include "arrays.cuh"
#include "peers.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cusparse.h>
#include <thrust/iterator/counting_iterator.h>

#include <memory>
#include <stdexcept>

namespace {

// CUB's functions are called once without scratch, to ask how much they need.
template <class Call> Launch with_scratch(Call call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  const auto scratch = std::make_shared<Array<char>>(bytes + 1);
  return [=]() mutable { check(call(scratch->data, bytes)); };
}

struct Product {
  const double *x, *y;
  __device__ double operator()(int i) const { return x[i] * y[i]; }
};

void check_cusparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

class SparseProduct {
public:
  SparseProduct(const CsrMatrix &a, const double *x, double *y, cusparseSpMVAlg_t algorithm) : algorithm(algorithm) {
    check_cusparse(cusparseCreate(&handle));
    check_cusparse(cusparseSetStream(handle, stream()));
    check_cusparse(cusparseCreateConstCsr(&matrix, a.rows, a.rows, a.entries, a.rowptr, a.column, a.value,
                                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                          CUDA_R_64F));
    check_cusparse(cusparseCreateConstDnVec(&input, a.rows, x, CUDA_R_64F));
    check_cusparse(cusparseCreateDnVec(&output, a.rows, y, CUDA_R_64F));
    size_t bytes;
    call(cusparseSpMV_bufferSize, &bytes);
    scratch = std::make_unique<Array<char>>(bytes + 1);
    call(cusparseSpMV_preprocess, scratch->data);
  }

  ~SparseProduct() {
    cusparseDestroyDnVec(output);
    cusparseDestroyDnVec(input);
    cusparseDestroySpMat(matrix);
    cusparseDestroy(handle);
  }

  void multiply() { call(cusparseSpMV, scratch->data); }

private:
  template <class Function, class Last> void call(Function function, Last last) {
    const double one = 1, zero = 0;
    check_cusparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, input, &zero, output, CUDA_R_64F,
                            algorithm, last));
  }

  cusparseSpMVAlg_t algorithm;
  cusparseHandle_t handle;
  cusparseConstSpMatDescr_t matrix;
  cusparseConstDnVecDescr_t input;
  cusparseDnVecDescr_t output;
  std::unique_ptr<Array<char>> scratch;
};

} // namespace

Launch cub_dot(const double *x, const double *y, int n, double *total) {
  return with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::counting_iterator<int>(0), total, n,
                                              cuda::std::plus<double>(), Product{x, y}, 0.0, stream());
  });
}

Launch cub_scan(const int64_t *from, int64_t *to, int n) {
  return with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, from, to, n, stream());
  });
}

Launch cub_histogram(const float *x, int n, float low, float high, unsigned *counts, int bins) {
  return with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, x, counts, bins + 1, low, high, n, stream());
  });
}

Launch cusparse_spmv(const CsrMatrix &a, const double *x, double *y, int algorithm) {
  const auto product =
      std::make_shared<SparseProduct>(a, x, y, algorithm == 1 ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2);
  return [=] { product->multiply(); };
}
