/* Packing a few bytes at any offset reads only a few pages of a datatype's description, however long that is. */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mca/description.h"
#include "mca/devices.h"

simx_host simx_state;

/* Where the bytes go is for other tests. */
void simx_copy_runs(void* to, ptrdiff_t to_stride, const void* from, ptrdiff_t from_stride, size_t length,
                    size_t count) {
    (void)to, (void)to_stride, (void)from, (void)from_stride, (void)length, (void)count;
}

void simx_copy_with_device(const simx_type* type, void* to, const void* from, size_t size) {
    (void)type, (void)to, (void)from, (void)size;
}

static uintptr_t page;
static volatile sig_atomic_t pages_read;

static void admit(int signal, siginfo_t* fault, void* context) {
    (void)signal, (void)context;
    if (mprotect((void*)((uintptr_t)fault->si_addr & -page), page, PROT_READ | PROT_WRITE) != 0) _exit(EXIT_FAILURE);
    ++pages_read;
}

static void protect(const dt_type_desc_t* description, int access) {
    const uintptr_t first = ((uintptr_t)description->desc + page - 1) & -page;
    mprotect((void*)first, ((uintptr_t)(description->desc + description->used) & -page) - first, access);
}

static MPI_Datatype list_of(int blocks, MPI_Datatype part) {
    static int lengths[100000], places[100000];
    for (int i = 0; i < blocks; ++i) {
        lengths[i] = 1 + i % 3;
        places[i] = 4 * i;
    }
    MPI_Datatype list;
    MPI_Type_indexed(blocks, lengths, places, part, &list);
    MPI_Type_commit(&list);
    return list;
}

static int most_pages_read(MPI_Datatype handle) {
    simx_type type;
    simx_describe_type(&type, handle);
    char *const elements = malloc(2 * type.extent), packed[100];
    int most = 0;
    for (size_t turn = 0; turn < 200; ++turn) {
        pages_read = 0;
        protect(&handle->super.opt_desc, PROT_NONE);
        simx_host_pack(&type, elements, turn * turn * 104729 % type.size, sizeof packed, packed);
        protect(&handle->super.opt_desc, PROT_READ | PROT_WRITE);
        if (pages_read > most) most = pages_read;
    }
    free(elements);
    return most;
}

int main(void) {
    MPI_Init(NULL, NULL);
    page = sysconf(_SC_PAGESIZE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = admit, .sa_flags = SA_SIGINFO}, NULL);
    const int flat = most_pages_read(list_of(100000, MPI_INT));
    const int nested = most_pages_read(list_of(3, list_of(40000, MPI_INT)));
    const int many = most_pages_read(list_of(3000, list_of(50, MPI_INT)));
    printf("pages read: %d of a flat list, %d of nested ones, %d of many short ones\n", flat, nested, many);
    MPI_Finalize();
    return flat > 4 || nested > 12 || many > 24;
}
