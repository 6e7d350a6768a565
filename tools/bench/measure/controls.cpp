#include "controls.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "world.hpp"

namespace simx::bench {
namespace {

struct Variable {
    int index;
    MPI_Datatype type;
    MPI_T_enum values;
    std::string help;
};

struct Algorithm {
    std::string name;
    int number;
};

std::string variable_name(const Collective& collective, const char* setting) {
    return "coll_simx_" + std::string(collective.name) + "_" + setting;
}

std::optional<Variable> find_variable(const std::string& name) {
    Variable variable{};
    if (MPI_T_cvar_get_index(name.c_str(), &variable.index) != MPI_SUCCESS) return std::nullopt;
    int unused = 0;
    std::array<char, 1024> help{};
    int length = help.size();
    if (MPI_T_cvar_get_info(variable.index, nullptr, nullptr, &unused, &variable.type, &variable.values, help.data(),
                            &length, &unused, &unused) != MPI_SUCCESS)
        return std::nullopt;
    variable.help = help.data();
    return variable;
}

std::vector<Algorithm> algorithms_of(const Collective& collective) {
    const auto variable = find_variable(variable_name(collective, "algorithm"));
    int count = 0;
    if (variable) MPI_T_enum_get_info(variable->values, &count, nullptr, nullptr);
    std::vector<Algorithm> algorithms;
    for (int item = 0; variable && item < count; ++item) {
        std::array<char, 128> name{};
        int length = name.size();
        int number = 0;
        MPI_T_enum_get_item(variable->values, item, &number, name.data(), &length);
        algorithms.push_back({name.data(), number});
    }
    return algorithms;
}

template <class Integer>
std::optional<size_t> exchange_as(MPI_T_cvar_handle handle, size_t value) {
    const auto wanted = static_cast<Integer>(value);
    Integer previous = 0;
    if (MPI_T_cvar_read(handle, &previous) != MPI_SUCCESS || MPI_T_cvar_write(handle, &wanted) != MPI_SUCCESS)
        return std::nullopt;
    return previous;
}

// Sets a variable and returns what it held.
size_t exchange_value(const std::string& name, size_t value) {
    const auto variable = find_variable(name);
    MPI_T_cvar_handle handle{};
    int count = 0;
    if (!variable || MPI_T_cvar_handle_alloc(variable->index, nullptr, &handle, &count) != MPI_SUCCESS)
        abort_job("this MPI library has no setting " + name);
    const bool is_int = variable->type == MPI_INT || variable->type == MPI_UNSIGNED;
    const auto previous = is_int ? exchange_as<int>(handle, value) : exchange_as<size_t>(handle, value);
    MPI_T_cvar_handle_free(&handle);
    if (!previous) abort_job("cannot set " + name + " to " + std::to_string(value));
    return *previous;
}

// Whether a variable holds a number other than 0 or a text other than "".
bool is_set(const std::string& name) {
    const auto variable = find_variable(name);
    MPI_T_cvar_handle handle{};
    int count = 0;
    if (!variable || MPI_T_cvar_handle_alloc(variable->index, nullptr, &handle, &count) != MPI_SUCCESS) return false;
    std::vector<size_t> value(count + 1);
    MPI_T_cvar_read(handle, value.data());
    MPI_T_cvar_handle_free(&handle);
    return value[0] != 0;
}

} // namespace

Controls::Controls() {
    // Open MPI 4 makes this the thread level of MPI itself, so ask for the one that it has.
    int level = 0;
    MPI_Query_thread(&level);
    MPI_T_init_thread(level, &level);
    if (MPI_T_pvar_session_create(&session_) != MPI_SUCCESS || !open_counter("coll_simx_fallbacks", fallbacks_) ||
        !open_counter("coll_simx_messages", messages_)) {
        MPI_T_finalize();
        throw std::runtime_error("forcing an algorithm needs simx, which this job has not loaded; see simx(7)");
    }
    MPI_T_pvar_start(session_, MPI_T_PVAR_ALL_HANDLES);
}

Controls::~Controls() {
    MPI_T_pvar_handle_free(session_, &fallbacks_);
    MPI_T_pvar_handle_free(session_, &messages_);
    MPI_T_pvar_session_free(&session_);
    MPI_T_finalize();
}

std::vector<std::string> Controls::algorithms(const Collective& collective) const {
    std::vector<std::string> names;
    for (const Algorithm& algorithm : algorithms_of(collective)) names.push_back(algorithm.name);
    return names;
}

bool Controls::can_force(const Cell& cell) const {
    const auto& [algorithm, segment_size, radix] = cell.choice;
    return (!algorithm || std::ranges::count(algorithms(*cell.collective), *algorithm) != 0) &&
           (!segment_size || find_variable(variable_name(*cell.collective, "segment_size"))) &&
           (!radix || find_variable(variable_name(*cell.collective, "radix")));
}

// An option's help ends with the algorithms that have it.
bool Controls::has_option(const Collective& collective, const std::string& algorithm, const char* option) const {
    const auto variable = find_variable(variable_name(collective, option));
    return variable &&
           (variable->help + ',').find(' ' + algorithm + ',', variable->help.rfind(':')) != std::string::npos;
}

std::optional<std::string> Controls::overriding_parameter(const Collective& collective) const {
    for (const std::string& name : {std::string("coll_simx_rules_file"), std::string("coll_tuned_use_dynamic_rules"),
                                    variable_name(collective, "algorithm"), variable_name(collective, "segment_size"),
                                    variable_name(collective, "radix")})
        if (is_set(name)) return name;
    return std::nullopt;
}

bool Controls::open_counter(const char* name, MPI_T_pvar_handle& handle) {
    int index = 0;
    int count = 0;
    return MPI_T_pvar_get_index(name, MPI_T_PVAR_CLASS_COUNTER, &index) == MPI_SUCCESS &&
           MPI_T_pvar_handle_alloc(session_, index, nullptr, &handle, &count) == MPI_SUCCESS;
}

unsigned long long Controls::read(MPI_T_pvar_handle counter) const {
    unsigned long long count = 0;
    if (MPI_T_pvar_read(session_, counter, &count) != MPI_SUCCESS) abort_job("cannot read simx's counters");
    return count;
}

ForcedChoice::ForcedChoice(const Cell& cell) {
    const auto& [algorithm, segment_size, radix] = cell.choice;
    for (const auto& [name, number] : algorithms_of(*cell.collective))
        if (name == algorithm) set(variable_name(*cell.collective, "algorithm"), number);
    if (segment_size) set(variable_name(*cell.collective, "segment_size"), *segment_size);
    if (radix) set(variable_name(*cell.collective, "radix"), *radix);
}

ForcedChoice::~ForcedChoice() {
    for (const auto& [name, value] : previous_) exchange_value(name, value);
}

void ForcedChoice::set(const std::string& name, size_t value) {
    previous_.push_back({name, exchange_value(name, value)});
}

} // namespace simx::bench
