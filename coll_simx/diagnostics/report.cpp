#include "diagnostics/report.h"

#include <cstdio>

#include "support/text.h"

namespace simx {
namespace {

// Descriptions stay among the processes of one job, so objects travel as they are in memory.
template <class Object>
void put(std::string& bytes, const Object& object) {
    bytes.append(reinterpret_cast<const char*>(&object), sizeof object);
}
void put(std::string& bytes, const std::string& text) {
    put(bytes, text.size());
    bytes += text;
}

template <class Object>
void get(std::string_view& bytes, Object& object) {
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&object), sizeof object));
}
void get(std::string_view& bytes, std::string& text) {
    size_t size = 0;
    get(bytes, size);
    text = bytes.substr(0, size);
    bytes.remove_prefix(text.size());
}

void accumulate(Report::Totals& sum, const Report::Totals& more) {
    sum.least = std::min(sum.least, more.least);
    sum.most = std::max(sum.most, more.most);
    sum.bytes += more.bytes;
    sum.nanoseconds += more.nanoseconds;
    sum.waiting += more.waiting;
}

std::string on(uint64_t processes) {
    return " on " + std::to_string(processes) + (processes == 1 ? " process" : " processes");
}

template <class... Values>
std::string formatted(const char* format, Values... values) {
    std::string text(std::snprintf(nullptr, 0, format, values...), '\0');
    std::snprintf(text.data(), text.size() + 1, format, values...);
    return text;
}

// The length of the UTF-8 character that starts `text`, or 0 if it is malformed.
size_t character_length(std::string_view text) {
    const auto byte = [&](size_t i) { return i < text.size() ? uint8_t(text[i]) : 0U; };
    const size_t length = std::countl_one(uint8_t(text[0]));
    if (length == 0) return 1;
    uint32_t code = byte(0) & 0x7fU >> length;
    for (size_t i = 1; i < length; ++i) {
        if (byte(i) >> 6 != 2) return 0;
        code = code << 6 | (byte(i) & 0x3f);
    }
    constexpr uint32_t least[] = {0, UINT32_MAX, 0x80, 0x800, 0x10000};
    return length <= 4 && code >= least[length] && code <= 0x10ffff && code >> 11 != 0x1b ? length : 0;
}

// A file name can hold any bytes.
std::string json_string(std::string_view text) {
    std::string json = "\"";
    while (!text.empty()) {
        const size_t length = character_length(text);
        if (length == 0)
            json += "\\ufffd";
        else if (uint8_t(text[0]) < ' ' || text[0] == '"' || text[0] == '\\')
            json += formatted("\\u%04x", text[0]);
        else
            json += text.substr(0, length);
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return json + '"';
}

} // namespace

void Report::record(simx_collective collective, std::string_view algorithm, std::string_view reason,
                    const Totals& call) {
    const int size_range = (call.most > 512) + (call.most > 32 * KiB) + (call.most > MiB);
    const auto held = lock_.hold();
    Totals& row = rows_[{collective, size_range, std::string(algorithm), std::string(reason)}];
    accumulate(row, call);
    ++row.calls;
}

void Report::note(const Relation& relation, const Share& share) {
    const auto held = lock_.hold();
    Share& sum = others_[relation];
    const uint64_t calls = sum.calls + share.calls;
    sum.merge(share);
    sum.calls = calls;
}

std::string Report::outlook(RuledProcess& process, const simx_forced* forced) {
    const simx_settings& settings = process.settings;
    const bool shares = !settings.never_shares && !process.node.pool().has_seen(Pool::no_pool);
    std::string text = shares ? "up to " + size_text(settings.shared_memory_limit) + " of shared memory a process"
                              : "no shared memory";
    append_listed(text, process.rules.file().empty() ? "the built-in rules" : "the rules of " + process.rules.file());
    if (settings.reproducible) append_listed(text, "reproducible reductions");
    for (int i = 0; i < SIMX_COLLECTIVE_COUNT; ++i)
        if (const char* const algorithm = simx_algorithm_name(simx_collective(i), forced[i].algorithm))
            append_listed(text, std::string(algorithm) + " for " + simx_collective_name(simx_collective(i)));
    const auto held = lock_.hold();
    for (const auto& [relation, share] : others_) text += "; " + simx::describe(relation, share);
    return text;
}

