// A thread that waits in MPI_Comm_dup keeps another from duplicating a newer communicator.
// Run: mpiexec -n 2 ./a.out
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void* duplicate(void* comm) {
  MPI_Comm copy;
  MPI_Comm_dup(*(MPI_Comm*)comm, &copy);
  MPI_Comm_free(&copy);
  return NULL;
}

int main(int argc, char** argv) {
  int provided, rank;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm older, newer;
  MPI_Comm_dup(MPI_COMM_WORLD, &older);
  MPI_Comm_dup(MPI_COMM_WORLD, &newer);
  pthread_t thread;
  if (rank == 0) pthread_create(&thread, NULL, duplicate, &older);
  usleep(100000);
  duplicate(&newer);
  if (rank == 0) {
    pthread_join(thread, NULL);
  } else {
    duplicate(&older);
  }
  puts("finished");
  MPI_Finalize();
}
