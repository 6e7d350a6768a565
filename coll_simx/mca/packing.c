/* Packs any range of bytes straight from a datatype's description. Open MPI's convertor cannot stop inside a basic
 * element, and setting one up costs more than a short collective does. */
#include "mca/description.h"
#include "mca/devices.h"

/* The elements are the outermost loop. Each loop within at least doubles their size. */
enum { DEEPEST_NESTING = 64 };

typedef struct loop {
    entry first, end;
    size_t size, times;
    ptrdiff_t stride;
} loop;

typedef struct cursor {
    const simx_type* type;
    uintptr_t other;   /* the next packed byte, or the distance to a twin: elements of the same layout */
    size_t skip, left; /* bytes still to pass over, and to copy */
    bool unpacks, to_twin;
} cursor;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Runs that lie a stride apart. */
typedef struct runs {
    uintptr_t first;
    ptrdiff_t stride;
} runs;

/* Most runs of an index list are too short to be worth a call. */
static inline void copy_run(char* to, const char* from, size_t length) {
    if (length > 16 || length < 4) {
        memcpy(to, from, length);
    } else if (length >= 8) {
        memcpy(to, from, 8);
        memcpy(to + length - 8, from + length - 8, 8);
    } else {
        memcpy(to, from, 4);
        memcpy(to + length - 4, from + length - 4, 4);
    }
}

__attribute__((noinline)) static void copy_runs_with_device(const simx_type* type, runs to, runs from, size_t length,
                                                            size_t count) {
    if (to.stride == (ptrdiff_t)length && from.stride == (ptrdiff_t)length) {
        length *= count;
        count = 1;
    }
    for (size_t i = 0; i < count; ++i)
        simx_copy_with_device(type, (void*)(to.first + i * to.stride), (void*)(from.first + i * from.stride), length);
}

__attribute__((always_inline)) static inline void copy(const cursor* c, runs packed, runs memory, size_t length,
                                                       size_t count) {
    const runs other = c->to_twin ? (runs){memory.first + c->other, memory.stride} : packed;
    const runs to = c->unpacks ? memory : other, from = c->unpacks ? other : memory;
    if (c->type->on_device)
        copy_runs_with_device(c->type, to, from, length, count);
    else if (count == 1)
        copy_run((char*)to.first, (char*)from.first, length);
    else
        simx_copy_runs((void*)to.first, to.stride, (void*)from.first, from.stride, length, count);
}

static inline void advance(cursor* c, size_t bytes) {
    if (!c->to_twin) c->other += bytes;
    c->left -= bytes;
}

static inline void copy_and_advance(cursor* c, uintptr_t memory, ptrdiff_t stride, size_t length, size_t count) {
    copy(c, (runs){c->other, (ptrdiff_t)length}, (runs){memory, stride}, length, count);
    advance(c, length * count);
}

static void walk_some_runs(cursor* c, uintptr_t memory, ptrdiff_t stride, size_t length, size_t count) {
    if (stride == (ptrdiff_t)length) {
        length *= count;
        count = 1;
    }
    size_t run = c->skip / length;
    const size_t inside = c->skip % length;
    c->skip = 0;
    if (inside > 0) copy_and_advance(c, memory + run++ * stride + inside, 0, least(length - inside, c->left), 1);
    const size_t whole = least(count - run, c->left / length);
    copy_and_advance(c, memory + run * stride, stride, length, whole);
    if (run + whole < count && c->left > 0) copy_and_advance(c, memory + (run + whole) * stride, 0, c->left, 1);
}

static inline void walk_runs(cursor* c, uintptr_t memory, ptrdiff_t stride, size_t length, size_t count) {
    if (c->skip == 0 && length * count <= c->left)
        copy_and_advance(c, memory, stride, length, count);
    else
        walk_some_runs(c, memory, stride, length, count);
}

/* Repetitions go faster a run of each at a time if they are small, or share cache lines as a matrix's columns do. */
static bool goes_by_field(const loop* l) {
    enum { FEW_RUNS = 32, HALF_A_LINE = 32 };
    const size_t most_runs = labs(l->stride) <= HALF_A_LINE ? SIZE_MAX : FEW_RUNS;
    if ((size_t)(l->end - l->first) > most_runs) return false;
    size_t count = 0;
    for (entry at = l->first; at != l->end; ++at) {
        if (is_loop(at)) return false;
        count += at->elem.count;
        if (count > most_runs) return false;
    }
    return true;
}

static void copy_by_field(cursor* c, const loop* l, size_t times, uintptr_t base) {
    runs field = {c->other, (ptrdiff_t)l->size};
    for (entry at = l->first; at != l->end; ++at) {
        const size_t length = run_length(at);
        for (size_t run = 0; run < at->elem.count; ++run, field.first += length)
            copy(c, field, (runs){base + at->elem.disp + run * at->elem.extent, l->stride}, length, times);
    }
    advance(c, l->size * times);
}

