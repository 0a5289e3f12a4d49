// Every message is one int. One thread probes them while another sends and receives them.
// Run: mpiexec -n 1 --bind-to none ./a.out
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static _Atomic int is_over;

static void* pass_messages(void* unused) {
  for (int value = 0; !is_over;) {
    MPI_Request request;
    MPI_Isend(&(int){7}, 1, MPI_INT, 0, 3, MPI_COMM_WORLD, &request);
    MPI_Recv(&value, 1, MPI_INT, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  return unused;
}

int main(int argc, char** argv) {
  int provided, wrong = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  pthread_t other;
  pthread_create(&other, NULL, pass_messages, NULL);
  for (double end = MPI_Wtime() + 2; MPI_Wtime() < end;) {
    int flag, count;
    MPI_Status status;
    MPI_Iprobe(0, 3, MPI_COMM_WORLD, &flag, &status);
    if (flag) MPI_Get_count(&status, MPI_INT, &count);
    wrong += flag && count != 1;
  }
  is_over = 1;
  pthread_join(other, NULL);
  printf("probes with another count: expected 0, observed %d\n", wrong);
  MPI_Finalize();
  return wrong != 0;
}
