/* Packs any range of bytes straight from a datatype's description. Open MPI's convertor cannot stop inside a basic
 * element, and setting one up costs more than a short collective does.
 *
 * A description is a list of entries: strided runs of bytes, and loops over the entries up to their end mark. */
#include "mca/datatype.h"
#include "opal/datatype/opal_datatype_internal.h"

typedef const dt_elem_desc_t* entry;

typedef struct cursor {
    simx_type* type;
    char* packed;
    size_t skip, left; /* bytes still to pass over, and to copy */
    bool unpacks;
} cursor;

static bool is_loop(entry at) {
    return at->elem.common.type == OPAL_DATATYPE_LOOP;
}

static size_t run_length(entry at) {
    return at->elem.blocklen * opal_datatype_basicDatatypes[at->elem.common.type]->size;
}

static size_t bytes_of(entry at) {
    return is_loop(at) ? at->loop.loops * at[at->loop.items].end_loop.size : at->elem.count * run_length(at);
}

static entry after(entry at) {
    return at + 1 + (is_loop(at) ? at->loop.items : 0);
}

static entry before(entry at) {
    return at - 1 - (at[-1].elem.common.type == OPAL_DATATYPE_END_LOOP ? at[-1].end_loop.items : 0);
}

static void copy(const cursor* c, char* packed, size_t packed_stride, uintptr_t memory, ptrdiff_t stride, size_t length,
                 size_t count) {
    char *const to = c->unpacks ? (char*)memory : packed, *const from = c->unpacks ? packed : (char*)memory;
    const ptrdiff_t to_stride = c->unpacks ? stride : (ptrdiff_t)packed_stride;
    const ptrdiff_t from_stride = c->unpacks ? (ptrdiff_t)packed_stride : stride;
    if (!c->type->on_device) {
        simx_copy_runs(to, to_stride, from, from_stride, length, count);
        return;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; ++i)
        compat_copy_with_device(to + i * to_stride, from + i * from_stride, length);
}

static void copy_and_advance(cursor* c, uintptr_t memory, ptrdiff_t stride, size_t length, size_t count) {
    copy(c, c->packed, length, memory, stride, length, count);
    c->packed += length * count;
    c->left -= length * count;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void walk_runs(cursor* c, uintptr_t memory, ptrdiff_t stride, size_t length, size_t count) {
    if (c->skip == 0 && count <= c->left && length * count <= c->left) {
        copy_and_advance(c, memory, stride, length, count);
        return;
    }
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

static void walk_repeatedly(cursor* c, entry first, entry end, size_t size, size_t times, ptrdiff_t stride,
                            uintptr_t base);

/* A long list is entered where the last walk entered it, so that a message in segments stays linear. */
static entry seek(cursor* c, entry first, entry end) {
    const bool is_long = end - first > 16;
    entry at = first;
    size_t offset = 0;
    if (is_long && c->type->bookmark.list == first && c->skip > 0) {
        at = c->type->bookmark.entry;
        for (offset = c->type->bookmark.offset; offset > c->skip; offset -= bytes_of(at)) at = before(at);
    }
    for (; c->skip > 0 && offset + bytes_of(at) <= c->skip; at = after(at)) offset += bytes_of(at);
    if (is_long && c->skip > 0) c->type->bookmark = (simx_bookmark){first, at, offset};
    c->skip -= offset;
    return at;
}

static void walk(cursor* c, entry first, entry end, uintptr_t base) {
    for (entry at = seek(c, first, end); at != end && c->left > 0; at = after(at)) {
        if (is_loop(at))
            walk_repeatedly(c, at + 1, at + at->loop.items, at[at->loop.items].end_loop.size, at->loop.loops,
                            at->loop.extent, base);
        else
            walk_runs(c, base + at->elem.disp, at->elem.extent, run_length(at), at->elem.count);
    }
}

static bool has_few_runs(entry first, entry end) {
    size_t runs = 0;
    for (entry at = first; at != end && runs <= 16; ++at) runs += is_loop(at) ? 17 : at->elem.count;
    return runs <= 16;
}

/* Many small elements go faster a field at a time. */
static void copy_by_field(cursor* c, entry first, entry end, size_t size, size_t times, ptrdiff_t stride,
                          uintptr_t base) {
    char* field = c->packed;
    for (entry at = first; at != end; ++at)
        for (size_t run = 0; run < at->elem.count; ++run, field += run_length(at))
            copy(c, field, size, base + at->elem.disp + run * at->elem.extent, stride, run_length(at), times);
    c->packed += size * times;
    c->left -= size * times;
}

static void walk_repeatedly(cursor* c, entry first, entry end, size_t size, size_t times, ptrdiff_t stride,
                            uintptr_t base) {
    if (size == 0) return;
    if (end == first + 1 && first->elem.count == 1) {
        walk_runs(c, base + first->elem.disp, stride, size, times);
        return;
    }
    const bool by_field = c->left / 4 >= size && has_few_runs(first, end);
    size_t done = c->skip / size;
    c->skip %= size;
    while (done < times && c->left > 0) {
        const size_t batch = by_field && c->skip == 0 ? least(least(times - done, c->left / size), 256) : 0;
        if (batch > 0)
            copy_by_field(c, first, end, size, batch, stride, base + done * stride);
        else
            walk(c, first, end, base + done * stride);
        done += batch > 0 ? batch : 1;
    }
}

static void transfer(cursor c, const void* base) {
    if (c.left == 0) return;
    const dt_type_desc_t* const description = &((const ompi_datatype_t*)c.type->handle)->super.opt_desc;
    walk_repeatedly(&c, description->desc, description->desc + description->used, c.type->size,
                    (c.skip + c.left - 1) / c.type->size + 1, c.type->extent, (uintptr_t)base);
}

void simx_host_pack(simx_type* type, const void* base, size_t offset, size_t size, void* packed) {
    transfer((cursor){type, packed, offset, size, false}, base);
}

void simx_host_unpack(simx_type* type, void* base, size_t offset, size_t size, const void* packed) {
    transfer((cursor){type, (char*)packed, offset, size, true}, base);
}
