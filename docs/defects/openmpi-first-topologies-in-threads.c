// Threads make the process's first topologies at once, each on its own communicator.
// Run: mpiexec -n 1 ./a.out
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

enum { kThreads = 4 };
static pthread_barrier_t together;

static void* work(void* comm) {
  int size, is_periodic = 1;
  MPI_Comm ring;
  MPI_Comm_size(*(MPI_Comm*)comm, &size);
  pthread_barrier_wait(&together);
  MPI_Cart_create(*(MPI_Comm*)comm, 1, &size, &is_periodic, 0, &ring);
  MPI_Comm_free(&ring);
  return NULL;
}

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm own[kThreads];
  pthread_t threads[kThreads];
  pthread_barrier_init(&together, NULL, kThreads);
  for (int i = 0; i < kThreads; ++i) MPI_Comm_dup(MPI_COMM_WORLD, &own[i]);
  for (int i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, work, &own[i]);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  puts("finished");
  MPI_Finalize();
}