/* Passes over or copies as many of `times` repetitions as need no walk of their own, and returns their number. */
static size_t shortcut(cursor* c, const loop* l, size_t times, uintptr_t base) {
    enum { SHORTEST_BATCH = 3, CACHE_WAYS = 8, BATCH_BYTES = 8 << 10 };
    if (l->end == l->first + 1 && l->first->elem.count == 1) {
        walk_runs(c, base + l->first->elem.disp, l->stride, l->size, times);
        return times;
    }
    size_t done = 0;
    if (c->skip > 0) {
        done = c->skip / l->size;
        c->skip %= l->size;
    }
    if (c->skip > 0 || times - done < SHORTEST_BATCH || c->left / SHORTEST_BATCH < l->size || !goes_by_field(l))
        return done;
    /* A batch stays in the first cache, even if the packed repetitions all fall into one of its sets. */
    const size_t longest = l->size < BATCH_BYTES / CACHE_WAYS ? least(BATCH_BYTES / l->size, 256) : CACHE_WAYS;
    for (size_t batch = 0; (batch = least(least(times - done, c->left / l->size), longest)) > 0; done += batch)
        copy_by_field(c, l, batch, base + done * l->stride);
    return done;
}

static loop loop_at(entry head) {
    const entry end = head + head->loop.items;
    return (loop){head + 1, end, end->end_loop.size, head->loop.loops, head->loop.extent};
}

/* It does not recurse, as the stack may be small. `base` is that of the current repetition of all open loops. */
static void walk(cursor* c, uintptr_t base) {
    if (c->left == 0) return;
    const dt_type_desc_t* const description = &((const ompi_datatype_t*)c->type->handle)->super.opt_desc;
    const loop elements = {description->desc, description->desc + description->used, c->type->size,
                           (c->skip + c->left - 1) / c->type->size + 1, c->type->extent};
    size_t done[DEEPEST_NESTING], depth = 0;
    done[0] = 0;
    for (loop l = elements;;) {
        const size_t passed = shortcut(c, &l, l.times - done[depth], base);
        if (c->left == 0) return;
        done[depth] += passed;
        base += passed * l.stride;

        entry at = l.first;
        if (done[depth] == l.times) {
            base -= l.times * l.stride;
            --depth;
            at = l.end + 1;
        } else if (c->skip > 0) {
            at = simx_seek(c->type->index, at, &c->skip);
        }
        for (; !is_loop(at) && !is_end(at); ++at) {
            walk_runs(c, base + at->elem.disp, at->elem.extent, run_length(at), at->elem.count);
            if (c->left == 0) return;
        }

        if (is_loop(at)) {
            l = loop_at(at);
            done[++depth] = 0;
        } else {
            l = depth == 0 ? elements : loop_at(at - at->end_loop.items);
            ++done[depth];
            base += l.stride;
        }
    }
}

/* Short runs in a device are reached through a copy of all that they span. Writing that back would undo what others put
 * into the gaps meanwhile, so it is only for the padding of predefined pairs. Returns false if it has done nothing. */
static bool walk_a_mirror(cursor* c, uintptr_t base) {
    enum { SPARSEST = 8 };
    const simx_type* const type = c->type;
    if (c->left == 0 || type->extent <= 0 || c->to_twin || (c->unpacks && !ompi_datatype_is_predefined(type->handle)))
        return false;
    const size_t first = c->skip / type->size, last = (c->skip + c->left - 1) / type->size;
    const size_t span = (last - first) * type->extent + type->true_extent;
    /* Wider gaps may lie between allocations. */
    const bool is_compact = span / SPARSEST <= c->left && type->extent - (ptrdiff_t)type->size < 4096 &&
                            type->true_extent - (ptrdiff_t)type->size < 4096;
    char* const mirror = is_compact ? calloc(1, span) : NULL;
    if (!mirror) return false;

    void* const original = (void*)(base + first * type->extent + type->true_lb);
    simx_type in_host = *type;
    in_host.on_device = false;
    simx_copy_with_device(type, mirror, original, span);
    walk(&(cursor){&in_host, c->other, c->skip % type->size, c->left, .unpacks = c->unpacks},
         (uintptr_t)mirror - type->true_lb);
    if (c->unpacks) simx_copy_with_device(type, original, mirror, span);
    free(mirror);
    return true;
}

__attribute__((noinline)) static void walk_in_device(cursor* c, uintptr_t base) {
    if (c->type->device.layout == SIMX_DENSE)
        copy_and_advance(c, base + c->type->true_lb + c->skip, 0, c->left, 1);
    else if (!walk_a_mirror(c, base))
        walk(c, base);
}

static inline void walk_anywhere(cursor* c, uintptr_t base) {
    c->type->on_device ? walk_in_device(c, base) : walk(c, base);
}

void simx_host_pack(const simx_type* type, const void* base, size_t offset, size_t size, void* packed) {
    walk_anywhere(&(cursor){type, (uintptr_t)packed, offset, size, .unpacks = false}, (uintptr_t)base);
}

void simx_host_unpack(const simx_type* type, void* base, size_t offset, size_t size, const void* packed) {
    walk_anywhere(&(cursor){type, (uintptr_t)packed, offset, size, .unpacks = true}, (uintptr_t)base);
}

void simx_host_copy(const simx_type* type, void* to, const void* from, size_t offset, size_t size) {
    walk_anywhere(&(cursor){type, (uintptr_t)to - (uintptr_t)from, offset, size, .to_twin = true}, (uintptr_t)from);
}
