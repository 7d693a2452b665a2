/* Sets a kernel up in a context, once: loads it, gives it the lock array, and sets its attributes. Set-up that fails
 * publishes nothing, so the next launch tries again. */
#include "binding.h"

#include "error.h"
#include "host.h"
#include "settings.h"

/* What a block may have without opting in. */
enum { DEFAULT_SHARED_LIMIT = 48 * 1024 };

struct ww_lock_symbol_state {
  ww_record record;
};

/* The runtime owns the records, and keeps them after their module is unloaded. */
static ww_record *last_record;

static ww_record *find_record(ww_record *first, const ww_context *context) {
  while (first && first->context != context) first = first->next;
  return first;
}

/* `size` is that of a struct that starts with a ww_record. */
static void *new_record(size_t size, ww_record *next, ww_context *context) {
  ww_record *record = ww_host_allocate(size);
  if (!record) return NULL;
  record->next = next;
  record->context = context;
  record->made_before = last_record;
  last_record = record;
  return record;
}

static bool is_current_epoch(const atomic_uint *epoch, const ww_context *context) {
  return atomic_load_explicit(epoch, memory_order_acquire) ==
         atomic_load_explicit(&context->epoch, memory_order_relaxed);
}

static bool is_current(const ww_record *record) { return record && is_current_epoch(&record->epoch, record->context); }

static bool is_loaded(const ww_binding *binding) {
  return binding && is_current_epoch(&binding->loaded_epoch, binding->record.context);
}

static ww_status write_symbol_once(const ww_kernel *kernel, ww_context *context, ww_locks locks) {
  ww_lock_symbol *symbol = kernel->lock_symbol;
  ww_record *record = find_record((ww_record *)symbol->state, context);
  if (is_current(record)) return WW_OK;
  if (!record) {
    record = new_record(sizeof *symbol->state, (ww_record *)symbol->state, context);
    if (!record) return WW_ERROR_MEMORY;
    symbol->state = (struct ww_lock_symbol_state *)record;
  }
  WW_TRY(ww_backend_write_symbol(&context->resources, kernel, locks));
  context->counters.symbol_copies++;
  record->epoch = context->epoch;
  return WW_OK;
}

static ww_status bind_locks(const ww_kernel *kernel, ww_context *context, ww_binding *binding) {
  const bool locks_16_bytes = !context->hardware.has_cas128 || ww_forced_lock_for_16_bytes();
  const bool has_16_bytes = kernel->traits & WW_KERNEL_CAS128;
  if (has_16_bytes && !locks_16_bytes && binding->binary.architecture < 900)
    return ww_fail(WW_ERROR_UNSUPPORTED,
                   "16-byte atomics on this device use cas128, but the module has no code for sm_90 or later; compile "
                   "it for sm_%d, or set WW_ATOMIC16=lock",
                   context->hardware.info.capability);
  binding->locks = NULL;
  if (!(kernel->traits & WW_KERNEL_LOCKS) && !(has_16_bytes && locks_16_bytes)) return WW_OK;
  WW_TRY(ww_context_provide_locks(context));
  binding->locks = context->lock_memory + locks_16_bytes; /* see WW_LOCKS_16_BYTES */
  return kernel->lock_symbol ? write_symbol_once(kernel, context, binding->locks) : WW_OK;
}

static ww_record *first_record(ww_kernel *kernel) {
  return (ww_record *)__atomic_load_n(&kernel->state, __ATOMIC_ACQUIRE);
}

static ww_binding *find_binding(ww_kernel *kernel, const ww_context *context) {
  return (ww_binding *)find_record(first_record(kernel), context);
}

static ww_status load(ww_kernel *kernel, ww_context *context, ww_binding **result) {
  ww_binding *binding = find_binding(kernel, context);
  if (!binding) {
    binding = new_record(sizeof *binding, first_record(kernel), context);
    if (!binding) return WW_ERROR_MEMORY;
    __atomic_store_n(&kernel->state, binding, __ATOMIC_RELEASE);
  }
  *result = binding;
  if (is_loaded(binding)) return WW_OK;
  WW_TRY(ww_backend_load(kernel, &binding->binary));
  binding->loaded_epoch = context->epoch;
  return WW_OK;
}

static ww_status set_up(ww_kernel *kernel, ww_context *context, ww_binding **result) {
  WW_TRY(ww_settings_check());
  WW_TRY(load(kernel, context, result));
  ww_binding *binding = *result;
  if (is_current(&binding->record)) return WW_OK;
  WW_TRY(bind_locks(kernel, context, binding));
  binding->forced_block = ww_forced_block(kernel->name);
  binding->forced_cache = ww_forced_cache(kernel->name);
  binding->logged = ww_log_path() != NULL;
  binding->carveout = WW_OWN_CARVEOUT;
  binding->opted_in = false;
  binding->record.epoch = context->epoch;
  return WW_OK;
}

ww_status ww_load(ww_kernel *kernel, ww_binding **binding) {
  ww_context *context;
  WW_TRY(ww_context_current(&context));
  *binding = find_binding(kernel, context);
  if (is_loaded(*binding)) return WW_OK;
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = load(kernel, context, binding);
  pthread_mutex_unlock(&ww_setup_mutex);
  return status;
}

ww_status ww_bind(ww_kernel *kernel, ww_binding **binding) {
  ww_context *context;
  WW_TRY(ww_context_current(&context));
  *binding = find_binding(kernel, context);
  if (is_current((ww_record *)*binding)) return WW_OK;
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = set_up(kernel, context, binding);
  pthread_mutex_unlock(&ww_setup_mutex);
  return status;
}

static bool lacks_opt_in(const ww_binding *binding, const ww_launch *launch) {
  return binding->binary.static_shared + launch->dynamic_shared > DEFAULT_SHARED_LIMIT && !binding->opted_in;
}

static ww_status set_attributes(ww_binding *binding, const ww_launch *launch, int carveout) {
  ww_context *context = binding->record.context;
  if (binding->carveout == WW_OWN_CARVEOUT) {
    WW_TRY(ww_backend_set_carveout(&binding->binary, carveout));
    context->counters.cache_splits_set++;
    binding->carveout = carveout;
  }
  if (lacks_opt_in(binding, launch)) {
    /* All that there is, so that no later launch has to ask again. */
    const size_t most = context->hardware.info.shared_per_block - binding->binary.static_shared;
    WW_TRY(ww_backend_allow_dynamic_shared(&binding->binary, most));
    context->counters.shared_opt_ins++;
    binding->opted_in = true;
  }
  return WW_OK;
}

/* Threads share a kernel's attribute, so it never changes: a launch that needs another split carries its own. */
ww_status ww_binding_configure(ww_binding *binding, ww_launch *launch, int carveout) {
  if (binding->carveout == WW_OWN_CARVEOUT || lacks_opt_in(binding, launch)) {
    pthread_mutex_lock(&ww_setup_mutex);
    const ww_status status = set_attributes(binding, launch, carveout);
    pthread_mutex_unlock(&ww_setup_mutex);
    WW_TRY(status);
  }
  const bool is_own = carveout == binding->carveout && !(launch->kernel->traits & WW_KERNEL_SHARES_ENTRY);
  launch->carveout = is_own ? WW_OWN_CARVEOUT : carveout;
  return WW_OK;
}
