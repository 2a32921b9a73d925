#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* program = dlopen(PROGRAM, RTLD_NOW);
  if (program == NULL || argc != 2) {
    fputs(program == NULL ? dlerror() : "which scenario?", stderr);
    return 2;
  }
  int (*program_main)(const char*);
  *(void**)&program_main = dlsym(program, "program_main");
  const int failures = program_main(argv[1]);
  dlclose(program);
  // The machine's thread still runs the library's code.
  return failures + (dlopen("libshmsim.so", RTLD_NOW | RTLD_NOLOAD) == NULL);
}
