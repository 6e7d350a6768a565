#include "mca/progress.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

static _Thread_local struct {
    bool is_waiting;
    bool is_busy; /* in a pending call's turn, or in a probe */
} thread;
static unsigned idle_rounds; /* threads may lose a count */

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t work;
    pthread_t id;
    bool runs;
} helper = {.mutex = PTHREAD_MUTEX_INITIALIZER, .work = PTHREAD_COND_INITIALIZER};

static int progress(void) {
    enum { IDLE_ROUNDS_PER_YIELD = 1024 };
    /* A PML may run the progress loop in any function. If pending calls took turns in there, each could nest the next.
     */
    if (thread.is_busy) return opal_progress_yield_when_idle;
    thread.is_busy = true;
    const simx_activity activity = simx_progress(simx_state.process);
    thread.is_busy = false;
    if (activity != SIMX_NOTHING_PENDING) {
        /* The awaited rank may share this core without Open MPI knowing. */
        const unsigned idle = activity == SIMX_MOVED ? 0 : __atomic_load_n(&idle_rounds, __ATOMIC_RELAXED) + 1;
        __atomic_store_n(&idle_rounds, idle, __ATOMIC_RELAXED);
        if (idle == 0) return 1;
        if (idle % IDLE_ROUNDS_PER_YIELD == 0) sched_yield();
    }
    /* When ranks outnumber cores, Open MPI gives up the processor after a round unless a callback reports work. TCP
     * reports none, so even the round that brings the awaited message would end that way. */
    return opal_progress_yield_when_idle && thread.is_waiting;
}

bool simx_hold_progress(bool hold) {
    const bool held = thread.is_busy;
    thread.is_busy = hold;
    return held;
}

void simx_host_wait(simx_host* host) {
    (void)host;
    if (!opal_progress_yield_when_idle) {
        opal_progress();
        return;
    }
    const bool was_waiting = thread.is_waiting;
    thread.is_waiting = true;
    opal_progress();
    thread.is_waiting = was_waiting;
}

void simx_host_yield(simx_host* host) {
    (void)host;
    sched_yield();
}

static bool await_work(void) {
    pthread_mutex_lock(&helper.mutex);
    while (helper.runs && !simx_has_pending(simx_state.process)) pthread_cond_wait(&helper.work, &helper.mutex);
    const bool runs = helper.runs;
    pthread_mutex_unlock(&helper.mutex);
    return runs;
}

/* It shares the rank's cores with the program, so it naps while the peers are late. */
static void* help(void* unused) {
    enum { ROUNDS_BEFORE_NAPPING = 2048, NANOSECONDS_PER_ROUND = 10000, LONGEST_NAP = 100 };
    pthread_setname_np(pthread_self(), "simx-progress");
    /* Being woken must not take the core from the thread that is starting a call. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    while (await_work()) {
        opal_progress();
        const unsigned idle = __atomic_load_n(&idle_rounds, __ATOMIC_RELAXED);
        if (idle <= ROUNDS_BEFORE_NAPPING || !simx_has_pending(simx_state.process)) continue;
        const long naps = idle - ROUNDS_BEFORE_NAPPING < LONGEST_NAP ? idle - ROUNDS_BEFORE_NAPPING : LONGEST_NAP;
        nanosleep(&(struct timespec){0, naps * NANOSECONDS_PER_ROUND}, NULL);
    }
    return unused;
}

static void start_helper(void) {
    if (!opal_using_threads()) {
        if (OPAL_PROC_MY_NAME.vpid == 0)
            simx_tell(
                "coll_simx_progress_thread needs MPI_THREAD_MULTIPLE, so there is no thread; "
                "OMPI_MPI_THREAD_LEVEL=3 gives that to a program that calls MPI_Init");
        return;
    }
    sigset_t all, previous; /* the program's signals are not for this thread */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_mutex_lock(&helper.mutex);
    helper.runs = pthread_create(&helper.id, NULL, help, NULL) == 0;
    pthread_mutex_unlock(&helper.mutex);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (helper.runs)
        simx_start_lazily(simx_state.process);
    else
        simx_tell("cannot start the thread for coll_simx_progress_thread, and runs on without it");
}

void simx_open_progress(void) {
    opal_progress_register(progress);
    if (simx_state.progress_thread) start_helper();
}

void simx_note_pending(void) {
    if (!simx_state.progress_thread) return;
    __atomic_store_n(&idle_rounds, 0, __ATOMIC_RELAXED);
    pthread_mutex_lock(&helper.mutex);
    pthread_mutex_unlock(&helper.mutex); /* now the thread is waiting, or will see the call */
    pthread_cond_signal(&helper.work);
}

void simx_stop_progress_thread(void) {
    pthread_mutex_lock(&helper.mutex);
    const bool ran = helper.runs;
    helper.runs = false;
    pthread_cond_signal(&helper.work);
    pthread_mutex_unlock(&helper.mutex);
    if (ran) pthread_join(helper.id, NULL);
}

void simx_close_progress(void) {
    simx_stop_progress_thread();
    if (simx_state.has_communicators) opal_progress_unregister(progress);
}
