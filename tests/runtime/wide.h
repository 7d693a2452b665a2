/* The three modules of specs/lib/wide.lua, side by side. */
#ifndef WARPWRIGHT_TESTS_RUNTIME_WIDE_H
#define WARPWRIGHT_TESTS_RUNTIME_WIDE_H

#include "in_constant.h"
#include "in_device.h"
#include "in_param.h"
#include "support.h"

#include <stdlib.h>

enum { IN_PARAM, IN_DEVICE, IN_CONSTANT, STORAGES };

typedef struct {
  ww_type type;
  ww_status (*launch[STORAGES])(ww_stream stream, int updates, const ww_view *v, const ww_view *torn);
} wide_element;

static const wide_element triples = {WW_STRUCT(triple),
                                     {triples_param_launch, triples_device_launch, triples_constant_launch}};
static const wide_element pairs = {WW_STRUCT(pair), {pairs_param_launch, pairs_device_launch, pairs_constant_launch}};

/* Every element of `v` has had `each` updates, and none saw a torn value. */
static inline void assert_updated(const ww_view *v, const ww_view *torn, int64_t each) {
  const int64_t fields = (int64_t)(ww_type_size(v->type) / sizeof(int64_t));
  int64_t *values = malloc((size_t)v->extent[0] * ww_type_size(v->type));
  download(NULL, values, v);
  for (int64_t i = 0; i < v->extent[0] * fields; i++) assert_int_equal(values[i], each * (i % fields + 1));
  free(values);
  assert_int_equal(SCALAR(int, torn), 0);
}

#endif
