// Threads make windows at once, each on its own communicator.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

enum { kThreads = 4 };

static void* work(void* comm) {
  for (int round = 0; round < 2000; ++round) {
    void* base;
    MPI_Win win;
    MPI_Win_allocate(64, 1, MPI_INFO_NULL, *(MPI_Comm*)comm, &base, &win);
    MPI_Win_free(&win);
  }
  return NULL;
}

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm own[kThreads];
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i) MPI_Comm_dup(MPI_COMM_WORLD, &own[i]);
  for (int i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, work, &own[i]);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  puts("finished");
  MPI_Finalize();
}
