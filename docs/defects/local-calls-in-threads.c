// Threads set, get and delete an entry of their own in one object.
// Run for mpich-info-is-not-thread-safe: mpiexec -n 1 ./a.out info
// Run for mpich-attributes-are-not-thread-safe: mpiexec -n 1 ./a.out attribute
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kThreads = 4, kRounds = 200000 };
static MPI_Info info;
static MPI_Datatype type;

static void require(int found) {
  if (found) return;
  puts("what this thread has set is gone");
  exit(1);
}

static void* use_info(void* key) {
  for (int round = 0; round < kRounds; ++round) {
    int length, found;
    MPI_Info_set(info, key, "value");
    MPI_Info_get_valuelen(info, key, &length, &found);
    require(found);
    MPI_Info_delete(info, key);
  }
  return NULL;
}

static void* use_attribute(void* value) {
  for (int round = 0; round < kRounds; ++round) {
    int keyval, found;
    void* observed;
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &keyval, NULL);
    MPI_Type_set_attr(type, keyval, value);
    MPI_Type_get_attr(type, keyval, &observed, &found);
    require(found && observed == value);
    MPI_Type_delete_attr(type, keyval);
    MPI_Type_free_keyval(&keyval);
  }
  return NULL;
}

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Info_create(&info);
  MPI_Type_dup(MPI_INT, &type);
  char* names[kThreads] = {"a", "b", "c", "d"};
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i)
    pthread_create(&threads[i], NULL, strcmp(argv[1], "info") ? use_attribute : use_info, names[i]);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  MPI_Info_free(&info);
  MPI_Type_free(&type);
  MPI_Finalize();
}
