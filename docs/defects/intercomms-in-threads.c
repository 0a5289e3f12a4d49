// Threads make and merge intercommunicators at once. They share the peer communicator, with a tag
// for each. Then each thread sends its number round the communicator that it has made.
// Run: mpiexec -n 4 ./a.out
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { kThreads = 4 };
static MPI_Comm own[kThreads];
static int rank, size;

static void* work(void* argument) {
  const int thread = (intptr_t)argument, is_high = rank >= size / 2;
  for (int round = 0; round < 10; ++round) {
    MPI_Comm half, inter, whole;
    MPI_Comm_split(own[thread], is_high, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, is_high ? 0 : size / 2, thread, &inter);
    MPI_Intercomm_merge(inter, is_high, &whole);
    int sender = -1;
    MPI_Sendrecv(&thread, 1, MPI_INT, (rank + 1) % size, 0, &sender, 1, MPI_INT,
                 (rank + size - 1) % size, 0, whole, MPI_STATUS_IGNORE);
    if (sender != thread) {
      printf("thread %d got the message of thread %d\n", thread, sender);
      fflush(stdout);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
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
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i) MPI_Comm_dup(MPI_COMM_WORLD, &own[i]);
  for (intptr_t i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, work, (void*)i);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  puts("finished");
  MPI_Finalize();
}