std::string Report::describe(Process& process) {
    Census census{.all = 1, .sharing_off = process.settings.shared_memory_limit == 0};
    census.known_devices = process.devices == SIMX_KNOWN_DEVICES;
    census.unknown_devices = process.devices == SIMX_UNKNOWN_DEVICES;
    for (int event = 0; event < Pool::events; ++event)
        census.with_event[event] = process.node.pool().has_seen(Pool::Event(event));
    std::string bytes;
    put(bytes, census);
    const auto held = lock_.hold();
    put(bytes, others_.size());
    for (const auto& [relation, share] : others_) {
        put(bytes, relation.kind);
        put(bytes, relation.component);
        put(bytes, relation.reason);
        put(bytes, share);
    }
    for (const auto& [key, totals] : rows_) {
        put(bytes, key.collective);
        put(bytes, key.size_range);
        put(bytes, key.algorithm);
        put(bytes, key.reason);
        put(bytes, totals);
    }
    return bytes;
}

void Report::add(std::string_view description) {
    Census census;
    get(description, census);
    census_.all += census.all;
    census_.sharing_off += census.sharing_off;
    census_.known_devices += census.known_devices;
    census_.unknown_devices += census.unknown_devices;
    for (int event = 0; event < Pool::events; ++event) census_.with_event[event] += census.with_event[event];
    size_t others = 0;
    for (get(description, others); others > 0; --others) {
        Relation relation{};
        Share share;
        get(description, relation.kind);
        get(description, relation.component);
        get(description, relation.reason);
        get(description, share);
        others_[relation].merge(share);
    }
    while (!description.empty()) {
        Key key{};
        Totals totals;
        get(description, key.collective);
        get(description, key.size_range);
        get(description, key.algorithm);
        get(description, key.reason);
        get(description, totals);
        Totals& row = rows_[key];
        accumulate(row, totals);
        row.calls = std::max(row.calls, totals.calls);
        ++row.processes;
    }
}

std::string Report::shared_memory_state() const {
    const uint64_t* const with = census_.with_event;
    std::string troubles;
    if (census_.sharing_off > 0)
        append_listed(troubles, "coll_simx_shared_memory_limit is 0" + on(census_.sharing_off));
    if (with[Pool::no_pool] > census_.sharing_off)
        append_listed(troubles, "it could not be created" + on(with[Pool::no_pool] - census_.sharing_off));
    if (with[Pool::not_attached] > 0)
        append_listed(troubles, "a peer's could not be opened" + on(with[Pool::not_attached]));
    if (with[Pool::no_room] > 0) append_listed(troubles, "it ran out at times" + on(with[Pool::no_room]));
    if (with[Pool::channel_opened] > 0)
        return "in use" + on(with[Pool::channel_opened]) + (troubles.empty() ? "" : "; " + troubles);
    if (troubles.empty() && rows_.empty()) return "not in use: simx served no call";
    return "not in use: " +
           (troubles.empty() ? "no two ranks of a node exchanged messages, or fault tolerance is on" : troubles);
}

std::string Report::direct_copy_state() const {
    const uint64_t* const with = census_.with_event;
    const std::string refused =
        "the system refused it to " + std::to_string(with[Pool::direct_copy_refused]) + " of the processes";
    if (with[Pool::copied_directly] > 0)
        return "in use where it measures fastest" + (with[Pool::direct_copy_refused] > 0 ? "; " + refused : "");
    if (with[Pool::direct_copy_refused] > 0) return "not in use: " + refused;
    return with[Pool::channel_opened] > 0 ? "not in use: too few long messages to try it"
                                          : "not in use: it needs shared memory";
}

