/* A device address lies in pages that nobody may touch, and stands for bytes kept elsewhere. */
#include "machine.h"

#include "core/dense_roles.h"
#include "core/error.h"
#include "cpu/cpu.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LARGEST_FILLED = 64 << 20 };

typedef struct allocation {
    struct allocation *next;
    memory_place place;
    char *address;
    char *contents;
    bool registered; /* the caller's own memory, pinned */
} allocation;

static allocation *allocations;
static uint64_t serials;
static task *first_task;
static task *last_task;
static int64_t submitted;
static int64_t done;

static void add_allocation(allocation entry, size_t bytes)
{
    allocation *copy = malloc(sizeof *copy);
    if (!copy)
        abort();
    entry.next = allocations;
    entry.place.begin = (uintptr_t)entry.address;
    entry.place.end = entry.place.begin + bytes;
    entry.place.serial = ++serials;
    *copy = entry;
    allocations = copy;
}

static void *map(size_t bytes, int protection)
{
    void *pages = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *machine_allocate(anyla_memory kind, int32_t device, size_t bytes)
{
    char *contents = map(bytes, PROT_READ | PROT_WRITE);
    if (!contents)
        return NULL;
    char *address = kind == ANYLA_MEMORY_DEVICE ? map(bytes, PROT_NONE) : contents;
    if (!address) {
        munmap(contents, bytes);
        return NULL;
    }
    if (bytes <= LARGEST_FILLED)
        memset(contents, 0xff, bytes);
    add_allocation((allocation){.place = {.kind = kind, .device = device},
                                .address = address,
                                .contents = contents},
                   bytes);
    return address;
}

void machine_register(void *data, size_t bytes)
{
    add_allocation((allocation){.place.kind = ANYLA_MEMORY_PINNED,
                                .address = data,
                                .contents = data,
                                .registered = true},
                   bytes);
}

static allocation **find(const void *address)
{
    allocation **link = &allocations;
    while (*link &&
           ((uintptr_t)address < (*link)->place.begin || (uintptr_t)address >= (*link)->place.end))
        link = &(*link)->next;
    return link;
}

void machine_release(void *data)
{
    allocation **link = find(data);
    allocation *entry = *link;
    if (!entry || entry->address != data)
        abort();
    size_t bytes = entry->place.end - entry->place.begin;
    if (!entry->registered)
        munmap(entry->contents, bytes);
    if (entry->address != entry->contents)
        munmap(entry->address, bytes);
    *link = entry->next;
    free(entry);
}

int64_t machine_allocations(void)
{
    int64_t count = 0;
    for (const allocation *entry = allocations; entry; entry = entry->next)
        count++;
    return count;
}

memory_place machine_locate(const void *address)
{
    const allocation *entry = *find(address);
    return entry ? entry->place : (memory_place){.kind = ANYLA_MEMORY_HOST};
}

/* The bytes that `address` stands for; null unless the task may touch [-below, above) around it. */
static char *reach(const task *work, const void *address, int64_t below, int64_t above)
{
    const allocation *entry = *find(address);
    if (!entry || (uintptr_t)address - (uintptr_t)below < entry->place.begin ||
        (uintptr_t)address + (uintptr_t)above > entry->place.end ||
        (entry->place.kind == ANYLA_MEMORY_DEVICE && entry->place.device != work->device) ||
        (entry->place.kind == ANYLA_MEMORY_PINNED && work->kind != TASK_COPY))
        return NULL;
    return entry->contents + ((const char *)address - entry->address);
}

static anyla_status fault(const char *what)
{
    return fail(ANYLA_ERROR_DEVICE, "the test device faulted: %s is out of its reach", what);
}

static anyla_status run_put(const task *work, uint64_t *to)
{
    for (size_t i = 0; i < work->bytes / sizeof *to; i++) {
        const void *word = &work->words[i];
        if (i < (size_t)work->indirect)
            word = reach(work, (const void *)work->words[i], 0, sizeof *to);
        if (!word)
            return fault("an entry of a table");
        memcpy(&to[i], word, sizeof *to);
    }
    return ANYLA_OK;
}

static void *reach_members(const task *work, dense_role role, const void *data, int64_t members)
{
    const dense_operand *operand = &work->job.operands[role];
    int64_t size = type_size(dense_type(&work->job, role));
    int64_t steps[] = {(members - 1) * operand->member_stride,
                       (dense_rows(&work->job, role) - 1) * operand->row_stride,
                       (dense_columns(&work->job, role) - 1) * operand->column_stride};
    int64_t below = 0;
    int64_t above = size;
    for (int i = 0; i < 3; i++)
        *(steps[i] < 0 ? &below : &above) += llabs(steps[i]) * size;
    return (uintptr_t)data % (uintptr_t)size ? NULL : reach(work, data, below, above);
}

/* Gives `operand` host addresses. `table` has room for an entry for each member. */
static anyla_status translate(const task *work, dense_role role, dense_operand *operand,
                              void **table)
{
    int64_t count = work->job.count;
    if (operand->data) {
        operand->data = reach_members(work, role, operand->data, count);
        return operand->data ? ANYLA_OK : fault("an operand");
    }
    void **entries = (void **)reach(work, operand->pointers, 0, count * (int64_t)sizeof *table);
    if (!entries)
        return fault("a table");
    for (int64_t member = 0; member < count; member++) {
        table[member] = reach_members(work, role, entries[member], 1);
        if (!table[member])
            return fault("a member of a table");
    }
    operand->pointers = table;
    return ANYLA_OK;
}

static anyla_status run_dense(const task *work)
{
    dense_job job = work->job;
    void **tables[DENSE_ROLE_COUNT] = {NULL};
    anyla_status status = ANYLA_OK;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT && status == ANYLA_OK; role++) {
        if (job.operands[role].pointers && !(tables[role] = calloc(job.count, sizeof(void *))))
            abort();
        if (dense_has(&job, role))
            status = translate(work, role, &job.operands[role], tables[role]);
    }
    if (status == ANYLA_OK)
        status = cpu_dense(&job, 1);
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
        free(tables[role]);
    return status;
}

static anyla_status run(const task *work)
{
    char *to = work->bytes ? reach(work, work->to, 0, (int64_t)work->bytes) : NULL;
    if (work->bytes && !to)
        return fault("a destination or workspace");
    if (work->kind == TASK_DENSE) {
        if (to && work->bytes <= LARGEST_FILLED)
            memset(to, 0xff, work->bytes);
        return run_dense(work);
    }
    if (!to)
        return fault("an empty copy");
    if (work->kind == TASK_PUT)
        return run_put(work, (uint64_t *)to);
    const char *from = reach(work, work->from, 0, (int64_t)work->bytes);
    if (!from)
        return fault("the source of a copy");
    memcpy(to, from, work->bytes);
    return ANYLA_OK;
}

void machine_submit(task *work)
{
    work->next = NULL;
    *(first_task ? &last_task->next : &first_task) = work;
    last_task = work;
    submitted++;
}

int64_t machine_submitted(void)
{
    return submitted;
}

static void retire_task(void)
{
    task *work = first_task;
    first_task = work->next;
    done++;
    free(work);
}

anyla_status machine_run_until(int64_t tasks)
{
    anyla_status status = ANYLA_OK;
    while (first_task && done < tasks) {
        if (status == ANYLA_OK)
            status = run(first_task);
        retire_task();
    }
    return status;
}

void machine_reset(void)
{
    while (first_task)
        retire_task();
    while (allocations)
        machine_release(allocations->address);
}
