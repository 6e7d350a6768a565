/* Finds any byte of a long description in logarithmic time, however many streams take turns in it.
 *
 * A datatype gets its index at its first call, as an attribute, and so takes it along when it is destroyed. An index
 * never changes, so calls and threads share it freely. */
#include "mca/attributes.h"
#include "mca/description.h"

typedef struct mark {
    entry list, at;
    size_t offset; /* of `at` in its list */
} mark;

struct simx_index {
    size_t count;
    mark marks[]; /* in the order of their lists, and then of their offsets */
};

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static int key = MPI_KEYVAL_INVALID;

static void mark_list(simx_index* index, entry list) {
    size_t offset = 0, passed = 0;
    for (entry at = list; !is_end(at); offset += bytes_of(at), at = after(at))
        if (++passed % SIMX_ENTRIES_PER_MARK == 0) index->marks[index->count++] = (mark){list, at, offset};
}

static simx_index* build(const dt_type_desc_t* description) {
    simx_index* const index = malloc(sizeof *index + description->used / SIMX_ENTRIES_PER_MARK * sizeof(mark));
    if (!index) return NULL;
    index->count = 0;
    mark_list(index, description->desc);
    for (entry at = description->desc; at != description->desc + description->used; ++at)
        if (is_loop(at)) mark_list(index, at + 1);
    return index;
}

static int discard(void* type, int own_key, void* index, void* unused) {
    (void)type, (void)own_key, (void)unused;
    free(index);
    return MPI_SUCCESS;
}

static bool has_key(void) {
    if (key != MPI_KEYVAL_INVALID) return true;
    key = simx_create_key(TYPE_ATTR, discard);
    if (key != MPI_KEYVAL_INVALID) compat_let_key_end_with_mpi();
    return key != MPI_KEYVAL_INVALID;
}

static const simx_index* find_or_attach(ompi_datatype_t* type) {
    void* index = NULL;
    int found = 0;
    if (!has_key() || ompi_attr_get_c(type->d_keyhash, key, &index, &found) != OMPI_SUCCESS) return NULL;
    if (found) return index;
    index = build(&type->super.opt_desc);
    if (index && ompi_attr_set_c(TYPE_ATTR, type, &type->d_keyhash, key, index, false) == OMPI_SUCCESS) return index;
    free(index);
    return NULL;
}

const simx_index* simx_index_of(ompi_datatype_t* type) {
    OPAL_THREAD_LOCK(&lock);
    const simx_index* const index = find_or_attach(type);
    OPAL_THREAD_UNLOCK(&lock);
    return index;
}

/* Open MPI drops all keys as it closes. */
void simx_close_indexes(void) {
    key = MPI_KEYVAL_INVALID;
}

static mark last_mark_up_to(const simx_index* index, entry list, size_t offset) {
    size_t low = 0, high = index ? index->count : 0;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const mark* const tried = &index->marks[middle];
        if (tried->list < list || (tried->list == list && tried->offset <= offset))
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && index->marks[low - 1].list == list ? index->marks[low - 1] : (mark){list, list, 0};
}

entry simx_seek(const simx_index* index, entry list, size_t* offset) {
    const mark start = last_mark_up_to(index, list, *offset);
    entry at = start.at;
    for (*offset -= start.offset; *offset >= bytes_of(at); at = after(at)) *offset -= bytes_of(at);
    return at;
}
