/* load_late PLUGIN FILLER...: loads fillers until the loader has no static TLS left, as OpenMP libraries can leave it,
 * and then the plugin. Its `run` is called on a thread that ends only after the plugin has been unloaded. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *use_plugin(void *path) {
  void *plugin = dlopen(path, RTLD_NOW);
  if (!plugin) {
    puts(dlerror());
    return NULL;
  }
  int (*run)(void) = (int (*)(void))dlsym(plugin, "run");
  printf("%d\n", run());
  dlclose(plugin);
  return NULL;
}

int main(int count, char **arguments) {
  int filler = 2;
  while (filler < count && dlopen(arguments[filler], RTLD_NOW)) filler++;
  if (filler == count || !strstr(dlerror(), "static TLS")) {
    puts("the fillers did not use up the static TLS");
    return 1;
  }
  pthread_t thread;
  return pthread_create(&thread, NULL, use_plugin, arguments[1]) || pthread_join(thread, NULL);
}
