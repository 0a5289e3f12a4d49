// A rank that dies while it adds to another's queue in shared memory cuts that queue. A message
// between two living ranks then never arrives. A death at a random moment seldom does that, so on
// x86-64 the victim waits for a tick of its timer that follows the swap of the queue's tail.
// Run: mpiexec --with-ft ulfm --mca async_mpi_finalize 1 -n 3 ./a.out
#define _GNU_SOURCE
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void on_tick(int signal, siginfo_t* details, void* context) {
  static int ticks;
#ifdef __x86_64__
  const unsigned char* next = (void*)((ucontext_t*)context)->uc_mcontext.gregs[REG_RIP];
  if ((size_t)next % 4096 >= 3 && next[-3] == 0x87 && next[-1] == 8) raise(SIGKILL);  // xchg
#endif
  if (++ticks == 20000) raise(SIGKILL);
}

int main(void) {
  static char data[2000];  // too long for a fast box
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm_rank(comm, &rank);
  if (rank == 0) {
    while (MPI_Ssend(data, sizeof data, MPI_CHAR, 2, 0, comm) == MPI_SUCCESS) continue;
    MPI_Sendrecv_replace(data, 1, MPI_CHAR, 1, 0, 1, 0, comm, MPI_STATUS_IGNORE);
    puts("survived");
  } else if (rank == 1) {
    MPI_Recv(data, 1, MPI_CHAR, 0, 0, comm, MPI_STATUS_IGNORE);
    MPI_Send(data, 1, MPI_CHAR, 0, 0, comm);
  } else {
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO}, NULL);
    ualarm(100, 100);
    for (;;) MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, comm, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
