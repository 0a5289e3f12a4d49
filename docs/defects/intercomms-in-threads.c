// Threads make and merge intercommunicators at once. They share the peer communicator, with a tag
// for each.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { kThreads = 4 };
static MPI_Comm own[kThreads];
static int rank;

static void* work(void* argument) {
  const int thread = (intptr_t)argument, is_high = rank >= 2;
  for (int round = 0; round < 10; ++round) {
    MPI_Comm half, inter, whole;
    MPI_Comm_split(own[thread], is_high, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, is_high ? 0 : 2, thread, &inter);
    MPI_Intercomm_merge(inter, is_high, &whole);
    MPI_Comm_free(&whole);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
  }
  return NULL;
}

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i) MPI_Comm_dup(MPI_COMM_WORLD, &own[i]);
  for (intptr_t i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, work, (void*)i);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  puts("finished");
  MPI_Finalize();
}
