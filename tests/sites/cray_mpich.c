// Stands in for Cray MPICH, in front of MPICH: it has Cray's banner, and needs the GTL library.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int PMPI_Init(int* argc, char*** argv);

int MPI_Get_library_version(char* text, int* length) {
  *length = sprintf(text, "MPI VERSION    : CRAY MPICH version 9.0.1.4 (ANL base 4.2.3)\n");
  return 0;
}

int MPI_Init(int* argc, char*** argv) {
  const char* const enabled = getenv("MPICH_GPU_SUPPORT_ENABLED");
  if (enabled != NULL && strcmp(enabled, "1") == 0 &&
      dlsym(RTLD_DEFAULT, "mpix_gtl_init") == NULL) {
    fputs("MPIDI_CRAY_init: GPU_SUPPORT_ENABLED is requested, but GTL library is not linked\n",
          stderr);
    abort();
  }
  return PMPI_Init(argc, argv);
}
