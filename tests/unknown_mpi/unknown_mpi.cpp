extern "C" int MPI_Init(int* /*argc*/, char*** /*argv*/) { return 0; }