std::string Report::device_state() const {
    std::string text;
    if (census_.known_devices > 0) append_listed(text, "known to Open MPI" + on(census_.known_devices));
    if (census_.unknown_devices > 0)
        append_listed(text, "there may be a GPU that Open MPI does not know" + on(census_.unknown_devices) +
                                ", so the PML moves their buffers (coll_simx_devices=none promises host memory)");
    return text;
}

std::string Report::table() const {
    constexpr const char* columns = "\n%-21s%-18s%10s  %-14s%10s%11s%9s  %s";
    std::string text = "simx report on " + std::to_string(census_.all) +
                       (census_.all == 1 ? " process" : " processes") + "\nshared memory: " + shared_memory_state() +
                       "\nCMA: " + direct_copy_state();
    if (!device_state().empty()) text += "\ndevices: " + device_state();
    for (const auto& [relation, share] : others_) text += '\n' + simx::describe(relation, share);
    text +=
        formatted(columns, "collective", "algorithm", "calls", "bytes", "MB moved", "seconds", "waiting", "chosen by");
    for (const auto& [key, row] : rows_) {
        const std::string sizes = !simx_has(key.collective, SIMX_COMMON_SIZE) ? "-"
                                  : row.least == row.most ? size_text(row.most)
                                                          : size_text(row.least) + '-' + size_text(row.most);
        text +=
            formatted(columns, simx_collective_name(key.collective), key.algorithm.c_str(),
                      std::to_string(row.calls).c_str(), sizes.c_str(), decimal_text(row.bytes, 1'000'000, 2).c_str(),
                      decimal_text(row.nanoseconds / row.processes, 1'000'000'000, 6).c_str(),
                      (decimal_text(row.waiting, row.nanoseconds / 100 + 1, 0) + '%').c_str(), key.reason.c_str());
    }
    return text;
}

// Only integers are written, so that the program's locale cannot change the text.
std::string Report::json() const {
    std::string rows;
    for (const auto& [key, row] : rows_) {
        const auto size = [&](uint64_t bytes) {
            return simx_has(key.collective, SIMX_COMMON_SIZE) ? std::to_string(bytes) : "null";
        };
        rows += std::string(rows.empty() ? "" : ",") +
                "\n    {\"collective\": " + json_string(simx_collective_name(key.collective)) +
                ", \"algorithm\": " + json_string(key.algorithm) + ", \"chosen_by\": " + json_string(key.reason) +
                ", \"calls\": " + std::to_string(row.calls) + ", \"least_bytes\": " + size(row.least) +
                ", \"most_bytes\": " + size(row.most) + ", \"bytes_moved\": " + std::to_string(row.bytes) +
                ", \"nanoseconds\": " + std::to_string(row.nanoseconds / row.processes) +
                ", \"waiting_nanoseconds\": " + std::to_string(row.waiting / row.processes) + '}';
    }
    std::string others;
    for (const auto& [relation, share] : others_)
        others += std::string(others.empty() ? "" : ",") + "\n    {\"component\": " + json_string(relation.component) +
                  ", \"relation\": " + json_string(relation.kind_text()) +
                  ", \"reason\": " + json_string(relation.reason) + ", \"collectives\": [" + share.functions("\"") +
                  "], \"calls\": " + (share.calls > 0 ? std::to_string(share.calls) : "null") + '}';
    return "{\n  \"processes\": " + std::to_string(census_.all) +
           ",\n  \"shared_memory\": " + json_string(shared_memory_state()) +
           ",\n  \"cma\": " + json_string(direct_copy_state()) +
           ",\n  \"devices\": " + json_string(device_state().empty() ? "none" : device_state()) +
           ",\n  \"other_components\": [" + others + "\n  ],\n  \"rows\": [" + rows + "\n  ]\n}\n";
}

} // namespace simx
