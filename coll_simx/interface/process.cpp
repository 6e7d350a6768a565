// The process's part of the C interface.
#include "interface/process.h"

#include <cerrno>
#include <cstdio>

#include "interface/arguments.h"
#include "support/file.h"

using namespace simx;

simx_process* simx_process_create(simx_host* host, const simx_settings* settings, char* error, size_t error_size) try {
    return new simx_process(host, *settings);
} catch (const std::exception& exception) {
    std::snprintf(error, error_size, "%s", exception.what());
    return nullptr;
}

void simx_process_destroy(simx_process* process) {
    delete process;
}

void simx_process_meet_all(simx_process* process) {
    for (int neighbor = 0; neighbor < process->node.size(); ++neighbor) process->node.meet(neighbor);
}

void simx_process_expect_devices(simx_process* process, simx_devices own, bool on_node) {
    process->devices = own;
    process->node_has_devices = on_node;
}

uint64_t simx_process_fingerprint(const simx_process* process) {
    return process->rules.fingerprint();
}

void simx_process_hush_fallback(simx_process* process, simx_collective collective) {
    process->should_explain_fallback(collective);
}

uint64_t simx_process_counter(simx_process* process, simx_counter counter) {
    return process->executions.total(counter);
}

simx_activity simx_progress(simx_process* process) {
    return process->progress();
}

bool simx_has_pending(const simx_process* process) {
    return process->scheduler.pending().load(std::memory_order_relaxed) > 0;
}

void simx_start_lazily(simx_process* process) {
    process->starts_lazily = true;
}

int simx_reduce_locally(simx_process* process, simx_call* call) try {
    const Data in = arguments::single(call->send), in_out = arguments::single(call->receive);
    if (in.empty()) return SIMX_SUCCESS;
    const Reduction reduction(process->kernels, call->op, call->send.type);
    int failure = SIMX_SUCCESS;
    call->send.type.device.failure = call->receive.type.device.failure = &failure;
    if (reduction.is_for_host() && !call->send.type.on_device && !call->receive.type.on_device)
        reduction.apply(call->send.base, call->receive.base, call->send.count);
    else
        reduction.combine(in_out, in, in_out, *std::pmr::new_delete_resource());
    return failure;
} catch (const std::bad_alloc&) {
    return SIMX_ERROR_MEMORY;
}

void* simx_report_describe(simx_process* process, size_t* size) try {
    const std::string description = process->own_report.describe(*process);
    void* const bytes = std::malloc(description.size());
    if (bytes) *size = description.copy(static_cast<char*>(bytes), description.size());
    return bytes;
} catch (const std::bad_alloc&) {
    return nullptr;
}

void simx_report_add(simx_process* process, const void* description, size_t size) try {
    process->job_report.add({static_cast<const char*>(description), size});
} catch (const std::bad_alloc&) {
    simx_host_say(process->host, "simx: out of memory; the report leaves out a process");
}

void simx_report_publish(simx_process* process, const char* json_path) try {
    simx_host_say(process->host, process->job_report.table().c_str());
    if (!json_path) return;
    if (!write_file(json_path, process->job_report.json())) {
        const char* const cause = std::strerror(errno);
        simx_host_say(process->host,
                      (std::string("simx: cannot write the report to ") + json_path + ": " + cause).c_str());
    }
} catch (const std::bad_alloc&) {
    simx_host_say(process->host, "simx: out of memory for the report");
}
