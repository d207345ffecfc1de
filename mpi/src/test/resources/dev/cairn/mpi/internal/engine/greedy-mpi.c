/* An MPI library that takes signals as it loads and as it starts, as libfabric's providers do. It can only start. */
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

static const int taken[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTERM, SIGINT};

static void die(int signal) { _exit(100 + signal); }

__attribute__((constructor)) static void take(void) {
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) signal(taken[i], die);
}

int signals_held(void) {
    int held = 0;
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        struct sigaction action;
        sigaction(taken[i], NULL, &action);
        held += action.sa_handler == die;
    }
    return held;
}

/* Fails unless the signals are taken back while it still runs. */
int MPI_Init_thread(void) {
    take();
    for (int waited = 0; signals_held() && waited < 10000; waited++) usleep(1000);
    int held = signals_held();
    take();
    return held;
}

int MPI_Initialized(int *flag) { return *flag = 0; }
int MPI_Finalized(int *flag) { return *flag = 0; }
int MPI_Comm_size(int comm, int *size) { return *size = 1, 0; }

/* Marks MPICH's ABI. */
int MPIR_Dup_fn(void) { return 0; }
